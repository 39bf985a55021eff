"""Plays a stream through a tracker."""

import math
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from unbraid.compute.threads import single_threaded_blas, spans
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.progress import Job, Progress
from unbraid.files.failures import writing
from unbraid.files.results.spool import ScratchFolder, TableSpool
from unbraid.files.stream import Blocks, Stream
from unbraid.tracking.diagnostics import Diagnostics, TrueMixing
from unbraid.tracking.layers import LayerWriter
from unbraid.tracking.methods import new_tracker, read_tracker
from unbraid.tracking.result import OUTPUTS_FILE, TRACES_FILE, TrackingResult, output_labels
from unbraid.tracking.settings import ICA_MEMORY, TrackingSettings
from unbraid.tracking.trackers.tracker import Tracker
from unbraid.views.recent import Recent

_TRACE_POINTS = 1000
_SHORTEST_INTERVAL = 8
_SNAPSHOTS_A_SECOND = 25
_PACE_WITHOUT_RATE, _FRAME_PACE_WITHOUT_RATE = 1000, 25
"""Samples a second at "real time", for a recording that does not state its rate."""
_MOST_CATCHING_UP = 0.5
"""Seconds. After a longer delay, such as a pause, real time starts afresh."""
_LONGEST_NAP = 0.05
_ICA_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class TrackingSnapshot:
    """What happened since the last one. It holds no samples, so any number of them can wait to be shown."""

    trace: dict[str, float]
    changes: tuple[int, ...]


class Tracking:
    """One pass over a stream, whose results gather in `folder`. Any `recent` is given the samples and outputs."""

    def __init__(
        self,
        stream: Stream,
        tracker: Tracker,
        folder: ScratchFolder,
        truth: TrueMixing | None = None,
        recent: Recent | None = None,
    ) -> None:
        self.real_time = False
        self.last_frame: tuple[Array, Array] | None = None
        """With its background. Another thread may look at it."""
        self._stream, self._tracker, self._folder, self._recent = stream, tracker, folder, recent
        self._diagnostics = Diagnostics(tracker, stream, truth)
        with writing(folder.path.parent):
            self._outputs = TableSpool(folder, OUTPUTS_FILE, output_labels(tracker.n_outputs))
            self._traces = TableSpool(folder, TRACES_FILE, self._diagnostics.columns)
            self._layers = LayerWriter(folder, stream)
        self._peaks: Array = np.zeros(tracker.n_outputs)
        self._kind: np.dtype | None = None
        """Of the stream's values. The results have no more digits than that."""
        self._first_sample = tracker.samples
        self._first_change = self._announced = len(tracker.changes)
        self._pieces = self._cut()
        self._due, self._measured, self._complete = -math.inf, 0, False

    @property
    def done(self) -> int:
        return self._outputs.rows

    def steps(self) -> Generator[Progress | TrackingSnapshot, None, None]:
        """Run to the end of the stream. If this is dropped, a later call carries on."""
        for piece in self._pieces:
            self._take(piece)
            if self.done - self._measured >= max(self._interval, _SHORTEST_INTERVAL):
                yield self._snapshot()
            yield self._progress()
            yield from self._wait_for(0 if len(self._tracker.held) else len(piece))
        self._complete = True

    def conclude(self) -> Job[TrackingResult]:
        """End here, and give what there is so far."""
        yield Progress("Finishing", 1)
        self._pieces.close()
        self._take(np.empty((0, self._stream.channels)), last=True)
        if not self._tracker.started:
            raise InputError(f"{self._stream.head.title}: there is nothing to track, only silence or gaps.")
        if self.done > self._measured:
            self._snapshot()
        with writing(self._folder.path.parent), self._folder.open_files:
            outputs, traces = self._outputs.close(), self._traces.close()
        changes = self._changes(self._first_change)
        frame = np.array(self.last_frame) if self.last_frame else None
        return TrackingResult(
            self._stream, self._tracker, outputs, traces, changes, self._peaks, self._complete, frame
        )

    @property
    def _interval(self) -> int:
        """Samples from one snapshot to the next."""
        watched = math.ceil(pace_of(self._stream) / _SNAPSHOTS_A_SECOND)
        if self._stream.samples is None:
            return watched
        whole = max(self._stream.samples // _TRACE_POINTS, _SHORTEST_INTERVAL)
        return min(whole, watched) if self.real_time else whole

    def _cut(self) -> Blocks:
        with closing(self._stream.blocks()) as blocks:
            for block in blocks:
                yield from [block[span] for span in spans(len(block), self._interval)] or [block]

    def _progress(self) -> Progress:
        return Progress("Tracking", min(1.0, self.done / (self._stream.samples or math.inf)))

    def _wait_for(self, samples: int) -> Job[None]:
        if self._due < time.monotonic() - _MOST_CATCHING_UP:
            self._due = time.monotonic()
        self._due += samples / pace_of(self._stream) if self.real_time else 0
        while self.real_time and (early := self._due - time.monotonic()) > 0:
            time.sleep(min(early, _LONGEST_NAP))
            yield self._progress()

    def _take(self, rows: Array, last: bool = False) -> None:
        self._kind = kind = rows.dtype if self._kind is None else self._kind
        with single_threaded_blas:
            tracked = self._tracker.feed(rows, fit=bool(self._stream.frame_shape), last=last)
        if not len(tracked.rows):
            return
        self._peaks = np.fmax(self._peaks, np.fmax.reduce(np.abs(tracked.outputs.T.copy()), axis=1))
        self._diagnostics.notice(tracked)
        if len(tracked.fitted):
            self.last_frame = tracked.rows[-1], tracked.fitted[-1]
        elif self._recent:
            self._recent.add(tracked.rows, tracked.outputs)
        with writing(self._folder.path.parent):
            self._outputs.write(tracked.outputs.astype(np.result_type(kind, np.float32), copy=False))
            self._layers.write(tracked, kind)

    def _snapshot(self) -> TrackingSnapshot:
        with single_threaded_blas:
            trace = self._diagnostics.read(self.done)
        with writing(self._folder.path.parent):
            self._traces.write(np.array([list(trace.values())]))
        changes = self._changes(self._announced)
        self._measured, self._announced = self.done, len(self._tracker.changes)
        return TrackingSnapshot(trace, changes)

    def _changes(self, first: int) -> tuple[int, ...]:
        """From the start of this stream: a tracker that was resumed counts from that of its first."""
        return tuple(max(0, sample - self._first_sample) for sample in self._tracker.changes[first:])


def pace_of(stream: Stream) -> float:
    """Samples a second, at real time."""
    return stream.head.rate or (_FRAME_PACE_WITHOUT_RATE if stream.frame_shape else _PACE_WITHOUT_RATE)


def tracker_for(stream: Stream, settings: TrackingSettings) -> Tracker:
    try:
        if stream.frame_shape and (settings.minor or settings.method in ("ica", "svd")):
            raise InputError("a background is the strongest subspace, so frames need a method such as rigid.")
        if stream.channels < 2:
            raise InputError("it has one channel, and tracking needs two or more.")
        if settings.method == "ica" and settings.memory is None:
            memory = max(ICA_MEMORY, round(_ICA_SECONDS * (stream.head.rate or 0)))
            settings = replace(settings, memory=memory)
        return new_tracker(settings, stream.channels)
    except InputError as error:
        raise InputError(f"{stream.head.title}: {error}") from error


def resumed_tracker(stream: Stream, settings: TrackingSettings, model: Path) -> Tracker:
    """Any of `settings` that is not the default must be the saved one.

    Channels with wholly new names are fine: sounds are named for their files.
    """
    tracker, known = read_tracker(model)
    before, now = ([name.casefold() for name in each] for each in (known, stream.head.names))
    if before != now and len(before) == len(now) and set(before) & set(now):
        place = next(place for place, name in enumerate(now) if name != before[place])
        raise InputError(
            f"{model}: its channel {place + 1} was {known[place]}, but is now {stream.head.names[place]}. "
            "Resuming needs the same channels in the same order."
        )
    for each in settings.declared():
        if getattr(settings, each.name) not in (each.default, getattr(tracker.settings, each.name)):
            raise InputError(f"{model}: it was saved with another {each.name} ({each.flag}); leave that out.")
    if tracker.channels != stream.channels or np.iscomplexobj(tracker.held):
        raise InputError(
            f"{stream.head.title}: it has {stream.channels:,} real channels, unlike the saved tracker's data."
        )
    return tracker
