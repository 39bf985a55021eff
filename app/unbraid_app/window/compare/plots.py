"""The rules' curves over each other, and their paths over the potential."""

import math
from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from unbraid.comparison.overlay import Overlay
from unbraid.comparison.rules.catalogue import USUAL_RULES
from unbraid.comparison.surface import UNIT_CIRCLE, Circle, EnergySurface, Sphere
from unbraid.comparison.trace import RuleTrace
from unbraid.views.curves import Interval
from unbraid_app.window.plots.charts import PlanePlot
from unbraid_app.window.plots.items import Curve, add_item
from unbraid_app.window.plots.traces import TracePlot
from unbraid_app.window.theme import THEME

# A rule keeps its place in the theme's colours. There are too few safe ones, so the less usual rules are dashed.
_COLOURS = {
    "splitting": 0,
    "euler": 1,
    "auto": 2,
    "geodesic": 3,
    "lie-euler": 4,
    "fixed-point": 5,
    "full": 2,
    "taylor": 4,
    "projection": 5,
    "lagrange": 6,
}
_DEEPEST_SHADE = 0.4
_MOST_PATH_POINTS = 2000


def colour_of(rule: str) -> str:
    return THEME.colours.curves[_COLOURS[rule]]


def key_of(rule: str) -> str:
    """The rule's line, as text."""
    return "━━" if rule in USUAL_RULES else "╸╸"


def _pen_of(rule: str) -> QPen:
    style = Qt.PenStyle.SolidLine if rule in USUAL_RULES else Qt.PenStyle.DashLine
    pen: QPen = pg.mkPen(colour_of(rule), style=style)
    return pen


def _rule_lines(box: pg.ViewBox) -> dict[str, Curve]:
    return {rule: add_item(box, Curve(connect="finite", antialias=True)) for rule in _COLOURS}


class OverlayPlot(TracePlot):
    """Unlike those of a plain trace plot, its curves each have their own x."""

    overlay: Overlay | None = None
    _rule_lines: Mapping[str, Curve] = {}
    _wording: tuple[object, ...] = ()

    def __init__(self, name: str) -> None:
        super().__init__(name, "", curves=())
        self._rule_lines = _rule_lines(self.plot.vb)
        self.restyle()

    def show_overlay(self, overlay: Overlay | None, title: str, y_label: str) -> None:
        self.overlay, self.marks = overlay, overlay.marks if overlay else {}
        wording = (title, y_label, *((overlay.against, overlay.log_x, *overlay.curves) if overlay else ()))
        if wording != self._wording:
            self._wording, self._zoomed = wording, False
            self._log = bool(overlay and overlay.log_y)
            self.plot.setLabel("bottom", overlay.against.capitalize() if overlay else "Step")
            self.plot.getAxis("bottom").setTicks(None)
            self.plot.getAxis("left").setTicks(None)
            self.plot.getAxis("left").setLogMode(False)
            self.plot.vb.setRange(xRange=(-2, -1))  # So that the frame, with its ticks, is made anew.
            self.set_labels(title, y_label)
        self._redraw()

    def restyle(self) -> None:
        super().restyle()
        for rule, line in self._rule_lines.items():
            line.setPen(_pen_of(rule))

    def _legend(self) -> list[str]:
        return [
            f"<span style='color: {colour_of(rule)}; font-size: 11px; white-space: pre'>{key_of(rule)}&nbsp;"
            f"{rule.replace('-', '&#8209;')}</span>"
            for rule in (self.overlay.curves if self.overlay else ())
        ]

    @property
    def _is_empty(self) -> bool:
        return self.overlay is None

    def _whole_view(self) -> tuple[Interval, Interval]:
        return self.overlay.frame() if self.overlay else ((0, 10), (0, 1))

    def _frame(self, x_range: Interval, y_range: Interval) -> None:
        if self.overlay and self.overlay.log_x and tuple(self.plot.vb.viewRange()[0]) != x_range:
            powers = range(math.ceil(x_range[0]), math.floor(x_range[1]) + 1)
            self.plot.getAxis("bottom").setTicks([[(power, f"{10.0**power:g}") for power in powers]])
        super()._frame(x_range, y_range)

    def _redraw(self) -> None:
        super()._redraw()
        left, right = self.plot.vb.viewRange()[0]
        curves = self.overlay.curves if self.overlay else {}
        for rule, line in self._rule_lines.items():
            line.setVisible(rule in curves)
            if rule in curves:
                x, (y,) = curves[rule].thinned(left, right, columns=max(100, self.width() // 2))
                line.setData(x, y)


class PathPlot(PlanePlot):
    """The first output's weights on the circle or the sphere. A ring marks the start, and a dot each rule."""

    def __init__(self) -> None:
        super().__init__("Path", "Path on the circle")
        self.surface: EnergySurface | None = None
        box = self._box
        self._shades = add_item(box, pg.ImageItem(axisOrder="row-major"), z=-1)
        self._ground = add_item(box, QGraphicsPathItem(), z=-1)
        self._ground.setPen(QPen(Qt.PenStyle.NoPen))
        self.lines = _rule_lines(box)
        self._start = add_item(box, pg.ScatterPlotItem(size=10, brush=None, useCache=False, antialias=True))
        self._ends = add_item(box, pg.ScatterPlotItem(size=9, pen=None, useCache=False, antialias=True))
        self._ended: list[str] = []
        self.setToolTip(
            "<qt>The first output's weights, over the potential of that output alone. The ring is the start. "
            "On the sphere, a stronger shade is lower; round the circle, higher is farther out.</qt>"
        )
        self.restyle()

    def show_paths(self, surface: EnergySurface, traces: Mapping[str, RuleTrace]) -> None:
        if surface is not self.surface:
            self._lay(surface)
        paths = {rule: surface.place(trace) for rule, trace in traces.items()}
        for rule, line in self.lines.items():
            line.setVisible(rule in paths)
            if rule in paths:
                line.setData(*paths[rule][-_MOST_PATH_POINTS:].T)
        self._ended = list(paths)
        self._start.setData(pos=next(iter(paths.values()))[:1])
        self._ends.setData(
            pos=[path[-1] for path in paths.values()], brush=[colour_of(rule) for rule in paths]
        )

    def restyle(self) -> None:
        super().restyle()
        colours = THEME.colours
        self._ground.setBrush(QColor(colours.line))
        self._start.setPen(colours.text)
        shade = QColor(colours.muted).getRgb()[:3]  # type: ignore[index]
        self._shades.setLookupTable(
            np.array([(*shade, _DEEPEST_SHADE * depth) for depth in range(256)], np.uint8)
        )
        for rule, line in self.lines.items():
            line.setPen(_pen_of(rule))
        if self._ended:
            self._ends.setBrush([colour_of(rule) for rule in self._ended])

    def _lay(self, surface: EnergySurface) -> None:
        self.surface = surface
        self._title = "Path on the sphere" if isinstance(surface, Sphere) else "Path on the circle"
        self._shades.setVisible(isinstance(surface, Sphere))
        self._ground.setVisible(isinstance(surface, Circle))
        if isinstance(surface, Sphere):
            self._shades.setImage(surface.depth, levels=(0, 1), rect=QRectF(-1, -1, 2, 2))
        else:
            ring = pg.arrayToQPath(*surface.outline.T)
            ring.addPath(pg.arrayToQPath(*UNIT_CIRCLE.T))
            self._ground.setPath(ring)
        self._outline.setData(*surface.outline.T)
        span = (-surface.reach, surface.reach)
        self._box.setRange(xRange=span, yRange=span, padding=0)
        self.restyle()
