"""The covariance of the outputs, which orders the components and gives their eigenvalues.

It is kept over several memories at once. The longest is used unless a shorter one predicts clearly better.
"""

import math
from typing import NamedTuple

import numpy as np

from unbraid.compute.jit import subroutine
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.tracking.parts.algebra import TINY, squared

_RATES = 1 / (16 * 4.0 ** np.arange(5))
_SCORE_STEPS = 512
_PENALTY = 0.025


class CovarianceBank(NamedTuple):
    covariances: Array
    rates: Array
    scores: Array
    scalars: Array
    """`rate` is that of the `chosen` covariance, as last used; `age` counts steps since the last change."""


def new_covariance_bank(eigenvalues: Array, kind: np.dtype, rate: float | None) -> CovarianceBank:
    rates = _RATES.copy() if rate is None else np.array([min(rate, 1.0)])
    covariances = np.tile(np.diag(eigenvalues).astype(kind), (len(rates), 1, 1))
    return CovarianceBank(
        covariances, rates, np.zeros(len(rates)), scalars(age=1, chosen=len(rates) - 1, rate=1.0)
    )


@subroutine
def update_covariances(bank: CovarianceBank, latest: Array, eigenvalues: Array) -> None:
    """Take in one step's covariance."""
    now, count = bank.scalars[0], len(latest)
    now.age += 1
    floor, best = TINY, math.inf
    for j in range(count):
        floor += 1e-9 * eigenvalues[j] + 0.01 * latest[j, j].real
    scales = eigenvalues  # They are written anew below.
    for j in range(count):
        scales[j] = 1 / math.sqrt(eigenvalues[j] + floor)
    for n in range(len(bank.rates)):
        covariance, rate, loss = bank.covariances[n], max(bank.rates[n], 1 / now.age), 0.0
        for j in range(count):
            for k in range(j + 1):
                innovation = latest[j, k] - covariance[j, k]
                loss += squared(innovation * scales[j] * scales[k]) * (1 if j == k else 2)
                covariance[j, k] += rate * innovation
                covariance[k, j] = np.conj(covariance[j, k])
        kept = bank.scores[n] if now.age > 1 else 0.0
        bank.scores[n] = kept + (loss - kept) / min(now.age, _SCORE_STEPS)
        penalised = bank.scores[n] * (1 + _PENALTY * math.sqrt(rate / _RATES[0]))
        if penalised <= best:
            best, now.chosen, now.rate = penalised, n, rate
    for j in range(count):
        eigenvalues[j] = bank.covariances[now.chosen, j, j].real
