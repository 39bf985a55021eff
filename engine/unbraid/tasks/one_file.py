"""The result of a task that saves one recording, in the format that its file's ending names."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from unbraid.data.mixture import Mixture
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, finish
from unbraid.files.results.folder import ResultsFolder
from unbraid.files.saving import check_destination, recording_names, suffixes_for, write_recording
from unbraid.tasks.destination import Destination
from unbraid.tasks.result import Facts, TaskResult, folder_for, input_paths
from unbraid.views.figures import Figure


class RecordingResult(TaskResult):
    """It can be saved in whatever way its first origin can."""

    @abstractmethod
    def recording(self) -> Job[Mixture]:
        """What is saved."""

    @classmethod
    def check_saving(cls, origin: Mixture, destination: Destination) -> None:
        """Raise, before the work, the `InputError` that saving would."""
        if destination.is_file:
            check_destination(origin, destination.path, destination.overwrite)
            _page_beside(destination, [origin]).check()
        else:
            name = Path(f"{cls.noun}.{destination.format_among(_formats_for(origin))}")
            folder_for(destination, recording_names(origin, name), [origin]).check()

    @property
    def formats(self) -> tuple[str, ...]:
        return _formats_for(self.origins[0])

    def file_names(self, format: str) -> list[str]:
        return recording_names(self.origins[0], Path(f"{self.noun}.{format}"))

    def write(self, folder: Path, format: str) -> Job[Facts]:
        saved = yield from write_recording((yield from self.recording()), folder / f"{self.noun}.{format}")
        return {"not_kept": saved.notes}

    def save(  # type: ignore[override]
        self,
        path: PathName,
        format: str | None = None,
        overwrite: bool = False,
        *,
        report: bool = False,
        **extras: Any,
    ) -> list[Path]:
        """Write the recording, with a warning of anything that the format cannot keep.

        Parameters
        ----------
        path : path
            A file, whose ending decides the format. Without an ending, or with `format`, it is a folder for
            the recording and report.json.
        format : str, optional
            One of `formats`. By default, the input's own.
        overwrite : bool, default=False
            Replace earlier results. An input is never replaced.
        report : bool, default=False
            Also write a web page, with figures and playable sounds.
        any others
            As `adding` describes them.

        Returns
        -------
        list of Path
            The files that were written.
        """
        destination = Destination(
            as_path(path), format, overwrite, report, bool(as_path(path).suffix and not format)
        )
        return finish(finish(self.adding(**extras)).export(destination))

    def export(
        self, destination: Destination, notes: Mapping[str, Any] = {}, figures: Sequence[Figure] | None = None
    ) -> Job[list[Path]]:
        if not destination.is_file:
            return (yield from super().export(destination, notes, figures))
        check_destination(self.origins[0], destination.path, destination.overwrite)
        page = _page_beside(destination, self.origins)
        with page.staging() as staged:
            for name in page.names:
                yield from self.write_page(staged / name, self.record() | dict(notes), figures)
            recording = yield from self.recording()
            saved = yield from write_recording(recording, destination.path, destination.overwrite)
        for note in saved.notes:
            destination.warn(note)
        return saved.paths + page.paths


def _formats_for(origin: Mixture) -> tuple[str, ...]:
    return tuple(suffix.removeprefix(".") for suffix in suffixes_for(origin))


def _page_beside(file: Destination, origins: Sequence[Mixture]) -> ResultsFolder:
    names = [f"{file.path.stem}.html"] * file.report
    return ResultsFolder(file.path.parent, names, input_paths(origins), file.overwrite)
