"""Predicts one column of a table from others, and shows the learning as it goes."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtWidgets import QComboBox

from unbraid.data.mixture import Mixture
from unbraid.data.progress import Progress
from unbraid.projects.recipe import Option, Recipe
from unbraid.projects.work import Work
from unbraid.regression.export import export_regressed
from unbraid.regression.judging.comparison import Entry, compare
from unbraid.regression.judging.losses import constraint_errors
from unbraid.regression.model import Model
from unbraid.regression.problem import Problem, column_name, filled_columns, named_target
from unbraid.regression.result import Regressed
from unbraid.regression.run import Regression
from unbraid.regression.settings import RegressionSettings
from unbraid.views import learning
from unbraid_app.window.exporter import Exportable, Exporter
from unbraid_app.window.pane import Pane
from unbraid_app.window.plots.charts import LinePlot, StackPlot, TrianglePlot, framed
from unbraid_app.window.tab import STOPPED, Page
from unbraid_app.window.widgets.basics import (
    button,
    card,
    column,
    explained,
    label,
    narrow_choice,
    row,
    tooltip,
)
from unbraid_app.window.widgets.column_list import ColumnList
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.worker import AnyJob

LIVE_ROWS = 20_000
"""While it runs, the plots are drawn from about this many of the rows."""


@dataclass(frozen=True)
class Learned:
    result: Regressed
    comparison: Sequence[Entry] = ()


class TablePane(Pane[Learned]):
    def __init__(self, page: Page, exporter: Exporter) -> None:
        super().__init__(page, exporter, has_steps=True)
        self.table: Mixture | None = None
        self.model: Model | None = None
        self._title, self._compares = "", False
        self._so_far: Regressed | None = None
        self.summary, self.inputs = InputSummary(), ColumnList("Inputs", "The columns to predict it from.")
        self.target = explained(narrow_choice(), "The column to predict.", "Target")
        self.target.currentIndexChanged.connect(self.inputs.leave_out)
        self.target.activated.connect(self._show_target)
        self.as_spectra = button(
            "Find proportions instead",
            lambda: None,
            "link",
            tip="Read the columns as known spectra and their mixtures.",
        )
        self.form = SettingsForm(RegressionSettings)
        self.try_gg, self.compare = button("Try GG", self._try_gg), button("Compare", self._compare)
        self.try_gg.setToolTip(tooltip("Run the geometric gradient rule on this table."))
        self.compare.setToolTip(tooltip("Also run every method at its default step, and show them together."))

        self.prediction, self.weights = LinePlot("Prediction", ""), StackPlot("Weights", "Weight")
        self.loss, self.constraint = (
            LinePlot("Loss", "Running RMSE"),
            LinePlot("Constraint", "Error", log=True),
        )
        self.constraint.setToolTip(
            tooltip("How far the weights are from a blend. For a blend it is rounding error.")
        )
        self.triangle, self.figures = TrianglePlot(), Figures("Comparison")
        self._cards = framed(self.triangle), framed(self.constraint), card(column(self.figures, margins=6))
        data = row(framed(self.prediction), framed(self.weights))
        traces = row(framed(self.loss), *self._cards)
        for index, share in enumerate((5, 2, 3, 8)):
            traces.setStretch(index, share)
        target = row(label("Target"), self.target)
        target.setStretch(1, 1)
        choices = column(self.summary, target, self.inputs, self.as_spectra, spacing=6)
        self.arrange(choices, column(self.form, row(self.try_gg, self.compare)), data, traces)
        self.worker.stepped.connect(self._show_progress)
        self.worker.state_changed.connect(self._follow_run)

    def open(self, title: str, table: Mixture, model: Model | None = None) -> None:
        """With a `model`, the table's rows carry on from where that stopped."""
        if model and model.target:
            resumed = Regression.resuming(table, model).problem
            target, inputs = resumed.target, list(resumed.inputs)
        else:
            named = named_target(table)
            target, inputs = table.channels - 1 if named is None else named, filled_columns(table)
        self.forget()
        self._title, self.table, self.model = title, table, model
        self.summary.describe(title, table)
        self.inputs.offer(table.names, inputs)
        self.target.clear()
        self.target.addItems(table.names)
        self.target.setCurrentIndex(target)
        for part in (self.form, self.inputs, self.target):
            part.setEnabled(model is None or (part is not self.form and not model.target))
        self.advice = [finding.message for finding in table.findings]
        if model:
            self.advice.append(
                f"Run carries on from the saved model, which has seen {model.learner.rows:,} rows."
            )
        else:
            self.advice.append("Check the target and the inputs, and press Run. No setting is needed.")
        for plot in (self.prediction, self.weights, self.loss, self.constraint):
            plot.label_rows(table.row_labels)
            plot.clear_curves()
        self._follow_run()
        self.refresh()

    def reopen(self, work: Work) -> None:
        result, model = work.result["regression"], work.result["model"]
        self.open(work.title, work.inputs["mixture"], model and replace(model, path=work.recipe.model))
        self.form.show_settings(work.recipe.settings)
        self.target.setCurrentIndex(result.problem.target)
        self.inputs.tick({result.problem.target, *result.problem.inputs})
        self.show_outcome(Learned(result, work.result["comparison"]))

    def _work(self, id: str, outcome: Learned) -> Work:
        result, problem, table = outcome.result, outcome.result.problem, outcome.result.problem.table
        is_chosen = not self.model and {problem.target, *problem.inputs} != set(filled_columns(table))
        options: dict[str, Option] = {
            "target": column_name(table, problem.target),
            "inputs": [column_name(table, each) for each in problem.inputs if is_chosen],
            "compare": bool(outcome.comparison),
        }
        recipe = Recipe.on(
            table,
            "regress",
            result.learner.settings,
            model=self.model and self.model.path,
            options=options,
            caveat="" if result.is_complete else STOPPED,
        )
        kept = {"regression": result, "comparison": outcome.comparison, "model": self.model}
        return Work(
            id, self._title, result.summary[0], recipe, {"mixture": table}, kept, is_demo=not table.paths
        )

    def _job(self) -> AnyJob:
        assert self.table
        problem, self._so_far = Problem(self.table, self.target.currentIndex(), self.inputs.ticked), None
        run = Regression.resuming(self.table, self.model, problem.target_name) if self.model else None
        return _learn(run or Regression(problem, self.form.settings()), self._compares)

    def _try_gg(self) -> None:
        methods = self.form.editors["method"]
        assert isinstance(methods, QComboBox)
        methods.setCurrentText("gg")
        self.controls.run.trigger()

    def _compare(self) -> None:
        self._compares = True
        self.controls.run.trigger()
        self._compares = False

    def _follow_run(self) -> None:
        for shortcut in (self.try_gg, self.compare):
            shortcut.setEnabled(not self.worker.busy and self.model is None)

    def _show_progress(self, results: list[Regressed]) -> None:
        self._so_far = results[-1]
        self._plot(Learned(results[-1]), LIVE_ROWS)

    def _stop(self) -> None:
        if self._so_far:
            self.take(Learned(self._so_far))
        else:
            self.refresh()

    def _draw(self, outcome: Learned | None) -> Sequence[str]:
        if outcome:
            self._plot(outcome)
            return outcome.result.summary
        for plot in (self.prediction, self.weights, self.loss, self.constraint):
            plot.show_nothing()
        self._show_target()
        for part in self._cards:
            part.hide()
        return []

    def _show_target(self) -> None:
        """Until there is a prediction to lay over it."""
        if self.table and self.outcome is None and (place := self.target.currentIndex()) >= 0:
            rows = np.arange(1, self.table.samples + 1)
            values = self.table.data[np.newaxis, :, place]
            curves = learning.FramedCurves(rows, values, learning.rows_span(self.table.samples))
            self.prediction.show_curves(curves, [self.table.names[place]])

    def _plot(self, learned: Learned, most_rows: int | None = None) -> None:
        result, comparison = learned.result, learned.comparison
        problem, total = result.problem, result.problem.table.samples
        curves = learning.prediction_curves(result.targets, result.predictions, total, most_rows)
        self.prediction.show_curves(curves, ["predicted", problem.target_name])
        rows, path = learning.thinned_rows(result.history, result.stride)
        spreads = (
            None if result.learner.is_blend else learning.unlike_spreads(problem.table.data, problem.inputs)
        )
        self.weights.set_labels("Weights", "Weight" if spreads is None else "Weight x input's spread")
        weights = path[:, :-1] if spreads is None else path[:, :-1] * spreads
        self.weights.show_stack(learning.stacked(rows, weights, problem.names), learning.rows_span(total))
        distances = np.maximum(constraint_errors(path), 1e-17)[np.newaxis]
        self.constraint.show_curves(
            learning.FramedCurves(rows, distances, learning.rows_span(total), log=True)
        )
        errors, names = result.errors, [result.method, *result.baselines.names]
        if comparison:
            errors, names = (
                np.column_stack([each.errors for each in comparison]),
                [each.method for each in comparison],
            )
            self.figures.show_records([each.cells for each in comparison])
        self.loss.show_curves(learning.running_rmse(errors, total, most_rows), names)
        has_triangle = len(problem.inputs) == 3 and not comparison
        has_constraint = result.learner.is_blend and not comparison
        if has_triangle:
            self.triangle.show_path(learning.on_triangle(path[:, :-1]), problem.names)
        for part, shown in zip(self._cards, (has_triangle, has_constraint, bool(comparison)), strict=True):
            part.setVisible(shown)

    def _exportable(self, outcome: Learned) -> Exportable:
        paths = outcome.result.problem.table.paths
        return Exportable(
            write=lambda folder, _, overwrite: export_regressed(
                outcome.result, folder, overwrite, outcome.comparison
            ),
            formats=["csv"],
            plots=self._shown_plots(),
            inputs=paths,
            folder_name=f"{paths[0].stem if paths else self._title} predictions",
            note="Predictions, residuals, weights and a report. Open model.npz with new rows to carry on.",
        )


def _learn(run: Regression, compares: bool) -> Generator[Progress | Regressed, None, Learned]:
    result = yield from run.steps()
    return Learned(result, (yield from compare(run.problem, result.baselines)) if compares else ())
