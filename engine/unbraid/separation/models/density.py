"""A density of its own for each output, fitted as the outputs come apart.

With s = y / c for a scale c, and u = s / sqrt(1 + s^2), the negative log-density is

    G = a s^2 + b (sqrt(1 + s^2) - 1) + d s + a polynomial in u.

The first terms give Gaussian or exponential tails, and the polynomial shapes the middle. G is linear in its
weights, so matching its slope to the true score is a small least-squares problem (score matching).
"""

import numpy as np

from unbraid.compute.jit import inline, kernel
from unbraid.compute.simd import WIDTH, filled, load, root, store, total
from unbraid.data.arrays import Array
from unbraid.separation.fitting.sweep import Pass, Sweep, fused_pass
from unbraid.separation.models.likelihood import SourceModel, Terms
from unbraid.separation.whitening.blocks import BLOCK, Blocks

_DEGREE = 6
_MOST_SAMPLES = 1 << 15
_BINS = 256
_REFIT_AFTER_STEPS = (3, 8, 16, 28, 45)
_SCALE = 1.5  # c, in mean magnitudes of the output
_BLUR = 0.05
_IMAGINED_SAMPLES = 20
_LEAST_TAIL = 0.4  # of a Gaussian's s^2 term: with less, the fit chases a few extreme samples


class FittedDensity(SourceModel):
    name = "density"
    accuracy = 0.01  # weak outputs lie in long flat valleys

    def __init__(self, blocks: Blocks, frame: Array) -> None:
        self.samples = blocks.samples
        self._sweep = Sweep(blocks, _density_pass)
        self._subsample = blocks.subsample(_MOST_SAMPLES)
        self.fitted_samples = self._subsample.shape[1]
        self._steps = 0
        self._fit(frame)

    def terms(self, frame: Array) -> Terms:
        means = self._sweep(frame, crossed=True, shapes=self._shapes)
        return Terms(means.energy, frame.T @ means.pull, means.cross_bend)

    def refit(self, frame: Array) -> bool:
        self._steps += 1
        if self._steps in _REFIT_AFTER_STEPS:
            self._fit(frame)
        return self._steps in _REFIT_AFTER_STEPS

    def _fit(self, frame: Array) -> None:
        outputs = frame.T.astype(np.float32) @ self._subsample
        scales = _SCALE * np.abs(outputs).mean(axis=1) + 1e-3
        outputs /= scales[:, np.newaxis]
        shares, centres = _histograms(outputs)
        slopes, bends = _basis(centres)
        # The weights start from a Gaussian's, and move by what the data shows beyond that.
        squares = scales.astype(np.float64) ** 2
        weights = np.outer(squares / 2, np.eye(_DEGREE + 3)[_DEGREE])
        evidence = ((bends - slopes * centres * squares[:, None, None]) * shares).sum(axis=2)
        # Penalising the bend blurs the density a little, which keeps sharp edges finite. Imagined samples,
        # spread far out, keep the few real ones there from deciding the shape.
        of_slopes, of_bends = (slopes * shares) @ slopes.mT, (bends * shares) @ bends.mT
        gram = of_slopes + (_BLUR**2 + _IMAGINED_SAMPLES / self.fitted_samples) * of_bends
        gram += _IMAGINED_SAMPLES / self.fitted_samples * _IMAGINED_SLOPES @ _IMAGINED_SLOPES.mT / 40
        inverse = np.linalg.inv(gram + 1e-9 * np.eye(_DEGREE + 3))
        change = np.matvec(inverse, evidence)
        weights += change
        self.information = 1 + np.vecdot(change, evidence) / squares
        """Each output's Fisher information: 1 for a Gaussian, and more for anything else."""
        scatter = gram + of_bends / squares[:, None, None] + 1e-9 * np.eye(_DEGREE + 3)
        self.departure = np.vecdot(evidence, np.linalg.solve(scatter, evidence[..., None])[..., 0]) / squares
        """Times the number of samples, a chi-square test of each output against a Gaussian."""
        shortfall = np.maximum(_LEAST_TAIL * squares / 2 - weights[:, _DEGREE], 0)
        weights += inverse[:, _DEGREE] * (shortfall / inverse[:, _DEGREE, _DEGREE])[:, np.newaxis]
        self._shapes = np.column_stack([weights, 1 / scales])


def _histograms(scaled: Array) -> tuple[Array, Array]:
    """The share of each row's values in each bin, and their mean there; both are rows x 1 x bins."""
    bins = ((scaled / (np.abs(scaled) + 2) + 1) * (_BINS / 2 - 0.01)).astype(np.intp)
    counts = np.array([np.bincount(row, minlength=_BINS) for row in bins])
    sums = np.array([np.bincount(*row, minlength=_BINS) for row in zip(bins, scaled, strict=True)])
    return (counts / scaled.shape[1])[:, np.newaxis], (sums / np.maximum(counts, 1))[:, np.newaxis]


def _basis(s: Array) -> tuple[Array, Array]:
    """The first and second derivatives, in s, of G's terms: u, u^2, ..., then s^2, the root and s."""
    r = 1 / np.sqrt(1 + s**2)
    u, r3, one, power = s * r, r * r * r, np.ones_like(s), np.arange(1, _DEGREE + 1)[:, np.newaxis]
    powers = np.cumprod(np.concatenate([one, *[u] * (_DEGREE - 1)], axis=1), axis=1)
    first = power * powers
    second = np.concatenate([0 * one, power[1:] * first[:, :-1]], axis=1)
    slopes = [first * r3, 2 * s, u, one]
    bends = [(second * r3 - 3 * first * u * r) * r3, 2 * one, r3, 0 * one]
    return np.concatenate(slopes, axis=1), np.concatenate(bends, axis=1)


_IMAGINED_SLOPES = _basis(np.linspace(-5, 5, 40)[np.newaxis, np.newaxis])[0]


@inline
def _score(row: Array, bends: Array, shapes: Array, output: int) -> tuple[float, float]:
    """Replace y by G'(y), with G''(y) as the bend, and return the sum of G."""
    shape = shapes[output]
    a, b, d, inverse = filled(shape[-4]), filled(shape[-3]), filled(shape[-2]), filled(shape[-1])
    energy = filled(0)
    for time in range(0, BLOCK, WIDTH):
        s = load(row, time) * inverse
        hypotenuse = root(1 + s * s)
        r = 1 / hypotenuse
        u, r3 = s * r, r * r * r
        value, slope, half_bend = filled(shape[_DEGREE - 1]), filled(0), filled(0)
        for power in range(_DEGREE - 1, -1, -1):  # Horner's rule, with two derivatives
            half_bend = half_bend * u + slope
            slope = slope * u + value
            value = value * u + (shape[power - 1] if power else 0.0)
        energy = energy + value + (a * s + d) * s + b * (hypotenuse - 1)
        store(row, time, (slope * r3 + 2 * a * s + b * u + d) * inverse)
        store(bends, time, ((2 * half_bend * r3 - 3 * slope * u * r + b) * r3 + 2 * a) * inverse * inverse)
    return total(energy), 0.0


@kernel
def _density_pass(job: Pass, queue: Array, worker: int, posted: int) -> None:
    fused_pass(_score, job, queue, worker, posted)
