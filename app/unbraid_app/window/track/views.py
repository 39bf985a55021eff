"""What the Track page shows of a run: its signals or frames, and its plots."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.files.stream import Stream
from unbraid.tracking.result import TrackingResult, output_names
from unbraid.tracking.run import TrackingSnapshot, pace_of
from unbraid.tracking.settings import TrackingSettings
from unbraid.tracking.task import TrackTask
from unbraid.views.frames import frame_shades
from unbraid.views.recent import Recent
from unbraid.views.signals import Signals
from unbraid_app.window.plots.pair import PanelPair
from unbraid_app.window.track.frame_view import FrameView
from unbraid_app.window.track.trace_grid import TraceGrid
from unbraid_app.window.widgets.basics import card, stack
from unbraid_app.window.widgets.status import Status

DRAWING_MS = 50
SIGNAL_SECONDS, TRACE_SECONDS = 3, 10
"""How much is in view while a recording plays at real time."""
MOST_LIVE_VALUES = 1 << 19
MOST_TRACE_POINTS = 20_000


class TrackViews(QObject):
    _stream: Stream
    _settings: TrackingSettings

    def __init__(self, status: Status, parent: QObject) -> None:
        super().__init__(parent)
        empty, no_input = "Press Run to start tracking.", "Press Run to start listening."
        self.panels = PanelPair(status, "Input", "Outputs", [], empty, no_input=no_input)
        self.frames, self.traces = FrameView(), TraceGrid()
        self.data = stack(self.panels, card(self.frames, margins=8))
        self._run: TrackTask | None = None
        self._snapshots: list[TrackingSnapshot] = []
        self._soon = QTimer(self, singleShot=True, interval=DRAWING_MS)
        self._soon.timeout.connect(self._draw)

    def show_input(
        self, stream: Stream, preview: Array, settings: TrackingSettings, knows_truth: bool
    ) -> None:
        self._start_over(stream, settings, knows_truth)
        if stream.frame_shape:
            self._draw_frames(preview[:1])
        else:
            self.panels.show_mixture(self._stretch(preview))
            if stream.samples is None and len(preview) < 2:
                self.panels.inputs.show_signals(None)

    def follow(self, run: TrackTask, preview: Array) -> None:
        self.show_input(run.stream, preview, run.settings, bool(run.truth))
        self._run = run

    def add(self, snapshots: Iterable[TrackingSnapshot] = ()) -> None:
        """Any number of calls before the next drawing cost one."""
        self._snapshots += snapshots
        if not self._soon.isActive():
            self._soon.start()

    def show_result(self, result: TrackingResult, recent: Recent) -> None:
        self._start_over(result.stream, result.settings, result.knows_truth)
        if result.last_frame is None:
            self.panels.show_mixture(self._stretch(recent.last(1)[1][:, : result.stream.channels]))
            self._draw_signals(recent, None)
        else:
            self._draw_frames(result.last_frame)
        self.traces.add(result.traces.overview(MOST_TRACE_POINTS), self._times(result.changes), None)

    def _start_over(self, stream: Stream, settings: TrackingSettings, knows_truth: bool) -> None:
        self._stream, self._settings, self._run, self._snapshots = stream, settings, None, []
        self.data.setCurrentIndex(bool(stream.frame_shape))
        self.traces.start_over(stream, settings, knows_truth)
        self.panels.player.stop()

    def _draw(self) -> None:
        run, snapshots, self._snapshots = self._run, self._snapshots, []
        if not (run and run.tracking and run.recent and run.can_conclude):
            return
        stream, pace = self._stream, pace_of(self._stream)
        if run.tracking.last_frame:
            self._draw_frames(run.tracking.last_frame)
        else:
            rows = min(round(SIGNAL_SECONDS * pace), MOST_LIVE_VALUES // stream.channels)
            self._draw_signals(run.recent, max(2, rows))
        if snapshots:
            traces = {name: [each.trace[name] for each in snapshots] for name in snapshots[0].trace}
            changes = self._times(sample for each in snapshots for sample in each.changes)
            scrolls = run.real_time or stream.samples is None
            self.traces.add(
                traces, changes, TRACE_SECONDS * pace / (stream.head.rate or 1) if scrolls else None
            )

    def _draw_frames(self, layers: Iterable[Array]) -> None:
        """A frame, and any background of it."""
        shape = self._stream.frame_shape or -1
        self.frames.show_shades(frame_shades(*(layer.reshape(shape) for layer in layers)))

    def _draw_signals(self, recent: Recent, rows: int | None) -> None:
        """The last `rows` of the input and of the outputs, or all that are kept."""
        (start, table), channels = recent.last(rows), self._stream.channels
        names = output_names(self._settings, table.shape[1] - channels)
        stretches = self._stretch(table[:, :channels]), self._stretch(table[:, channels:], names)
        for panel, stretch in zip((self.panels.inputs, self.panels.outputs), stretches, strict=True):
            panel.show_signals(replace(Signals.of(stretch), start=start), live=rows is not None)

    def _stretch(self, data: Array, names: list[str] | None = None) -> Mixture:
        """Of the recording or, with `names`, of its outputs."""
        head = self._stream.head
        return Mixture(data, head.rate, names or head.names, [] if names else head.units, head.kind)

    def _times(self, samples: Iterable[int]) -> list[float]:
        return [sample / (self._stream.head.rate or 1) for sample in samples]
