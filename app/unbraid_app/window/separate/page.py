"""The Separate page: drop, Run, Export."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction

from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress, finish
from unbraid.data.verdict import Verdict
from unbraid.demos.catalogue import Demo
from unbraid.dynamics.snapshot import Snapshot
from unbraid.files.results.records import task_of_model
from unbraid.files.settings import ReadingSettings
from unbraid.projects.work import Work, new_id, reading_work
from unbraid.separation.judging.measures import counterparts
from unbraid.separation.screening.regions import may_be_mosaic, split_mosaic
from unbraid.tasks.listing import recipe_for
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Task
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.cleaning.view import CleaningView
from unbraid_app.window.garbage import set_libraries_aside
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.plots.pair import PanelPair
from unbraid_app.window.separate import keeping
from unbraid_app.window.separate.details import Details
from unbraid_app.window.separate.picture_tools import MOSAIC_OFFER, PictureTools
from unbraid_app.window.separate.playback import StepPlayback
from unbraid_app.window.tab import Opener
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import column
from unbraid_app.window.widgets.input_tools import InputTools, making_demo, to_separate
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import State

if TYPE_CHECKING:
    from unbraid.cleaning.result import CleaningResult
    from unbraid.separation.result import Result


class SeparatePage(TaskPage["Result"]):
    """Its `result` is as the solver gave it. Flips, names, removals and marks are in `work.edits`."""

    task, activity = "separate", "Separating…"

    mixture: Mixture
    """The work's, split if it is a mosaic."""
    applied: CleaningResult | None = None
    """What came of a saved model, in place of a result."""
    _overruled = False
    """Whether the number of sources was picked from this input's eigenvalues, and so suits no other."""

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self._split = lru_cache(1)(split_mosaic)
        """The loader's thread calls it first, since a large picture takes a while."""
        self.panels = PanelPair(
            status, "Mixtures", "Sources", ["Flip"], "Press Run to separate the mixtures."
        )
        self.input_tools = InputTools(self)
        self.picture_tools = PictureTools(self.panels.inputs, self.form)
        self.history, self.details = History(self), Details(status)
        self.traces, self.replay = self.details.traces, self.details.replay
        self.playback = StepPlayback(self.panels, self.details, self.history)
        self.cleaning = CleaningView(self, self.history, self.form, self.exporter)
        data, traces = self.cleaning.behind(self.panels, self.details)
        inputs = column(self.summary, self.input_tools, spacing=2)
        self.arrange(inputs, column(self.form), data, traces, beside_export=self.cleaning.buttons)

        self.warmer.state_changed.connect(lambda: None if self.run else set_libraries_aside())
        self.panels.outputs.pressed.connect(lambda _, index: self.history.toggle_flip(index))
        self.history.recorded.connect(self._keep_edits)
        self.cleaning.toggled.connect(self._follow_view)
        self.cleaning.model_applied.connect(self._take_model)
        self.input_tools.truth_loaded.connect(self._take_truth)
        self.picture_tools.mosaic_toggled.connect(self._split_mosaic)
        self.details.eigenvalues.chosen.connect(self._run_for)
        self.details.scored.connect(self._take_scores)
        self.details.stability.finished.connect(self._take_stability)

    @property
    def edited_result(self) -> Result:
        assert self.result
        return finish(self.result.adding(flips=self.work.edits.flips, names=self.work.edits.names))

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        self.status.dismiss()
        models = [path for path in paths if task_of_model(path)][:1]

        def take(work: Work | None = None) -> None:
            if work:
                self.take(work)
            for model in models:
                self.cleaning.apply_model(model)

        if recordings := [path for path in paths if path not in models]:
            recipe = recipe_for(self.task, *recordings, reading=reading or ReadingSettings())
            self.loader.start(reading_work(recipe), take)
        elif hasattr(self, "work"):
            take()
        else:
            self.status.show_problem(f"{paths[0].name} is a saved model: open it together with a recording.")

    def open_demo(self, demo: Demo) -> None:
        self.loader.start(making_demo(self.task, demo), self.take_and_run)

    def open_with(self, opener: Opener) -> None:
        self.open_batch()

    def reopen(self, work: Work) -> None:
        self.loader.stop()
        if work.recipe.task == self.task:
            self.take(work)
            self.form.show_settings((work.result or work.recipe).settings)
            self.cleaning.marks.fill()
        elif work.recipe.task == "mix":
            self.take(to_separate(self.task, work))
        else:
            self.take(keeping.before_model(work))
            self._show_model(work.result, self.work)

    def keep(self) -> None:
        separation = self.finished_run and self.finished_run.separation
        self.finished.emit(keeping.kept(self.work, separation, self.applied))

    def keep_again(self, id: str) -> None:
        if id == self.work.id:
            self.keep()

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        cleaning, history = self.cleaning, self.history
        return {
            "File": [*self.input_tools.menu_actions, cleaning.choose_model, self.export, cleaning.save],
            "Edit": [
                history.undo,
                history.redo,
                cleaning.rename,
                *[cleaning.browser.mark] * cleaning.is_open,
            ],
            "Run": [*self.controls.menu_actions, self.replay.replay],
            "View": [cleaning.toggle, *(cleaning.browser if cleaning.is_open else self.panels).menu_actions],
        }

    def _show_input(self) -> None:
        work, is_split = self.work, self.work.recipe.settings.mosaic
        self.mixture, self.applied = self._split(work.mixture) if is_split else work.mixture, None
        self._split.cache_clear()
        self.summary.describe(work.title, self.mixture)
        self.picture_tools.start_over(work.mixture, is_split)
        self.panels.show_mixture(self.mixture)
        self.cleaning.start_over(self.mixture, work.edits.marks)
        self.details.put_away()
        if self._overruled:
            self._overruled = False
            self.form.fill("n_components", "")

    def _show_result(self, result: Result | None) -> None:
        truth = self.work.inputs.get("truth")
        self.input_tools.follow(self.work, self.mixture)
        if result and result.separator is not self.cleaning.separator:
            self.cleaning.take(result.separator, self.work.edits, result.settings)
        self.details.show_result(result, truth)
        self.playback.show_result(result, self.finished_run and self.finished_run.separation, truth)

    def _show_steps(self, snapshots: list[Snapshot]) -> None:
        self.playback.add(self.run.separation, snapshots, live=self.runner.state is State.RUNNING)

    def _advice(self) -> Verdict:
        if self.applied:
            return self.applied.verdict
        if may_be_mosaic(self.mixture):
            notes = [finding.message for finding in self.mixture.findings]
            return Verdict("One grey picture is not a mixture yet.", [MOSAIC_OFFER, *notes])
        return super()._advice()

    def _options(self) -> Any:
        """The truth is among the inputs, and the rest is added to a result afterwards."""
        return self.declared.options

    def _batch_recipe(self) -> Recipe:
        """From the cleaning view, a batch cleans."""
        recipe = super()._batch_recipe()
        return recipe_for("clean", *recipe.files, reading=recipe.reading) if self.cleaning.is_open else recipe

    def _exported(self) -> tuple[Result, Sequence[Canvas]]:
        self.details.appraiser.wait()
        self.replay.finish()  # The saved plot of the sources must show the sources that are saved.
        views = self.panels.inputs.view, self.panels.outputs.view
        return self.edited_result, [*views, *self.details.plots_to_save()]

    def _reread(self, paths: Sequence[Path], reading: ReadingSettings) -> None:
        self.open_files(paths, reading)

    def _new_run(self) -> Task[Any]:
        self.cleaning.marks.take_typed()
        return super()._new_run()

    def _advance(self, run: Task[Any], paused: bool) -> None:
        self.details.put_away()
        self.playback.await_steps(self.work.inputs.get("truth"), carry_on=run is self.finished_run)
        super()._advance(run, paused)

    def _following(self, work: Work) -> Work:
        """Edits follow their sources. Marks that were kept alone, or made since the last run, join this one."""
        set_libraries_aside()
        earlier, self.applied, edits = self.work, None, self.work.edits.marks
        if earlier.result:
            edits = earlier.edits.carried(counterparts(earlier.result.separator, work.result.separator))
            if work.id != earlier.id:
                self.edited.emit(earlier.id, earlier.edits.with_marks(self.cleaning.fitted_with or edits))
        recipe = work.recipe.with_options(truth=earlier.recipe.options.truth)
        return replace(
            work, recipe=recipe, edits=edits, id=work.id if self.cleaning.separator else earlier.id
        )

    def _follow_workers(self) -> None:
        super()._follow_workers()
        is_fixed = self.result and not self.result.separator.can("flip")
        self.panels.outputs.enable_commands(not self.runner.busy, but=["Flip"] if is_fixed else [])

    def _follow_view(self) -> None:
        self.panels.player.stop()
        self.export.setVisible(not self.cleaning.is_open)
        self.opened.emit(self.work.title)  # The menus differ.
        if not self.cleaning.is_open:
            self.playback.redraw()

    def _keep_edits(self) -> None:
        self.work = replace(self.work, edits=self.history.edits)
        if not self.cleaning.is_open:
            self.playback.redraw()
        if self.cleaning.separator:
            self.edited.emit(self.work.id, self.work.edits)
            return
        with suppress(InputError):  # Run says what is wrong with the settings.
            self.work = replace(self.work, recipe=replace(self.work.recipe, settings=self.form.settings()))
            self.keep()

    def _take_truth(self, known: Work) -> None:
        recipe = self.work.recipe.with_options(truth=known.recipe.options.truth)
        self.work = replace(self.work, inputs=known.inputs, recipe=recipe)
        self.status.dismiss()
        self.input_tools.follow(self.work, self.mixture)
        self.traces.start_over(known.inputs["truth"])
        if not self.runner.busy:
            self.refresh()
            if self.result:
                self.keep()

    def _take_scores(self, scored: Result) -> None:
        if scored.scores is not self.work.result.scores:
            self._amend(truth=scored.truth, scores=scored.scores)
            self.verdict.say(self.work.result.verdict)

    def _take_stability(self, checked: Result) -> None:
        self._amend(stability=checked.stability)
        self.details.show_result(self.result, self.work.inputs.get("truth"))
        self.keep()

    def _amend(self, **found: Any) -> None:
        self.work = replace(self.work, result=replace(self.work.result, **found))

    def _take_model(self, applied: CleaningResult) -> None:
        id = new_id() if self.cleaning.separator else self.work.id
        self._show_model(applied, replace(self.work, id=id, result=None, edits=self.work.edits.marks))
        self.keep()

    def _show_model(self, applied: CleaningResult, work: Work) -> None:
        self.runner.stop()
        self.work, self.applied, self.run, self.finished_run = work, applied, None, None
        self.details.put_away()
        self.refresh()
        self.cleaning.take(applied.separator, work.edits, applied.saved_model)
        self.cleaning.set_open(True)

    def _split_mosaic(self, split: bool) -> None:
        work = self.work
        recipe = replace(
            work.recipe, settings=replace(self.declared.settings, mosaic=split), options=self._options()
        )

        def splitting() -> Job[Work]:
            yield Progress("Splitting the mosaic", 0)
            if split:
                self._split(work.mixture)
            return Work(work.title, recipe, {"mixture": work.mixture}, is_demo=work.is_demo)

        self.loader.start(splitting(), self.take)

    def _run_for(self, count: int) -> None:
        self._overruled = True
        self.form.fill("n_components", str(count))
        self.controls.run.trigger()
