"""The frame of every task's page: it opens, runs, stops, keeps and exports, around the page's own views."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Generic

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QWidget

from unbraid.data.progress import Job, at_once
from unbraid.data.verdict import Verdict
from unbraid.files.settings import ReadingSettings
from unbraid.projects.work import Work, new_id, reading_work
from unbraid.tasks.listing import recipe_for, task_named
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import AnyResult, Task
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.player import Player
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import (
    STRETCH,
    ActionButton,
    action,
    card,
    column,
    holder,
    label,
    row,
    scrolling,
)
from unbraid_app.window.widgets.batch_dialog import BatchDialog
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.run_controls import RunControls
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.widgets.splitter import Splitter
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.widgets.verdict import VerdictView
from unbraid_app.window.worker import State

SIDEBAR_PX = 252


class TaskPage(Page, Generic[AnyResult]):
    """`work` changes only on success, so after any failure the page just shows it again."""

    task: str
    activity: ClassVar[str] = "Working…"
    has_steps: ClassVar[bool] = True
    """Whether its runs yield snapshots."""

    work: Work
    """The input in view and, once it has been run, the result. It is set before `opened` is first emitted."""

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.declared = task_named(self.task)
        self.file_kinds = self.declared.endings()
        self.run: Any = None
        """The run under way, as an instance of the task."""
        self.finished_run: Any = None
        """The one that gave the result, unless that was reopened."""

        self.loader, self.runner, self.warmer = (
            status.new_worker(self),
            status.new_worker(self),
            status.new_worker(self),
        )
        self.exporter = Exporter(self, status)
        self.summary, self.verdict = InputSummary(), VerdictView()
        self.form = SettingsForm(type(self.declared.settings))
        self.controls = RunControls(self.runner)
        self.controls.step.setEnabled(self.has_steps)
        tip = "Save the results and the plots to a folder."
        self.export = action(self, "&Export…", self._export, "Ctrl+E", icon="export", tip=tip)
        self.batch = action(self, "&Batch a folder…", self.open_batch, icon="stack")
        files = [self.export, self.batch] if self.declared.files else [self.export]
        self.menus = {"File": files, "Run": self.controls.menu_actions}

        self.summary.reread.connect(self._reread)
        self.controls.run_requested.connect(self._start)
        self.controls.continue_requested.connect(self._continue)
        self.controls.stopped.connect(self._stop)
        self.runner.stepped.connect(self._show_steps)
        self.runner.failed.connect(self._abandon)
        for worker in (self.runner, self.exporter.worker):
            worker.state_changed.connect(self._follow_workers)
        self.warmer.start(self.declared.warm_up())

    @property
    def result(self) -> AnyResult | None:
        result: AnyResult | None = self.work.result if hasattr(self, "work") else None
        return result

    def arrange(
        self,
        inputs: QLayout,
        settings: QLayout,
        data: QLayout,
        traces: QLayout,
        data_share: float = 0.63,
        beside_export: Sequence[QWidget] = (),
    ) -> None:
        """A sidebar of inputs, settings and run controls; then the data above the traces above the verdict."""
        headed = label("Input", "heading"), holder(inputs), 12, label("Settings", "heading"), holder(settings)
        choices = scrolling(column(*headed, STRETCH, margins=(0, 0, 2, 0)))
        sidebar = card(choices, self.controls, margins=(12, 10, 10, 12))
        sidebar.setMinimumWidth(SIDEBAR_PX)
        shares = [round(10_000 * share) for share in (data_share, 1 - data_share)]
        plots = Splitter(
            f"{self.task} plots", Qt.Orientation.Vertical, [holder(data), holder(traces)], shares
        )
        footer = self.verdict, *beside_export, ActionButton(self.export, "primary")
        main = column(plots, card(row(*footer, spacing=16), margins=(12, 6, 12, 4)), shares=[1])
        parts = [sidebar, holder(main)]
        halves = Splitter(f"{self.task} sidebar", Qt.Orientation.Horizontal, parts, [SIDEBAR_PX, 1])
        halves.setStretchFactor(1, 1)
        self.setLayout(row(halves))
        self._watch_plots(self)

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        self._read(recipe_for(self.task, *paths, reading=reading or ReadingSettings()))

    def open_batch(self) -> None:
        with self.status.showing_input_errors():
            dialog = BatchDialog(self, replace(self._batch_recipe(), settings=self.form.settings_to_run()))
            dialog.faulted.connect(self.status.show_problem)
            dialog.open()

    def take(self, work: Work) -> None:
        """Show another input, with its result if it has one."""
        self.runner.stop()
        self.work, self.run, self.finished_run = work, None, None
        self.opened.emit(work.title)
        self._show_input()
        self.refresh()

    def take_and_run(self, work: Work) -> None:
        self.take(work)
        self.controls.run.trigger()

    def reopen(self, work: Work) -> None:
        self.loader.stop()
        self.take(work)
        self.form.show_settings(work.recipe.settings)

    def keep(self) -> None:
        """List the work among the runs, or bring its entry up to date."""
        self.finished.emit(self._kept(self.work))

    def refresh(self) -> None:
        self.controls.offer_continue(bool(self.finished_run and self.finished_run.can_continue))
        self._show_result(self.result)
        self.verdict.say(self.result.verdict if self.result else self._advice())
        self._follow_workers()

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        return self.menus

    def leave(self) -> None:
        """Drop whatever is being read, run or played. An export goes on."""
        self.loader.stop()
        self.runner.stop()
        for player in self.findChildren(Player):
            player.stop()

    def shut_down(self) -> None:
        self.leave()
        self.exporter.worker.wait()

    # What a page fills in.

    def _show_input(self) -> None:
        self.summary.describe(self.work.title, self.work.mixture)

    def _show_result(self, result: AnyResult | None) -> None:
        """None if there is only the input to show."""
        raise NotImplementedError

    def _show_steps(self, snapshots: list[Any]) -> None:
        """Those of `run` since the last frame."""

    def _advice(self) -> Verdict:
        """What to say before there is a result."""
        notes = [finding.message for each in self.work.mixtures.values() for finding in each.findings]
        return Verdict("Ready.", notes or ["Press Run. No setting is needed."])

    def _options(self) -> Any:
        """As the page's own controls have them. Raises `InputError` if they make no run."""
        return self.work.recipe.options

    def _batch_recipe(self) -> Recipe:
        return (
            replace(self.work.recipe, options=self._options())
            if hasattr(self, "work")
            else recipe_for(self.task)
        )

    def _new_run(self) -> Task[Any]:
        return self.declared(self.work.inputs, self.form.settings_to_run(), self._options())

    def _kept(self, work: Work) -> Job[Work]:
        """With anything more that going back to it takes. This runs off the interface thread."""
        return at_once(work)

    def _exported(self) -> tuple[AnyResult, Sequence[Canvas]]:
        assert self.result
        return self.result, [plot for plot in self.findChildren(Canvas) if plot.isVisibleTo(self)]

    # The course of a run.

    def _watch_plots(self, view: QWidget) -> None:
        for plot in view.findChildren(Canvas):
            plot.failed.connect(self.status.show_error)

    def _read(self, recipe: Recipe) -> None:
        self.status.dismiss()
        self.loader.start(reading_work(recipe), self.take)

    def _reread(self, paths: Sequence[Path], reading: ReadingSettings) -> None:
        """A run that was kept after its files had changed names none, and then `paths` are read."""
        recipe = self.work.recipe
        self._read(replace(recipe, files=recipe.files or tuple(paths), reading=reading))

    def _start(self, paused: bool) -> None:
        with self.status.showing_input_errors():
            self._advance(self._new_run(), paused)

    def _continue(self, paused: bool) -> None:
        self._advance(self.finished_run, paused)

    def _advance(self, run: Task[Any], paused: bool) -> None:
        self.run = run
        self.status.dismiss()
        self.warmer.stop()  # The run takes over any compiling that is left.
        self.runner.start(run.steps(), self._take_result, paused=paused)

    def _stop(self) -> None:
        if self.run and self.run.can_conclude:
            self.runner.start(self.run.conclude(), self._take_result)
        else:
            self._abandon()

    def _abandon(self) -> None:
        self.run = None
        self.refresh()

    def _take_result(self, result: AnyResult) -> None:
        """A run that was continued takes its own place in the list."""
        id = self.work.id if self.run is self.finished_run else new_id()
        recipe = self.run.repeating(self.work.recipe, result)
        self.work = self._following(replace(self.work, id=id, recipe=recipe, result=result))
        self.run, self.finished_run = None, self.run
        self.refresh()
        self.keep()

    def _following(self, work: Work) -> Work:
        """A new result's work, with whatever carries over to it from the one in view."""
        return work

    def _follow_workers(self) -> None:
        self.export.setEnabled(bool(self.result) and not (self.runner.busy or self.exporter.worker.busy))
        if self.runner.state is State.RUNNING:
            self.verdict.say(Verdict(self.activity))
        elif self.runner.state is State.PAUSED:
            how = "Step takes one step, Continue carries on, and Stop keeps what is here."
            self.verdict.say(Verdict("Paused.", [how] * self.has_steps))

    def _export(self) -> None:
        self.exporter.ask(*self._exported(), self.work.title)
