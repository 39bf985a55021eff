"""The Regress page: it tells from the files which job is wanted, and brings that job's pane to the front."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedLayout

from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.demos.forecasts import make_forecasts
from unbraid.files.loading import FILE_KINDS, read_files
from unbraid.files.results.records import task_of_model
from unbraid.files.settings import ReadingSettings
from unbraid.projects.work import Work
from unbraid.regression.echo.cancelling import read_pair, reference_first
from unbraid.regression.model import Model, load_model
from unbraid.regression.run import Regression, warm_up
from unbraid.regression.shares.ingredients import Materials, read_materials
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.pane import Pane
from unbraid_app.window.regress import RACE, Demo
from unbraid_app.window.regress.echo_pane import EchoPane
from unbraid_app.window.regress.race_pane import RacePane
from unbraid_app.window.regress.shares_pane import SharesPane
from unbraid_app.window.regress.table_pane import TablePane
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.status import Status

SomePane = TypeVar("SomePane", bound=Pane[Any])
_MODEL = ".npz"
_PANES: Mapping[str, type[Pane[Any]]] = {
    "regress": TablePane,
    "proportions": SharesPane,
    "cancel": EchoPane,
    "race": RacePane,
}


class RegressPage(Page):
    file_kinds = {**FILE_KINDS, "Saved models": (_MODEL,)}  # noqa: RUF012

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.pane: Pane[Any] | None = None
        self.loader, self.warmer = self.new_worker(), self.new_worker()
        self.exporter = Exporter(self, status)
        self._stack = QStackedLayout(self)
        self.warmer.start(warm_up())

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        models = [path for path in paths if task_of_model(path)]
        if models:
            table = self.pane.table if isinstance(self.pane, TablePane) else None
            others = [path for path in paths if path != models[0]]
            self.loader.start(_read_with_model(models[0], others, table, reading), self._resume)
        elif len(paths) <= 2 and all(path.suffix.lower() in FILE_KINDS["Sound"] for path in paths):
            self.loader.start(_read_sounds(paths, reading), self._take_sounds)
        else:
            self.loader.start(read_materials(paths, reading), self._take_materials)

    def open_demo(self, demo: Demo) -> None:
        self.loader.stop()
        if demo is RACE:
            self._front(RacePane, demo.title).refresh()
        else:
            self._show_table(demo.title, make_forecasts())
        assert self.pane
        self.pane.controls.run.trigger()

    def reopen(self, work: Work) -> None:
        self.loader.stop()
        self._front(_PANES[work.recipe.task], work.title).reopen(work)

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        if self.pane is None:
            return {}
        return {
            "File": [self.pane.export],
            "Run": self.pane.controls.menu_actions,
            "View": self.pane.view_actions,
        }

    def shut_down(self) -> None:
        if self.pane:
            self.pane.forget()
        self.exporter.worker.wait()

    def _front(self, kind: type[SomePane], title: str) -> SomePane:
        """Each pane is made when it is first needed."""
        if self.pane:
            self.pane.forget()
        pane = self.findChild(kind)
        if pane is None:
            self._stack.addWidget(pane := kind(self, self.exporter))
            for summary in pane.findChildren(InputSummary):
                summary.reread.connect(self._reread)
            if isinstance(pane, TablePane):
                pane.as_spectra.clicked.connect(partial(self._table_as_spectra, pane))
            elif isinstance(pane, SharesPane):
                pane.as_table.clicked.connect(partial(self._spectra_as_table, pane))
        self.pane = pane
        self._stack.setCurrentWidget(pane)
        self.opened.emit(title)
        return pane

    def _reread(self, paths: Sequence[Path], reading: ReadingSettings) -> None:
        """The same job stays in front, with the same model or the same roles."""
        self.status.dismiss()
        if isinstance(pane := self.pane, TablePane):
            self.loader.start(
                _read_for(pane.model, paths, reading), lambda table: pane.open(table.title, table, pane.model)
            )
        elif isinstance(pane, SharesPane):
            self.loader.start(read_materials(pane.materials.paths, reading), pane.open)
        elif isinstance(pane, EchoPane):
            both = list(dict.fromkeys(pane.reference.paths + pane.microphone.paths))
            self.loader.start(read_pair(both, reading), pane.open_again)

    def _take_sounds(self, sounds: tuple[Mixture, Mixture] | Materials) -> None:
        if isinstance(sounds, Materials):
            self._take_materials(sounds)
        else:
            self._front(EchoPane, sounds[1].title).open(*sounds)

    def _take_materials(self, materials: Materials) -> None:
        if materials.looks_spectral or materials.table.kind == "sound":
            self._front(SharesPane, materials.title).open(materials)
        else:
            self._show_table(materials.title, materials.table)

    def _show_table(self, title: str, table: Mixture, model: Model | None = None) -> None:
        self._front(TablePane, title).open(title, table, model)

    def _resume(self, loaded: tuple[Mixture, Model]) -> None:
        self._show_table(loaded[0].title, *loaded)

    def _table_as_spectra(self, pane: TablePane) -> None:
        assert pane.table
        self._front(SharesPane, pane.table.title).open(Materials(pane.table))

    def _spectra_as_table(self, pane: SharesPane) -> None:
        self._show_table(pane.materials.title, pane.materials.table)


def _read_sounds(
    paths: Sequence[Path], reading: ReadingSettings | None
) -> Job[tuple[Mixture, Mixture] | Materials]:
    """One file of many channels holds reference signals and their mixture."""
    if len(paths) == 1 and (sound := (yield from read_files(paths, reading))).channels > 2:
        return Materials(sound)
    return reference_first(*(yield from read_pair(paths, reading)))


def _read_with_model(
    path: Path, others: Sequence[Path], table: Mixture | None, reading: ReadingSettings | None
) -> Job[tuple[Mixture, Model]]:
    model = load_model(path)
    if others:
        table = yield from read_files(others, reading)
    if table is None:
        raise InputError(f"{path}: open this model together with the table of new rows.")
    return _checked(table, model), model


def _read_for(model: Model | None, paths: Sequence[Path], reading: ReadingSettings) -> Job[Mixture]:
    return _checked((yield from read_files(paths, reading)), model)


def _checked(table: Mixture, model: Model | None) -> Mixture:
    if model and model.target:
        Regression.resuming(table, model)  # A mismatch is reported before anything changes on the page.
    return table
