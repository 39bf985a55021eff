"""The rigid body of one mass and fixed friction, integrated by a second-order symmetric splitting."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array
from unbraid.dynamics.solver import Solver
from unbraid.geometry import stiefel

EnergyAndForce = Callable[[Array], tuple[float, Array]]
"""Any potential: gives U(W) and F = -dU/dW."""

_STEPS_BETWEEN_REPAIRS = 1000


@dataclass(frozen=True)
class Mechanics:
    """The constants of a `RigidBody`. It is stable for time_step < 2 sqrt(mass / largest curvature of U)."""

    time_step: float
    mass: float = 1.0
    turning_friction: float = 1.0
    """The rate at which rotation within the frame's span decays."""
    leaving_friction: float = 1.0
    """The rate at which motion of the span itself decays."""
    drift: stiefel.Drift = stiefel.cayley_drift


class RigidBody(Solver):
    """A real or complex p x m frame moving under a potential. K + U + heat is constant to O(time_step^2)."""

    def __init__(
        self, potential: EnergyAndForce, frame: Array, mechanics: Mechanics, velocity: Array | None = None
    ) -> None:
        self.mechanics = mechanics
        self.velocity = np.zeros_like(frame) if velocity is None else velocity
        self._energy_and_force = potential
        self._steps = 0
        self._place(frame)
        self.kinetic = self._kinetic_energy()

    def step(self) -> None:
        self._damp()
        self._kick()
        frame, self.velocity = self.mechanics.drift(self.estimate, self.velocity, self.mechanics.time_step)
        self._steps += 1
        self._place(frame if self._steps % _STEPS_BETWEEN_REPAIRS else stiefel.repaired(frame))
        self._kick()
        self._damp()

    def _place(self, frame: Array) -> None:
        self.estimate = frame
        self.potential, force = self._energy_and_force(frame)
        self._force = stiefel.tangent_force(frame, force)
        self.gradient = float(np.abs(self._force).max())

    def _kick(self) -> None:
        """Half a step under the force alone."""
        self.velocity = self.velocity + self.mechanics.time_step / (2 * self.mechanics.mass) * self._force

    def _damp(self) -> None:
        """Half a step under friction alone."""
        before = self._kinetic_energy()
        time = self.mechanics.time_step / 2
        turning = self.estimate @ (stiefel.adjoint(self.estimate) @ self.velocity)
        leaving = self.velocity - turning
        self.velocity = (
            math.exp(-self.mechanics.turning_friction * time) * turning
            + math.exp(-self.mechanics.leaving_friction * time) * leaving
        )
        self.kinetic = self._kinetic_energy()
        self.heat += before - self.kinetic

    def _kinetic_energy(self) -> float:
        return self.mechanics.mass / 2 * stiefel.squared_speed(self.estimate, self.velocity)
