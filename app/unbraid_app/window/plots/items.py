"""What plots are made of: a curve that is as sound in a saved file as on the screen, and ways to add items."""

from collections.abc import Callable
from typing import Any, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen, QTransform
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

Item = TypeVar("Item")


class Curve(pg.PlotCurveItem):  # type: ignore[misc]
    """Keep a long curve's pen one pixel wide: any wider is a thousand times slower to draw."""

    def boundingRect(self) -> QRectF:
        """The whole view. pyqtgraph would search the points for their extremes at every frame."""
        box = self.getViewBox()  # The item's own `viewRect` is cached, and goes stale when the range jumps.
        return box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None) -> None:
        if widget is not None:
            super().paint(painter, option, widget)
            return
        # A file. In data coordinates an SVG needs "non-scaling-stroke", which many programs draw as a blot.
        pen = QPen(self.opts["pen"])
        pen.setCosmetic(False)
        pen.setWidth(1)
        path = painter.worldTransform().map(self.getPath())
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(path, pen)


def add_item(box: Any, item: Item, z: float = 0) -> Item:
    """To a view box, whose range it has no say in. A greater `z` lies on top."""
    box.addItem(item, ignoreBounds=True)
    item.setZValue(z)  # type: ignore[attr-defined]
    return item


def fit_length(
    items: list[Item], count: int, make: Callable[[], Item], remove: Callable[[Item], None]
) -> None:
    """Make or remove items at the end of the list until there are `count`."""
    while len(items) > count:
        remove(items.pop())
    while len(items) < count:
        items.append(make())
