"""A first estimate from a stream's first few samples, which a few outliers or gaps do not spoil."""

from dataclasses import dataclass

import numpy as np

from unbraid.compute.threads import spans
from unbraid.data.arrays import Array

_OUTLIER_DEVIATIONS = 6.0
"""In median absolute deviations."""
_CHANNELS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class InitialEstimate:
    frame: Array
    """Components x channels, orthonormal and in order."""
    eigenvalues: Array
    noise_variance: float
    """The mean variance of the directions outside the frame."""
    mean: Array
    deviation: Array
    """Each channel's median absolute deviation."""
    residual_deviation: Array
    """Each channel's mean absolute residual."""


def initial_estimate(rows: Array, count: int, minor: bool = False) -> InitialEstimate:
    """A video frame has up to a million channels, so only one copy of `rows` is made."""
    centred, parts = np.where(np.isfinite(rows), rows, np.nan), spans(rows.shape[1], _CHANNELS_AT_ONCE)
    mean = np.concatenate([_median(centred[:, part]) for part in parts])
    centred -= mean
    deviation = np.concatenate([_median(np.abs(centred[:, part])) for part in parts])
    floor = 0.1 * deviation.mean() or np.nanmean(np.abs(centred)) or np.abs(mean).mean() or 1.0
    deviation = np.maximum(deviation, floor)
    for part in parts:
        centred[:, part][~(np.abs(centred[:, part]) <= _OUTLIER_DEVIATIONS * deviation[part])] = 0
    frame = _axes(centred, count, minor)
    outputs = centred @ frame.conj().T
    residuals = (np.abs(centred[:, part] - outputs @ frame[:, part]) for part in parts)
    sizes, powers = np.hstack([(each.mean(axis=0), np.square(each).mean(axis=0)) for each in residuals])
    least = 1e-6 * np.square(deviation).mean()
    spare = max(1, rows.shape[1] - count)
    return InitialEstimate(
        frame=frame,
        eigenvalues=np.square(np.abs(outputs)).mean(axis=0) + least,
        noise_variance=float(powers.sum() / spare + least),
        mean=mean,
        deviation=deviation,
        residual_deviation=np.maximum(sizes, sizes.mean()),
    )


def _median(rows: Array) -> Array:
    """Of each column's known values, or 0 where it has none. `nanmedian` is slow on wide tables."""
    if np.iscomplexobj(rows):
        return _median(rows.real) + 1j * _median(rows.imag)
    known = np.count_nonzero(rows == rows, axis=0)
    middle = np.stack([np.maximum(known - 1, 0) // 2, known // 2])
    return np.asarray(np.nan_to_num(np.take_along_axis(np.sort(rows, axis=0), middle, axis=0).mean(axis=0)))


def _axes(centred: Array, count: int, minor: bool) -> Array:
    """The strongest or weakest directions, and random ones where the samples do not settle them."""
    samples, channels = centred.shape
    random = np.random.default_rng(0).standard_normal((count, channels))
    if samples >= channels:
        axes = np.linalg.svd(centred, full_matrices=False)[2]
        axes = (axes[::-1] if minor else axes)[:count]
    elif minor:
        axes = random - np.linalg.lstsq(centred.T, random.T)[0].T @ centred + 1e-6 * random
    else:
        strongest = np.linalg.eigh(centred @ centred.conj().T)[1][:, ::-1][:, :count].conj().T @ centred
        axes = (1e-9 * np.abs(strongest).max() or 1.0) * random.astype(centred.dtype)
        axes[: len(strongest)] += strongest
    frame = np.linalg.qr(axes.T)[0].T
    largest = frame[np.arange(count), np.abs(frame).argmax(axis=1)]
    return np.ascontiguousarray(frame * (np.abs(largest) / largest)[:, np.newaxis])
