"""Separation by one matrix, for channels that all receive the sources at the same instant."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np

from unbraid.compute.threads import run_on_cores
from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, finish
from unbraid.dsp.sir import Scores
from unbraid.files.results.signals import Scaling, SignalFiles
from unbraid.files.tables.csv_output import write_numbers
from unbraid.separation.judging.measures import Dependence, SignalToInterference, weighed_channels
from unbraid.separation.screening.alignment import shifted
from unbraid.separation.screening.gaps import bridge_gaps
from unbraid.separation.separator import Separator, source_names
from unbraid.separation.whitening.moments import Centring, excess_kurtosis, project, weighed
from unbraid.views.signals import Signals

MATRIX_FILES = ("unmixing.csv", "mixing.csv")


@dataclass(frozen=True, eq=False, repr=False)
class MatrixSeparator(Separator):
    """The sources are (aligned.data - mean) @ unmixing.T."""

    kind = "matrix"

    mixture: Mixture
    aligned: Mixture
    shifts: Array | None
    mean: Array
    unmixing: Array
    mixing: Array
    explained_variance: Array

    @property
    def patterns(self) -> Array:
        return self.mixing

    @cached_property
    def kurtosis(self) -> Array:
        return finish(excess_kurtosis(self.aligned.data, self.mean, self.unmixing))

    def sources_at(self, rows: slice | Array) -> Array:
        return finish(project(self.aligned.data[rows], self.mean, self.unmixing))

    def signals(self, names: Mapping[int, str] = {}) -> Signals:
        return Signals(self.aligned, source_names(self.count, names), self.mean, self.unmixing)

    def imaging(self) -> Job[Array]:
        images: Array = self.sources[:, :, np.newaxis] * self.mixing.T.astype(self.sources.dtype)
        for image in images.swapaxes(0, 1) if self.shifts is not None else ():
            image[:] = yield from self._shifted_back(image)
        return images

    def flipped(self, components: Collection[int]) -> Self:
        signs = np.ones(self.count)
        signs[self.checked(components)] = -1
        return replace(self, unmixing=self.unmixing * signs[:, np.newaxis], mixing=self.mixing * signs)

    def preview_without(self, components: Collection[int]) -> Signals | None:
        if self.shifts is not None:
            return None
        whole, removed = Signals.of(self.mixture), sorted(components)
        return _Subtracted(self.mixture, whole.names, behind=whole, separator=self, removed=removed)

    def scorer(self, truth: Mixture) -> Callable[[Self], Scores]:
        measure = SignalToInterference(self.aligned, truth.data, weighed_channels(self.unmixing))
        return lambda separator: measure.scores(separator.unmixing)

    def blind_scorer(self) -> Callable[[Self], float]:
        measure = Dependence(self.aligned, weighed_channels(self.unmixing))
        return lambda separator: measure(separator.unmixing)

    def file_names(self, sources: SignalFiles) -> list[str]:
        return [*sources.names, *MATRIX_FILES]

    def write(self, folder: Path, sources: SignalFiles) -> Job[list[Scaling]]:
        labels, names = sources.headings, self.mixture.names
        unmixing, mixing = (folder / name for name in MATRIX_FILES)
        scalings = yield from sources.write(folder, self.sources_at)
        yield from write_numbers(unmixing, ["source", *names], self.unmixing, labels)
        yield from write_numbers(mixing, ["channel", *labels], self.mixing, names)
        return scalings

    def bridged(self, components: list[int], centred: Callable[[], Array]) -> Array:
        """Rows x those sources, bridged over gaps. `centred` gives a fresh copy of the rows less the mean."""
        sources = weighed(centred(), self.unmixing[components]).T
        if np.isfinite(sources).all():
            return sources
        spreads = np.sqrt(self.explained_variance) / np.linalg.norm(self.mixing, axis=0)
        every = bridge_gaps(weighed(centred(), self.unmixing).T, centred(), self.mixing, spreads)
        return every[:, components]

    def _subtracting(self, components: list[int], spend: bool) -> Job[Mixture]:
        data, patterns = self.aligned.data, self.mixing[:, components].T
        output = data if spend and data.flags.writeable else np.empty(data.shape, data.dtype)
        centring = Centring(data, self.mean)

        def fill(chunk: slice) -> None:
            removed = self.bridged(components, partial(centring, chunk))
            heard = removed.astype(data.dtype) @ patterns.astype(data.dtype)
            output[chunk] = data[chunk] - heard if self.shifts is None else heard

        yield from run_on_cores(fill, centring.chunks, "Cleaning")
        if self.shifts is not None:
            output = self.mixture.data - (yield from self._shifted_back(output))
        return replace(self.mixture, data=output)

    def _shifted_back(self, pictures: Array) -> Job[Array]:
        assert self.shifts is not None
        return (yield from shifted(replace(self.mixture, data=pictures), self.shifts)).data


@dataclass(frozen=True, eq=False, kw_only=True)
class _Subtracted(Signals):
    separator: MatrixSeparator
    removed: list[int]

    @np.errstate(invalid="ignore")
    def read(self, rows: slice | Array, channels: range) -> Array:
        data, chosen = self.mixture.data[rows], slice(channels.start, channels.stop)
        sources = self.separator.bridged(self.removed, lambda: data - self.separator.mean.astype(data.dtype))
        return np.asarray(data[:, chosen].T - self.separator.mixing[chosen, self.removed] @ sources.T)
