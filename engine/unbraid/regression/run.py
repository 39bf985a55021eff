"""A learner's pass over a table, in stretches that can be watched, paused or dropped."""

import math
from collections.abc import Iterator

import numpy as np

from unbraid.data.errors import InputError
from unbraid.data.progress import Progress
from unbraid.regression.judging.hindsight import Baselines, find_baselines
from unbraid.regression.judging.losses import Losses
from unbraid.regression.learner import Learner
from unbraid.regression.problem import RegressionProblem
from unbraid.regression.snapshot import RegressionSnapshot

MOST_KEPT_VALUES = 2_000_000
"""The weights are kept at evenly spaced rows, so that their history never holds more than this."""
_STRETCHES = 100
_BLOCK_VALUES = 1 << 17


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
            self.latest = RegressionSnapshot(
                problem,
                settings.method,
                learner.is_blend,
                baselines,
                predictions[:stop],
                errors[:stop],
                history[:kept],
                stride,
                losses.means(learner.is_blend),
            )
            yield self.latest
        if not learner.rows - learner.skipped["missing"]:
            raise InputError(
                f"{problem.table.title}: no row has both {problem.target_name} and all the inputs."
            )
