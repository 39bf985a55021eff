"""The sources of a room recording, worked out a block at a time so that its length does not matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from unbraid.compute.threads import CORES, map_on_cores, single_threaded_blas, spans
from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.dsp.stft import OVERLAP
from unbraid.separation.room.filters import Filters
from unbraid.separation.room.recording import Recording
from unbraid.separation.room.spectra import whole_vectors

_VALUES_A_BLOCK = 1 << 18
_FEWEST_FRAMES_A_BLOCK = 32
_BLOCKS_AT_ONCE = min(CORES, 4)
_VALUES_KEPT = 1 << 26  # of longer sources, only the latest blocks are kept
_BLOCKS_WORTH_WAITING_FOR = 16
_MOST_GLIMPSES = 384


@dataclass(frozen=True, eq=False)
class RoomSources:
    recording: Recording
    filters: Filters
    microphone: int
    """The channel that the sources are heard at, unless others are asked for."""
    order: Array
    """Of the filters' sources."""
    _kept: dict[int, Array] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return len(self.order)

    @property
    def block_length(self) -> int:
        frames = whole_vectors(
            max(_VALUES_A_BLOCK / self.filters.unmixing[:, 0].size, _FEWEST_FRAMES_A_BLOCK)
        )
        return (frames - OVERLAP + 1) * self.filters.window // OVERLAP

    def at(self, rows: slice | Array) -> Array:
        """Rows x sources. Rows scattered over a long recording get a likeness, good only for drawing."""
        length = self.block_length
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self.recording.mixture.samples)
            values = np.concatenate(self._blocks(range(start // length, -(-stop // length))))
            return values[start % length :][: stop - start, self.order]
        needed, places = np.unique(rows // length, return_inverse=True)
        numbers = needed.tolist()
        if len(set(numbers) - set(self._kept)) > _BLOCKS_WORTH_WAITING_FOR:
            return self._glimpses(rows)[:, self.order]
        values = np.empty((len(rows), self.count), np.float32)
        for place, block in enumerate(self._blocks(numbers)):
            values[places == place] = block[rows[places == place] % length]
        return values[:, self.order]

    def stream(self, microphones: Sequence[int]) -> Iterator[tuple[slice, Array]]:
        """Each span of the recording in turn, with its samples x sources x microphones."""
        blocks = spans(self.recording.mixture.samples, self.block_length)
        for batch in spans(len(blocks), _BLOCKS_AT_ONCE):
            with single_threaded_blas:
                images = map_on_cores(lambda span: self._images(span, microphones), blocks[batch])
            for span, image in zip(blocks[batch], images, strict=True):
                yield span, image[:, self.order]

    def whole(self, microphones: Sequence[int]) -> Job[Array]:
        data = self.recording.mixture.data
        images = np.empty((len(data), self.count, len(microphones)), data.dtype)
        for span, block in self.stream(microphones):
            images[span] = block
            yield Progress("Computing the sources", span.stop / len(data))
        return images

    def _blocks(self, numbers: Sequence[int]) -> list[Array]:
        def block(number: int) -> Array:
            span = slice(number * length, min((number + 1) * length, self.recording.mixture.samples))
            values = self._images(span, [self.microphone])[:, :, 0]
            self._kept[number] = values
            if self.recording.mixture.samples * self.count > _VALUES_KEPT:
                for old in list(self._kept)[:-_BLOCKS_WORTH_WAITING_FOR]:
                    self._kept.pop(old, None)
            return values

        length = self.block_length
        with single_threaded_blas:
            return map_on_cores(block, numbers)

    def _images(self, span: slice, microphones: Sequence[int]) -> Array:
        """Each microphone keeps its own clock, so that its sources add up to what it recorded."""
        recording, kept = self.recording, self._kept.get(span.start // self.block_length)
        if kept is not None and list(microphones) == [self.microphone]:
            return kept[:, :, np.newaxis]
        images = np.empty((span.stop - span.start, self.count, len(microphones)), np.float32)
        offsets = np.take(recording.offsets, microphones)
        for offset in set(offsets.tolist()):
            aligned = slice(span.start - offset, span.stop - offset)
            patterns = recording.patterns[microphones][offsets == offset]
            images[:, :, offsets == offset] = self.filters.images(recording.read, aligned, patterns)
        # Where a recorder had not begun, or had ended, the filters would only make noise: share the sound evenly.
        for place, (microphone, offset) in enumerate(zip(microphones, offsets, strict=True)):
            first, end = np.add(recording.shared, offset - span.start).clip(0)
            for alone in (slice(first), slice(end, None)):
                heard = recording.mixture.data[span, microphone][alone] - recording.mean[microphone]
                images[alone, :, place] = heard[:, np.newaxis] / self.count
        if (gaps := ~np.isfinite(recording.mixture.data[span, microphones])).any():
            images.swapaxes(1, 2)[gaps] = np.nan
        return images

    def _glimpses(self, rows: Array) -> Array:
        """From the middles of a few single frames. Each run of rows takes one frame, so that it has no click."""
        recording, window = self.recording, self.filters.window
        hop = window // OVERLAP
        firsts = np.maximum.accumulate(np.where(np.diff(rows, prepend=-2) == 1, 0, rows)) // hop
        cells = np.unique(firsts)
        cells = cells[:: -(-len(cells) // _MOST_GLIMPSES)]
        starts = cells * hop - window // 4 - recording.offsets[self.microphone]
        pattern = recording.patterns[[self.microphone]]
        frames, places = np.searchsorted(cells, firsts, "right") - 1, (rows - firsts * hop) % (window // 2)
        values = np.empty((len(rows), self.filters.sources), np.float32)
        for batch in spans(len(starts), self.filters.frames_at_once):
            middles = self.filters.middles(recording.read, starts[batch], pattern)
            inside = (batch.start <= frames) & (frames < batch.stop)
            values[inside] = middles[frames[inside] - batch.start, places[inside]]
        return values
