"""What a result has to show, as data. The window, the web page and the notebook each draw it in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from unbraid.data.arrays import Array
from unbraid.views.curves import Interval
from unbraid.views.signals import Signals


@dataclass(frozen=True, eq=False)
class Chart:
    """Curves over one rising x. They may have gaps and any number of points."""

    title: str
    x: Array
    ys: Array
    """Curves x points."""
    names: Sequence[str] = ()
    x_label: str = ""
    y_label: str = ""
    log: bool = False
    heights: Interval | None = None
    """The range of y to show, if not all of it."""


@dataclass(frozen=True, eq=False)
class Channels:
    """Pictures in a grid, or anything else in lanes. Sound can be played."""

    title: str
    signals: Signals


@dataclass(frozen=True, eq=False)
class Drawing:
    """A figure that has been drawn already."""

    title: str
    image: bytes
    media_type: str
    note: str = ""
    signals: Signals | None = None
    """If it shows channels."""


class PlotWording(NamedTuple):
    """For a quantity that is both a `Chart` and a page's own plot."""

    title: str
    y_label: str
    log: bool = True


Figure = Chart | Channels | Drawing
