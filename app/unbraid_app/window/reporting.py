"""The window's plots, as they go on a report's web page: with the channels and the zoom that are in view."""

from collections.abc import Sequence

from unbraid.views.figures import Drawing
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.plots.channels import ChannelView
from unbraid_app.window.plots.lanes import LaneView
from unbraid_app.window.plots.saving import FigureSettings, render_plot

_SMALL = FigureSettings(width=114, height=70)
_WIDE_MM = 236
_LANE_MM, _AXIS_MM, _PICTURE_ROW_MM = 14, 10, 66


def drawings_of(plots: Sequence[Canvas]) -> list[Drawing]:
    """A page has its inputs first, but a report its outputs."""
    drawings = [_drawing(plot) for plot in plots]
    return [each for each in reversed(drawings) if each.signals] + [
        each for each in drawings if not each.signals
    ]


def _drawing(plot: Canvas) -> Drawing:
    if not (isinstance(plot, ChannelView) and plot.signals):
        return Drawing(plot.name, render_plot(plot, "png", _SMALL), "image/png")
    shown = len(plot.visible_channels)
    is_lanes = isinstance(plot, LaneView)
    height = _AXIS_MM + _LANE_MM * max(3, shown) if is_lanes else _PICTURE_ROW_MM * (1 + (shown - 1) // 4)
    size = FigureSettings(width=_WIDE_MM, height=min(height, 2 * _WIDE_MM))
    return Drawing(plot.name, render_plot(plot, "png", size), "image/png", plot.extent, plot.signals)
