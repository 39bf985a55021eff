"""The Export button's whole course: choose, write in a worker, and ask before replacing anything."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from unbraid.data.progress import Job
from unbraid.files.atomic import ResultsExist
from unbraid.files.results.folder import ResultsFolder
from unbraid.files.results.records import PLOTS, add_to_report
from unbraid.tasks.destination import Destination
from unbraid.tasks.result import TaskResult, input_paths
from unbraid.views.figures import Figure
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.plots.saving import PLOT_FORMATS, render_plot
from unbraid_app.window.reporting import drawings_of
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.dialogs import confirm
from unbraid_app.window.widgets.export_dialog import ExportChoice, ExportDialog
from unbraid_app.window.widgets.status import Status


class Exporter(QObject):
    def __init__(self, page: Page, status: Status) -> None:
        super().__init__(page)
        self._page, self._status = page, status
        self._suggested = ExportChoice(Path.home(), "", PLOT_FORMATS[0])
        self._offered: Sequence[str] = ()
        """At the last export. Its format is suggested again only for a result of the same kind."""
        self._overwrite: Callable[[], None] = lambda: None
        self.worker = status.new_worker(self, self._on_failure)

    def ask(self, result: TaskResult, plots: Sequence[Canvas], title: str) -> None:
        """`title` names the folder, if the data is in no file."""
        first = next((path for each in result.origins for path in each.paths), None)
        beside, name = (first.absolute().parent, first.stem) if first else (self._suggested.folder, title)
        format = self._suggested.format if result.offered_formats == self._offered else ""
        suggested = replace(self._suggested, folder=beside / f"{name} {result.noun}", format=format)
        dialog = ExportDialog(self._page, suggested, result.offered_formats, result.export_note)
        dialog.chosen.connect(partial(self.export, result, plots))
        self._page.opened.connect(dialog.reject)  # The plots would no longer be those of this result.
        dialog.open()

    def export(self, result: TaskResult, plots: Sequence[Canvas], choice: ExportChoice) -> None:
        self._suggested, self._offered = replace(choice, folder=choice.folder.parent), result.offered_formats
        kind = choice.plot_format
        with self._status.showing_input_errors():
            files = {
                f"{plot.name.lower()}.{kind}": render_plot(plot, kind, choice.figure)
                for plot in plots
                if kind
            }
            figures = drawings_of(plots) if choice.report else []
            self.write(partial(_write, result, choice, files, figures), self._report)

    def write(self, job: Callable[[bool], Job[Any]], then: Callable[[Any], None]) -> None:
        """`job` takes whether to overwrite. It is run again with True if the user agrees to that."""
        self._status.dismiss()
        self._overwrite = lambda: self.worker.start(job(True), then)
        self.worker.start(job(False), then)

    def _report(self, written: list[Path]) -> None:
        self._status.say(f"Saved {len(written)} files in {written[0].parent}")

    def _on_failure(self, error: Exception) -> None:
        if isinstance(error, ResultsExist):
            confirm(self._page, f"{error}\n\nReplace them?", "Replace", self._overwrite)
        else:
            self._status.show_error(error)


def _write(
    result: TaskResult,
    choice: ExportChoice,
    plots: dict[str, bytes],
    figures: Sequence[Figure],
    overwrite: bool,
) -> Job[list[Path]]:
    plots_folder = ResultsFolder(choice.folder / PLOTS, list(plots), input_paths(result.origins), overwrite)
    if plots:
        plots_folder.check()
    destination = Destination(choice.folder, choice.format, overwrite, choice.report)
    written = yield from result.export(destination, figures=figures)
    if plots:
        with plots_folder.staging() as staged:
            for name, content in plots.items():
                (staged / name).write_bytes(content)
        add_to_report(choice.folder, plots_folder.paths)
    return written + plots_folder.paths
