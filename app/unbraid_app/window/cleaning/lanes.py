"""The two lane views of the cleaning view: the recording with its marks, and the components with their maps."""

from collections.abc import Collection, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QGraphicsRectItem

from unbraid.data.arrays import Array
from unbraid.views.scalp import ScalpMaps
from unbraid.views.waveforms import Waveforms
from unbraid_app.window.cleaning.scalp import ScalpItem
from unbraid_app.window.plots.items import Curve, add_item, fit_length
from unbraid_app.window.plots.lanes import LaneView
from unbraid_app.window.theme import THEME

MAP_PX = 46
CLICK_PX = 4


class RecordingLanes(LaneView):
    """While `marking`, or with Shift held, a drag marks a span and a click clears one."""

    span_dragged = Signal(object)
    span_clicked = Signal(int)

    def __init__(self, name: str, commands: Sequence[str], *, accent: bool) -> None:
        self.originals: list[Curve] = []
        self.marking = False
        self._spans: Sequence[range] = ()
        self._shading: list[QGraphicsRectItem] = []
        self._drag_from: float | None = None
        super().__init__(name, commands, accent=True)  # It is the result too, once cleaned.

    def set_marking(self, marking: bool) -> None:
        self.marking = marking
        self.viewport().setCursor(Qt.CursorShape.SplitHCursor if marking else Qt.CursorShape.ArrowCursor)

    def show_spans(self, spans: Sequence[range]) -> None:
        self._spans = spans
        self._shade(spans)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        wanted = self.marking or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        is_inside = self.plot.vb.sceneBoundingRect().contains(event.position())
        if wanted and is_inside and event.button() == Qt.MouseButton.LeftButton:
            self._drag_from = event.position().x()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_from is None:
            super().mouseMoveEvent(event)
        else:
            self._shade([*self._spans, self._between(self._drag_from, event.position().x())])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, end, self._drag_from = self._drag_from, event.position().x(), None
        if start is None:
            super().mouseReleaseEvent(event)
            return
        self._shade(self._spans)
        if abs(end - start) < CLICK_PX:
            self.span_clicked.emit(self._between(start, end).start)
        else:
            self.span_dragged.emit(self._between(start, end))

    def restyle(self) -> None:
        super().restyle()
        self._shade(self._spans)
        for curve in self.originals:
            curve.setPen(THEME.colours.curves[1])

    def _between(self, *pixels: float) -> range:
        samples = self.signals.mixture.samples if self.signals else 0
        seconds = sorted(self.plot.vb.mapSceneToView(pg.Point(x, 0)).x() for x in pixels)
        return range(*(max(0, min(samples, round(each * self._rate))) for each in seconds))

    def _shade(self, spans: Sequence[range]) -> None:
        for item in self._shading:
            self.plot.vb.removeItem(item)
        self._shading, wash = [], QColor(THEME.colours.warning)
        wash.setAlpha(45)
        for span in spans:
            item = QGraphicsRectItem(span.start / self._rate, -1000, len(span) / self._rate, 1000)
            item.setPen(pg.mkPen(wash))
            item.setBrush(wash)
            words = pg.TextItem("Skipped", THEME.colours.warning)
            words.setFont(self.small_font)
            words.setParentItem(item)
            words.setPos(span.start / self._rate, 0)
            self._shading.append(add_item(self.plot.vb, item, z=2))

    def _keep_lanes(self, count: int) -> None:
        super()._keep_lanes(count)
        self._keep_originals(min(count, len(self.originals)))

    def _keep_originals(self, count: int) -> None:
        box, ink = self.plot.vb, THEME.colours.curves[1]
        fit_length(self.originals, count, lambda: add_item(box, Curve(pen=ink), z=-1), box.removeItem)

    def _draw(self, drawing: Waveforms | Array) -> None:
        self._keep_originals(len(self.lanes) * (drawing.layers - 1) if isinstance(drawing, Waveforms) else 0)
        super()._draw(drawing)

    def _curves(self) -> list[Curve]:
        return self.lanes + self.originals


class ComponentLanes(LaneView):
    def __init__(self, name: str, commands: Sequence[str], *, accent: bool) -> None:
        self._maps: ScalpMaps | None = None
        self._flips: Collection[int] = ()
        self._chosen = 0
        self.thumbnails: list[ScalpItem] = []
        self._highlight = QGraphicsRectItem()
        super().__init__(name, commands, accent=accent)
        self._highlight.setPen(Qt.PenStyle.NoPen)
        self._highlight.setZValue(-1000)
        self.scene().addItem(self._highlight)

    def show_maps(self, maps: ScalpMaps | None, flips: Collection[int], chosen: int) -> None:
        self._maps, self._flips, self._chosen = maps, flips, chosen
        self.ci.setContentsMargins(self.caption_px + (MAP_PX if maps else 0), 0, 4, 0)
        self._arrange()

    def _arrange(self) -> None:
        super()._arrange()
        channels, height = self.visible_channels, self.lane_height
        while len(self.thumbnails) < len(channels):
            self.thumbnails.append(ScalpItem())
            self.scene().addItem(self.thumbnails[-1])
        for slot, thumbnail in enumerate(self.thumbnails):
            channel = channels.start + slot
            thumbnail.setRect(QRectF(self.caption_px - 2, slot * height, MAP_PX - 2, height))
            is_known = self._maps and channel in channels and channel < len(self._maps.shades)
            thumbnail.show_map(self._maps if is_known else None, channel, channel in self._flips)
        self._highlight.setVisible(self._chosen in channels)
        self._highlight.setBrush(QColor(THEME.colours.accent_wash))
        self._highlight.setRect(0, (self._chosen - channels.start) * height, self.width(), height)
