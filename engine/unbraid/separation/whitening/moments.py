"""Second moments of a table, summed over cache-sized chunks on all cores, with no copy of the whole."""

import numpy as np
from numpy.typing import DTypeLike

from unbraid.compute.threads import run_on_cores, spans, sum_on_cores
from unbraid.data.arrays import Array
from unbraid.data.progress import Job

_CHUNK_VALUES = 1 << 17
_CHUNK_COLUMNS = 1024
_HARMLESS_OFFSET = 1.0  # standard deviations
_LABEL = "Measuring the channels"


def row_chunks(data: Array, multiple: int = 1) -> list[slice]:
    """Each but the last is a whole number of times `multiple` rows long."""
    rows = max(_CHUNK_VALUES // data.shape[1], min(4 * data.shape[1], 2048))
    return spans(len(data), -(-rows // multiple) * multiple)


class Centring:
    """Subtracts one row from chunks of rows."""

    def __init__(self, data: Array, row: Array) -> None:
        self.chunks = row_chunks(data)
        self._data = data
        # NumPy broadcasts slowly along a short last axis, so the row is repeated for a whole chunk.
        self._rows = np.tile(row, (self.chunks[0].stop, 1)) if len(row) < 16 else row[np.newaxis]

    def __call__(self, chunk: slice) -> Array:
        return np.asarray(self._data[chunk] - self._rows[: chunk.stop - chunk.start])


def mean_and_covariance(data: Array, dtype: DTypeLike = np.float64) -> Job[tuple[Array, Array]]:
    """Products within a chunk are taken in `dtype`. A constant channel gets a variance of exactly zero."""
    # Working near the mean avoids cancellation, however large the channels' offsets are.
    sample = data[:: len(data) // 64 + 1]
    centre = (sample[0] + (sample - sample[0]).mean(axis=0)).astype(dtype)
    near_enough = data.dtype == dtype and (np.abs(centre) <= sample.std(axis=0) * _HARMLESS_OFFSET).all()
    centre, chunks = centre * (not near_enough), row_chunks(data)
    rows_of = data.__getitem__ if near_enough else Centring(data, centre)
    ones = np.ones(chunks[0].stop, dtype)

    @np.errstate(invalid="ignore", over="ignore")
    def products_above_sums(chunk: slice) -> Array:
        centred = rows_of(chunk)
        # `dot` lets go of the GIL however small the product is, and `@` does not.
        return np.vstack([centred.T.dot(centred), ones[: len(centred)].dot(centred)], dtype=np.float64)

    moments = (yield from sum_on_cores(products_above_sums, chunks, _LABEL)) / len(data)
    offset = moments[-1]
    return centre + offset, moments[:-1] - np.outer(offset, offset)


def mean_and_gram(data: Array, dtype: DTypeLike = np.float64) -> Job[tuple[Array, Array]]:
    """For wide data: the samples x samples matrix that has the same eigenvalues as the covariance."""
    samples, channels = data.shape
    mean = np.empty(channels)

    @np.errstate(invalid="ignore", over="ignore")
    def products(columns: slice) -> Array:
        part = data[:, columns]
        mean[columns] = part.mean(axis=0, dtype=np.float64)
        centred = part - mean[columns].astype(dtype)
        return np.asarray(centred @ centred.T, dtype=np.float64)

    gram = yield from sum_on_cores(products, spans(channels, _CHUNK_COLUMNS), _LABEL)
    return mean, gram / samples


def combine_samples(data: Array, mean: Array, weights: Array) -> Job[Array]:
    """weights @ (data - mean), for wide data."""
    combined = np.empty((len(weights), data.shape[1]))
    weights, mean = weights.astype(data.dtype), mean.astype(data.dtype)

    def fill(columns: slice) -> None:
        combined[:, columns] = weights @ (data[:, columns] - mean[columns])

    yield from run_on_cores(fill, spans(data.shape[1], _CHUNK_COLUMNS), "Finding the axes")
    return combined


def project(data: Array, mean: Array, axes: Array) -> Job[Array]:
    """(data - mean) @ axes.T, worked out in float64 and stored in the type of `data`."""
    outputs = np.empty((len(data), len(axes)), data.dtype)
    centring = Centring(data, mean)

    def fill(chunk: slice) -> None:
        outputs[chunk] = weighed(centring(chunk), axes).T

    yield from run_on_cores(fill, centring.chunks, "Unmixing")
    return outputs


def excess_kurtosis(data: Array, mean: Array, axes: Array) -> Job[Array]:
    """Of each column of `project`, gaps aside."""
    centring = Centring(data, mean)

    def power_sums(chunk: slice) -> Array:
        outputs = weighed(centring(chunk), axes)
        present = np.isfinite(outputs)
        squares = np.where(present, outputs, 0) ** 2
        return np.array([present.sum(axis=1), squares.sum(axis=1), np.vecdot(squares, squares)])

    count, second, fourth = yield from sum_on_cores(power_sums, centring.chunks, "Measuring the sources")
    return np.asarray(count * fourth / second**2 - 3)


@np.errstate(invalid="ignore")
def weighed(centred: Array, axes: Array) -> Array:
    centred[:, ~axes.any(axis=0)] = 0  # a gap in a channel that has no weight is no gap in the outputs
    return np.asarray(axes @ centred.T)
