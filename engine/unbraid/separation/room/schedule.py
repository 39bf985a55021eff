"""The stages of a room fit.

A rigid body finds when each source is loud. Free fits then try windows of several lengths on the low band,
each starting from the best envelopes so far. The best window is fitted over the whole band, and refined.
"""

import math
from collections.abc import Generator, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from scipy import fft

from unbraid.data.arrays import Array
from unbraid.data.progress import Progress
from unbraid.dynamics.driver import Stage
from unbraid.dynamics.rigid_body import RigidBody
from unbraid.dynamics.snapshot import Snapshot
from unbraid.dynamics.solver import Solver
from unbraid.separation.methods.settings import SharedSettings
from unbraid.separation.room.bins import Basis, Bins, Outputs
from unbraid.separation.room.counting import FEWEST_SOURCES, distinct_sources
from unbraid.separation.room.envelopes import AuxIva, Envelopes, iva_body
from unbraid.separation.room.filters import Filters
from unbraid.separation.room.low_rank import FastMnmf
from unbraid.separation.room.ordering import BANDS, align_permutations
from unbraid.separation.room.overlap import overlap
from unbraid.separation.room.spectra import LOW_RATE, low_band, reader
from unbraid.separation.screening.recording import Recording

Outcome = TypeVar("Outcome")
Stages = Generator[Stage, None, Outcome]

# Windows, in samples at the low rate.
_SHORTEST_WINDOW = 2 * BANDS
_BODY_WINDOW = 256
_COUNTING_WINDOWS = (1024, 2048)  # the shorter finds the sources; the longer parts those that stand close
_USUAL_WINDOW = 2048
_LONGEST_WINDOW = 4096

_FEWEST_WINDOWS = 19  # end to end in the excerpt
_COST_OF_FEW_WINDOWS = 1.3  # over their number: overlap that a long window removes only by fitting chance
_FRAMES_WORTH_OVERLAPPING = 160
_VOICED_HZ = 8000
_SETTLED = 2e-3
_ROUGHLY_SETTLED = 1e-2


class _Trial(NamedTuple):
    window: int
    cost: float
    envelopes: Envelopes


class _Analysis(NamedTuple):
    """What turns a stage's frames into filters."""

    basis: Basis
    rate: float
    sources: int


class Schedule:
    """`stages` feeds the driver, and `filters_at` turns any of its snapshots into filters."""

    def __init__(
        self,
        recording: Recording,
        excerpt: Array,
        settings: SharedSettings,
        quick: bool,
        window: float | None,
    ) -> None:
        """`window` is in milliseconds, or None to try several."""
        self._quick, self._window = quick, window
        self.excerpt = excerpt
        self.sources = settings.n_components or len(recording.channels)
        self._recording, self._settings = recording, settings
        self._low = low_band(self.excerpt, recording.rate)
        affordable = 1 << int(math.log2(len(self._low) / _FEWEST_WINDOWS))
        self._longest = min(max(affordable, _SHORTEST_WINDOW), _LONGEST_WINDOW)
        self._stages: dict[str, _Analysis] = {}
        self._solver: Solver

    def stages(self) -> Iterator[Stage | Progress]:
        settings, rate = self._settings, self._recording.rate
        envelopes = yield from self._rigid_body(steps=6 if self._quick else 12)
        if not settings.n_components and self.sources > FEWEST_SOURCES:
            envelopes = yield from self._count(envelopes)
        window = min(_USUAL_WINDOW, self._longest)
        searching = not (self._window or self._quick)
        if searching:
            window, _, envelopes = yield from self._best_trial(window, envelopes)
        yield Progress("Analysing the whole band", 0.3)
        length = window * rate / LOW_RATE
        if self._window:
            length = min(self._window * self._recording.true_rate / 1000, len(self.excerpt) / 8)
        bins = self._whole_band(_whole_bands(length))
        outputs = self._led_by(envelopes, bins)
        yield from self._free("full band", outputs, rate, steps=2 if searching else 5)
        if self._quick or self.sources == 1:
            self._solver = AuxIva(outputs, self.sources, self._solver)
            yield self._stage("full band", bins, rate, tolerance=settings.tol or _ROUGHLY_SETTLED)
        else:
            random = np.random.default_rng(settings.random_state)
            self._solver = FastMnmf(outputs, self.sources, random, self._solver)
            yield self._stage("low rank", bins, rate, tolerance=settings.tol or _SETTLED)

    def count_at(self, snapshot: Snapshot) -> int:
        return self._stages[snapshot.stage].sources

    def filters_at(self, snapshot: Snapshot) -> Filters:
        """The linear filters of that step. Those of the early stages pass only the low band."""
        basis, rate, sources = self._stages[snapshot.stage]
        filters, factor = Filters.of_frames(basis, snapshot.estimate, sources), self._recording.rate / rate
        return filters if factor == 1 else filters.widened(_whole_bands(filters.window * factor), factor)

    def filters_now(self, latest: Snapshot) -> Filters:
        """With the source model, if the fit has come that far."""
        solver = self._solver
        if isinstance(solver, FastMnmf) and solver.estimate is latest.estimate:
            return Filters.of(
                solver.outputs.bins.basis, solver.outputs.rows, self.sources, solver.model.copy()
            )
        return self.filters_at(latest)

    def _rigid_body(self, steps: int) -> Stages[Envelopes]:
        bins = Bins(self._low, min(_BODY_WINDOW, self._longest), overlap=1)
        self._solver = iva_body(bins, self.sources)
        yield self._stage("rigid body", bins, LOW_RATE, steps, tolerance=1e-4)
        return Envelopes.of(bins, self._solver.estimate)

    def _count(self, envelopes: Envelopes) -> Stages[Envelopes]:
        for window in _COUNTING_WINDOWS:
            outputs = yield from self._fit_low_band("counting", min(window, self._longest), envelopes)
            envelopes = Envelopes.of(outputs.bins, outputs.frames)
        kept = distinct_sources(
            np.einsum("bo,bot->ot", outputs.image_gains, outputs.power)[:, : len(envelopes.times)]
        )
        self.sources = len(kept)
        return Envelopes(envelopes.times, envelopes.powers[kept])

    def _best_trial(self, window: int, envelopes: Envelopes) -> Stages[_Trial]:
        """Double the window while that helps; if it does not at once, halve it instead."""
        best = yield from self._trial(window, envelopes)
        for factor in (2, 0.5):
            while self.sources > 1 and _SHORTEST_WINDOW <= best.window * factor <= self._longest:
                trial = yield from self._trial(round(best.window * factor), best.envelopes)
                if trial.cost >= best.cost:
                    break
                best = trial
            if best.window != window:
                break
        return best

    def _trial(self, window: int, envelopes: Envelopes) -> Stages[_Trial]:
        outputs = yield from self._fit_low_band("trial", window, envelopes)
        bins, (samples, channels) = outputs.bins, self._low.shape
        filters = Filters.of(bins.basis, outputs.rows, self.sources)
        sources = filters.images(reader(self._low), slice(0, samples), np.eye(1, channels))[:, :, 0]
        cost = overlap(sources) + _COST_OF_FEW_WINDOWS * bins.share
        return _Trial(window, cost, Envelopes.of(bins, outputs.frames[:, :, : self.sources]))

    def _fit_low_band(self, name: str, window: int, envelopes: Envelopes) -> Stages[Outputs]:
        outputs = self._led_by(envelopes, Bins(self._low, window, _overlap_for(len(self._low) / window)))
        yield from self._free(name, outputs, LOW_RATE, steps=6)
        yield from self._free(name, outputs, LOW_RATE, steps=4)
        return outputs

    def _whole_band(self, window: int) -> Bins:
        overlap = 2 if self._quick else _overlap_for(len(self.excerpt) / window)
        return Bins(self.excerpt, window, overlap, voiced=min(1, 2 * _VOICED_HZ / self._recording.rate))

    def _led_by(self, envelopes: Envelopes, bins: Bins) -> Outputs:
        outputs = Outputs(bins, bins.first_frames(self.sources))
        envelopes.lead(outputs, sweeps=3)
        return outputs

    def _free(self, name: str, outputs: Outputs, rate: float, steps: int) -> Stages[None]:
        self._solver = AuxIva(outputs, self.sources, self._solver)
        yield self._stage(name, outputs.bins, rate, steps)
        align_permutations(outputs, self.sources)

    def _stage(
        self, name: str, bins: Bins, rate: float, steps: float = math.inf, tolerance: float = 0
    ) -> Stage:
        seconds = bins.window / rate * self._recording.rate / self._recording.true_rate
        name = name if isinstance(self._solver, RigidBody) else f"refinement: {name}"
        name = f"{name}, {1000 * seconds:,.0f} ms"
        self._stages[name] = _Analysis(bins.basis, rate, self.sources)
        return Stage(name, self._solver, tolerance, steps)


def _whole_bands(samples: float) -> int:
    """A window near `samples` long that transforms quickly and divides into bands."""
    return 2 * BANDS * int(fft.next_fast_len(max(1, round(samples / (2 * BANDS))), real=True))


def _overlap_for(windows: float) -> float:
    """Overlapping frames make the most of a short recording; a long one has enough without."""
    return min(max(_FRAMES_WORTH_OVERLAPPING / windows, 2), 4)
