"""Channels in lanes over one time axis, as waveforms or spectrograms."""

import html
import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QWheelEvent

from unbraid.data.arrays import Array
from unbraid.data.progress import Job
from unbraid.views.signals import Signals
from unbraid.views.spectrograms import fine_spectrograms, height_of, sketch_spectrograms
from unbraid.views.waveforms import Waveforms, exact_waveforms, sketch_waveforms
from unbraid_app.window.plots.canvas import AXIS_PX
from unbraid_app.window.plots.captions import strip_width
from unbraid_app.window.plots.channels import ChannelView
from unbraid_app.window.plots.items import Curve, add_item, fit_length
from unbraid_app.window.theme import THEME

LANE_PX = 42
CAPTION_PX = 102
FREQUENCY_PX = 54
FILL = 0.88
"""The share of a lane's height that its drawing takes."""
FEWEST_SAMPLES = 16


class LaneView(ChannelView):
    """The wheel zooms, dragging pans, a click moves the playhead and a double click shows everything.

    Over the names, the wheel scrolls through the channels.
    """

    sought = Signal(float)
    """The sample that was clicked."""

    def __init__(self, name: str, commands: Sequence[str] = (), *, accent: bool = False) -> None:
        super().__init__(name, commands)
        self.spectrograms = False
        self.lanes: list[Any] = []
        self.ticked: Collection[int] = ()
        """These channels stay in sight, in grey."""
        self._accent = accent
        self._waveforms: Waveforms | None = None
        self._shades = pg.colormap.get("magma").getLookupTable(nPts=256)
        self._notches = 0.0
        self.caption_px = max(CAPTION_PX, strip_width(commands))
        self.ci.setContentsMargins(self.caption_px, 0, 4, 0)
        self.plot = self.add_plot()
        self.plot.setMouseEnabled(x=True, y=False)
        self.plot.getAxis("left").setWidth(FREQUENCY_PX)
        self.plot.vb.sigXRangeChanged.connect(self._on_zoom)
        self.playhead = add_item(self.plot.vb, pg.InfiniteLine(), z=1)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.set_playhead(0)
        self.restyle()

    @property
    def span(self) -> range:
        """The samples in view."""
        samples = self.signals.mixture.samples if self.signals else 1
        start, stop = ((seconds - self._origin) * self._rate for seconds in self.zoom)
        first = min(max(0, math.floor(start)), samples - 1)
        return range(first, max(first + 1, min(samples, math.ceil(stop) + 1)))

    @property
    def lane_height(self) -> float:
        return float(self.height() - AXIS_PX) / max(1, len(self.visible_channels))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.position().x() >= self.plot.sceneBoundingRect().left():
            super().wheelEvent(event)
            return
        # A touchpad sends fractions of a notch.
        self._notches, whole = math.modf(self._notches - event.angleDelta().y() / 120)
        if whole:
            self.scroll_to(self.visible_channels.start + int(whole))

    def show_spectrograms(self, wanted: bool) -> None:
        self._keep_lanes(0)
        self.spectrograms = wanted
        self.scroll_to(self.visible_channels.start)

    def show_ticks(self, channels: Collection[int]) -> None:
        self.ticked = channels
        self._arrange()

    def set_playhead(self, sample: float) -> None:
        self.playhead.setVisible(sample > 0)
        self.playhead.setValue(self._origin + sample / self._rate)

    def reset_zoom(self) -> None:
        if self.signals:
            length = self.signals.mixture.samples / self._rate
            view = (self._origin, self._origin + length)
            self.plot.setLabel("bottom", "Time (s)" if self.signals.mixture.rate else "Sample")
            self.plot.getAxis("bottom").resizeEvent()  # Only this centres the new label.
            self.plot.setLimits(
                xMin=view[0], xMax=view[1], minXRange=min(length, FEWEST_SAMPLES / self._rate)
            )
            self.zoom_to(view)

    @property
    def zoom(self) -> tuple[float, ...]:
        return tuple(self.plot.vb.viewRange()[0])

    def zoom_to(self, view: Sequence[float]) -> None:
        self.plot.setXRange(*view, padding=0)

    def zoom_by(self, factor: float) -> None:
        self.plot.vb.scaleBy(x=factor)

    def pan_by(self, across: float, down: float) -> None:
        start, stop = self.zoom
        self.plot.vb.translateBy(x=across * (stop - start))
        if down:
            self.scroll_to(self.visible_channels.start + (1 if down > 0 else -1))

    @property
    def _rate(self) -> float:
        return (self.signals.mixture.rate if self.signals else None) or 1.0

    @property
    def _origin(self) -> float:
        return self.signals.start / self._rate if self.signals else 0.0

    @property
    def _columns(self) -> int:
        return max(16, round((self.width() - self.caption_px) * self.devicePixelRatioF()))

    def _capacity(self) -> int:
        return max(1, int(self.height() - AXIS_PX) // LANE_PX)

    def _arrange(self) -> None:
        count, colours = len(self.visible_channels), THEME.colours
        ink = colours.accent if self._accent else colours.muted
        self._keep_lanes(count)
        self.plot.showAxis("left", self.spectrograms or self.printing)
        self.playhead.setPen(colours.warning)
        if not self.signals:
            return
        self.plot.setYRange(-count, 0, padding=0)
        names = self.signals.names[self.visible_channels.start : self.visible_channels.stop]
        widest = max(map(QFontMetrics(self.small_font).horizontalAdvance, names), default=0)
        margin = min(self.caption_px, widest + 10) if self.printing else self.caption_px
        self.ci.setContentsMargins(margin, 0, 4, 0)
        for slot, (channel, caption) in enumerate(zip(self.visible_channels, self.captions, strict=True)):
            middle = (slot + 0.5) * self.lane_height
            name_at, buttons_at = QPointF(2, middle - (8 if self.printing else 18)), QPointF(1, middle - 2)
            caption.show(channel, self.signals.names[channel], self.caption_px - 8, name_at, buttons_at)
            if not self.spectrograms:
                self.lanes[slot].setPen(colours.faint if channel in self.ticked else ink)
        if self.spectrograms:
            self._label_frequencies(count)
        elif self.printing:
            self._label_amplitudes(self.signals)

    def _curves(self) -> list[Any]:
        """One for each row of a `Waveforms`."""
        return self.lanes

    def _keep_lanes(self, count: int) -> None:
        fit_length(self.lanes, count, self._add_lane, self.plot.vb.removeItem)

    def _add_lane(self) -> Any:
        return add_item(self.plot.vb, pg.ImageItem(axisOrder="row-major") if self.spectrograms else Curve())

    def _label_frequencies(self, count: int) -> None:
        """Two round frequencies, about a quarter and three quarters of the way up each lane."""
        timed = self.signals and self.signals.mixture.rate
        ticks = []
        for rough in (0.03 * self._rate, 0.28 * self._rate):
            frequency = float(f"{rough:.1g}")
            words = pg.siFormat(frequency, suffix="Hz") if timed else f"{frequency:g}"
            height = 0.5 + FILL * (height_of(frequency / self._rate) - 0.5)
            ticks += [(height - slot - 1, words) for slot in range(count)]
        self._label_heights("Frequency" if timed else "Frequency (cycles a sample)", ticks)

    def _label_amplitudes(self, signals: Signals) -> None:
        """Two round values in each lane. Separation leaves a source's scale open, so it has no unit."""
        mixture, ticks = signals.mixture, []
        units = mixture.units if signals.names == mixture.names else [""] * signals.count
        shown = [units[channel] for channel in self.visible_channels]
        is_shared = len(set(shown)) == 1
        marks = self._waveforms.round_values(signals.least_peak) if self._waveforms else []
        for slot, (unit, lane) in enumerate(zip(shown, marks, strict=False)):
            for height, words in lane:
                ticks.append((height * FILL / 2 - slot - 0.5, words if is_shared else f"{words} {unit}"))
        unit = shown[0] or ("full scale" if mixture.kind == "sound" else "a.u.")
        self._label_heights(f"Amplitude ({unit})" if is_shared else "Amplitude", ticks)

    def _label_heights(self, title: str, ticks: list[tuple[float, str]]) -> None:
        """Only a saved figure gives up the room for the title."""
        axis, metrics = self.plot.getAxis("left"), QFontMetrics(self.small_font)
        axis.setTicks([ticks])
        axis.setLabel(html.escape(title) if self.printing else None)
        widest = max((metrics.horizontalAdvance(words) for _, words in ticks), default=0)
        axis.setWidth(widest + 2 * metrics.height() if self.printing else FREQUENCY_PX)

    def _sketch(self, signals: Signals) -> Callable[[], Any]:
        sketch = sketch_spectrograms if self.spectrograms else sketch_waveforms
        return partial(sketch, signals, self.visible_channels, self.span, self._columns)

    def _refine(self, signals: Signals) -> Job[Any]:
        refine = fine_spectrograms if self.spectrograms else exact_waveforms
        return refine(signals, self.visible_channels, self.span, self._columns)

    def _draw(self, drawing: Waveforms | Array) -> None:
        if isinstance(drawing, Waveforms):
            self._waveforms = drawing
            times = self._origin + drawing.positions / self._rate
            heights = drawing.normalised(self.signals.least_peak if self.signals else 0.0)
            for slot, (lane, values) in enumerate(zip(self._curves(), heights, strict=True)):
                lane.setData(times, values * FILL / 2 - slot % len(self.lanes) - 0.5, connect="finite")
            return
        start, length = self._origin + self.span.start / self._rate, len(self.span) / self._rate
        for slot, (lane, shades) in enumerate(zip(self.lanes, drawing, strict=True)):
            lane.setImage(shades, levels=(0, 255), lut=self._shades, autoDownsample=True)
            lane.setRect(QRectF(start, -slot - (1 + FILL) / 2, length, FILL))

    def _on_zoom(self) -> None:
        self.redraw()
        self.zoomed.emit(self.zoom)

    def _on_click(self, click: Any) -> None:
        if click.button() != Qt.MouseButton.LeftButton:
            return
        if (slot := int(click.scenePos().y() // self.lane_height)) in range(len(self.visible_channels)):
            self.picked.emit(self.visible_channels[slot])
        if click.double():
            self.reset_zoom()
        elif self.plot.vb.sceneBoundingRect().contains(click.scenePos()):
            seconds = self.plot.vb.mapSceneToView(click.scenePos()).x() - self._origin
            self.sought.emit(max(0.0, seconds * self._rate))
