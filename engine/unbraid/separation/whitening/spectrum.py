"""The directions in which data really varies: its rank, principal axes and whitening."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.separation.whitening.moments import combine_samples, mean_and_covariance, mean_and_gram

LARGEST_RANK = 10_000
_SMALLEST_EIGENVALUE = 1e-13  # of the largest: what float64 can resolve
_ROUNDING_MARGIN = 4  # rounding with dither leaves three times the variance of plain rounding
_COMPARABLE_SPREADS = 100
_FLOAT32_RANGE = 1e-5  # of the total: float32 products give variances down to this with three digits


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Uncorrelated directions, strongest first, without those that hold only rounding error."""

    mean: Array
    spreads: Array
    """Each channel's standard deviation; for wide data, within the directions kept."""
    total_variance: float
    variances: Array
    """Of the data along each axis."""
    axes: Array
    """Directions x channels: the rows that project centred data."""
    patterns: Array
    """Channels x directions: the columns that rebuild it."""

    @property
    def rank(self) -> int:
        return len(self.variances)

    def whitened(self, count: int | None = None) -> "Spectrum":
        """The strongest `count` directions, or all, at unit variance."""
        scales = np.sqrt(self.variances)
        axes, patterns = self.axes / scales[:, np.newaxis], self.patterns * scales
        if count is not None and count < self.rank:
            turn = self.strengths()[1][:count]
            axes, patterns = turn @ axes, patterns @ turn.T
        return Spectrum(self.mean, self.spreads, self.total_variance, np.ones(len(axes)), axes, patterns)

    def strengths(self) -> tuple[Array, Array]:
        """The eigenvalues in falling order, and the rows that turn whitened data onto their directions.

        They are those of the channels in their own units, unless those are too unlike to be compared.
        """
        live = self.spreads[self.spreads > 0]
        if live.max() > _COMPARABLE_SPREADS * live.min():
            return self.variances, np.eye(self.rank)
        _, roots, turn = np.linalg.svd(self.patterns * np.sqrt(self.variances), full_matrices=False)
        return roots**2, turn

    def variances_of(self, unmixing: Array) -> Array:
        return np.asarray((unmixing @ self.patterns) ** 2 @ self.variances)


def find_spectrum(
    mixture: Mixture, *, standardise: bool, most: int | None = None, single: bool = False
) -> Job[Spectrum]:
    """The `most` strongest directions, or all. With `standardise`, the channels' scales have no effect.

    With `single`, products are taken in float32 if that is accurate enough for those directions.
    """
    if min(mixture.data.shape) > LARGEST_RANK:
        raise InputError(f"{mixture.title}: channels and samples cannot both number over {LARGEST_RANK:,}.")
    wide = mixture.channels > mixture.samples
    measure = mean_and_gram if wide else mean_and_covariance
    mean, moments = yield from measure(mixture.data, np.float32 if single else np.float64)
    if not np.isfinite(moments).all():
        raise InputError(f"{mixture.title} holds values that are missing, infinite or too large to square.")
    if wide:
        spectrum = yield from _from_gram(mixture, mean, moments, most)
    else:
        spectrum = _from_covariance(mixture, mean, moments, most, standardise)
    if single and spectrum.variances.min(initial=np.inf) < _FLOAT32_RANGE * spectrum.total_variance:
        return (yield from find_spectrum(mixture, standardise=standardise, most=most))
    return spectrum


def _from_covariance(
    mixture: Mixture, mean: Array, covariance: Array, most: int | None, standardise: bool
) -> Spectrum:
    spreads = np.sqrt(np.maximum(covariance.diagonal(), 0))
    scales = np.where(spreads > 0, spreads, 1) if standardise else np.ones_like(spreads)
    variances, vectors = _eigenpairs(covariance / np.outer(scales, scales), most)
    rounding = rounding_variance(mixture, mean**2 + spreads**2) / scales**2
    kept = _strongest(variances, np.where(spreads > 0, rounding, 0) @ vectors**2)
    vectors = vectors[:, kept]
    vectors = vectors * peak_signs(vectors) * (spreads > 0)[:, np.newaxis]
    axes, patterns = vectors.T / scales, vectors * scales[:, np.newaxis]
    return Spectrum(mean, spreads, float(spreads @ spreads), variances[kept], axes, patterns)


def _from_gram(mixture: Mixture, mean: Array, gram: Array, most: int | None) -> Job[Spectrum]:
    # Centring has emptied one direction.
    variances, vectors = _eigenpairs(gram, min(most or len(gram), len(gram) - 1))
    power = gram.trace() / mixture.channels
    # Spread over many channels, rounding gives each of the few directions more than its own variance.
    rounding = rounding_variance(mixture, mean**2 + power).sum() / mixture.samples
    kept = _strongest(variances, rounding)
    weights = vectors[:, kept].T / np.sqrt(variances[kept] * mixture.samples)[:, np.newaxis]
    axes = yield from combine_samples(mixture.data, mean, weights)
    axes *= peak_signs(axes.T)[:, np.newaxis]
    spreads = np.sqrt(np.einsum("k,kp,kp->p", variances[kept], axes, axes))
    return Spectrum(mean, spreads, gram.trace(), variances[kept], axes, axes.T)


def _eigenpairs(matrix: Array, most: int | None) -> tuple[Array, Array]:
    """The `most` largest eigenvalues, or all, in ascending order, and their vectors."""
    size = len(matrix)
    first = 0 if most is None else max(size - most, 0)
    if 0.8 * size < first < size:
        return linalg.eigh(matrix, subset_by_index=(first, size - 1), check_finite=False)
    values, vectors = np.linalg.eigh(matrix)
    return values[first:], vectors[:, first:]


def _strongest(variances: Array, rounding: Array) -> Array:
    """The indices, into ascending `variances`, of those that stand above rounding error."""
    floor = np.maximum(_ROUNDING_MARGIN * rounding, _SMALLEST_EIGENVALUE * variances.max(initial=0))
    return np.flatnonzero(variances > floor)[::-1]


def rounding_variance(mixture: Mixture, mean_squares: Array) -> Array:
    """What storage has added to each channel. Float64 values that were once float32 count as float32."""
    sample = mixture.data[:: mixture.samples // 16 + 1]
    single = (sample == sample.astype(np.float32)).all() and not (sample == sample.round()).all()
    epsilon = float(np.finfo(np.float32 if single else mixture.data.dtype).eps)
    return np.asarray(np.square(mixture.resolution) / 12 + epsilon**2 * mean_squares)


def peak_signs(columns: Array) -> Array:
    """The sign of each column's largest entry."""
    return np.sign(peaks(columns))


def peaks(columns: Array) -> Array:
    """Each column's entry of the largest magnitude."""
    return np.asarray(columns[np.abs(columns).argmax(axis=0), np.arange(columns.shape[1])])
