"""Four ways to score predictions, each averaged over the rows on which it is defined."""

import math

import numpy as np

from unbraid.compute.jit import kernel
from unbraid.data.arrays import Array
from unbraid.geometry.simplex import angle, nearest


class Losses:
    def __init__(self) -> None:
        self._sums, self._counts = np.zeros(4), np.zeros(4)

    def add(self, X: Array, y: Array, errors: Array, path: Array) -> None:
        """`path` holds the weights behind each prediction. `errors` is NaN where a row is not to count."""
        squared = errors**2 / 2
        blends = np.isfinite(errors) & are_blends(path)
        angles, variances = np.full((2, len(y)), np.nan)
        _on_simplex(X, y, path, blends, angles, variances, np.empty((1, X.shape[1])))
        with np.errstate(all="ignore"):
            likelihood = squared / variances + np.log(2 * np.pi * variances) / 2
            losses = np.array([squared, squared / np.einsum("ij,ij->i", X, X), likelihood, 2 * angles**2])
        known = np.isfinite(losses)
        self._sums += losses.sum(axis=1, where=known)
        self._counts += known.sum(axis=1)

    def means(self, is_blend: bool) -> dict[str, float]:
        """For free weights the noise is taken as Gaussian of one variance, and the geometry as flat."""
        with np.errstate(all="ignore"):
            squared, normalised, likelihood, geometric = (self._sums / self._counts).tolist()
            if not is_blend:
                likelihood, geometric = float(1 + np.log(4 * np.pi * squared)) / 2, normalised
        return {
            "rmse": math.sqrt(2 * squared),
            "squared": squared,
            "normalised": normalised,
            "log_likelihood": likelihood,
            "geometric": geometric,
        }


def constraint_errors(path: Array) -> Array:
    """How far each row of weights is from being a blend: the error of its sum, plus its negative mass."""
    weights = path[:, :-1]
    errors: Array = abs(weights.sum(axis=1) - 1) - weights.sum(axis=1, where=weights < 0)
    return errors


def are_blends(path: Array) -> Array:
    return constraint_errors(path) < 1e-9


@kernel
def _on_simplex(
    X: Array, y: Array, path: Array, chosen: Array, angles: Array, variances: Array, scratch: Array
) -> None:
    for row in range(len(y)):
        if chosen[row]:
            p, x, mean, variance = path[row, :-1], X[row], 0.0, 0.0
            for i in range(len(x)):
                mean += p[i] * x[i]
            for i in range(len(x)):
                variance += p[i] * (x[i] - mean) ** 2
            variances[row] = variance
            if nearest(p, x, y[row], scratch[0], scratch):
                angles[row] = angle(p, scratch[0])
