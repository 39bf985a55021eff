"""A recording that is read a block at a time, so that it may be larger than memory, or never end."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.data.state import Whole

BLOCK_VALUES = 1 << 18
Blocks = Generator[Array, None, None]


@dataclass(frozen=True, eq=False)
class Stream(Whole):
    head: Mixture
    """Says what the recording is: names, units, rate, paths and findings. Its data is a placeholder."""
    blocks: Callable[[], Blocks]
    """Starts from the beginning. Each block is samples x channels; a live stream's may be empty."""
    samples: int | None
    """None if there is no telling. For a video it may be an estimate."""
    frame_shape: tuple[int, ...] | None = None
    """If each sample is a frame: (height, width), or (height, width, 3). `head` then has one channel."""
    is_video: bool = False
    """Whether the frames came with a rate, and so have 8 bits, unlike some pictures."""

    def __repr__(self) -> str:
        samples = "samples" if self.samples is None else f"{self.samples:,} samples"
        return f"<Stream of {self.head.title}: {samples} x {self.channels:,} channels>"

    @property
    def channels(self) -> int:
        return int(np.prod(self.frame_shape)) if self.frame_shape else self.head.channels

    def opening(self, values: int) -> Array:
        """The first blocks, until they hold so many values."""
        first: list[Array] = []
        with closing(self.blocks()) as blocks:
            while values > 0 and (block := next(blocks, None)) is not None:
                first.append(block)
                values -= block.size
        return np.vstack(first)


def stream_of(mixture: Mixture) -> Stream:
    """For a recording that is already in memory."""
    starts = range(0, mixture.samples, length := block_length(mixture.channels))
    return Stream(mixture, lambda: (mixture.data[at : at + length] for at in starts), mixture.samples)


def block_length(channels: int) -> int:
    return max(1, BLOCK_VALUES // channels)


def abreast(readers: Sequence[Blocks]) -> Blocks:
    """Join blocks of one length side by side, until the shortest reader ends."""
    with ExitStack() as stack:
        for reader in readers:
            stack.enter_context(closing(reader))
        for blocks in zip(*readers, strict=False):
            length = min(map(len, blocks))
            yield blocks[0] if len(blocks) == 1 else np.hstack([block[:length] for block in blocks])
