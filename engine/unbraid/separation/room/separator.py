"""Separation by filters. Sources are worked out a block at a time, so the recording's length does not matter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from unbraid.compute.threads import CORES, map_on_cores, single_threaded_blas, spans
from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress, finish
from unbraid.dsp.sir import Scores
from unbraid.dsp.stft import OVERLAP
from unbraid.files.formats import SOUND_FORMATS
from unbraid.files.results.signals import Scaling, SignalFiles
from unbraid.files.tables.csv_output import write_numbers
from unbraid.separation.room.filters import Filters
from unbraid.separation.room.scoring import filtered_scores, judged_span, overlap_left
from unbraid.separation.room.spectra import whole_vectors
from unbraid.separation.screening.recording import Recording
from unbraid.separation.separator import Ability, Separator, source_names
from unbraid.views.signals import ComputedSignals, Signals

_VALUES_A_BLOCK = 1 << 18
_FEWEST_FRAMES_A_BLOCK = 32
_BLOCKS_AT_ONCE = min(CORES, 4)
_VALUES_KEPT = 1 << 26  # of longer sources, only the latest blocks are kept
_BLOCKS_WORTH_WAITING_FOR = 16
_MOST_SKETCH_FRAMES = 384


def filtered_signals(
    mixture: Mixture, names: list[str], sources_at: Callable[[slice | Array], Array]
) -> Signals:
    return ComputedSignals(mixture, names, is_spectral=True, compute=sources_at)


@dataclass(frozen=True, eq=False, repr=False)
class FilterSeparator(Separator):
    """Its sources and the residual add up to the recording at each microphone."""

    kind = "filters"
    shifts = None
    refusals: ClassVar[Mapping[Ability, str]] = {
        "flip": "A room's sources keep the sign they were heard with, so that they add up to the recording.",
        "stability": "A stability analysis compares unmixing matrices, and a room has filters instead. "
        "Each source's reliability shows how far it overlaps the others.",
        "patterns": "A room's weights differ from one frequency to the next, and have no sign.",
    }

    recording: Recording
    filters: Filters
    microphone: int
    """The channel that the sources are heard at."""
    all_microphones: bool
    """Whether they are saved as every channel heard them."""
    order: Array
    """Of the filters' sources."""
    explained_variance: Array
    kurtosis: Array

    @property
    def mixture(self) -> Mixture:
        return self.recording.mixture

    @property
    def aligned(self) -> Mixture:
        return self.mixture

    @property
    def mean(self) -> Array:
        return self.recording.mean

    @cached_property
    def unmixing(self) -> Array:
        return np.asarray(
            self.filters.unmixing[:, self.order] @ self.recording.preparation.astype(np.float32)
        )

    @cached_property
    def mixing(self) -> Array:
        return np.asarray(self.recording.patterns.astype(np.float32) @ self.filters.mixing[:, :, self.order])

    @cached_property
    def patterns(self) -> Array:
        return np.asarray(np.linalg.norm(self.mixing, axis=0))

    @property
    def window(self) -> int:
        return self.filters.window

    @property
    def offsets(self) -> list[int]:
        return self.recording.offsets

    @cached_property
    def sources(self) -> Array:
        return finish(self._whole([self.microphone]))[:, :, 0]

    def ordered(self, order: Array, explained_variance: Array, kurtosis: Array) -> Self:
        """It keeps the sound that has been worked out."""
        later = replace(self, order=order, explained_variance=explained_variance, kurtosis=kurtosis)
        later._kept.update(self._kept)
        return later

    def sources_at(self, rows: slice | Array) -> Array:
        length = self._block_length
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self.mixture.samples)
            values = np.concatenate(self._blocks(range(start // length, -(-stop // length))))
            return values[start % length :][: stop - start, self.order]
        needed, places = np.unique(rows // length, return_inverse=True)
        numbers = needed.tolist()
        if len(set(numbers) - set(self._kept)) > _BLOCKS_WORTH_WAITING_FOR:
            return self._sketch(rows)[:, self.order]
        values = np.empty((len(rows), self.count), np.float32)
        for place, block in enumerate(self._blocks(numbers)):
            values[places == place] = block[rows[places == place] % length]
        return values[:, self.order]

    def signals(self, names: Mapping[int, str] = {}) -> Signals:
        return filtered_signals(self.mixture, source_names(self.count, names), self.sources_at)

    def imaging(self) -> Job[Array]:
        return self._whole(range(self.mixture.channels))

    def scorer(self, truth: Mixture) -> Callable[[Self], Scores]:
        span, rate = judged_span(self.recording), self.recording.rate
        return lambda separator: filtered_scores(separator.sources_at(span), truth.data[span], rate)

    def blind_scorer(self) -> Callable[[Self], float]:
        span, rate = judged_span(self.recording), self.recording.rate
        return lambda separator: overlap_left(separator.sources_at(span), rate)

    def facts(self) -> dict[str, Any]:
        numbers = [microphone + 1 for microphone in self._saved]
        return {"window": self.window, "offsets": self.offsets, "microphones": numbers}

    def file_names(self, sources: SignalFiles) -> list[str]:
        return [*sources.names, f"residual.{sources.format}"]

    def write(self, folder: Path, sources: SignalFiles) -> Job[list[Scaling]]:
        mixture, paths = self.mixture, [folder / name for name in self.file_names(sources)]
        if sources.format in SOUND_FORMATS:
            from unbraid.files.sound.sources import write_together  # Only a sound waits for its libraries.

            assert mixture.rate
            blocks = (self._with_residual(*each) for each in self._stream(self._saved))
            return [(yield from write_together(paths, blocks, mixture.samples, mixture.rate))] * self.count
        parts = self._with_residual(slice(None), (yield from self._whole(self._saved)))
        tables = (sources.headings, parts[:, :-1]), (["residual"], parts[:, -1:])
        for path, (labels, images) in zip(paths, tables, strict=True):
            if sources.format == "npy":
                np.save(path, images if self.all_microphones else images[:, :, 0], allow_pickle=False)
            else:
                each = [f"{label} at {name}" for label in labels for name in mixture.names]
                yield from write_numbers(
                    path, each if self.all_microphones else labels, images.reshape(len(images), -1)
                )
        return [{"gain": 1.0}] * self.count

    @property
    def _saved(self) -> list[int]:
        return list(range(self.mixture.channels)) if self.all_microphones else [self.microphone]

    @cached_property
    def _kept(self) -> dict[int, Array]:
        """Blocks of the sources, by their numbers."""
        return {}

    @property
    def _block_length(self) -> int:
        frames = whole_vectors(
            max(_VALUES_A_BLOCK / self.filters.unmixing[:, 0].size, _FEWEST_FRAMES_A_BLOCK)
        )
        return (frames - OVERLAP + 1) * self.filters.window // OVERLAP

    def _with_residual(self, span: slice, images: Array) -> Array:
        residual = self.mixture.data[span, self._saved] - images.sum(axis=1)
        return np.concatenate([images, residual[:, np.newaxis]], axis=1)

    def _subtracting(self, components: list[int], spend: bool) -> Job[Mixture]:
        data = self.mixture.data.copy()
        for span, images in self._stream(range(self.mixture.channels)) if components else ():
            data[span] -= images[:, components].sum(axis=1)
            yield Progress("Cleaning", span.stop / len(data))
        return replace(self.mixture, data=data)

    def _stream(self, microphones: Sequence[int]) -> Iterator[tuple[slice, Array]]:
        """Each span of the recording in turn, with its samples x sources x microphones."""
        blocks = spans(self.mixture.samples, self._block_length)
        for batch in spans(len(blocks), _BLOCKS_AT_ONCE):
            with single_threaded_blas:
                images = map_on_cores(lambda span: self._images(span, microphones), blocks[batch])
            for span, image in zip(blocks[batch], images, strict=True):
                yield span, image[:, self.order]

    def _whole(self, microphones: Sequence[int]) -> Job[Array]:
        data = self.mixture.data
        images = np.empty((len(data), self.count, len(microphones)), data.dtype)
        for span, block in self._stream(microphones):
            images[span] = block
            yield Progress("Computing the sources", span.stop / len(data))
        return images

    def _blocks(self, numbers: Sequence[int]) -> list[Array]:
        def block(number: int) -> Array:
            span = slice(number * length, min((number + 1) * length, self.mixture.samples))
            values = self._images(span, [self.microphone])[:, :, 0]
            self._kept[number] = values
            if self.mixture.samples * self.count > _VALUES_KEPT:
                for old in list(self._kept)[:-_BLOCKS_WORTH_WAITING_FOR]:
                    self._kept.pop(old, None)
            return values

        length = self._block_length
        with single_threaded_blas:
            return map_on_cores(block, numbers)

    def _images(self, span: slice, microphones: Sequence[int]) -> Array:
        """Each microphone keeps its own clock, so that its sources add up to what it recorded."""
        recording, kept = self.recording, self._kept.get(span.start // self._block_length)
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

    def _sketch(self, rows: Array) -> Array:
        """From the middles of a few single frames. Each run of rows takes one frame, so that it has no click."""
        recording, window = self.recording, self.filters.window
        hop = window // OVERLAP
        firsts = np.maximum.accumulate(np.where(np.diff(rows, prepend=-2) == 1, 0, rows)) // hop
        cells = np.unique(firsts)
        cells = cells[:: -(-len(cells) // _MOST_SKETCH_FRAMES)]
        starts = cells * hop - window // 4 - recording.offsets[self.microphone]
        pattern = recording.patterns[[self.microphone]]
        frames, places = np.searchsorted(cells, firsts, "right") - 1, (rows - firsts * hop) % (window // 2)
        values = np.empty((len(rows), self.filters.sources), np.float32)
        for batch in spans(len(starts), self.filters.frames_at_once):
            middles = self.filters.middles(recording.read, starts[batch], pattern)
            inside = (batch.start <= frames) & (frames < batch.stop)
            values[inside] = middles[frames[inside] - batch.start, places[inside]]
        return values
