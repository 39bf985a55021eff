"""The Separate page: drop, Run, Export."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from unbraid.cleaning.edits import Edits
from unbraid.data.errors import InputError
from unbraid.demos.catalogue import Demo
from unbraid.dynamics.snapshot import Snapshot
from unbraid.files.loading import FILE_KINDS
from unbraid.files.results.records import task_of_model
from unbraid.files.settings import ReadingSettings
from unbraid.projects.work import Work
from unbraid.separation.judging.components import Facts, against_truth
from unbraid_app.window.separate import keeping
from unbraid_app.window.separate.batch_dialog import BatchDialog
from unbraid_app.window.separate.jobs import (
    Fit,
    Input,
    deal_mosaic,
    gather_facts,
    load_demo,
    load_files,
    warm_up,
)
from unbraid_app.window.separate.outcome import Outcome
from unbraid_app.window.separate.parts import SeparateParts
from unbraid_app.window.separate.run_log import RunLog
from unbraid_app.window.tab import Opener
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import State

if TYPE_CHECKING:
    from unbraid.cleaning.model import Applied
    from unbraid.separation.judging.stability import Stability
    from unbraid.separation.result import Result


class SeparatePage(SeparateParts):
    """`input` and `outcome` change only on success, so after any failure the page just shows them again."""

    file_kinds = FILE_KINDS

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.input: Input | None = None
        self.outcome: Outcome | None = None
        self._fit: Fit | None = None
        """The run under way."""
        self._overruled = False
        """Whether the number of sources was picked from this input's eigenvalues, and so suits no other."""

        self.controls.run_requested.connect(self._run)
        self.controls.continue_requested.connect(self._continue)
        self.controls.stopped.connect(self._stop)
        self.fitter.stepped.connect(self._show_steps)
        self.fitter.failed.connect(self._show_outcome)
        self.fitter.state_changed.connect(self._follow_workers)
        self.exporter.worker.state_changed.connect(self._follow_workers)
        self.panels.outputs.pressed.connect(lambda _, index: self.history.toggle_flip(index))
        self.history.changed.connect(self._follow_edits)
        self.cleaning.toggled.connect(self._follow_view)
        self.cleaning.model_applied.connect(self._take_model)
        self.replay.moved.connect(self._show_past_step)
        self.summary.reread.connect(self.open_files)
        self.input_tools.mixed.connect(self._take_input)
        self.input_tools.truth_loaded.connect(self._take_truth)
        self.picture_tools.mosaic_toggled.connect(self._deal_mosaic)
        self.details.eigenvalues.chosen.connect(self._run_for)
        self.details.stability.finished.connect(self._appraise)
        self.log = RunLog(self)
        self.warmer.start(warm_up())

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        self.status.dismiss()
        models = [path for path in paths if task_of_model(path)][:1]

        def take(loaded: Input | None = None) -> None:
            if loaded:
                self._take_input(loaded)
            for model in models:
                self.cleaning.apply_model(model)

        if recordings := [path for path in paths if path not in models]:
            self.loader.start(load_files(recordings, reading), take)
        elif self.input:
            take()
        else:
            self.status.show_problem(f"{paths[0].name} is a saved model: open it together with a recording.")

    def open_demo(self, demo: Demo) -> None:
        def take_and_run(loaded: Input) -> None:
            self._take_input(loaded)
            self.controls.run.trigger()

        self.loader.start(load_demo(demo), take_and_run)

    def open_with(self, opener: Opener) -> None:
        try:
            dialog = BatchDialog(self, self.form.settings(), self.input)
            dialog.faulted.connect(self.status.show_problem)
            dialog.open()
        except InputError as error:
            self.status.show_error(error)

    def reopen(self, work: Work) -> None:
        self.loader.stop()
        self._take_input(loaded := keeping.input_of(work))
        if work.recipe.model:
            self._show_model(work.recipe.model, work.result["applied"], work.edits)
        elif "separation" in work.result:
            outcome = keeping.outcome_of(work, loaded)
            self.form.show_settings(outcome.found.settings)
            self._take_outcome(outcome, work.result["stability"])
        else:
            self.form.show_settings(work.recipe.settings)
            self.history.start_over(work.edits)
        self.log.run_id = work.id

    def keep_again(self, id: str) -> None:
        if id == self.log.run_id:
            self.log.keep()

    def _take_input(self, loaded: Input) -> None:
        self.fitter.stop()
        self.input, self.outcome = loaded, None
        self.log.start_over()
        self._show_input(loaded)
        if self._overruled:
            self._overruled = False
            self.form.fill("n_components", "")
        self._stop_appraising()
        self._show_outcome()

    def _take_truth(self, loaded: Input) -> None:
        self.input = loaded
        self.status.dismiss()
        self.input_tools.follow(loaded)
        self.traces.start_over(loaded)
        if not self.fitter.busy:
            self._show_outcome()
            self.log.keep()

    def _deal_mosaic(self, split: bool) -> None:
        assert self.input
        self.loader.start(deal_mosaic(self.input, split), self._take_input)

    def _run_for(self, count: int) -> None:
        self._overruled = True
        self.form.fill("n_components", str(count))
        self.controls.run.trigger()

    def _run(self, paused: bool) -> None:
        assert self.input
        self.cleaning.marks.take_typed()
        try:
            fit = Fit(self.input, self.form.settings())
        except InputError as error:
            self.status.show_error(error)
            return
        self.traces.start_over(self.input)
        self._advance(fit, paused)

    def _continue(self, paused: bool) -> None:
        assert self.outcome
        self.traces.set_cursor(None)
        self._advance(self.outcome.fit, paused)

    def _advance(self, fit: Fit, paused: bool) -> None:
        self._fit = fit
        self.status.dismiss()
        self.replay.set_steps(0)
        self._stop_appraising()
        self.warmer.stop()  # The fit takes over any compiling that is left.
        self.fitter.start(fit.advance(), self._take_result, paused=paused)

    def _stop(self) -> None:
        if self._fit and self._fit.has_moved:
            self.fitter.start(self._fit.conclude(), self._take_result)
        else:
            self._show_outcome()

    def _take_result(self, result: Result) -> None:
        assert self._fit
        earlier, fresh = self.outcome, Outcome(self._fit, result, self.history.edits.marks)
        if not (earlier and earlier.fit is self._fit):
            self.log.begin_run(after=earlier)
        self._take_outcome(earlier.followed_by(self._fit, result) if earlier else fresh)
        self.log.keep()

    def _take_outcome(self, outcome: Outcome, stability: Stability | None = None) -> None:
        self.outcome, self.log.model, result = outcome, None, outcome.found
        self.cleaning.take_result(result, outcome.fit.sources_of(result), outcome.edits)
        self.details.table.clear()
        self.details.eigenvalues.show_result(result)
        self.details.stability.offer(result)
        if stability:
            self.details.stability.show_found(stability)
        self._show_outcome()

    def _take_model(self, path: Path, applied: Applied) -> None:
        assert self.input
        self.log.begin_run()
        self._show_model(path, applied, self.history.edits.marks)
        self.log.keep()

    def _show_model(self, path: Path, applied: Applied, edits: Edits) -> None:
        self.log.model = path, applied
        notes = [finding.message for finding in applied.findings]
        self.fitter.stop()
        self.outcome = None
        self._stop_appraising()
        self._show_outcome()
        self.verdict.say(
            f"Applied {path.parent.name}/{path.name}.", notes or ["Its channels were matched by name."]
        )
        self.cleaning.take_applied(applied, edits)

    def _show_steps(self, snapshots: list[Snapshot]) -> None:
        assert self._fit
        self.traces.add(self._fit, snapshots)
        self._show_step(snapshots[-1])
        live = self.fitter.state is State.RUNNING
        self.panels.suggest_spectrograms(self._fit.is_in_room)
        self.panels.outputs.show_signals(self._fit.sources_at(snapshots[-1]), live=live)

    def _show_outcome(self) -> None:
        assert self.input
        outcome, abandoned, self._fit = self.outcome, self._fit, None
        if outcome is None or outcome.fit is not abandoned:
            self.traces.start_over(self.input)
        self.controls.offer_continue(
            outcome is not None and outcome.fit.can_continue and not outcome.result.converged
        )
        self.replay.set_steps(len(outcome.result.trace) if outcome else 0)
        if outcome:
            self.traces.show_whole(outcome.fit, outcome.result.trace)
            self._show_past_step(len(outcome.result.trace) - 1)
            self._say_verdict()
            self._appraise()
        else:
            self._show_ready(self.input.mixture)
        self.details.offer_result(outcome is not None)
        self._follow_workers()

    def _say_verdict(self, scores: Sequence[str] = ()) -> None:
        assert self.outcome
        verdict = self.outcome.result.verdict
        self.verdict.say(verdict.headline, [*scores, *verdict.details], warn=not verdict.trusted)

    def _appraise(self) -> None:
        def show(facts: Facts) -> None:
            self.details.table.show_facts(facts)
            self._say_verdict(against_truth(facts))

        assert self.input
        assert self.outcome
        self.appraiser.start(
            gather_facts(self.outcome.result, self.input.truth, self.details.stability.found), show
        )

    def _show_past_step(self, index: int) -> None:
        assert self.outcome
        trace = self.outcome.result.trace
        self.traces.set_cursor(None if trace[index] is trace[-1] else trace[index].step)
        self._show_step(trace[index])
        self.panels.outputs.show_signals(self.outcome.sources_at(index))

    def _follow_workers(self) -> None:
        self.export.setEnabled(bool(self.outcome) and not (self.fitter.busy or self.exporter.worker.busy))
        in_room = self.outcome and self.outcome.result.method == "room"  # Its sources have a true sign.
        self.panels.outputs.enable_verbs(not self.fitter.busy, but=["Flip"] if in_room else [])
        self._say_if_busy()

    def _follow_edits(self) -> None:
        if self.outcome:
            self.outcome = replace(self.outcome, edits=self.history.edits)
            if not (self._fit or self.cleaning.is_open):
                self._show_past_step(self.replay.slider.value())

    def _follow_view(self) -> None:
        assert self.input
        self.panels.player.stop()
        self.export.setVisible(not self.cleaning.is_open)
        self.opened.emit(self.input.title)  # The menus differ.
        self._follow_edits()

    def _export(self) -> None:
        assert self.outcome
        self.replay.finish()  # The saved plot of the sources must show the sources that are saved.
        plots = [self.panels.inputs.view, self.panels.outputs.view, *self.details.plots_to_save()]
        assert self.input
        self.exporter.ask(self.outcome.exportable(plots, self.input.truth, self.details.stability.found))
