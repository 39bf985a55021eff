"""Plain gradient rules: exponentiated (EG), projected (SG) and free (LMS).

A step of NaN stands for a share of the step that would fit a typical row, which suits any scale of data.
"""

import math

from unbraid.compute.blas import dot
from unbraid.compute.jit import inline, kernel, subroutine
from unbraid.data.arrays import Array
from unbraid.geometry.simplex import project
from unbraid.regression.rules.loop import DIVERGED, IMPLICIT, LARGEST_TARGET, LEARNED, POWER, STEP, stream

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
    return dot(centred, centred)


@inline
def typical(power: float, dials: Array) -> float:
    """The running mean of `power`, or `power` itself where that is larger, so that no step overshoots."""
    tamed = min(power, 100 * dials[POWER]) if dials[POWER] > 0 else power  # One wild row is soon forgotten.
    dials[POWER] += (tamed - dials[POWER]) / min(dials[LEARNED] + 1, 100)
    return float(max(power, dials[POWER], 1e-300))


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
def descend(p: Array, x: Array, push: float) -> None:
    for i in range(len(p)):
        p[i] += push * x[i]
    project(p)


@inline
def _step(power: float, dials: Array) -> float:
    return _SHARE / typical(power, dials) if math.isnan(dials[STEP]) else float(dials[STEP])


@inline
def _eg(p: Array, x: Array, _y: float, error: float, centred: Array, _own: Array, dials: Array) -> int:
    push = error * _step(centre(x, centred) / len(p), dials)
    if math.isnan(dials[STEP]):  # One wild target must not silence an input for good.
        limit = 1 / math.sqrt(dot(centred, centred) / len(p))
        push = min(max(push, -limit), limit)
    eg_step(p, centred, push, 1e-6 if math.isnan(dials[STEP]) else 0.0, True)
    return LEARNED if p[0] >= 0 else DIVERGED


@inline
def _sg(p: Array, x: Array, _y: float, error: float, centred: Array, _own: Array, dials: Array) -> int:
    push = error * _step(centre(x, centred), dials)
    descend(p, centred, push)
    return LEARNED if math.isfinite(push) else DIVERGED


@inline
def _lms(weights: Array, x: Array, y: float, error: float, _scratch: Array, _own: Array, dials: Array) -> int:
    power = dot(x, x)
    step = _step(power, dials)
    if dials[IMPLICIT]:
        step /= 1 + step * power
    dials[LARGEST_TARGET] = max(dials[LARGEST_TARGET], abs(y))
    if step * power > 2 and abs(error) * step * power > 1e4 * dials[LARGEST_TARGET] > 0:
        return DIVERGED
    for i in range(len(x)):
        weights[i] += step * error * x[i]
    return LEARNED


@kernel
def learn_eg(X: Array, y: Array, predictions: Array, path: Array, memory: Array, dials: Array) -> None:
    stream(_eg, X, y, predictions, path, memory, dials)


@kernel
def learn_sg(X: Array, y: Array, predictions: Array, path: Array, memory: Array, dials: Array) -> None:
    stream(_sg, X, y, predictions, path, memory, dials)


@kernel
def learn_lms(X: Array, y: Array, predictions: Array, path: Array, memory: Array, dials: Array) -> None:
    stream(_lms, X, y, predictions, path, memory, dials)
