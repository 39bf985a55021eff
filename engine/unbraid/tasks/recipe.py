"""What it takes to repeat a run. Its command, its script, a batch and a project's entry all follow from this."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from unbraid.files.settings import ReadingSettings

Files = tuple[Path, ...]
"""An option of this type names further inputs, such as the true sources. A lone `Path` names a saved model."""


@dataclass(frozen=True)
class Recipe:
    task: str
    settings: Any
    options: Any
    """These two are records of the kinds that the task declares."""
    files: Files = ()
    """Empty if the data was made in the program."""
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    caveat: str = ""
    """How a repeat would differ, if the run was stopped or steered."""

    @property
    def further_files(self) -> dict[str, Files]:
        """By the name of their option, which is also their role among the inputs."""
        return self._options_of(Files)

    @property
    def models(self) -> dict[str, Path]:
        return self._options_of(Path)

    @property
    def paths(self) -> list[Path]:
        """All that must be read to show the result."""
        positions = [Path(self.reading.positions)] if self.reading.positions else []
        return [*self.files, *(path for paths in self.further_files.values() for path in paths), *positions]

    def with_options(self, **changes: Any) -> Self:
        return replace(self, options=replace(self.options, **changes))

    def with_paths(self, change: Callable[[Path], Path]) -> Self:
        positions = self.reading.positions
        reading = replace(self.reading, positions=positions and change(Path(positions)).as_posix())
        return replace(self, files=tuple(map(change, self.files)), reading=reading).with_options(
            **{name: tuple(map(change, paths)) for name, paths in self.further_files.items()},
            **{name: change(path) for name, path in self.models.items()},
        )

    def without_files(self) -> Self:
        """For data that is in no file."""
        return replace(self, files=()).with_options(**dict.fromkeys(self.further_files, ()))

    def _options_of(self, kind: Any) -> dict[str, Any]:
        names = (each.name for each in self.options.declared() if each.type == kind)
        return {name: value for name in names if (value := getattr(self.options, name))}
