"""What a pass over a table gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Axis, Mixture
from unbraid.data.progress import Job
from unbraid.data.state import Attachment, State, fields_of, from_fields
from unbraid.data.verdict import Verdict
from unbraid.files.results.records import MODEL
from unbraid.files.tables.csv_output import write_numbers, write_rows
from unbraid.regression.judging.comparison import MethodScore, compare_methods
from unbraid.regression.judging.losses import are_blends
from unbraid.regression.learner import Learner
from unbraid.regression.model import TASK, Model, load_model
from unbraid.regression.run import RegressionSnapshot
from unbraid.regression.settings import RegressionSettings
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views import learning
from unbraid.views.figures import Chart, Figure

_PREDICTIONS, _WEIGHTS, _COMPARISON = "predictions.csv", "weights.csv", "comparison.csv"


def files_of(is_compared: bool) -> list[str]:
    return [_PREDICTIONS, _WEIGHTS, *[_COMPARISON] * is_compared, MODEL]


@dataclass(frozen=True, eq=False, repr=False)
class RegressionResult(RegressionSnapshot, TaskResult):
    """What `regress` gives.

    Attributes
    ----------
    predictions, targets : ndarray of shape (n_samples,)
        Each prediction was made before its own target was seen.
    errors : ndarray of shape (n_samples, 1 + n_baselines)
        Target minus prediction, for the learner and then for each baseline. NaN in a row with any gap.
    history : ndarray of shape (n_kept, n_inputs + 1)
        The weights behind every `stride`-th prediction, with the intercept last.
    losses, baseline_rmse : dict of str to float
    learner : Learner
        As it stood after the last of those rows.
    initial_model : Model or None
        The saved model that it carried on from.
    comparison : sequence of MethodScore
        Of every method, if they were compared.
    """

    learner: Learner
    initial_model: Model | None = None
    comparison: Sequence[MethodScore] = ()

    task, noun = TASK, "predictions"
    export_note = "Predictions, residuals, weights and a report. Open model.npz with new rows to carry on."

    @property
    def settings(self) -> RegressionSettings:
        return self.learner.settings

    @property
    def origins(self) -> list[Mixture]:
        return [self.problem.table]

    @property
    def is_complete(self) -> bool:
        return len(self.predictions) == self.problem.table.samples

    @cached_property
    def baseline_rmse(self) -> dict[str, float]:
        return dict(zip(self.baselines.names, self._rmse(0)[1:], strict=True))

    @cached_property
    def late_rmse(self) -> float:
        """Over the second half of the scored rows. The first few, predicted blind, can swamp the whole."""
        return self._rmse(0.5)[0]

    @property
    def findings(self) -> list[Finding]:
        found = [*self.problem.table.findings, *self.learner.findings]
        if self.method == "gg" and self.is_blend:
            found.append(
                Finding("biased", "gg is biased when the targets are noisy; auto, eg and sg are not.")
            )
        if not self.is_complete:
            found.append(Finding("stopped", f"It was stopped after {len(self.predictions):,} rows."))
        return found

    @cached_property
    def verdict(self) -> Verdict:
        kind = "a blend of the inputs" if self.is_blend else "free weights"
        error = "with no row to score"
        if is_scored := self.losses["rmse"] >= 0:
            error = (
                f"with a one-step RMSE of {self.losses['rmse']:.5g} ({self.late_rmse:.5g} in the second half)"
            )
        beside = ", ".join(f"{name} {rmse:.5g}" for name, rmse in self.baseline_rmse.items())
        losses = ", ".join(
            f"{name.replace('_', '-')} {loss:.4g}" for name, loss in list(self.losses.items())[1:]
        )
        late_targets = self.targets[self._scored_rows(0.5)]
        is_idle = len(late_targets) > 1 and self.late_rmse > late_targets.std(dtype=float) > 0
        compared = ", ".join(f"{each.method} {each.losses['rmse']:.5g}" for each in self.comparison)
        details = [
            *(finding.message for finding in self.findings),
            *self._excursions(),
            *["In the second half, the target's own mean would have predicted it better."] * bool(is_idle),
            f"RMSE in hindsight: {beside.replace('best input', f'best input ({self.baselines.best_input})')}.",
            f"Mean losses: {losses}.",
            *[f"RMSE by method: {compared}."] * bool(compared),
        ]
        is_suspect = is_idle or any(finding.code in ("biased", "stopped") for finding in self.findings)
        headline = f"{self.method} predicts {self.problem.target_name} by {kind}, {error}."
        return Verdict(headline, details, trusted=is_scored and not is_suspect)

    def adding(self, compare: bool = False) -> Job[Self]:
        """With `compare`, every method is also run, for comparison.csv."""
        if self.comparison or not compare:
            return self
        return replace(self, comparison=(yield from compare_methods(self.problem, self.baselines)))

    def facts(self) -> Facts:
        *weights, intercept = self.learner.weights.tolist()
        return {
            "method": self.method,
            "follows": "simplex" if self.is_blend else "none",
            "target": self.problem.target_name,
            "weights": dict(zip(self.problem.names, weights, strict=True)),
            "intercept": intercept,
            "losses": self.losses,
            "second_half_rmse": self.late_rmse,
            "baseline_rmse": self.baseline_rmse,
            "rows": self.learner.rows,
            "skipped": self.learner.skipped,
        }

    def figures(self) -> list[Figure]:
        weights = learning.weights_chart(self.history[:, :-1], self.stride, self.problem.names)
        return [self.prediction_chart(), weights, self.loss_chart()]

    def loss_chart(self, most_rows: int | None = None) -> Chart:
        if not self.comparison:
            return super().loss_chart(most_rows)
        errors = np.column_stack([each.errors for each in self.comparison])
        return learning.rmse_chart(errors, [each.method for each in self.comparison], most_rows)

    def file_names(self, format: str) -> list[str]:
        return files_of(bool(self.comparison))

    def write(self, folder: Path, format: str) -> Job[None]:
        problem, axis = self.problem, self.problem.table.row_labels
        table = np.column_stack([self.targets, self.predictions, self.targets - self.predictions])
        yield from _write_along(folder / _PREDICTIONS, axis, 1, ["target", "prediction", "residual"], table)
        names = [*problem.names, "intercept"] if self.history[:, -1].any() else problem.names
        yield from _write_along(folder / _WEIGHTS, axis, self.stride, names, self.history[:, : len(names)])
        if records := [each.cells for each in self.comparison]:
            write_rows(folder / _COMPARISON, list(records[0]), [list(each.values()) for each in records])
        Model(self.learner, problem.target_name, problem.names).write(folder / MODEL)

    def state(self) -> State:
        """Each learner is a model.npz, which every later Unbraid reads."""
        model = self.initial_model
        return fields_of(self, but="method is_blend learner initial_model") | {
            "learner": _attached(self.learner),
            "initial_model": model
            and {"learner": _attached(model.learner), "target": model.target, "names": model.names},
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        learner, saved = load_model(state["learner"]).learner, state.get("initial_model")
        model = saved and Model(load_model(saved["learner"]).learner, saved["target"], saved["names"])
        method, is_blend = learner.settings.method, learner.is_blend
        made: Self = from_fields(
            cls, state, method=method, is_blend=is_blend, learner=learner, initial_model=model
        )
        return made

    def _excursions(self) -> list[str]:
        free = np.count_nonzero(~are_blends(self.history)) / max(len(self.history), 1)
        if not self.is_blend or free < 0.005:
            return []
        return [f"On {free:.0%} of the rows it used free weights, which were doing better just then."]

    def _scored_rows(self, skipped_share: float) -> Array:
        rows = np.flatnonzero(np.isfinite(self.errors[:, 0]))
        return rows[int(skipped_share * len(rows)) :]

    def _rmse(self, skipped_share: float) -> list[float]:
        known = self.errors[self._scored_rows(skipped_share)]
        rmse: list[float] = np.sqrt((known**2).sum(axis=0) / (len(known) or np.nan)).tolist()
        return rmse


def _attached(learner: Learner) -> Attachment:
    return Attachment(Model(learner).write)


def _write_along(path: Path, axis: Axis, stride: int, names: list[str], table: Array) -> Job[None]:
    """With the axis as the first column."""
    labels = axis.values[::stride][: len(table)]
    if labels.dtype.kind in "fi":
        yield from write_numbers(path, [axis.name or "Row", *names], np.column_stack([labels, table]))
    else:
        yield from write_numbers(path, [axis.name or "Row", *names], table, labels.tolist())
