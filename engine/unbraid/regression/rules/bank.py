"""The `auto` method: a bank of learners, quick and slow, of which the recently best are believed.

The blends are pooled first. That pool then competes with the learners of free weights, and is followed
unless they have clearly done better. Every member is linear, so the outcome is one set of weights.
"""

import math

import numpy as np

from unbraid.compute.blas import dot
from unbraid.compute.jit import inline, kernel, subroutine, template
from unbraid.data.arrays import Array
from unbraid.regression.rules.gradients import centre, descend, eg_step, typical
from unbraid.regression.rules.least_squares import forgetful_gain, observe
from unbraid.regression.rules.loop import DIVERGED, IS_BLEND, KINDS, LEAD, LEARNED, stream
from unbraid.regression.rules.pooling import opening_weights, polynomial_weights, reweigh, typical_square

BLENDS_ONLY, BOTH_KINDS, FREE_ONLY = range(3)
MOST_FOR_MATRICES = 128
"""With more inputs, the members that keep a covariance sit out, and the time stays linear."""

_EG_RATES = (1.0, 0.3, 0.1, 0.03, 0.01)
_SG_RATES = (1.0, 0.3)
_DRIFTS = (1e-2, 1e-4)
_FORGETTING = (1.0, 0.99)
_OPENING_ROWS = 7
"""So few rows cannot tell the members apart, yet their errors are often the largest of the whole run."""
_FAR_BEHIND = 30.0
_JUMP = 20.0
_CLEAR_LEAD = 2.0
"""Free weights are followed once they have lately saved this many typical squared errors, or more early on."""

# The bank's rows. First come the members' weights, the blends and then those that compete with their pool.
_MLPOL, _EG, _SG, _SETTLING = 0, 1, 6, 8
_POOL, _SHIFTED, _NLMS, _KALMAN, _RLS, _MEMBERS = 9, 10, 11, 12, 14, 16
# Then rows with an entry for each member, rows with one for each input, and the covariances.
_TRUST, _PRIOR, _ERRORS, _RECENT, _NOISE = range(16, 21)
_REGRETS, _SQUARES, _MISSES, _MEAN, _VARIANCE, _ORIGIN, _CENTRED, _MATRICES = range(21, 29)
LEAST_WIDTH = _MEMBERS


def new_bank(weights: Array, width: int) -> Array:
    """The rows of a bank whose blends start at `weights`."""
    inputs = len(weights)
    has_matrices = inputs <= MOST_FOR_MATRICES
    bank = np.zeros((_MATRICES + has_matrices * 4 * (inputs + 2), width))
    bank[:_NLMS, :inputs] = bank[_KALMAN:_RLS, :inputs] = weights
    bank[_PRIOR, :_POOL] = np.array([4] + [1] * (_POOL - 1)) / (_POOL + 3)
    bank[_PRIOR, _POOL:_MEMBERS] = [0.4] + [0.1] * (_MEMBERS - _SHIFTED)
    bank[_TRUST] = bank[_PRIOR]
    for k, drift in enumerate(_DRIFTS if has_matrices else ()):
        np.fill_diagonal(bank[_MATRICES + k * (inputs + 2) :][:inputs], np.sqrt(100 * drift) / inputs)
    return bank


@template
def _learn_blends(bank: Array, x: Array, y: float, centred: Array, power: float, rows: float) -> None:
    inputs, errors = len(x), bank[_ERRORS]
    polynomial_weights(bank[_MLPOL, :inputs], x, y, errors[_MLPOL], bank[_REGRETS], bank[_SQUARES])
    limit = 2 / math.sqrt(dot(centred, centred) / inputs + 1e-300)
    for k, rate in enumerate(_EG_RATES):
        push = min(max(rate * errors[_EG + k] * inputs / power, -limit), limit)
        eg_step(bank[_EG + k, :inputs], centred, push, 0.02 * rate, False)
    for k, rate in enumerate(_SG_RATES):
        descend(bank[_SG + k, :inputs], centred, rate * errors[_SG + k] / power)
    # A step that falls as 1/rows averages the noise away, so steady weights are found without bias.
    descend(bank[_SETTLING, :inputs], centred, 1.5 * inputs / (rows + 4 * inputs) * errors[_SETTLING] / power)


@template
def _learn_free(bank: Array, x: Array, y: float, centred: Array, gain: Array, rows: float) -> None:
    """`centred` comes with the row's own mean taken out, and is then reused."""
    inputs, errors = len(x), bank[_ERRORS]
    for i in range(inputs):
        bank[_SHIFTED, i] = bank[_POOL, i]
    bank[_SHIFTED, inputs] += 0.1 * errors[_SHIFTED]
    if rows == 0:
        for k in (_NLMS, _RLS, _RLS + 1):
            bank[k, inputs], errors[k] = y, 0.0

    has_matrices = len(bank) > _MATRICES
    for k in range(len(_DRIFTS) * has_matrices):
        # Weights that sum to 1 but may be negative, and that wander.
        covariance = bank[_MATRICES + k * (inputs + 2) :]
        bank[_NOISE, _KALMAN + k] = typical_square(bank[_NOISE, _KALMAN + k], errors[_KALMAN + k], rows)
        observe(covariance, centred[:inputs], bank[_NOISE, _KALMAN + k], 1.0, gain)
        for i in range(inputs):
            bank[_KALMAN + k, i] += errors[_KALMAN + k] * gain[i]
            covariance[i, i] += _DRIFTS[k] / inputs

    # The rest see each input from its running mean, in its own units.
    pace, length = 1 / min(rows + 1, 1000), 1.0
    for i in range(inputs):
        bank[_MEAN, i] += pace * (x[i] - bank[_MEAN, i])
        centred[i] = x[i] - bank[_MEAN, i]
        bank[_VARIANCE, i] += pace * (centred[i] ** 2 - bank[_VARIANCE, i])
        gain[i] = centred[i] / (bank[_VARIANCE, i] + 1e-300)
        length += gain[i] * centred[i]
    gain[inputs] = 1.0
    _move(bank[_NLMS], gain, 0.5 * errors[_NLMS] / max(length, inputs + 1), bank[_MEAN])

    for k in range(len(_FORGETTING) * has_matrices):
        # A covariance needs an origin that stays put: the first row.
        own = bank[_MATRICES + (len(_DRIFTS) + k) * (inputs + 2) :]
        for i in range(inputs):
            centred[i] = x[i] - bank[_ORIGIN, i]
        centred[inputs] = 1.0
        forgetful_gain(own, centred, _FORGETTING[k], 30.0, gain)
        _move(bank[_RLS + k], gain, errors[_RLS + k], bank[_ORIGIN])


@inline
def _move(weights: Array, gain: Array, amount: float, origin: Array) -> None:
    """Apply a step that was worked out for inputs measured from `origin`."""
    inputs, shift = len(gain) - 1, 0.0
    for i in range(inputs):
        weights[i] += amount * gain[i]
        shift += gain[i] * origin[i]
    weights[inputs] += amount * (gain[inputs] - shift)


@subroutine
def _pool(bank: Array, first: int, stop: int, caution: float, rows: float) -> float:
    """Update the trust in the members from `first` to `stop`, and return the error that their pool made."""
    trust, errors = bank[_TRUST, first:stop], bank[_ERRORS, first:stop]
    error = dot(trust, errors)
    recent, best = bank[_RECENT, first:stop], math.inf
    for k in range(stop - first):
        recent[k] += (errors[k] ** 2 - recent[k]) / min(rows + 1, 4.0)
        best = min(best, recent[k])
    # While the pool is far behind its best member, that member's errors tell the noise better.
    noise = min(typical_square(bank[_NOISE, first], error, rows), _FAR_BEHIND * best + 1e-300)
    bank[_NOISE, first] = noise
    # If all of them miss, the weights have jumped: each gets a fresh chance, and one lucky row counts less.
    steady_rows = rows if best < _JUMP * noise else 0.0
    reweigh(trust, bank[_PRIOR, first:stop], errors, recent, caution * max(noise, best / 2), steady_rows)
    return error


@inline
def _mix(bank: Array, first: int, stop: int, mixed: Array) -> None:
    for i in range(len(mixed)):
        mixed[i] = 0.0
    for k in range(first, stop):
        trust = bank[_TRUST, k]
        for i in range(0 if trust < 1e-100 else len(mixed)):
            mixed[i] += trust * bank[k, i]


@template
def _auto(weights: Array, x: Array, y: float, _error: float, gain: Array, bank: Array, dials: Array) -> int:
    size, rows, kinds = len(x), dials[LEARNED], dials[KINDS]
    inputs, centred = x[: size - 1], bank[_CENTRED, :size]
    members = _POOL + 1 if kinds == BLENDS_ONLY else _MEMBERS if len(bank) > _MATRICES else _KALMAN
    for k in range(members):
        bank[_ERRORS, k] = y - dot(x, bank[k])
    if rows == 0:
        for i in range(size - 1):
            bank[_ORIGIN, i] = x[i]

    _pool(bank, 0, _POOL, 2.0, rows)
    _learn_blends(bank, inputs, y, centred[:-1], typical(centre(inputs, centred[:-1]), dials), rows)
    if rows < _OPENING_ROWS:
        opening_weights(bank[_POOL, : size - 1], bank[_MLPOL], inputs, y, bank[_MISSES], rows + 1)
    else:
        _mix(bank, 0, _POOL, bank[_POOL, :size])
    if kinds != BLENDS_ONLY and rows > 0:  # The first row only gives the free members their level.
        error = _pool(bank, _POOL, members, 4.0, rows - 1)
        # Neither a wild target nor one lucky row at the start may count for much.
        saved = (bank[_ERRORS, _POOL] ** 2 - error**2) / max(bank[_NOISE, _POOL], error**2)
        dials[LEAD] = min(max(0.995 * dials[LEAD] + saved, -1.0), 10 * _CLEAR_LEAD * (rows > 1))
    if kinds != BLENDS_ONLY:
        _learn_free(bank, inputs, y, centred, gain, rows)
        dials[IS_BLEND] = kinds == BOTH_KINDS and dials[LEAD] < _CLEAR_LEAD * (1 + 24 / (rows + 1))
    if dials[IS_BLEND]:
        for i in range(size):
            weights[i] = bank[_POOL, i]
    else:
        _mix(bank, _POOL, members, weights)
    return LEARNED if math.isfinite(weights[0] + weights[size - 1]) else DIVERGED


@kernel
def learn_auto(X: Array, y: Array, predictions: Array, path: Array, memory: Array, dials: Array) -> None:
    stream(_auto, X, y, predictions, path, memory, dials)
