"""The Regress tab's page: it tells from the files which job is wanted, and brings that job's page to the front."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedLayout

from unbraid.data.errors import InputError
from unbraid.data.progress import Job
from unbraid.demos.forecasts import make_forecasts
from unbraid.files.loading import FILE_KINDS, read_files
from unbraid.files.results.records import task_of_model
from unbraid.files.settings import ReadingSettings
from unbraid.projects.work import Work, reading_work
from unbraid.regression.echo.cancelling import is_reference_first
from unbraid.regression.model import Model, load_model
from unbraid.regression.shares.ingredients import read_materials
from unbraid.regression.task import RegressTask
from unbraid.tasks.listing import recipe_for
from unbraid_app.window.regress import RACE, RegressDemo
from unbraid_app.window.regress.cancellation_page import CancellationPage, swapped
from unbraid_app.window.regress.prediction_page import PredictionPage, resumed_problem
from unbraid_app.window.regress.proportions_page import ProportionsPage
from unbraid_app.window.regress.race_page import RacePage
from unbraid_app.window.tab import Page
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.status import Status

_PAGES: Mapping[str, type[TaskPage[Any]]] = {
    page.task: page for page in (PredictionPage, ProportionsPage, CancellationPage, RacePage)
}


class RegressPage(Page):
    file_kinds = {**FILE_KINDS, "Saved models": (".npz",)}  # noqa: RUF012

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.pane: TaskPage[Any] | None = None
        """The job's page that is in front."""
        self.loader, self.warmer = status.new_worker(self), status.new_worker(self)
        self._stack = QStackedLayout(self)
        self.warmer.start(RegressTask.warm_up())

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        reading = reading or ReadingSettings()
        if model := next(filter(task_of_model, paths), None):
            shown = self.pane.work if isinstance(self.pane, PredictionPage) else None
            job = _read_with_model(model, [path for path in paths if path != model], reading, shown)
            self.loader.start(job, lambda read: self._take(*read))
        else:
            self.loader.start(_read(paths, reading), self._take)

    def open_demo(self, demo: RegressDemo) -> None:
        task, inputs = ("race", {}) if demo is RACE else ("regress", {"mixture": make_forecasts()})
        self._take(Work(demo.title, recipe_for(task), inputs, is_demo=True))
        assert self.pane
        self.pane.controls.run.trigger()

    def reopen(self, work: Work) -> None:
        self._front(work.recipe.task).reopen(work)

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        return self.pane.menu_actions() if self.pane else {}

    def shut_down(self) -> None:
        for page in self.findChildren(TaskPage):
            page.shut_down()

    def _take(self, work: Work, model: Model | None = None) -> None:
        page = self._front(work.recipe.task)
        if isinstance(page, PredictionPage):
            page.model = model
        page.take(work)

    def _front(self, task: str) -> TaskPage[Any]:
        """Each page is made when it is first needed."""
        self.loader.stop()
        if self.pane:
            self.pane.leave()
        page = self.findChild(_PAGES[task])
        if page is None:
            self._stack.addWidget(page := _PAGES[task](self.status))
            page.opened.connect(self.opened)
            page.finished.connect(self.finished)
            if isinstance(page, PredictionPage):
                page.as_spectra.clicked.connect(partial(self._hand_over, page, "proportions", "table"))
            elif isinstance(page, ProportionsPage):
                page.as_table.clicked.connect(partial(self._hand_over, page, "regress", "mixture"))
        self.pane = page
        self._stack.setCurrentWidget(page)
        return page

    def _hand_over(self, page: TaskPage[Any], task: str, role: str) -> None:
        """Its table, to another job."""
        work = page.work
        recipe = recipe_for(task, *work.recipe.files, reading=work.recipe.reading)
        self._take(Work(work.title, recipe, {role: work.mixture}, is_demo=work.is_demo))


def _read(paths: Sequence[Path], reading: ReadingSettings) -> Job[Work]:
    """One sound of many channels holds reference signals and their mixture."""
    recipe = partial(recipe_for, reading=reading)
    if len(paths) <= 2 and all(path.suffix.lower() in FILE_KINDS["Sound"] for path in paths):
        if len(paths) == 1 and (sound := (yield from read_files(paths, reading))).channels > 2:
            return Work(sound.title, recipe("proportions", *paths), {"table": sound})
        work = yield from reading_work(recipe("cancel", *paths))
        return work if is_reference_first(work.inputs["reference"], work.mixture) else swapped(work)
    materials = yield from read_materials(paths, reading)
    if materials.looks_spectral or materials.table.kind == "sound":
        return Work(materials.title, recipe("proportions", *paths), materials.by_role)
    return Work(materials.title, recipe("regress", *paths), {"mixture": materials.table})


def _read_with_model(
    path: Path, tables: Sequence[Path], reading: ReadingSettings, work: Work | None
) -> Job[tuple[Work, Model]]:
    """Without `tables`, the model is for the `work` in view."""
    model = load_model(path)
    if tables:
        work = yield from reading_work(recipe_for("regress", *tables, reading=reading))
    if work is None:
        raise InputError(f"{path}: open this model together with the table of new rows.")
    resumed_problem(work, model)  # A mismatch is reported before anything changes on the page.
    return replace(work, recipe=work.recipe.with_options(model=model.path), result=None), model
