"""A learner's pass over a table, in stretches that can be watched, paused or dropped."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.progress import Progress
from unbraid.regression.judging.hindsight import Baselines, find_baselines
from unbraid.regression.judging.losses import Losses
from unbraid.regression.learner import Learner
from unbraid.regression.problem import RegressionProblem
from unbraid.views import learning
from unbraid.views.figures import Chart

MOST_KEPT_VALUES = 2_000_000
"""The weights are kept at evenly spaced rows, so that their history never holds more than this."""
_STRETCHES = 100
_BLOCK_VALUES = 1 << 17


@dataclass(frozen=True, eq=False, repr=False)
class RegressionSnapshot:
    """Its arrays are the first rows of those that the pass fills, which are never written again."""

    problem: RegressionProblem
    method: str
    is_blend: bool
    baselines: Baselines
    predictions: Array
    errors: Array
    history: Array
    stride: int
    losses: dict[str, float]

    @property
    def targets(self) -> Array:
        return self.problem.table.data[: len(self.predictions), self.problem.target]

    def prediction_chart(self, most_rows: int | None = None) -> Chart:
        return learning.prediction_chart(self.targets, self.predictions, self.problem.target_name, most_rows)

    def loss_chart(self, most_rows: int | None = None) -> Chart:
        return learning.rmse_chart(self.errors, [self.method, *self.baselines.names], most_rows)


class RegressionPass:
    """Whenever `steps` is at a yield, the learner has learned just the rows of the latest snapshot."""

    def __init__(self, problem: RegressionProblem, learner: Learner) -> None:
        self.problem, self.learner = problem, learner
        self.latest: RegressionSnapshot | None = None
        """None before the first stretch, and once the learner has failed."""

    def steps(self, baselines: Baselines | None = None) -> Iterator[Progress | RegressionSnapshot]:
        problem, learner, settings = self.problem, self.learner, self.learner.settings
        samples, inputs = problem.table.samples, len(problem.inputs)
        if baselines is None:
            tries_free = not learner.is_blend or settings.method == settings.constraint == "auto"
            baselines = yield from find_baselines(problem, blend=learner.is_blend, free=tries_free)
        stride = math.ceil(samples / max(1, MOST_KEPT_VALUES // (inputs + 1)))
        history = np.empty((math.ceil(samples / stride), inputs + 1))
        predictions, errors = np.empty(samples), np.empty((samples, 1 + len(baselines.names)))
        losses, size = Losses(), max(1, min(math.ceil(samples / _STRETCHES), _BLOCK_VALUES // inputs))
        for start in range(0, samples, size):
            yield Progress("Learning", start / samples)
            span = slice(start, stop := min(start + size, samples))
            X, y = problem.rows(span)
            path = np.zeros((len(y), inputs + 1))
            try:
                predictions[span] = learner.learn(X, y, path)
            except InputError as error:
                self.latest = None
                raise InputError(f"{problem.table.title}: {error}") from error
            with np.errstate(all="ignore"):
                errors[span] = y[:, np.newaxis] - np.column_stack([predictions[span], baselines.predict(X)])
                errors[span][~np.isfinite((errors[span] ** 2).sum(axis=1))] = np.nan
            losses.add(X, y, errors[span, 0], path)
            kept = math.ceil(stop / stride)
            history[math.ceil(start / stride) : kept] = path[-start % stride :: stride]
            so_far, is_blend = (predictions[:stop], errors[:stop], history[:kept]), learner.is_blend
            self.latest = RegressionSnapshot(
                problem, settings.method, is_blend, baselines, *so_far, stride, losses.means(is_blend)
            )
            yield self.latest
        if not learner.rows - learner.skipped["missing"]:
            raise InputError(
                f"{problem.table.title}: no row has both {problem.target_name} and all the inputs."
            )
