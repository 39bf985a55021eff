"""What a body or a learning rule needs to know of a potential. Importing it does not load NumPy."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from unbraid.data.arrays import Array


class Evaluation(NamedTuple):
    """A potential at one frame. The arrays are in body coordinates."""

    energy: float
    torque: Array
    stiffness: Array
    """A positive estimate of the energy's curvature along each coordinate."""
    gradient: float
    """How far this is from equilibrium, on the scale that tolerances are given in."""


class Potential(ABC):
    least: float | None = None
    """The minimum of the energy, if it is known."""
    precision = 1e-14
    """Changes of energy smaller than this, times 1 + |energy|, are rounding noise."""
    coupling = 0.0
    """For a square frame, the stiffness that ties each coordinate (i, j) to (j, i)."""

    @abstractmethod
    def evaluate(self, frame: Array) -> Evaluation: ...

    def adapt(self) -> tuple[str, Evaluation] | None:
        """Learn from the frame last evaluated. If that changes the potential, say why and evaluate it anew."""
        return None

    def move(self, frame: Array, displacement: Array) -> Array:
        """Where a displacement in this potential's coordinates takes a frame."""
        return _body_move()(frame, displacement)


@cache
def _body_move() -> Callable[[Array, Array], Array]:
    from unbraid.geometry.stiefel import body_move

    return body_move


class Pull(NamedTuple):
    """A potential at any p x m matrix, orthonormal or not."""

    energy: float
    force: Array
    """F = -dU/dW."""
    shift: Array
    """For each column, what makes F + shift * W the next point of the potential's fixed-point iteration."""


class Landscape(Potential):
    """A potential that the classical learning rules can follow too."""

    @abstractmethod
    def pull(self, frame: Array) -> Pull: ...
