"""Blind measures of separated sound. They take samples x sources at the low rate, whatever made them."""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.separation.room.spectra import analyse, reader

_WINDOW = 512
_MOST_FRAMES = 512


def overlap(sources: Array) -> float:
    return mean_overlap(magnitudes(sources))


def mean_overlap(sizes: Array) -> float:
    """Of `overlaps` over the pairs. One source has none."""
    count = sizes.shape[1]
    return float(overlaps(sizes).sum() / max(1, count * (count - 1)))


def magnitudes(sources: Array) -> Array:
    """Bins x sources x frames."""
    samples = len(sources)
    window = min(_WINDOW, samples // 32 * 2)
    starts = np.linspace(0, samples - window, min(2 * samples // window, _MOST_FRAMES), dtype=np.intp)
    return np.asarray(np.abs(analyse(reader(sources / (np.abs(sources).max() or 1)), window, starts)))


def overlaps(sizes: Array) -> Array:
    """Sources x sources: the correlation of their magnitudes within a bin, which is 0 if they are apart."""
    changes = sizes - sizes.mean(axis=2, keepdims=True)
    changes /= np.sqrt(np.vecdot(changes, changes))[..., np.newaxis] + 1e-20
    return np.asarray(_over_bins(changes @ changes.mT, sizes) * (1 - np.eye(sizes.shape[1])))


def modulation_depth(sizes: Array) -> Array:
    """Each source's deviation of magnitude within a bin, over its mean. Steady noise has 0.52."""
    return _over_bins(sizes.std(axis=2) / (sizes.mean(axis=2) + 1e-20), sizes)


def _over_bins(values: Array, sizes: Array) -> Array:
    """The mean over the bins that are not empty."""
    loudness = sizes.mean(axis=(1, 2))
    weights = loudness / (loudness + 0.01 * loudness.mean() + 1e-20) + 1e-9
    return np.asarray(np.average(values, axis=0, weights=weights))
