"""Adaptive ICA: follows a mixing that changes with time.

The state is the mixing itself, with columns of unit length, and it only ever moves by small steps, so the
sources keep their order, sign and natural scale. Each block of samples gives one Newton step on the
likelihood, taken in the outputs' own coordinates, with a curvature averaged over the memory. The step's
symmetric part whitens the outputs online, its skew part turns them, and the residual moves their span.
"""

import math
from typing import NamedTuple

import numpy as np

from unbraid.compute.blas import add, assign, clear, dot, total
from unbraid.compute.jit import inline, kernel
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.tracking.parts import algebra
from unbraid.tracking.parts.algebra import TINY
from unbraid.tracking.parts.initial_estimate import initial_estimate
from unbraid.tracking.parts.projector import centre_sample
from unbraid.tracking.settings import ICA_MEMORY
from unbraid.tracking.trackers.tracker import SubspaceEstimate, Tracked, Tracker

_BLOCK = 64
_MEAN_MEMORIES = 4
_LOUDNESS_MEMORIES = 16
_QUIETEST = 3e-3
"""A silent source counts as having this share of its usual variance."""
_LEAST_CURVATURE = 0.15
_LONGEST_STEP = 0.1
_OUTLIER_POWER = 400.0
"""A sample with this many times the power of its block's others, and of the usual one, is an outlier."""


class IcaState(NamedTuple):
    mixing: Array
    """Sources x channels, as is `unmixing`."""
    unmixing: Array
    mean: Array
    previous: Array
    block: Array
    """The coming step's samples less the mean, as channels x samples."""
    y: Array
    scores: Array
    covariance: Array
    loudness: Array
    """Each source's variance, held through its pauses."""
    gradient: Array
    curvature: Array
    """For a peaky source and for a flat one: E[score_j' y_k^2] and, in the last column, E[score_j y_j]."""
    moved: Array
    work: Array
    scalars: Array


class IcaTracker(Tracker):
    takes_complex = False
    state: IcaState

    def _start(self, rows: Array) -> IcaState:
        count, initial = self.n_components, initial_estimate(rows, self.n_components)
        return IcaState(
            mixing=initial.frame.copy(),
            unmixing=initial.frame.copy(),
            mean=initial.mean,
            previous=np.zeros(self.channels),
            block=np.zeros((self.channels, _BLOCK)),
            y=np.zeros((count, _BLOCK)),
            scores=np.zeros((3, _BLOCK)),
            covariance=np.diag(initial.eigenvalues),
            loudness=initial.eigenvalues.copy(),
            gradient=np.zeros((2, count, count)),
            curvature=np.zeros((2, count, count + 1)),
            moved=np.zeros((count, self.channels)),
            work=np.zeros((count, count)),
            scalars=scalars(memory=self.settings.memory or ICA_MEMORY, filled=0, steps=0),
        )

    def _advance(self, rows: Array, tracked: Tracked) -> None:
        _follow(self.state, rows, tracked.outputs)

    def _read(self) -> SubspaceEstimate:
        state = self.state
        variances = state.covariance.diagonal().copy()
        correlations = state.covariance / np.sqrt(np.outer(variances, variances) + TINY)
        return SubspaceEstimate(
            components=state.unmixing.copy(),
            eigenvalues=variances,
            mean=state.mean.copy(),
            orthonormality=float(np.linalg.norm(correlations - np.eye(len(variances)))),
            memory=float(state.scalars[0]["memory"]),
            mixing=state.mixing.copy(),
        )

    def _is_valid(self) -> bool:
        return bool(0 <= self.state.scalars[0]["filled"] < _BLOCK)


@kernel
def _follow(state: IcaState, rows: Array, outputs: Array) -> None:
    """Gaps are taken to lie at the mean for the outputs, and their samples are not learned from."""
    now, block, mean = state.scalars[0], state.block, state.mean
    previous, unmixing, x = state.previous, state.unmixing, state.moved[0]  # `moved` is free between steps.
    for n in range(len(rows)):
        at = now.filled
        gaps, nonzero, fresh = centre_sample(x, rows[n], mean, previous, 0.0)
        for j in range(len(unmixing)):
            output = state.y[j, at] = dot(unmixing[j], x)
            outputs[n, j] = output if nonzero else math.nan if gaps == len(mean) else 0.0
        if nonzero and fresh and not gaps:
            assign(previous, 1.0, rows[n])
            assign(block[:, at], 1.0, x)
            now.filled += 1
            if now.filled == _BLOCK:
                _step(state)
                now.filled = 0


@inline
def _step(state: IcaState) -> None:
    now, y, count = state.scalars[0], state.y, len(state.y)
    now.steps += 1
    # Short at first, so that what was measured on mixed outputs is soon forgotten.
    rate = min(0.5, max(_BLOCK / now.memory, 4 / (now.steps + 8)))
    mean_rate = min(rate, max(_BLOCK / now.memory / _MEAN_MEMORIES, 1 / now.steps))
    _drop_outliers(state)
    for i in range(len(state.mean)):
        state.mean[i] += mean_rate * (total(state.block[i]) / _BLOCK)
    power = 0.0
    for j in range(count):
        for k in range(count):
            state.covariance[j, k] += rate * (dot(y[j], y[k]) / _BLOCK - state.covariance[j, k])
        power += state.covariance[j, j]
        fading = max(rate / _LOUDNESS_MEMORIES, 2 / (now.steps + 2))
        state.loudness[j] = max(state.covariance[j, j], (1 - fading) * state.loudness[j])
    for j in range(count):
        _measure(state, j, max(rate, 1 / now.steps), 1e-12 * power + TINY)
    for j in range(count):
        state.work[j, j] = 1.0
        for k in range(j):
            _newton_step(state, j, k, rate)
    algebra.multiply(state.moved, state.work, state.mixing)
    if count < len(state.mean):
        _move_span(state, rate, power)
    for j in range(count):
        assign(state.mixing[j], 1 / math.sqrt(dot(state.moved[j], state.moved[j])), state.moved[j])
    for j in range(count):
        assign(state.unmixing[j], 1.0, state.mixing[j])
        for k in range(count):
            state.work[j, k] = dot(state.mixing[j], state.mixing[k]) + 1e-13 * (j == k)
    algebra.solve(state.work, state.unmixing)


@inline
def _drop_outliers(state: IcaState) -> None:
    """The typical size leaves out the large samples, so that several do not hide each other."""
    sizes, usual = state.scores[0], 0.0
    clear(sizes)
    for channel in state.block:
        for n in range(_BLOCK):
            sizes[n] += abs(channel[n])
    for j in range(len(state.y)):
        usual += state.covariance[j, j]
    typical, summed, within = total(sizes) / _BLOCK, 0.0, 0
    for size in sizes:
        summed += size if size <= 2 * typical else 0.0
        within += size <= 2 * typical
    limit = _OUTLIER_POWER * max((summed / within) ** 2, usual * len(state.mean))
    for n in range(_BLOCK):
        if sizes[n] ** 2 > limit:
            for rows in (state.block, state.y):
                for i in range(len(rows)):
                    rows[i, n] = 0.0


@inline
def _measure(state: IcaState, j: int, rate: float, floor: float) -> None:
    """The likelihood's gradient for source j, and its curvature, under each of two models.

    A peaky source, such as speech, has the score y / (v + y^2), where v is its variance in this block.
    A flat one, such as a hum, has the score y^3.
    """
    y, own, count = state.y, state.y[j], len(state.y)
    score, slope, weighted = state.scores[0], state.scores[1], state.scores[2]
    usual = state.covariance[j, j] + floor
    local = dot(own, own) / _BLOCK + _QUIETEST * (state.loudness[j] + floor)
    for model in range(2):
        for n in range(_BLOCK):
            square = own[n] * own[n]
            weight = square / usual / usual if model else 1 / (local + square)
            score[n] = weight * own[n]
            slope[n] = 3 * weight if model else (local - square) * weight * weight
        curvature = state.curvature[model, j]
        for k in range(count):
            for n in range(_BLOCK):
                weighted[n] = slope[n] * y[k, n]
            latest = total(slope) * usual if k == j else dot(weighted, y[k])
            curvature[k] += rate * (latest / _BLOCK - curvature[k])
            state.gradient[model, j, k] = dot(score, y[k]) / _BLOCK
        curvature[count] += rate * (dot(score, own) / _BLOCK - curvature[count])


@inline
def _model(state: IcaState, j: int) -> int:
    """0 for peaky, 1 for flat. The peaky model holds a source only if E[score'] E[y^2] > E[score y]."""
    return 1 if state.curvature[0, j, j] < state.curvature[0, j, -1] else 0


@inline
def _newton_step(state: IcaState, j: int, k: int, rate: float) -> None:
    """Solve one pair's 2 x 2 system, in units where its matrix is [h, 1; 1, h] and is kept definite."""
    model_j, model_k = _model(state, j), _model(state, k)
    first, second = state.curvature[model_j, j], state.curvature[model_k, k]
    ratio = (state.loudness[k] + TINY) / (state.loudness[j] + TINY)
    own_j, own_k = first[-1] + TINY, second[-1] + TINY
    h_j, h_k = max(first[k] / own_j, 0.5 * ratio), max(second[j] / own_k, 0.5 / ratio)
    scale = (h_j / h_k) ** 0.25
    h = max(math.sqrt(h_j * h_k), 1 + _LEAST_CURVATURE)
    g_j, g_k = state.gradient[model_j, j, k] / own_j / scale, state.gradient[model_k, k, j] / own_k * scale
    e_j, e_k = rate * (h * g_j - g_k) / (h * h - 1), rate * (h * g_k - g_j) / (h * h - 1)
    shorten = _LONGEST_STEP / max(_LONGEST_STEP, abs(e_j), abs(e_k))
    # Output j holds e_j of source k, so column k of the mixing lacks that much of column j.
    state.work[k, j] = min(max(shorten * e_j / scale, -_LONGEST_STEP), _LONGEST_STEP)
    state.work[j, k] = min(max(shorten * e_k * scale, -_LONGEST_STEP), _LONGEST_STEP)


@inline
def _move_span(state: IcaState, rate: float, power: float) -> None:
    """Regress the residual on each output, as the subspace trackers do."""
    for i in range(len(state.mean)):
        residual = state.block[i]
        for j in range(len(state.y)):
            add(residual, -state.mixing[j, i], state.y[j])
        for j in range(len(state.y)):
            variance = max(state.covariance[j, j], state.loudness[j] / 4) + 1e-6 * power + TINY
            state.moved[j, i] += rate * dot(state.y[j], residual) / _BLOCK / variance
