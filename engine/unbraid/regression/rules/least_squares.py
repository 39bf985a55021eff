"""Recursive least squares (RLS) with forgetting, safe from the wind-up that a quiet input causes."""

import math
from typing import NamedTuple

from unbraid.compute.blas import add
from unbraid.compute.jit import inline, kernel, subroutine
from unbraid.data.arrays import Array
from unbraid.regression.rules.loop import DIVERGED, LEARNED, LearnerState, stream

_PRIOR_VARIANCE = 1e8


class Rls(NamedTuple):
    covariance: Array
    peak_power: Array
    """Each input's, lately."""


@subroutine
def kalman_gain(covariance: Array, x: Array, noise: float, growth: float, gain: Array) -> None:
    """Kalman's step: set `gain`, shrink the covariance along `x`, and then multiply it by `growth`."""
    size, variance = len(x), 0.0
    for i in range(size):
        total = 0.0
        for j in range(size):
            total += covariance[i, j] * x[j]
        gain[i] = total
        variance += total * x[i]
    scale = 1 / math.sqrt(noise + max(variance, 0.0))
    for i in range(size):
        gain[i] *= scale
    # As a vector times itself, the change is exactly symmetric. Forgetting would amplify any asymmetry.
    for i in range(size):
        along = gain[i]
        for j in range(size):
            covariance[i, j] = (covariance[i, j] - along * gain[j]) * growth
    for i in range(size):
        gain[i] *= scale


@subroutine
def rls_gain(rls: Rls, x: Array, forgetting: float, prior_variance: float, gain: Array) -> None:
    """No variance may pass `prior_variance` over its input's peak power, so that units do not matter."""
    covariance, peak_power, size = rls.covariance, rls.peak_power, len(x)
    for i in range(size):
        power = x[i] * x[i]
        if power > 1e-280:
            if not covariance[i, i] > 0:
                for j in range(size):
                    covariance[i, j] = covariance[j, i] = 0.0
                covariance[i, i] = prior_variance / max(power, peak_power[i])
            peak_power[i] = max(power, 0.99 * peak_power[i])
        if covariance[i, i] * peak_power[i] > 4 * prior_variance:
            _cut_variance(covariance, i, prior_variance / (covariance[i, i] * peak_power[i]), gain)
    kalman_gain(covariance, x, forgetting, 1 / forgetting, gain)


@inline
def _cut_variance(covariance: Array, index: int, share: float, column: Array) -> None:
    """Cut one variance to that share, as if its weight had been measured and found to be where it is."""
    size, scale = len(covariance), math.sqrt((1 - share) / covariance[index, index])
    for i in range(size):
        column[i] = covariance[index, i] * scale
    for i in range(size):
        for j in range(size):
            shrunk = covariance[i, j] - column[i] * column[j]
            covariance[i, j] = covariance[i, j] * share if i == index or j == index else shrunk


@inline
def _rls(state: LearnerState, _y: float, error: float) -> int:
    rls_gain(state.rls, state.x, state.scalars[0].forgetting, _PRIOR_VARIANCE, state.scratch)
    add(state.weights, error, state.scratch)
    return LEARNED if math.isfinite(state.weights[0]) else DIVERGED


@kernel
def learn_rls(X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    return stream(_rls, X, y, predictions, path, state)
