"""One separation of a room recording, as a stream of steps."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Progress
from unbraid.dsp.sir import Scores
from unbraid.dynamics.driver import Stage
from unbraid.dynamics.snapshot import Snapshot
from unbraid.separation.room.course import Course
from unbraid.separation.room.doubts import room_doubts
from unbraid.separation.room.filters import Filters
from unbraid.separation.room.overlap import magnitudes, overlaps
from unbraid.separation.room.recording import Recording
from unbraid.separation.room.result import RoomResult
from unbraid.separation.room.scoring import judge_room
from unbraid.separation.room.sources import RoomSources
from unbraid.separation.room.spectra import low_band, reader
from unbraid.separation.screening.songs import song_doubts
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.stepping import Stepping

_USUAL_STEPS = 50
_VALUES_JUDGED = 1 << 20


class RoomSeparation(Stepping):
    """By filters, for microphones that hear the sources with delays and echoes."""

    most_judged = 30

    def __init__(self, mixture: Mixture, settings: SeparationSettings) -> None:
        super().__init__(mixture, settings, self._stages())
        self._latest: RoomResult | None = None

    @property
    def fraction_done(self) -> float:
        return 1 - math.exp(-len(self.trace) / _USUAL_STEPS)

    def count_at(self, snapshot: Snapshot) -> int:
        return self._course.count_at(snapshot)

    def state_at(self, snapshot: Snapshot) -> RoomSources:
        """The latest result's own or, at other steps, what the linear filters gave, in that result's order."""
        latest = self._latest
        if latest and latest.trace[-1] is snapshot:
            return latest.sound
        sound = self._sources(self._course.filters_at(snapshot))
        return replace(sound, order=latest.sound.order) if latest and latest.count == sound.count else sound

    def judge(self, snapshot: Snapshot, truth: Mixture | None) -> Scores | float:
        with single_threaded_blas:
            return judge_room(self.state_at(snapshot), truth)

    def result(self) -> RoomResult:
        """The loudest source comes first."""
        recording, filters = self._recording, self._course.filters_now(self.trace[-1])
        sound = self._sources(filters)
        heard, recorded = self._sample(sound)
        order = np.argsort(-heard.var(axis=0), kind="stable")
        heard, variances = heard[:, order], heard.var(axis=0)[order]
        sizes = magnitudes(low_band(heard, recording.rate))
        seconds, window = len(self._course.excerpt) / recording.rate, filters.window / recording.rate
        doubts = room_doubts(sizes, recording, seconds, window, self.settings.quick)
        if all(doubt.code != "more-sources" for doubt in doubts):
            doubts += song_doubts(self.mixture)
        self._latest = RoomResult(
            mixture=self.mixture,
            settings=self.settings,
            method="room",
            mean=recording.mean,
            unmixing=filters.unmixing[:, order] @ recording.preparation.astype(np.float32),
            mixing=recording.patterns.astype(np.float32) @ filters.mixing[:, :, order],
            explained_variance=variances / recorded.var(),
            models=["low-rank" if filters.model else "envelope"] * sound.count,
            reliability=1 - overlaps(sizes).max(axis=0).clip(0, 1),
            eigenvalues=recording.eigenvalues,
            suggested_components=sound.count,
            aligned=self.mixture,
            shifts=None,
            scale=None,
            converged=self.converged,
            findings=[
                *self.shortfall(),
                *self.mixture.findings,
                *self._account(sound),
                *recording.findings,
                *doubts,
            ],
            trace=list(self.trace),
            sound=replace(sound, order=order),
            sampled_kurtosis=np.square(np.square(heard) / (variances + 1e-30)).mean(axis=0) - 3,
        )
        return self._latest

    def _stages(self) -> Iterator[Progress | Stage]:
        settings, mixture = self.settings, self.mixture
        yield Progress("Listening to the recording", 0)
        recording = self._recording = Recording(mixture, settings)
        if (settings.n_components or 0) > (usable := len(recording.channels)):
            raise InputError(
                f"{mixture.title} has {usable} independent channels, too few for {settings.n_components} "
                "sources. Record with a microphone for each."
            )
        self._microphone = recording.channels[0] if settings.microphone is None else settings.microphone - 1
        if self._microphone >= mixture.channels:
            raise InputError(
                f"{mixture.title} has {mixture.channels} channels, so no microphone {settings.microphone}."
            )
        if self._microphone in recording.silent:
            raise InputError(
                f"{mixture.title}: microphone {settings.microphone} is silent or skipped; choose another."
            )
        yield Progress("Listening to the recording", 0.05)
        self._course = Course(recording, settings)
        yield from self._course.stages()

    def _sources(self, filters: Filters) -> RoomSources:
        return RoomSources(self._recording, filters, self._microphone, np.arange(filters.sources))

    def _sample(self, sound: RoomSources) -> tuple[Array, Array]:
        """Enough of the sources to judge them by, and of what the microphone recorded, on a scale near 1."""
        excerpt, pattern = self._course.excerpt, self._recording.patterns[self._microphone]
        scale = np.float32(np.linalg.norm(pattern))
        if self.mixture.data.size <= _VALUES_JUDGED and len(excerpt) == self.mixture.samples:
            heard = np.nan_to_num(sound.at(slice(0, len(excerpt)))) / scale  # kept, for whoever asks next
        else:
            excerpt = _pieces(excerpt, sound.filters.window)
            span, microphone = slice(0, len(excerpt)), pattern[np.newaxis] / scale
            heard = sound.filters.images(reader(excerpt), span, microphone)[:, :, 0]
        return np.asfortranarray(heard), excerpt @ (pattern / scale).astype(np.float32)

    def _account(self, sound: RoomSources) -> list[Finding]:
        mixture, window = self.mixture, sound.filters.window
        length = f"{1000 * window / mixture.rate:,.0f} ms" if mixture.rate else f"{window:,} samples"
        done = f"the room method was used, with a window of {length}."
        if self.settings.method == "auto":
            findings = [Finding("delayed", f"The sources reach the channels at different times, so {done}")]
        else:
            findings = [Finding("room", f"As asked, {done}")]
        if not self.settings.n_components and sound.count < len(self._recording.channels):
            message = (
                f"The microphones hold {sound.count} sources and their echoes, and all were used to separate "
                "them. If there are more sources, set their number."
            )
            findings.append(Finding("count", message))
        return findings


def _pieces(excerpt: Array, window: int) -> Array:
    """A few long pieces from all over the excerpt."""
    length = 4 * window
    count = max(4, _VALUES_JUDGED // (length * excerpt.shape[1]))
    if count * length >= len(excerpt):
        return excerpt
    starts = np.linspace(0, len(excerpt) - length, count, dtype=np.intp)
    return np.concatenate([excerpt[start : start + length] for start in starts])
