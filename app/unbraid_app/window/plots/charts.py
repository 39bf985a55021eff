"""Plots whose curves and names come with the data: lines, stacked areas and the simplex's triangle."""

import html
import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QFrame, QGraphicsPathItem

from unbraid.data.arrays import Array
from unbraid.data.mixture import Axis
from unbraid.views.curves import Curves, Interval
from unbraid.views.figures import Chart
from unbraid.views.learning import CORNERS, MOST_BANDS, FramedCurves, Stack, framed_curves, rows_span
from unbraid_app.window.plots.canvas import Canvas, bold
from unbraid_app.window.plots.items import Curve, add_item, fit_length
from unbraid_app.window.plots.traces import TracePlot
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import card

TICK_PX = 110
LONGEST_NAME = 22


def framed(plot: Canvas) -> QFrame:
    return card(plot, margins=(6, 4, 8, 4))


def _short(name: str) -> str:
    name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
    return name.replace(" ", "\N{NO-BREAK SPACE}")


class LinePlot(TracePlot):
    """Where x counts a table's rows from 1, the ticks can show the table's own labels."""

    def __init__(self, name: str, y_label: str, *, log: bool = False, x_label: str = "Row") -> None:
        super().__init__(name, y_label, [], log=log, x_label=x_label)
        self._axis: Axis | None = None
        self.plot.vb.sigXRangeChanged.connect(self._label_ticks)
        self.resized.connect(self._label_ticks)

    def label_rows(self, axis: Axis) -> None:
        self._axis = axis
        self.plot.setLabel("bottom", html.escape(axis.name))
        self._label_ticks()

    def show_curves(self, curves: Curves, names: Sequence[str] = ()) -> None:
        self.curves, short = curves, [_short(name) for name in names[:MOST_BANDS]]
        if (short, len(curves.ys)) != (self._names, len(self._lines)):
            self._names = short
            fit_length(self._lines, len(curves.ys), self._add_line_beneath, self.plot.vb.removeItem)
            self.restyle()
        self._redraw()

    def show_chart(self, chart: Chart, across: Interval | None = None) -> None:
        """With its title and labels, in a frame that reaches `across`, or else over its own x."""
        if (chart.title, chart.y_label) != (self._title, self.plot.getAxis("left").labelText):
            self.set_labels(chart.title, chart.y_label)
        if self._axis is None:
            self.plot.setLabel("bottom", html.escape(chart.x_label))
        if chart.log != self._log:
            self._log = chart.log
            self.plot.getAxis("left").setTicks(None)
        self.show_curves(framed_curves(chart, across), chart.names)

    def show_nothing(self) -> None:
        self.clear_curves()
        across = rows_span(len(self._axis.values) if self._axis else 2)
        self.show_curves(FramedCurves(np.empty(0), np.empty((1, 0)), across, log=self._log))

    def _add_line_beneath(self) -> Curve:
        return self._add_line(z=-len(self._lines))

    def _colours(self) -> Sequence[str]:
        """Without the text's colour, which is too heavy as an area. The last, for "others", is grey."""
        colours = THEME.colours
        return [*(colour for colour in colours.curves if colour != colours.text), colours.faint]

    def _label_ticks(self) -> None:
        if self._axis is None:
            return
        labels, (left, right) = self._axis.values, self.plot.vb.viewRange()[0]
        pitch = max(1, math.ceil((right - left) * TICK_PX / max(TICK_PX, self.width() - TICK_PX / 2)))
        rows = range(
            max(1, round(left + pitch / 2)), min(len(labels), math.floor(right - pitch / 3)) + 1, pitch
        )
        texts = (
            f"{label:.8g}" if isinstance(label, float) else str(label)[:16]
            for label in labels[rows.start - 1 :: pitch]
        )
        self.plot.getAxis("bottom").setTicks([list(zip(rows, texts, strict=False))])


class StackPlot(LinePlot):
    _bands: Sequence[QGraphicsPathItem] = ()

    def __init__(self, name: str, y_label: str) -> None:
        super().__init__(name, y_label)
        self._bands = [add_item(self.plot.vb, QGraphicsPathItem()) for _ in range(MOST_BANDS)]
        for band in self._bands:
            band.setPen(QPen(Qt.PenStyle.NoPen))
        self.restyle()

    def show_stack(self, stack: Stack, across: Interval) -> None:
        for number, band in enumerate(self._bands):
            band.setVisible(number < len(stack.names))
            if number < len(stack.names):
                upper, lower = (pg.arrayToQPath(*outline) for outline in stack.outlines(number))
                upper.addPath(lower)
                band.setPath(upper)
        self.show_curves(FramedCurves(np.empty(0), np.empty((1, 0)), across, stack.span), stack.names)

    @property
    def _is_empty(self) -> bool:
        return not any(band.isVisible() for band in self._bands)

    def clear_curves(self) -> None:
        for band in self._bands:
            band.hide()
        super().clear_curves()

    def restyle(self) -> None:
        super().restyle()
        for band, colour in zip(self._bands, self._colours(), strict=False):
            band.setBrush(QColor(colour))


class PlanePlot(Canvas):
    """A shape's outline under a title, without axes or zoom."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name)
        self._title, self._heading = title, self.add_heading()
        self._box = self.addViewBox(lockAspect=True, enableMenu=False, enableMouse=False)
        self._outline = add_item(self._box, Curve(antialias=True))

    def restyle(self) -> None:
        super().restyle()
        self._heading.setText(bold(self._title))
        self._outline.setPen(THEME.colours.faint)


class TrianglePlot(PlanePlot):
    """Every blend of three inputs is a point of the triangle, and each corner is one input alone."""

    def __init__(self) -> None:
        super().__init__("Simplex", "Path on the simplex")
        self._box.setRange(xRange=(-0.05, 1.05), yRange=(-0.15, 1), padding=0)
        self._outline.setData(*CORNERS[[0, 1, 2, 0]].T)
        self.path = add_item(self._box, Curve(antialias=True))
        self._end = add_item(self._box, pg.ScatterPlotItem(size=8, pen=None))
        self._corners = [add_item(self._box, pg.TextItem(anchor=at)) for at in ((0.5, 1), (0, 0), (1, 0))]
        for corner, place in zip(self._corners, CORNERS, strict=True):
            corner.setPos(*place)
            corner.setFont(self.small_font)
        self.restyle()

    def show_path(self, points: Array, names: Sequence[str]) -> None:
        self.path.setData(*points.T)
        self._end.setData(pos=points[-1:])
        for corner, name in zip(self._corners, names, strict=True):
            corner.setText(_short(name)[:14])

    def restyle(self) -> None:
        super().restyle()
        colours = THEME.colours
        self.path.setPen(colours.curves[0])
        self._end.setBrush(colours.curves[1])
        for corner in self._corners:
            corner.setColor(colours.muted)
