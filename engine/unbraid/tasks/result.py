"""What every task's result can do, given the little that is its own."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from unbraid.data.findings import Finding, listing
from unbraid.data.mixture import Mixture
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, at_once, finish
from unbraid.data.settings import with_keywords
from unbraid.data.state import Stateful, plain
from unbraid.data.verdict import Verdict
from unbraid.files.naming import as_text
from unbraid.files.results.folder import ResultsFolder
from unbraid.files.results.records import REPORT, WEB_PAGE, describe_input, write_report
from unbraid.files.stream import Stream
from unbraid.tasks.destination import Destination
from unbraid.views.figures import Figure

Facts = dict[str, Any]
"""Plain values under their keys in report.json."""


class TaskResult(Stateful, ABC):
    """A frozen dataclass without a repr of its own, whose public fields are its saved state."""

    task: ClassVar[str]
    """Its name in the list of tasks."""
    noun: ClassVar[str] = "results"
    """What a folder of its files is called, after the input's name."""

    if TYPE_CHECKING:  # Each may be a field or a property.

        @property
        def settings(self) -> Any: ...
        @property
        def findings(self) -> Sequence[Finding]: ...

    def __init_subclass__(cls) -> None:
        """Its `save` shows, and takes, the extras of its own `adding`."""
        _, *extras = inspect.signature(cls.adding).parameters.values()
        cls.save = with_keywords(inspect.unwrap(cls.save), extras)  # type: ignore[method-assign]

    @property
    @abstractmethod
    def verdict(self) -> Verdict:
        """How it went. `str` gives plain words, and `trusted` says whether to rely on it."""

    @property
    @abstractmethod
    def origins(self) -> Sequence[Mixture]:
        """What it was made from, the main input first. No export replaces their files."""

    @abstractmethod
    def file_names(self, format: str) -> list[str]:
        """Of the files that `write` makes, the main one first."""

    @abstractmethod
    def write(self, folder: Path, format: str) -> Job[Facts | None]:
        """Fill an empty folder. Returns the facts that only writing settles, such as gains."""

    @abstractmethod
    def figures(self) -> Sequence[Figure]:
        """For its report, and for a page that draws nothing of its own. A notebook shows the first."""

    def facts(self) -> Facts:
        return {}

    def rows(self) -> Sequence[Sequence[str]]:
        """Its main figures as a table in words, under a row of titles."""
        return []

    @property
    def formats(self) -> tuple[str, ...]:
        """Those that suit it, the default first."""
        return ("csv",)

    @property
    def offered_formats(self) -> tuple[str, ...]:
        """The same, in the window's order: it suggests the first."""
        return self.formats

    @property
    def is_complete(self) -> bool:
        """False if it was stopped before the end of its input."""
        return True

    @property
    def export_note(self) -> str:
        """Tells the user what is saved."""
        return f"A report is saved beside the {self.noun}."

    @property
    def title(self) -> str:
        names = dict.fromkeys(as_text(path.name) for each in self.origins for path in each.paths)
        return listing(names) or self.noun.capitalize()

    def adding(self) -> Job[Self]:
        """The same, with the extras that its task's `save` takes as keywords."""
        return at_once(self)

    def save(
        self,
        folder: PathName,
        format: str | None = None,
        overwrite: bool = False,
        *,
        report: bool = False,
        **extras: Any,
    ) -> list[Path]:
        """Write the results and report.json: all of them, or none.

        Parameters
        ----------
        folder : path
            It is made if need be.
        format : str, optional
            One of `formats`. By default, the first.
        overwrite : bool, default=False
            Replace earlier results. An input is never replaced.
        report : bool, default=False
            Also write report.html, with figures and playable sounds.
        any others
            As `adding` describes them.

        Returns
        -------
        list of Path
            The files that were written.
        """
        return finish(
            finish(self.adding(**extras)).export(Destination(as_path(folder), format, overwrite, report))
        )

    def export(
        self, destination: Destination, notes: Mapping[str, Any] = {}, figures: Sequence[Figure] | None = None
    ) -> Job[list[Path]]:
        """`save`, with progress. `notes` go into report.json, and `figures` replace its own on the web page."""
        format = destination.format_among(self.formats)
        folder = folder_for(destination, self.file_names(format), self.origins)
        with folder.staging() as staged:
            written = yield from self.write(staged, format)
            record = self.record() | (written or {}) | dict(notes)
            if destination.report:
                yield from self.write_page(staged / WEB_PAGE, record, figures)
            write_report(staged, self.task, record)
        return folder.paths

    def record(self) -> Facts:
        """The run as report.json has it."""
        verdict = self.verdict
        return {
            "verdict": str(verdict),
            "trusted": verdict.trusted,
            "findings": [asdict(finding) for finding in getattr(self, "findings", ())],
            "settings": plain(self.settings, as_text),
            **({"input": describe_input(self.origins[0])} if self.origins else {}),
            **self.facts(),
        }

    def write_page(self, path: Path, record: Facts, figures: Sequence[Figure] | None = None) -> Job[None]:
        from unbraid.reports.pages import web_page  # Only a report waits for the template library.

        shown = self.figures() if figures is None else figures
        text = yield from web_page(self.title, self.verdict, shown, record, self.rows())
        path.write_bytes(text.encode(errors="replace"))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.verdict.headline}>"

    def _repr_html_(self) -> str:
        from unbraid.reports.pages import notebook_view

        return finish(notebook_view(self.verdict, self.figures()[:1], self.rows()))


def folder_for(destination: Destination, names: Sequence[str], origins: Iterable[Mixture]) -> ResultsFolder:
    everything = [*names, *[WEB_PAGE] * destination.report, REPORT]
    return ResultsFolder(destination.path, everything, input_paths(origins), destination.overwrite)


def input_paths(origins: Iterable[Mixture]) -> list[Path]:
    return [path for each in origins for path in (*each.paths, *each.storage.companions)]


def heads_of(inputs: Mapping[str, Mixture | Stream]) -> dict[str, Mixture]:
    """A stream is stood for by its head."""
    return {role: each.head if isinstance(each, Stream) else each for role, each in inputs.items()}
