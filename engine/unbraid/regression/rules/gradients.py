"""Plain gradient rules: exponentiated (EG), projected (SG) and free (LMS).

A step of NaN stands for a share of the step that would fit a typical row, which suits any scale of data.
"""

import math
from typing import Any

from unbraid.compute.blas import add, dot
from unbraid.compute.jit import inline, kernel, subroutine
from unbraid.data.arrays import Array
from unbraid.geometry.simplex import project
from unbraid.regression.rules.loop import DIVERGED, LEARNED, LearnerState, stream

_SHARE = 0.1
_LEAST_WEIGHT = 1e-100
"""EG could never bring back a weight that had underflowed to zero."""


@subroutine
def centre(x: Array, centred: Array) -> float:
    """Take the mean from `x`, since a blend cannot change it, and return the squared length of the rest."""
    mean = 0.0
    for i in range(len(x)):
        mean += x[i] - x[0]
    mean = x[0] + mean / len(x)
    for i in range(len(x)):
        centred[i] = x[i] - mean
    return float(dot(centred, centred))


@inline
def typical_power(power: float, now: Any) -> float:
    """The running mean of `power`, or `power` itself where that is larger, so that no step overshoots."""
    tamed = min(power, 100 * now.power) if now.power > 0 else power  # One outlier is soon forgotten.
    now.power += (tamed - now.power) / min(now.learned + 1, 100)
    return float(max(power, now.power, 1e-300))


@inline
def eg_step(p: Array, x: Array, push: float, fixed_share: float, exact: bool) -> None:
    """Multiply `p` by exp(push x), normalise it, and spread `fixed_share` of its mass evenly.

    Unless it is to be `exact`, (1 + u/64)^64 stands in for exp(u). That is far quicker, but needs a bounded u.
    """
    top, mass = -math.inf, 0.0
    for i in range(len(p) if exact else 0):
        top = push * x[i] if push * x[i] > top else top
    for i in range(len(p)):
        factor = math.exp(push * x[i] - top) if exact else max(1 + push * x[i] / 64, 0.0) ** 64
        p[i] = max(p[i], _LEAST_WEIGHT) * factor
        mass += p[i]
    kept, even = (1 - fixed_share) / mass, fixed_share / len(p)
    for i in range(len(p)):
        p[i] = p[i] * kept + even


@subroutine
def sg_step(p: Array, x: Array, push: float) -> None:
    add(p, push, x)
    project(p)


@inline
def _step(power: float, now: Any) -> float:
    return _SHARE / typical_power(power, now) if math.isnan(now.step) else float(now.step)


@inline
def _eg(state: LearnerState, _y: float, error: float) -> int:
    p, centred, now = state.weights, state.scratch, state.scalars[0]
    push = error * _step(centre(state.x, centred) / len(p), now)
    if math.isnan(now.step):  # One outlying target must not silence an input for good.
        limit = 1 / math.sqrt(dot(centred, centred) / len(p))
        push = min(max(push, -limit), limit)
    eg_step(p, centred, push, 1e-6 if math.isnan(now.step) else 0.0, True)
    return LEARNED if p[0] >= 0 else DIVERGED


@inline
def _sg(state: LearnerState, _y: float, error: float) -> int:
    push = error * _step(centre(state.x, state.scratch), state.scalars[0])
    sg_step(state.weights, state.scratch, push)
    return LEARNED if math.isfinite(push) else DIVERGED


@inline
def _lms(state: LearnerState, y: float, error: float) -> int:
    power, now = dot(state.x, state.x), state.scalars[0]
    step = _step(power, now)
    if now.implicit:
        step /= 1 + step * power
    now.largest_target = max(now.largest_target, abs(y))
    if step * power > 2 and abs(error) * step * power > 1e4 * now.largest_target > 0:
        return DIVERGED
    add(state.weights, step * error, state.x)
    return LEARNED


@kernel
def learn_eg(X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    return stream(_eg, X, y, predictions, path, state)


@kernel
def learn_sg(X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    return stream(_sg, X, y, predictions, path, state)


@kernel
def learn_lms(X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    return stream(_lms, X, y, predictions, path, state)
