"""The loop that every method shares: predict a row, and then learn from it unless it has to be skipped.

Python runs it too, for a geometry of the user's own, so fields of records are read as `now["name"]`,
and what it calls is a `kernel`.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from unbraid.compute.jit import kernel, template
from unbraid.data.arrays import Array

LEARNED, UNREACHABLE, DIVERGED = range(3)
"""What a rule can make of a row."""


class LearnerState(NamedTuple):
    weights: Array
    """One for each input, and then the intercept if the method has one."""
    x: Array
    """The present row's inputs, and then 1 for that intercept."""
    scratch: Array
    last_inputs: Array
    """The last known value of each."""
    scalars: Array
    """The method's settings and running scales, and how many rows have met each fate."""
    inverse_metric: Array
    """As `flat.nearest` takes it."""
    rls: Any
    """For that method an `Rls`, and otherwise None."""
    bank: Any
    """For `auto` a `Bank`, and otherwise None."""


Update = Callable[[LearnerState, float, float], int]
"""Learns from `state.x`, given its target and error, and says what became of the row."""


@template
def stream(update: Update, X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    """`path`, unless it is empty, receives the weights that predicted each row. False if they have diverged."""
    weights, x, last, now = state.weights, state.x, state.last_inputs, state.scalars[0]
    inputs, size = len(last), len(weights)
    for row in range(len(X)):
        if now["diverged"]:
            break
        power, prediction, target = 0.0, 0.0, y[row]
        for i in range(inputs):
            x[i] = X[row, i]
            power += X[row, i] * X[row, i]
            prediction += float(X[row, i] * weights[i])
        if len(path):
            for i in range(size):
                path[row, i] = weights[i]
        if not power < math.inf:
            prediction = _without_gaps(x, weights, last, now["is_blend"])
        else:
            for i in range(inputs):
                last[i] = x[i]
        if size > inputs:
            prediction += float(weights[inputs])
        predictions[row] = prediction

        if not power + target * target < math.inf:
            now["missing"] += 1
        elif power == 0 and (target == 0 or size == inputs):
            now["silent"] += 1
        else:
            outcome = update(state, target, target - prediction)
            now["learned"] += outcome == LEARNED
            now["unreachable"] += outcome == UNREACHABLE
            now["diverged"] = outcome == DIVERGED
    return not now["diverged"]


@kernel
def _without_gaps(x: Array, weights: Array, last: Array, is_blend: bool) -> float:
    """A blend does without its missing inputs. Free weights take each one's last known value."""
    known, mass, stale = 0.0, 0.0, 0.0
    for i in range(len(last)):
        if abs(x[i]) < 1e150:
            known += weights[i] * x[i]
            mass += weights[i]
            last[i] = x[i]
        else:
            stale += weights[i] * last[i]
    return known / mass if is_blend and mass > 1e-9 else known + stale
