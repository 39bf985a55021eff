"""Pictures in a grid, all zoomed to the same place."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtWidgets import QGraphicsRectItem

from unbraid.data.progress import Job
from unbraid.views.pictures import Tiles, fine_pictures, sketch_pictures
from unbraid.views.signals import Signals
from unbraid_app.window.plots.channels import ChannelView
from unbraid_app.window.plots.items import add_item, fit_length
from unbraid_app.window.theme import DARK

MOST_PICTURES = 12
CAPTION_PX = 22
GAP_PX = 8
FEWEST_PIXELS = 8


class _Cell(pg.ViewBox):  # type: ignore[misc]
    """One picture's box. While `selecting`, a drag draws a rectangle instead of panning."""

    dragged = Signal(QRectF, bool)
    """The rectangle so far, and whether the drag has ended."""

    def __init__(self) -> None:
        super().__init__(invertY=True, enableMenu=False)
        self.selecting = False
        self.outline = add_item(self, QGraphicsRectItem(), z=1)
        self.outline.setPen(pg.mkPen(DARK.curves[1], width=2))
        self.picture = add_item(self, pg.ImageItem(axisOrder="row-major"))
        self.disableAutoRange()

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not (self.selecting and event.button() == Qt.MouseButton.LeftButton):
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        corners = (self.mapToView(QPointF(point)) for point in (event.buttonDownPos(), event.pos()))
        self.dragged.emit(QRectF(*corners).normalized(), event.isFinish())


class PictureGrid(ChannelView):
    """The wheel zooms, dragging pans and a double click shows everything."""

    selected = Signal(QRect)
    """A rectangle that was dragged while `selecting`, in the picture's pixels."""

    def __init__(self, name: str, commands: Sequence[str] = ()) -> None:
        super().__init__(name, commands)
        self.cells: list[_Cell] = []
        self._region = QRectF(0, 0, 1, 1)
        self.selecting = False
        self._outlined = QRect()
        self.scene().sigMouseClicked.connect(self._on_click)
        self.restyle()

    def set_selecting(self, selecting: bool) -> None:
        self.selecting = selecting
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if selecting else Qt.CursorShape.ArrowCursor)
        self.outline(self._outlined)

    def outline(self, region: QRect) -> None:
        """Draw a rectangle on every picture, unless it is empty."""
        self._outlined = region
        for box in self.cells:
            box.selecting = self.selecting
            box.outline.setRect(QRectF(region))
            box.outline.setVisible(not region.isEmpty())

    def reset_zoom(self) -> None:
        if self.signals:
            height, width = self._shape
            self.zoom_to(QRectF(0, 0, width, height))

    @property
    def zoom(self) -> QRectF:
        return self._region

    def zoom_to(self, view: QRectF) -> None:
        changed, self._region = view != self._region, view
        for box in self.cells:
            box.setRange(view, padding=0)
        if changed:
            self.redraw()
            self.zoomed.emit(view)

    def zoom_by(self, factor: float) -> None:
        for box in self.cells[:1]:
            box.scaleBy((factor, factor))
            self.zoom_to(box.viewRect())

    def pan_by(self, across: float, down: float) -> None:
        """Where there is nowhere to go up or down, the grid scrolls instead."""
        before = self._region
        for box in self.cells[:1]:
            box.translateBy(x=across * before.width(), y=down * before.height())
            self.zoom_to(box.viewRect())
        if down and self._region == before:
            self.scroll_to(self.visible_channels.start + (1 if down > 0 else -1))

    @property
    def _shape(self) -> tuple[int, ...]:
        return ((self.signals.mixture.picture_shape if self.signals else None) or (1, 1))[:2]

    def _capacity(self) -> int:
        return MOST_PICTURES

    def _arrange(self) -> None:
        count = len(self.visible_channels)
        fit_length(self.cells, count, self._add_cell, self.scene().removeItem)
        self.outline(self._outlined)
        if not self.signals:
            return
        height, width = self._shape
        across = max(range(1, count + 1), key=lambda columns: self._scale(count, columns))
        scale = self._scale(count, across)
        pitch = QPointF(width * scale + GAP_PX, height * scale + CAPTION_PX + GAP_PX)
        left = (self.width() + GAP_PX - across * pitch.x()) / 2
        top = (self.height() + GAP_PX - math.ceil(count / across) * pitch.y()) / 2
        for slot, (channel, caption) in enumerate(zip(self.visible_channels, self.captions, strict=True)):
            x, y = left + slot % across * pitch.x(), top + slot // across * pitch.y()
            room = width * scale - caption.strip.width()
            caption.show(
                channel, self.signals.names[channel], room, QPointF(x, y + 4), QPointF(x + room, y + 1)
            )
            box = self.cells[slot]
            box.setGeometry(QRectF(x, y + CAPTION_PX, width * scale, height * scale))
            least = min(1, FEWEST_PIXELS / min(height, width))
            box.setLimits(
                xMin=0, xMax=width, yMin=0, yMax=height, minXRange=least * width, minYRange=least * height
            )
            box.setRange(self._region, padding=0)

    def _scale(self, count: int, columns: int) -> float:
        """Screen pixels to each of a picture's, in a grid of so many columns."""
        height, width = self._shape
        wide = (self.width() + GAP_PX) / columns - GAP_PX
        tall = (self.height() + GAP_PX) / math.ceil(count / columns) - GAP_PX - CAPTION_PX
        return float(max(1e-3, min(wide / width, tall / height)))

    def _add_cell(self) -> _Cell:
        box = _Cell()
        box.dragged.connect(self._on_drag)
        box.sigRangeChangedManually.connect(lambda: self.zoom_to(box.viewRect()))
        self.scene().addItem(box)
        return box

    def _view(self) -> tuple[range, range, range, int]:
        """The channels, rows and columns in view, and how many screen pixels a picture has."""
        height, width = self._shape
        seen = self._region.toAlignedRect()
        rows = range(max(0, seen.top()), min(height, seen.bottom() + 1))
        columns = range(max(0, seen.left()), min(width, seen.right() + 1))
        box = self.cells[0]
        side = math.ceil(max(box.width(), box.height(), 1) * self.devicePixelRatioF())
        return self.visible_channels, rows, columns, side

    def _sketch(self, signals: Signals) -> Callable[[], Tiles]:
        return partial(sketch_pictures, signals, *self._view())

    def _refine(self, signals: Signals) -> Job[Tiles]:
        channels, rows, columns, side = self._view()
        return fine_pictures(signals, channels, rows, columns, 4 * side)  # Averaged down, for smooth edges.

    def _draw(self, drawing: Tiles) -> None:
        rows, columns = drawing.rows, drawing.columns
        place = QRectF(columns.start, rows.start, len(columns) * columns.step, len(rows) * rows.step)
        for box, shades in zip(self.cells, drawing.shades, strict=True):
            box.picture.setImage(shades, levels=(0, 255), autoDownsample=True)
            box.picture.setRect(place)

    def _on_drag(self, dragged: QRectF, ended: bool) -> None:
        height, width = self._shape
        region = dragged.toRect().intersected(QRect(0, 0, width, height))
        self.outline(QRect() if ended else region)
        if ended and min(region.width(), region.height()) >= FEWEST_PIXELS:
            self.selected.emit(region)

    def _on_click(self, click: Any) -> None:
        if click.double():
            self.reset_zoom()
        for channel, box in zip(self.visible_channels, self.cells, strict=True):
            if box.sceneBoundingRect().contains(click.scenePos()):
                self.picked.emit(channel)
