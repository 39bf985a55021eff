"""Channels to look at or listen to, which are worked out only where they are needed."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture

BLOCK_VALUES = 1 << 20
"""How many values of a recording one stride of a long job reads."""


@dataclass(frozen=True, eq=False)
class Signals:
    """A mixture's own channels or, given a matrix, the outputs (data - mean) @ matrix.T."""

    mixture: Mixture
    names: list[str]
    mean: Array | None = None
    matrix: Array | None = None
    least_peak: float = 0.0
    least_loudness: float = 0.0
    """A channel that is fainter than these is drawn and played as faint, instead of being brought up."""
    start: int = 0
    """If the mixture is a stretch of a longer stream, the sample of that at which it starts."""
    behind: "Signals | None" = None
    """What these were made from. It is drawn behind them at the same scale, and sets how loud they play."""
    is_spectral: bool = False
    """Whether they are best seen as spectrograms."""

    is_costly = False
    """Whether even a sketch takes longer than a frame."""

    @classmethod
    def of(cls, mixture: Mixture) -> "Signals":
        return cls(mixture, mixture.names)

    @property
    def count(self) -> int:
        return len(self.names)

    @property
    def block_rows(self) -> int:
        return max(1, BLOCK_VALUES // self.mixture.channels)

    @property
    def layers(self) -> list["Signals"]:
        return [self, self.behind] if self.behind else [self]

    def flipped(self, outputs: Collection[int]) -> "Signals":
        """With those outputs turned upside down."""
        if not outputs:
            return self
        signs = np.where(np.isin(np.arange(self.count), list(outputs)), -1, 1)
        return replace(self, matrix=signs[:, np.newaxis] * self.matrix)

    @np.errstate(invalid="ignore")
    def read(self, rows: slice | Array, channels: range) -> Array:
        """The values at `rows`, as channels x rows."""
        data, chosen = self.mixture.data, slice(channels.start, channels.stop)
        if self.matrix is None or self.mean is None:
            return np.ascontiguousarray(data[rows, chosen].T)
        # Centring comes first: a large offset would swamp a float32 product.
        centred = data[rows] - self.mean.astype(data.dtype)
        # A gap in a channel with no weight is no gap in the outputs.
        centred[:, ~self.matrix.any(axis=0)] = 0
        values: Array = self.matrix[chosen].astype(data.dtype) @ centred.T
        return values

    def read_in_blocks(self, rows: Array, channels: range) -> Array:
        """As `read`, without ever holding all the mixture's channels at all of `rows`."""
        return np.hstack([self.read(rows[block], channels) for block in self.blocks(range(len(rows)))])

    def blocks(self, span: range) -> Iterator[slice]:
        for start in range(span.start, span.stop, self.block_rows):
            yield slice(start, min(start + self.block_rows, span.stop))


@dataclass(frozen=True, eq=False, kw_only=True)
class ComputedSignals(Signals):
    """Channels that filters work out, such as the sources of a room."""

    compute: Callable[[slice | Array], Array]
    """Gives rows x channels."""

    is_costly = True

    def read(self, rows: slice | Array, channels: range) -> Array:
        return np.ascontiguousarray(self.compute(rows).T[channels.start : channels.stop])
