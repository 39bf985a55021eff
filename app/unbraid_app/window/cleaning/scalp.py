"""A scalp map, for any plot to hold."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from unbraid.views.scalp import ScalpMaps

_SHADES = pg.ColorMap([0, 0.25, 0.5, 0.75, 1], ["#0b4f8a", "#6db1dc", "#f7f7f7", "#f0a06b", "#a83a00"])
_COLOURS = _SHADES.getLookupTable(nPts=256, alpha=False)
_INK = QColor("#4a5561")
_NOSE = 1.16


class ScalpItem(QGraphicsRectItem):
    """Seen from above, nose up. Warm is positive. It fills its rectangle, in the scene's own pixels."""

    def __init__(self, *, electrodes: bool = False) -> None:
        super().__init__()
        self._electrodes = electrodes
        self._maps: ScalpMaps | None = None
        self._image = QImage()

    def show_map(self, maps: ScalpMaps | None, component: int = 0, flipped: bool = False) -> None:
        self._maps = maps
        if maps:
            colours = _COLOURS[:: -1 if flipped else 1][maps.shades[component]]
            self._image = pg.functions.ndarray_to_qimage(colours, QImage.Format.Format_RGB888).copy()
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if not self._maps:
            return
        reach, box = self._maps.reach, self.rect()
        radius = (min(box.width(), box.height()) / 2 - 1) / max(reach, _NOSE)
        painter.translate(box.center())
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        square = QRectF(-reach * radius, -reach * radius, 2 * reach * radius, 2 * reach * radius)
        disc = QPainterPath()
        disc.addEllipse(square)
        painter.save()
        painter.setClipPath(disc, Qt.ClipOperation.IntersectClip)
        painter.drawImage(square, self._image)
        painter.restore()
        painter.setPen(QPen(_INK, 1))
        painter.drawEllipse(QPointF(), radius, radius)
        nose = ((-0.15, -0.99), (0, -_NOSE), (0.15, -0.99))
        painter.drawPolyline([QPointF(x * radius, y * radius) for x, y in nose])
        if self._electrodes:
            painter.setPen(QPen(_INK, 2.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints(
                [QPointF(x, y) for x, y in self._maps.electrodes * np.array([radius, -radius])]
            )
