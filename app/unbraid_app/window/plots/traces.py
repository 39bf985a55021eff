"""Curves against the step, with marks where something changed and a cursor for replay."""

import html
import math
from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip

from unbraid.views.curves import Curves, Interval
from unbraid_app.window.plots.canvas import Canvas, bold
from unbraid_app.window.plots.divider import Divider
from unbraid_app.window.plots.items import Curve, add_item
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import tooltip

MARK_REACH_PX = 5
TICK_ROOM_PX = 14
"""On the right, for the last tick's label."""
SHORT_MARK = 0.06
"""The share of the height that a minor mark takes."""
MOST_POINTS_FOR_A_WIDE_PEN = 200
"""On a scaled screen, one device pixel is faint; but a wider pen is far too slow for a long curve."""


class TracePlot(Canvas):
    def __init__(
        self,
        name: str,
        y_label: str,
        curves: Sequence[str] = ("",),
        *,
        log: bool = False,
        x_label: str = "Step",
        minor_marks: bool = False,
    ) -> None:
        """`curves` names each curve for the legend. `minor_marks` are short ticks instead of dashed lines."""
        super().__init__(name)
        self._names, self._log, self._minor_marks = curves, log, minor_marks
        self.curves = Curves(len(curves), log=log)
        self.marks: dict[float, str] = {}
        self._heading = self.add_heading()
        self.ci.setContentsMargins(0, 0, TICK_ROOM_PX, 0)
        self.plot = self.add_plot()
        self.plot.setLabel("bottom", html.escape(x_label))
        self.plot.getAxis("left").setWidth(64)
        self.plot.getAxis("bottom").setStyle(maxTextLevel=0, hideOverlappingLabels=False)
        self.plot.vb.sigRangeChangedManually.connect(self._hold_zoom)
        self._zoomed = False
        self._mark_lines = add_item(self.plot.vb, Curve(connect="pairs"))
        self._lines = [self._add_line() for _ in curves]
        self._cursor = add_item(self.plot.vb, pg.InfiniteLine())
        self.divider = Divider(self.plot.vb, self.small_font)
        self.resized.connect(self._wrap_heading)
        self.set_labels(name, y_label)
        self.clear_curves()

    def set_labels(self, title: str, y_label: str, curves: Sequence[str] | None = None) -> None:
        self._title, self._names = title, curves or self._names
        self.plot.setLabel("left", html.escape(y_label))
        self.plot.getAxis("left").resizeEvent()  # Only this centres the new label.
        self.restyle()

    def clear_curves(self) -> None:
        self.curves.clear()
        self.marks = {}
        self.divider.set(None)
        self.set_cursor(None)
        self.reset_zoom()

    def extend(self, x: ArrayLike, *ys: ArrayLike, marks: Mapping[float, str] | None = None) -> None:
        """Add points to each curve. Each mark is a place along x, and the words for its tooltip."""
        self.curves.extend(x, ys)
        self.marks.update(marks or {})
        if self.curves.span:
            self.marks = {at: words for at, words in self.marks.items() if at >= self.curves.x[0]}
        self._redraw()

    def set_cursor(self, x: float | None) -> None:
        self._cursor.setVisible(x is not None)
        self._cursor.setValue(x or 0)

    def reset_zoom(self) -> None:
        self._zoomed = False
        self._redraw()

    def zoom_by(self, factor: float) -> None:
        self.plot.vb.scaleBy(x=factor)
        self._hold_zoom()

    def pan_by(self, across: float, down: float) -> None:
        seen = self.plot.vb.viewRect()
        self.plot.vb.translateBy(x=across * seen.width(), y=-down * seen.height())
        self._hold_zoom()

    def restyle(self) -> None:
        super().restyle()
        colours = THEME.colours
        for line, colour in zip(self._lines, cycle(self._colours())):
            line.setPen(colour)
        self._heading.setText(" &nbsp;".join([bold(self._title), *self._legend()]))
        self._wrap_heading()
        style = Qt.PenStyle.SolidLine if self._minor_marks else Qt.PenStyle.DashLine
        self._mark_lines.setPen(pg.mkPen(colours.faint, style=style))
        self.divider.paint_in(colours.curves[3])
        self._cursor.setPen(colours.warning)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (words := self._marks_near(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(words), self)
            return True
        return bool(super().viewportEvent(event))

    def _add_line(self, z: float = 0) -> Curve:
        return add_item(self.plot.vb, Curve(connect="finite", antialias=True), z)

    def _legend(self) -> list[str]:
        keys = zip(self._names, self._colours(), strict=False)
        return [f"<span style='color: {ink}'>━&nbsp;{html.escape(name)}</span>" for name, ink in keys if name]

    def _colours(self) -> Sequence[str]:
        return THEME.colours.curves

    def _wrap_heading(self) -> None:
        """Give a long legend the lines that it needs."""
        self._heading.item.setTextWidth(self.width() - TICK_ROOM_PX)
        self._heading.updateMin()
        self._heading.setMinimumWidth(0)
        self._heading.setFixedHeight(self._heading.itemRect().height())
        self.ci.setGeometry(self.range)

    def _marks_near(self, point: QPoint) -> str:
        x = self.plot.vb.mapSceneToView(self.mapToScene(point)).x()
        reach = MARK_REACH_PX * self.plot.vb.viewPixelSize()[0]
        return "; ".join(f"{at:g}: {words}" for at, words in self.marks.items() if abs(at - x) <= reach)

    def _hold_zoom(self) -> None:
        self._zoomed = True
        self.plot.getAxis("left").setTicks(None)
        self.plot.getAxis("left").setLogMode(self._log)
        self._redraw()

    def _whole_view(self) -> tuple[Interval, Interval]:
        return self.curves.frame()

    @property
    def _is_empty(self) -> bool:
        return not len(self.curves.x)

    def _number_axes(self, wanted: bool) -> None:
        """With nothing drawn, numbers would be made up."""
        for axis in self._axes:
            if axis.style["showValues"] != wanted:
                axis.setStyle(showValues=wanted)

    def _redraw(self) -> None:
        self._number_axes(not self._is_empty)
        x_range, y_range = self._whole_view()
        if self._zoomed:
            x_range = self.plot.vb.viewRange()[0]
        else:
            self._frame(x_range, y_range)
        x, ys = self.curves.thinned(*x_range, columns=max(100, self.width()))
        width = self.devicePixelRatioF() if len(x) <= MOST_POINTS_FOR_A_WIDE_PEN else 1
        for line, y in zip(self._lines, ys, strict=True):
            line.opts["pen"].setWidthF(width)
            line.setData(x, y)
        low, high = y_range
        span = (low, low + SHORT_MARK * (high - low) if self._minor_marks else high)
        self._mark_lines.setData(np.repeat(list(self.marks), 2), np.tile(span, len(self.marks)))

    def _frame(self, x_range: tuple[float, float], y_range: tuple[float, float]) -> None:
        if np.allclose(self.plot.vb.viewRange(), (x_range, y_range), rtol=1e-9, atol=0):
            return  # Axes are the dearest part of a frame, and are redrawn whenever they are touched.
        self.plot.vb.setRange(xRange=x_range, yRange=y_range, padding=0)
        if self._log:
            low, high = math.ceil(y_range[0]), math.floor(y_range[1])
            powers = range(high, low - 1, -math.ceil((high - low + 1) / 5))
            self.plot.getAxis("left").setTicks([[(power, f"1e{power}") for power in powers]])
