"""The `auto` method: a bank of experts, quick and slow, of which the recently best are believed.

The blends are pooled first. That pool then competes with the experts of free weights, and is followed
unless they have clearly done better. Every expert is linear, so the outcome is one set of weights.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from unbraid.compute.blas import add, assign
from unbraid.compute.jit import inline, kernel, template
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.regression.rules import pooling
from unbraid.regression.rules.gradients import centre, eg_step, sg_step, typical_power
from unbraid.regression.rules.least_squares import Rls, kalman_gain, rls_gain
from unbraid.regression.rules.loop import DIVERGED, LEARNED, LearnerState, stream
from unbraid.regression.rules.pooling import ExpertPool, Mlpol

MOST_FOR_MATRICES = 128
"""With more inputs, the experts that keep a covariance sit out, and the time stays linear."""

_EG_RATES = (1.0, 0.3, 0.1, 0.03, 0.01)
_SG_RATES = (1.0, 0.3)
_PROCESS_NOISES = (1e-2, 1e-4)
_FORGETTING = (1.0, 0.99)
_WARM_UP_ROWS = 7
"""So few rows cannot tell the experts apart, yet their errors are often the largest of the whole run."""
_CLEAR_LEAD = 2.0
"""Free weights are followed once they have lately saved this many typical squared errors, or more early on."""


class Bank(NamedTuple):
    blends: ExpertPool
    rivals: ExpertPool
    mlpol: Mlpol
    input_losses: Array
    """Each input's summed squared error, during the warm-up."""
    kalman_covariances: Array
    kalman_noises: Array
    rls_covariances: Array
    rls_peak_powers: Array
    mean: Array
    """Of each input, as is `variance`."""
    variance: Array
    first_inputs: Array
    centred: Array
    scalars: Array
    """Which kinds of weights are allowed, and the `lead` of the free ones."""


class BlendExperts(NamedTuple):
    mlpol: Any
    eg: Array
    sg: Array
    annealed_sg: Any


class RivalExperts(NamedTuple):
    blend: Any
    """The average of the blends."""
    shifted_blend: Any
    nlms: Any
    kalman: Array
    rls: Array


@inline
def _blend_experts(values: Array) -> BlendExperts:
    """Names the weights or the errors of that pool, as `_rival_experts` does for the other."""
    return BlendExperts(values[0], values[1:6], values[6:8], values[8])


@inline
def _rival_experts(values: Array) -> RivalExperts:
    return RivalExperts(values[0], values[1], values[2], values[3:5], values[5:7])


def new_bank(start: Array, allows_blend: bool, allows_free: bool) -> Bank:
    """`start` is a blend, followed by an intercept of 0."""
    size, inputs, zero = len(start), len(start) - 1, np.zeros(len(start))
    matrices = len(_FORGETTING) if inputs <= MOST_FOR_MATRICES else 0
    rivals = [start, start, zero, *[start] * matrices, *[zero] * matrices]
    kalman_covariances = np.zeros((matrices, inputs, inputs))
    for covariance, noise in zip(kalman_covariances, _PROCESS_NOISES, strict=False):
        np.fill_diagonal(covariance, math.sqrt(100 * noise) / inputs)
    return Bank(
        blends=pooling.new_pool([start] * 9, np.array([4] + [1] * 8) / 12),
        rivals=pooling.new_pool(rivals, np.array([0.4] + [0.1] * (len(rivals) - 1))),
        mlpol=Mlpol(np.zeros(inputs), np.zeros(inputs), scalars(unit=0.0, largest=0.0)),
        input_losses=np.zeros(inputs),
        kalman_covariances=kalman_covariances,
        kalman_noises=np.zeros(matrices),
        rls_covariances=np.zeros((matrices, size, size)),
        rls_peak_powers=np.zeros((matrices, size)),
        mean=np.zeros(inputs),
        variance=np.zeros(inputs),
        first_inputs=np.zeros(inputs),
        centred=np.zeros(size),
        scalars=scalars(allows_blend=allows_blend, allows_free=allows_free, lead=0.0),
    )


@template
def _learn_blends(bank: Bank, x: Array, y: float, now: Any, pooled: Array) -> None:
    """Also sets `pooled` to the weights that they agree on."""
    inputs, rows, centred = len(x), now.learned, bank.centred[:-1]
    weights, errors = _blend_experts(bank.blends.weights), _blend_experts(bank.blends.errors)
    length = centre(x, centred)
    power, limit = typical_power(length, now), 2 / math.sqrt(length / inputs + 1e-300)
    pooling.polynomial_weights(weights.mlpol, bank.mlpol, x, y, errors.mlpol)
    for k, rate in enumerate(_EG_RATES):
        push = min(max(rate * errors.eg[k] * inputs / power, -limit), limit)
        eg_step(weights.eg[k, :inputs], centred, push, 0.02 * rate, False)
    for k, rate in enumerate(_SG_RATES):
        sg_step(weights.sg[k, :inputs], centred, rate * errors.sg[k] / power)
    # A step that falls as 1/rows averages the noise away, so steady weights are found without bias.
    rate = 1.5 * inputs / (rows + 4 * inputs)
    sg_step(weights.annealed_sg[:inputs], centred, rate * errors.annealed_sg / power)
    if rows < _WARM_UP_ROWS:
        pooling.warm_up_weights(pooled[:inputs], weights.mlpol, x, y, bank.input_losses, rows + 1)
    else:
        pooling.average_weights(bank.blends, pooled)


@template
def _learn_free(bank: Bank, weights: RivalExperts, x: Array, y: float, gain: Array, rows: int) -> None:
    """`bank.centred` comes with the row's own mean taken out, and is then reused."""
    inputs, centred, errors = len(x), bank.centred, _rival_experts(bank.rivals.errors)
    assign(weights.shifted_blend[:inputs], 1.0, weights.blend)
    weights.shifted_blend[inputs] += 0.1 * errors.shifted_blend

    for k in range(len(weights.kalman)):
        # Weights that sum to 1 but may be negative, and that wander.
        covariance = bank.kalman_covariances[k]
        bank.kalman_noises[k] = pooling.typical_square(bank.kalman_noises[k], errors.kalman[k], rows)
        kalman_gain(covariance, centred[:inputs], bank.kalman_noises[k], 1.0, gain)
        add(weights.kalman[k, :inputs], errors.kalman[k], gain)
        for i in range(inputs):
            covariance[i, i] += _PROCESS_NOISES[k] / inputs

    # The rest see each input from its running mean, in its own units.
    mean, variance, rate, length = bank.mean, bank.variance, 1 / min(rows + 1, 1000), 1.0
    for i in range(inputs):
        mean[i] += rate * (x[i] - mean[i])
        centred[i] = x[i] - mean[i]
        variance[i] += rate * (centred[i] ** 2 - variance[i])
        gain[i] = centred[i] / (variance[i] + 1e-300)
        length += gain[i] * centred[i]
    gain[inputs] = 1.0
    _move(weights.nlms, gain, 0.5 * errors.nlms / max(length, inputs + 1), mean, y, rows)

    for k in range(len(weights.rls)):
        # A covariance needs an origin that stays put: the first row.
        for i in range(inputs):
            centred[i] = x[i] - bank.first_inputs[i]
        centred[inputs] = 1.0
        rls_gain(Rls(bank.rls_covariances[k], bank.rls_peak_powers[k]), centred, _FORGETTING[k], 30.0, gain)
        _move(weights.rls[k], gain, errors.rls[k], bank.first_inputs, y, rows)


@inline
def _move(weights: Array, gain: Array, amount: float, origin: Array, y: float, rows: int) -> None:
    """Apply a step that was worked out for inputs measured from `origin`. The first row only sets the level."""
    inputs, shift = len(origin), 0.0
    if rows == 0:
        weights[inputs] = y
        return
    for i in range(inputs):
        weights[i] += amount * gain[i]
        shift += gain[i] * origin[i]
    weights[inputs] += amount * (gain[inputs] - shift)


@template
def _auto(state: LearnerState, y: float, _error: float) -> int:
    bank, now, x = state.bank, state.scalars[0], state.x[:-1]
    rivals, choice, rows = _rival_experts(bank.rivals.weights), bank.scalars[0], now.learned
    pooling.measure_errors(bank.blends, state.x, y)
    if choice.allows_free:
        pooling.measure_errors(bank.rivals, state.x, y)
    pooling.update_posterior(bank.blends, 2.0, rows)
    _learn_blends(bank, x, y, now, rivals.blend)
    if choice.allows_free:
        if rows == 0:
            assign(bank.first_inputs, 1.0, x)
        else:
            error = pooling.update_posterior(bank.rivals, 4.0, rows - 1)
            saved = _rival_experts(bank.rivals.errors).blend ** 2 - error**2
            # Neither an outlying target nor one lucky row at the start may count for much.
            saved /= max(bank.rivals.scalars[0].noise, error**2)
            choice.lead = min(max(0.995 * choice.lead + saved, -1.0), 10 * _CLEAR_LEAD * (rows > 1))
        _learn_free(bank, rivals, x, y, state.scratch, rows)
        now.is_blend = choice.allows_blend and choice.lead < _CLEAR_LEAD * (1 + 24 / (rows + 1))
    if now.is_blend:
        assign(state.weights, 1.0, rivals.blend)
    else:
        pooling.average_weights(bank.rivals, state.weights)
    return LEARNED if math.isfinite(state.weights[0] + state.weights[-1]) else DIVERGED


@kernel
def learn_auto(X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    return stream(_auto, X, y, predictions, path, state)
