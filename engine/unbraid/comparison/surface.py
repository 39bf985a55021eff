"""The potential of one unit over the circle or the sphere, and each rule's path across it, in the plane."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from unbraid.comparison.trace import RuleTrace
from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.data.state import State, Stateful, from_fields
from unbraid.dynamics.potential import Landscape

_ANGLES = np.linspace(0, 2 * np.pi, 241)
_GRID = 33
_FINER = 12
_BANDS = 10
_FARTHEST = 10  # a runaway is off the plot long before this
UNIT_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


class EnergySurface(Stateful, ABC):
    reach: ClassVar[float]
    """Half the side of the square that shows it."""

    @property
    def outline(self) -> Array:
        return UNIT_CIRCLE

    @abstractmethod
    def place(self, trace: RuleTrace) -> Array:
        """A rule's path, as points x 2."""

    @classmethod
    def from_state(cls, state: State) -> Any:
        return from_fields(Sphere if "view" in state else Circle, state)


@dataclass(frozen=True, eq=False)
class Circle(EnergySurface):
    """Two channels. Height is drawn outwards: the lowest U lies on the unit circle and the highest at radius 2.

    A unit is drawn above the ground by its kinetic energy, so one with enough of it is seen to clear a hill.
    """

    reach = 2.15

    range: float
    """Of U."""
    radii: Array

    @property
    def outline(self) -> Array:
        return np.asarray(UNIT_CIRCLE * self.radii[:, np.newaxis])

    def place(self, trace: RuleTrace) -> Array:
        path = trace.path
        ground = np.interp(np.arctan2(path[:, 1], path[:, 0]) % (2 * np.pi), _ANGLES, self.radii)
        lift = trace.measures["kinetic"] / self.range / trace.frame.shape[1]
        return np.asarray(np.clip(path * (ground + lift)[:, np.newaxis], -_FARTHEST, _FARTHEST))


@dataclass(frozen=True, eq=False)
class Sphere(EnergySurface):
    """Three channels, seen from afar. U(-w) = U(w), so a unit on the far side is drawn at its opposite."""

    reach = 1.08

    view: Array
    """Its columns point right, up and at the viewer."""
    depth: Array
    """Rows of y by columns of x, over the square from -1 to 1: 1 where U is lowest, 0 where it is highest."""

    def place(self, trace: RuleTrace) -> Array:
        """The path has a gap wherever it goes over the rim."""
        seen = trace.path @ self.view
        sides = np.copysign(1.0, seen[:, 2:])
        points = np.clip(seen[:, :2] * sides, -_FARTHEST, _FARTHEST)
        return np.asarray(np.insert(points, np.flatnonzero(np.diff(sides[:, 0])) + 1, np.nan, axis=0))


def map_surface(sketch: Landscape, start: Array, end: Array) -> Job[EnergySurface | None]:
    """Seen from where both frames show. None for more than three channels."""
    if len(start) == 2:
        heights = yield from _heights(sketch, UNIT_CIRCLE)
        spread = float(np.ptp(heights)) or 1.0
        return Circle(spread, 1 + (heights - heights.min()) / spread)
    if len(start) > 3:
        return None
    towards = start[:, 0] + np.copysign(1.5, start[:, 0] @ end[:, 0]) * end[:, 0]
    view = np.linalg.svd(towards[np.newaxis])[2][::-1].T
    across, up = _square(_GRID)
    points = np.stack([across, up, np.sqrt(np.maximum(1 - across**2 - up**2, 0))], axis=-1).reshape(-1, 3)
    units = points / np.linalg.norm(points, axis=1, keepdims=True) @ view.T
    return Sphere(view, _depth((yield from _heights(sketch, units)).reshape(_GRID, _GRID)))


def _depth(heights: Array) -> Array:
    from scipy.ndimage import zoom  # Slow to import, and only the window draws a sphere.

    smooth = zoom(heights, _FINER, mode="nearest")
    bands = np.minimum(_BANDS * (smooth - smooth.min()) // (np.ptp(smooth) or 1.0), _BANDS - 1)
    return np.where(np.hypot(*_square(len(smooth))) <= 1, 1 - bands / (_BANDS - 1), 0)


def _heights(landscape: Landscape, units: Array) -> Job[Array]:
    heights = np.empty(len(units))
    for index, unit in enumerate(units):
        yield Progress("Mapping the potential", index / len(units))
        heights[index] = landscape.pull(unit[:, np.newaxis]).energy
    return heights


def _square(side: int) -> Array:
    return np.array(np.meshgrid(*[np.linspace(-1, 1, side)] * 2))
