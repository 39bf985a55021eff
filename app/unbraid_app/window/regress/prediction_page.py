"""Predicts one column of a table from others, and shows the learning as it goes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QComboBox

from unbraid.data.progress import Job
from unbraid.data.verdict import Verdict
from unbraid.projects.work import Work, reading_work
from unbraid.regression.judging.comparison import MethodScore
from unbraid.regression.judging.losses import constraint_errors
from unbraid.regression.model import Model
from unbraid.regression.problem import RegressionProblem, column_name, filled_columns, named_target
from unbraid.regression.result import RegressionResult
from unbraid.regression.run import RegressionSnapshot
from unbraid.regression.task import RegressOptions, RegressTask
from unbraid.tasks.recipe import Recipe
from unbraid.views import learning
from unbraid.views.figures import Chart
from unbraid_app.window.plots.charts import LinePlot, StackPlot, TrianglePlot, framed
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import button, card, column, explained, label, narrow_choice, row
from unbraid_app.window.widgets.column_list import ColumnList
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.status import Status

LIVE_ROWS = 20_000
"""While it runs, the plots are drawn from about this many of the rows."""


class PredictionPage(TaskPage[RegressionResult]):
    task = "regress"

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.model: Model | None = None
        """If there is one, the table's rows carry on from where it stopped."""
        self._compares = False
        self.inputs = ColumnList("Inputs", "The columns to predict it from.")
        self.target = explained(narrow_choice(), "The column to predict.", "Target")
        self.target.currentIndexChanged.connect(self.inputs.leave_out)
        self.target.activated.connect(self._show_target)
        tip = "Read the columns as known spectra and their mixtures."
        self.as_spectra = button("Find proportions instead", lambda: None, "link", tip=tip)
        self.try_gg = button("Try GG", self._try_gg, tip="Run the geometric gradient rule on this table.")
        tip = "Also run every method at its default step, and show them together."
        self.compare = button("Compare", self._compare, tip=tip)

        self.prediction, self.weights = LinePlot("Prediction", ""), StackPlot("Weights", "Weight")
        self.loss = LinePlot("Loss", "Running RMSE")
        self.constraint = LinePlot("Constraint", "Error", log=True)
        explained(self.constraint, "How far the weights are from a blend. For a blend it is rounding error.")
        self.triangle, self.figures = TrianglePlot(), Figures("Comparison")
        self._cards = framed(self.triangle), framed(self.constraint), card(self.figures)
        data = row(framed(self.prediction), framed(self.weights))
        traces = row(framed(self.loss), *self._cards, shares=[5, 2, 3, 8])
        target = row(label("Target"), self.target, shares=[0, 1])
        choices = column(self.summary, target, self.inputs, self.as_spectra, spacing=6)
        self.arrange(choices, column(self.form, row(self.try_gg, self.compare)), data, traces)

    def reopen(self, work: Work) -> None:
        self.model = work.result.initial_model
        super().reopen(work)

    def _read(self, recipe: Recipe) -> None:
        def reading(model: Model | None) -> Job[Work]:
            work = yield from reading_work(recipe)
            resumed_problem(work, model)
            return work

        self.status.dismiss()
        self.loader.start(reading(self.model), self.take)

    def _show_input(self) -> None:
        super()._show_input()
        table, model = self.work.mixture, self.model
        if problem := self.result.problem if self.result else resumed_problem(self.work, model):
            target, ticked = problem.target, [problem.target, *problem.inputs]
        else:
            named = named_target(table)
            target, ticked = table.channels - 1 if named is None else named, filled_columns(table)
        self.inputs.offer(table.names, ticked)
        self.target.clear()
        self.target.addItems(table.names)
        self.target.setCurrentIndex(target)
        self.target.setEnabled(not (model and model.target))
        for part in (self.form, self.inputs):
            part.setEnabled(model is None)
        if model:
            self.form.show_settings(model.learner.settings)
        for plot in (self.prediction, self.weights, self.loss, self.constraint):
            plot.label_rows(table.row_labels)
            plot.clear_curves()

    def _advice(self) -> Verdict:
        advice = "Check the target and the inputs, and press Run. No setting is needed."
        if self.model:
            advice = f"Run carries on from the saved model, which has seen {self.model.learner.rows:,} rows."
        return Verdict("Ready.", [*(finding.message for finding in self.work.mixture.findings), advice])

    def _options(self) -> RegressOptions:
        table, target, ticked = self.work.mixture, self.target.currentIndex(), self.inputs.ticked
        is_usual = self.model or {*ticked} == {*filled_columns(table)} - {target}
        inputs = None if is_usual else tuple(column_name(table, each) for each in ticked)
        return RegressOptions(
            column_name(table, target), inputs, self.work.recipe.options.model, self._compares
        )

    def _new_run(self) -> RegressTask:
        settings = self.model.learner.settings if self.model else self.form.settings()
        return RegressTask(self.work.inputs, settings, self._options()).resuming(self.model)

    def _try_gg(self) -> None:
        self.form.editor("method", QComboBox).setCurrentText("gg")
        self.controls.run.trigger()

    def _compare(self) -> None:
        self._compares = True
        self.controls.run.trigger()
        self._compares = False

    def _follow_workers(self) -> None:
        super()._follow_workers()
        for shortcut in (self.try_gg, self.compare):
            shortcut.setEnabled(not self.runner.busy and self.model is None)

    def _show_steps(self, snapshots: list[RegressionSnapshot]) -> None:
        self._plot(snapshots[-1], most_rows=LIVE_ROWS)

    def _show_result(self, result: RegressionResult | None) -> None:
        if result:
            self._plot(result, result.comparison)
            return
        for plot in (self.prediction, self.weights, self.loss, self.constraint):
            plot.show_nothing()
        self._show_target()
        for part in self._cards:
            part.hide()

    def _show_target(self) -> None:
        """Until there is a prediction to lay over it."""
        if not self.result:
            table, place = self.work.mixture, self.target.currentIndex()
            rows, values = np.arange(1, table.samples + 1), table.data[np.newaxis, :, place]
            self.prediction.show_chart(Chart("Prediction", rows, values, [table.names[place]]))

    def _plot(
        self, so_far: RegressionSnapshot, comparison: Sequence[MethodScore] = (), most_rows: int | None = None
    ) -> None:
        problem, across = so_far.problem, learning.rows_span(so_far.problem.table.samples)
        self.prediction.show_chart(so_far.prediction_chart(most_rows), across)
        self.loss.show_chart(so_far.loss_chart(most_rows), across)
        rows, path = learning.thinned_rows(so_far.history, so_far.stride)
        spreads = None if so_far.is_blend else learning.unlike_spreads(problem.table.data, problem.inputs)
        self.weights.set_labels("Weights", "Weight" if spreads is None else "Weight x input's spread")
        weights = path[:, :-1] if spreads is None else path[:, :-1] * spreads
        self.weights.show_stack(learning.stacked(rows, weights, problem.names), across)
        distances = np.maximum(constraint_errors(path), 1e-17)[np.newaxis]
        self.constraint.show_curves(learning.FramedCurves(rows, distances, across, log=True))
        self.figures.show_rows(_in_words(comparison))
        has_triangle = len(problem.inputs) == 3 and not comparison
        has_constraint = so_far.is_blend and not comparison
        if has_triangle:
            self.triangle.show_path(learning.on_triangle(path[:, :-1]), problem.names)
        for part, shown in zip(self._cards, (has_triangle, has_constraint, bool(comparison)), strict=True):
            part.setVisible(shown)


def resumed_problem(work: Work, model: Model | None) -> RegressionProblem | None:
    """The columns that the model names, if it does. Raises `InputError` if the table lacks them."""
    run = RegressTask(work.inputs, RegressTask.settings, RegressTask.options)
    return run.resuming(model).problem if model and model.target else None


def _in_words(comparison: Sequence[MethodScore]) -> list[list[str]]:
    records = [each.cells for each in comparison]
    titles = [
        [key.replace("_", " ").capitalize().replace("Rmse", "RMSE") for key in each] for each in records[:1]
    ]
    return titles + [
        [f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in each.values()]
        for each in records
    ]
