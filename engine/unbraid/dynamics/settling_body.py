"""The default solver: a rigid body whose inertia tensor, friction and time step need no tuning."""

import math

import numpy as np

from unbraid.data.arrays import Array
from unbraid.dynamics.inertia import Inertia
from unbraid.dynamics.potential import Evaluation, Potential
from unbraid.dynamics.solver import Solver
from unbraid.geometry import stiefel

_QUARTER_SWING = math.pi / 2
_SHORTEST_STEP = 1e-4
_LARGEST_TURN = 0.6  # radians, for any column in one step
_LEAST_TRUST_RADIUS = 0.02


class SettlingBody(Solver):
    """A real frame with velocity V and momentum P = I V in body coordinates, so that K = P . V / 2.

    The inertia I follows the curvature of U, so every mode swings with a period near 2 pi. Under a torque T
    the body then moves by sin(t) V + (1 - cos(t)) I^-1 T in a time t, and a step of a quarter swing carries it
    from rest to the bottom of a parabola. It ends each step moving along its path at the speed that
    conserves K + U. Friction then stops it near a minimum, and lets it coast where the ground still falls.
    """

    def __init__(self, potential: Potential, frame: Array) -> None:
        self.estimate = frame
        self._landscape = potential
        self.least_potential = potential.least
        self._feel(potential.evaluate(frame))
        self.velocity = self.momentum = np.zeros_like(self._here.torque)
        self.inertia = Inertia(self._here.stiffness, potential.coupling)
        self._time_step = _QUARTER_SWING
        self._trust_radius = self._turn = _LARGEST_TURN  # how far a column may turn next, and did turn last
        self._coasting = 0.0  # the share of the velocity that friction will leave

    def enter(self, potential: Potential, frame: Array | None = None) -> None:
        """Carry on under another potential, from `frame` if given, with its inertia learned afresh."""
        self.estimate = self.estimate if frame is None else frame
        self.inertia = Inertia(self._here.stiffness, potential.coupling)
        self._landscape, self.least_potential = potential, potential.least
        self._time_step, self._trust_radius, self.stuck = _QUARTER_SWING, _LARGEST_TURN, False
        self._change_potential(potential.evaluate(self.estimate))

    def step(self) -> None:
        here = self._here
        impulse, displacement = self._swing()
        frame = self._landscape.move(self.estimate, displacement)
        there = self._landscape.evaluate(frame)
        velocity, momentum = self.inertia.learn(displacement, impulse, here.torque - there.torque)

        slope_before, slope_after = np.vdot(here.torque, displacement), np.vdot(there.torque, displacement)
        fall = here.energy - there.energy
        if min(abs(fall), abs(float(slope_before))) < self._landscape.precision * (1 + abs(here.energy)):
            fall = float(slope_before + slope_after) / 2  # the slopes are known far better than the heights
        if fall <= 0:
            self._stop_short()
            return

        self.estimate = frame
        self._feel(there)
        self.kinetic += fall
        speed = math.sqrt(2 * self.kinetic)
        self.velocity, self.momentum = speed * velocity, speed * momentum
        self._time_step, self._trust_radius = _QUARTER_SWING, min(2 * self._trust_radius, _LARGEST_TURN)
        self._coasting = min(max(float(slope_after / slope_before) - 0.5, 0.0), 0.5)
        if change := self._landscape.adapt():
            self.event, evaluation = change
            self._change_potential(evaluation)

    def _swing(self) -> tuple[Array, Array]:
        """Apply friction, and return the impulse over the coming step and the displacement that it causes."""
        self._damp()
        impulse = (1 - math.cos(self._time_step)) * self._here.torque
        if self._coasting:
            impulse += math.sin(self._time_step) * self._coasting * self.momentum
        self.inertia.stiffness = self._here.stiffness
        displacement = stiefel.body_tangent(self.estimate, self.inertia.velocity(impulse))
        turn = math.sqrt(2 * max(np.vecdot(displacement.T, displacement.T).tolist()))
        self._turn = min(turn, self._trust_radius)
        if turn > self._trust_radius:
            return impulse * (self._trust_radius / turn), displacement * (self._trust_radius / turn)
        return impulse, displacement

    def _feel(self, evaluation: Evaluation) -> None:
        self._here = evaluation
        self.potential, self.gradient = evaluation.energy, evaluation.gradient

    def _damp(self) -> None:
        self.heat += (1 - self._coasting**2) * self.kinetic
        self.kinetic *= self._coasting**2

    def _stop_short(self) -> None:
        """The step would have climbed: stop the body where it is, and try a shorter one next."""
        self._coasting = 0.0
        self._damp()
        self.velocity = self.momentum = np.zeros_like(self.velocity)
        self._time_step /= 1.5
        self._trust_radius = max(0.4 * self._turn, _LEAST_TRUST_RADIUS)
        self.stuck = self._time_step < _SHORTEST_STEP

    def _change_potential(self, evaluation: Evaluation) -> None:
        self.work += evaluation.energy - self.potential
        self._feel(evaluation)
        self._coasting = 0.0
