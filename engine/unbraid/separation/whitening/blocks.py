"""Whitened data laid out for SIMD."""

import math
from dataclasses import dataclass

import numpy as np

from unbraid.compute.jit import kernel
from unbraid.compute.threads import map_on_cores, run_on_cores, spans
from unbraid.data.arrays import Array
from unbraid.data.progress import Job
from unbraid.data.sampling import spread
from unbraid.separation.whitening.moments import row_chunks

BLOCK = 512
ROW = BLOCK + 16  # rows a power of two apart would compete for the same cache sets
_VALUES_FOR_A_THREAD = 1 << 17


@dataclass(frozen=True, eq=False)
class Blocks:
    """Samples in float32, as blocks x channels x ROW. Zeros fill the last block and make the channels even."""

    values: Array
    samples: int
    channels: int

    @classmethod
    def zeros(cls, samples: int, channels: int) -> "Blocks":
        return cls(aligned_zeros(-(-samples // BLOCK), channels + channels % 2, ROW), samples, channels)

    @classmethod
    def project(cls, data: Array, mean: Array, axes: Array) -> Job["Blocks"]:
        """(data - mean) @ axes.T, worked out in float64."""
        blocks = cls.zeros(len(data), len(axes))
        # Taking the mean off afterwards saves a pass, and loses no more than the data's own rounding.
        offsets = axes @ mean

        def fill(chunk: slice) -> None:
            _lay_out(axes @ data[chunk].T, offsets, blocks.values[chunk.start // BLOCK :])

        yield from run_on_cores(fill, row_chunks(data, multiple=BLOCK), "Whitening")
        return blocks

    def frames(self, length: int, most_samples: int) -> Array:
        """Frames x channels x samples: runs of `length` blocks, or fewer if that is all, from all over."""
        whole = max(self.samples // BLOCK, 1)
        length = min(length, whole)
        starts = length * spread(range(whole // length), most_samples // (length * BLOCK))
        chosen = self.values[starts[:, np.newaxis] + np.arange(length), : self.channels, :BLOCK]
        return chosen.swapaxes(1, 2).reshape(len(starts), self.channels, length * BLOCK)

    def squared_lengths(self) -> Array:
        """Of each sample."""
        return np.asarray(
            np.einsum("bct,bct->bt", self.values, self.values)[:, :BLOCK].ravel()[: self.samples]
        )

    def subsample(self, most_samples: int) -> Array:
        """Channels x samples, from all over."""
        if self.samples <= most_samples:  # To copy them all is far quicker than to pick each.
            return np.concatenate(self.values[:, : self.channels, :BLOCK].mT)[: self.samples].copy().T
        return self.at(spread(range(self.samples), most_samples))

    def at(self, rows: Array) -> Array:
        """Channels x those samples."""
        return self.values[rows // BLOCK, : self.channels, rows % BLOCK].T

    def every(self, stride: int) -> "Blocks":
        """Every `stride`th sample, for a stride that divides BLOCK."""
        sparse = Blocks.zeros(-(-self.samples // stride), self.channels)
        length = BLOCK // stride

        def fill(run: slice) -> None:
            for part in range(stride):
                source = self.values[part::stride, :, :BLOCK:stride][run]
                sparse.values[run][: len(source), :, part * length : (part + 1) * length] = source

        map_on_cores(fill, spans(len(sparse.values), _VALUES_FOR_A_THREAD // sparse.values[0].size + 1))
        return sparse


@kernel
def _lay_out(channels: Array, offsets: Array, blocks: Array) -> None:
    """Put channels x samples, less their offsets, into the first blocks."""
    for start in range(0, channels.shape[1], BLOCK):
        for channel in range(len(channels)):
            source, row = channels[channel, start : start + BLOCK], blocks[start // BLOCK, channel]
            offset = offsets[channel]
            for time in range(len(source)):
                row[time] = source[time] - offset


def aligned_zeros(*shape: int) -> Array:
    """Float32 zeros that start on a cache line."""
    size = math.prod(shape)
    spare = np.zeros(size + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + size].reshape(shape)
