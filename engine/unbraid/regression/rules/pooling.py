"""Ways to aggregate the predictions of experts by how they have done. None has a scale or a step to set."""

import math
from typing import NamedTuple

import numpy as np

from unbraid.compute.blas import add, clear, dot
from unbraid.compute.jit import inline, subroutine
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.geometry.simplex import normalise

_GAUSSIAN_MEAN_OVER_GEOMETRIC = 3.562
_FAR_BEHIND = 30.0
_JUMP = 20.0


class Mlpol(NamedTuple):
    regrets: Array
    squares: Array
    """The sum of each input's squared regrets."""
    scalars: Array
    """Regrets are kept in the `unit` of the first one, lest squares overflow. `largest` is the largest square."""


class ExpertPool(NamedTuple):
    """Linear predictors under Bayesian model averaging. Each array has a row or an entry for each of them."""

    weights: Array
    prior: Array
    posterior: Array
    errors: Array
    recent_losses: Array
    scalars: Array
    """`noise` is the pool's typical squared error."""


def new_pool(weights: list[Array], prior: Array) -> ExpertPool:
    errors = np.zeros(len(prior))
    return ExpertPool(np.array(weights), prior, prior.copy(), errors, errors.copy(), scalars(noise=0.0))


@inline
def polynomial_weights(p: Array, mlpol: Mlpol, x: Array, y: float, error: float) -> None:
    """MLpol (Gaillard, Stoltz and van Erven, 2014)."""
    regrets, squares, now = mlpol.regrets, mlpol.squares, mlpol.scalars[0]
    size, total = len(regrets), 0.0
    if now.unit == 0:
        for i in range(size):
            now.unit = max(now.unit, abs(error * (x[i] - y + error)))
    unit, largest = error / max(now.unit, 1e-300), now.largest
    for i in range(size):
        regret = unit * (x[i] - (y - error))
        regrets[i] += regret
        squares[i] += regret * regret
        largest = regret * regret if regret * regret > largest else largest
    now.largest = largest
    for i in range(size):
        p[i] = regrets[i] / (squares[i] + largest) if regrets[i] > 0 else 0.0
        total += p[i]
    for i in range(size):
        p[i] = p[i] / total if total > 0 else 1 / size


@inline
def warm_up_weights(p: Array, mlpol: Array, x: Array, y: float, losses: Array, rows: int) -> None:
    """MLpol's weights, which lurch at first, steadied by each input's chance of being right but for noise."""
    least = math.inf
    for i in range(len(p)):
        losses[i] += (x[i] - y) ** 2 + 1e-300
        least = min(least, losses[i])
    for i in range(len(p)):
        p[i] = (least / losses[i]) ** (rows / 2)
    normalise(p)
    for i in range(len(p)):
        p[i] += 0.7 * (mlpol[i] - p[i])


@subroutine
def typical_square(before: float, error: float, rows: int) -> float:
    """A running mean of squared errors, taken through logarithms so that it soon forgets an outlier."""
    square = _GAUSSIAN_MEAN_OVER_GEOMETRIC * error * error
    if before < 1e-290:
        return max(square, 1e-300)
    return float(before * max(square / before, 1e-6) ** (1 / min(rows + 1, 30)))


@inline
def measure_errors(pool: ExpertPool, x: Array, y: float) -> None:
    for k in range(len(pool.errors)):
        pool.errors[k] = y - dot(x, pool.weights[k])


@subroutine
def update_posterior(pool: ExpertPool, caution: float, rows: int) -> float:
    """Bayes' rule for Gaussian errors, with a fixed-share chance that the best expert has just changed.

    `caution` is 2 for the rule itself, or more to temper it. Returns the error that the pool made.
    """
    posterior, errors, recent, now = pool.posterior, pool.errors, pool.recent_losses, pool.scalars[0]
    error, best, least = float(dot(posterior, errors)), math.inf, math.inf
    for k in range(len(errors)):
        recent[k] += (errors[k] ** 2 - recent[k]) / min(rows + 1, 4)
        best, least = min(best, recent[k]), min(least, abs(errors[k]))
    # While the pool is far behind its best expert, that one's errors tell the noise better.
    now.noise = min(typical_square(now.noise, error, rows), _FAR_BEHIND * best + 1e-300)
    spread = caution * max(now.noise, best / 2)
    # If all of them miss, the weights have jumped: each gets a fresh chance, and one lucky row counts less.
    steady_rows = rows if best < _JUMP * now.noise else 0
    change = 1 / ((steady_rows + 20) * (1 + steady_rows / 500) ** 2)
    for k in range(len(errors)):
        # One that is far off gets no second chance yet.
        chance = pool.prior[k] * change * min(1.0, spread / (recent[k] + 1e-300))
        # As a product, the excess square is exactly 0 for the best one, however large the errors are.
        excess = (abs(errors[k]) - least) * (abs(errors[k]) + least)
        posterior[k] = (posterior[k] + chance + 1e-200) * math.exp(-excess / spread)
    normalise(posterior)
    return error


@inline
def average_weights(pool: ExpertPool, average: Array) -> None:
    clear(average)
    for k in range(len(pool.posterior)):
        if not pool.posterior[k] < 1e-100:
            add(average, pool.posterior[k], pool.weights[k])
