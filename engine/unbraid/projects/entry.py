"""One run in a project's list, and its form in project.json."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from unbraid.cleaning.edits import Edits
from unbraid.data.state import plain
from unbraid.files.settings import ReadingSettings
from unbraid.projects.input_files import InputFile
from unbraid.tasks.listing import task_named
from unbraid.tasks.recipe import Recipe


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    headline: str
    made: datetime
    recipe: Recipe
    files: tuple[InputFile, ...]
    held: Mapping[str, str]
    """The packs of inputs that are in no file."""
    result: str
    """Its pack."""
    edits: Edits
    cleaned_suffix: str
    is_demo: bool

    @property
    def packs(self) -> list[str]:
        return [self.result, *self.held.values()]

    @property
    def can_repeat(self) -> bool:
        """Not if its data is in no file."""
        return bool(self.recipe.files or not task_named(self.recipe.task).files)

    def with_paths(self, change: Callable[[Path], Path]) -> Self:
        files = tuple(replace(file, path=change(file.path)) for file in self.files)
        return replace(self, recipe=self.recipe.with_paths(change), files=files)

    def moved(self, places: Mapping[Path, Path]) -> Self:
        moved = self.with_paths(lambda path: places.get(path, path))
        found = (
            replace(file, last_seen=file.path) if file.path in places.values() else file
            for file in moved.files
        )
        return replace(moved, files=tuple(found))

    def as_json(self) -> dict[str, Any]:
        edits = self.edits
        return {
            "id": self.id,
            "title": self.title,
            "headline": self.headline,
            "made": self.made.isoformat(timespec="seconds"),
            "demo": self.is_demo,
            "recipe": plain(self.recipe),  # With the defaults, since a later Unbraid may have others.
            "files": [
                {"path": file.path.as_posix(), "sha256": file.sha256, "last_seen": file.last_seen.as_posix()}
                for file in self.files
            ],
            "held": self.held,
            "result": self.result,
            "cleaned_suffix": self.cleaned_suffix,
            "names": edits.names,
            "flips": sorted(edits.flips),
            "removed": sorted(edits.removed),
            "skipped_channels": sorted(edits.skipped_channels),
            "skipped_spans": [[span.start, span.stop] for span in edits.skipped_spans],
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        return cls(
            id=str(saved["id"]),
            title=str(saved["title"]),
            headline=str(saved["headline"]),
            made=datetime.fromisoformat(saved["made"]),
            recipe=_recipe(saved["recipe"]),
            files=tuple(
                InputFile(Path(file["path"]), _digest(file["sha256"]), Path(file["last_seen"]))
                for file in saved["files"]
            ),
            held={role: _digest(pack) for role, pack in saved["held"].items()},
            result=_digest(saved["result"]),
            edits=Edits(
                names={int(place): str(name) for place, name in saved["names"].items()},
                flips=frozenset(map(int, saved["flips"])),
                removed=frozenset(map(int, saved["removed"])),
                skipped_channels=frozenset(map(int, saved["skipped_channels"])),
                skipped_spans=tuple(range(*span) for span in saved["skipped_spans"]),
            ),
            cleaned_suffix=str(saved["cleaned_suffix"]),
            is_demo=bool(saved["demo"]),
        )


def _recipe(saved: Mapping[str, Any]) -> Recipe:
    task = task_named(saved["task"])
    return Recipe(
        saved["task"],
        task.settings.from_values(saved["settings"]),
        task.options.from_values(saved["options"]),
        tuple(map(Path, saved["files"])),
        ReadingSettings.from_values(saved["reading"]),
        str(saved["caveat"]),
    )


def _digest(text: str) -> str:
    """These become the names of files."""
    if not re.fullmatch("[0-9a-f]{64}", text):
        raise ValueError(f"{text!r} is not a checksum")
    return text
