"""A potential of which only the value and the gradient are given. Its stiffness is learnt on the way."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from unbraid.compute.jit import kernel
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.dynamics.inertia import Inertia
from unbraid.dynamics.potential import Evaluation, Potential
from unbraid.dynamics.settling_body import SettlingBody
from unbraid.geometry import stiefel

ValueAndGradient = Callable[[Array], tuple[float, ArrayLike]]
"""Gives U(W) and dU/dW, with each entry of W taken as free."""

_FORGETTING = 0.8  # the weight that earlier steps keep at each new one
_SHRINKAGE = 1e-3  # a coordinate that has moved less than this, of its fair share, takes the mean stiffness
_PRIOR_STEPS = 10.0  # steps' worth of trust in the stiffness that the load predicts

# The axes turn for a shear in the load that will last, which is one that is many times its own recent change.
_STEPS_BETWEEN_LOOKS = 4
_STEADY_FAR, _STEADY_NEAR = 30.0, 2.0
_NEAR = 4.0  # a shear this many times the torque means that the minimum is near
_SLIGHT = 0.06  # of the mean stiffness: not worth a turn


def energy_and_force(function: ValueAndGradient, frame: Array) -> tuple[float, Array]:
    """Call a user's function, and raise `InputError` unless what it returns can be used."""
    returned = function(frame.copy())
    try:
        value, gradient = returned
        energy, force = float(value), np.negative(gradient, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"The potential must return a real number and its gradient: {error}.") from error
    if force.shape != frame.shape:
        raise InputError(f"The gradient must have the shape of W, {frame.shape}, not {force.shape}.")
    if not math.isfinite(energy + np.vdot(force, force)):
        raise InputError("The potential or its gradient is not finite at a W with orthonormal columns.")
    return energy, force


class GivenPotential(Potential):
    """Each plane of two axes, and each axis's way out of the span, has a stiffness of its own: the root mean
    square of the torque that recent steps lost there, over that of the distance that they went.

    The axes are W's columns at first. The load W^T F that the constraint bears adds to the stiffness, so
    where it stays far from diagonal the axes turn to its right singular vectors.
    """

    def __init__(self, function: ValueAndGradient) -> None:
        self._function = function
        self._axes: Array | None = None
        self._moved: Array | None = None
        self._strain: Array = np.empty((0, 0))
        self._scale = 0.0
        self._steps = 0

    def evaluate(self, frame: Array) -> Evaluation:
        """Of the start, or of where `move` has just led."""
        self._energy, force = energy_and_force(self._function, frame)
        self._force = force if self._axes is None else force @ self._axes
        if not self._scale:
            self._scale = float(np.linalg.norm(force, axis=0).max()) or 1.0
            self._frame = frame
            self._begin(self._scale)
        self.precision = Potential.precision * (self._scale + abs(self._energy)) / (1 + abs(self._energy))
        return self._felt()

    def move(self, frame: Array, displacement: Array) -> Array:
        """From where the body last arrived. That frame is kept here, turned to the axes."""
        self._moved, self._frame = displacement, super().move(self._origin, displacement)
        return self._frame if self._axes is None else self._frame @ self._axes.T

    def adapt(self) -> tuple[str, Evaluation] | None:
        self._origin, self._origin_torque = self._frame, self._torque
        self._steps += 1
        if self._steps % _STEPS_BETWEEN_LOOKS != 1:
            return None
        earlier, self._strain = self._strain, self._squared_load()
        shear = np.linalg.norm(self._strain - np.diag(self._strain.diagonal()))
        load = math.sqrt(self._strain.trace() / len(self._strain))
        stiffness = math.sqrt(self._history[1].sum() / self._history[0].sum())
        near = shear > _NEAR * load * np.linalg.norm(self._torque)
        passing = (_STEADY_NEAR if near else _STEADY_FAR) * np.linalg.norm(self._strain - earlier)
        if shear <= max(passing, _SLIGHT * load * stiffness * math.sqrt(len(earlier))):
            return None
        squares, turn = np.linalg.eigh(self._strain)
        self._axes = turn if self._axes is None else self._axes @ turn
        self._frame, self._force = self._frame @ turn, self._force @ turn
        self._begin(stiffness)
        # What the load alone would give each plane at the minimum counts as already measured.
        loads = np.sqrt(np.abs(squares))
        planes = self._history[:, :-1]
        planes[0] = _PRIOR_STEPS / planes[0].size
        planes[1] = planes[0] * ((loads + loads[:, np.newaxis]) / 2) ** 2
        return "the body's axes turned", self._felt()

    @property
    def angle_left(self) -> float:
        """Where the body last arrived, by the stiffness learnt up to now."""
        return float(np.abs(self._origin_torque / self._stiffness).max())

    def _begin(self, stiffness: float) -> None:
        """Start learning anew, from a guess."""
        columns = self._frame.shape[1]
        self._history = np.zeros((2, columns + 1, columns))
        self._origin, self._strain = self._frame, self._squared_load()
        self._guess, self._moved = stiffness, None

    def _squared_load(self) -> Array:
        load = self._frame.T @ self._force
        return np.asarray(load.T @ load)

    def _felt(self) -> Evaluation:
        torque = self._torque = stiefel.body_torque(self._frame, self._force)
        stiffness = self._stiffness = np.empty_like(torque)
        if self._moved is None:
            self._origin_torque, stiffness[:] = torque, self._guess
            angle = float(np.abs(torque).max()) / self._guess
        else:
            angle = _learn_stiffness(stiffness, self._history, self._moved, self._origin_torque, torque)
        return Evaluation(self._energy, torque, stiffness, angle)


class GivenBody(SettlingBody):
    """When its potential turns the axes, what the inertia had learnt along the old ones is dropped."""

    def step(self) -> None:
        super().step()
        if self.event:
            self.inertia = Inertia(self.inertia.stiffness)


@kernel
def _learn_stiffness(stiffness: Array, history: Array, moved: Array, before: Array, torque: Array) -> float:
    """Fill `stiffness`, and return the angle that a typical column has left to turn.

    `history` sums squared distances and squared losses of torque. Its last row pools the leaving coordinates.
    """
    rows, columns = torque.shape
    pools = min(rows, columns + 1)
    distances, losses = history[0], history[1]
    length = 1e-300
    for row in range(rows):
        for column in range(columns):
            length += moved[row, column] ** 2
    weight, distance, loss = 1 / length, 1e-300, 1e-300
    for row in range(rows):
        pool, kept = min(row, columns), _FORGETTING if row < pools else 1.0
        for column in range(columns):
            lost = before[row, column] - torque[row, column]
            distances[pool, column] = kept * distances[pool, column] + weight * moved[row, column] ** 2
            losses[pool, column] = kept * losses[pool, column] + weight * lost**2
    for pool in range(pools):
        for column in range(columns):
            distance += distances[pool, column]
            loss += losses[pool, column]
    shrinkage = _SHRINKAGE / distances.size
    for pool in range(pools):
        for column in range(columns):
            square = (losses[pool, column] + shrinkage * loss) / (
                distances[pool, column] + shrinkage * distance
            )
            stiffness[pool, column] = math.sqrt(square)
    for row in range(pools, rows):
        for column in range(columns):
            stiffness[row, column] = stiffness[columns, column]
    squared_angles = 0.0
    for row in range(rows):
        for column in range(columns):
            squared_angles += (torque[row, column] / stiffness[row, column]) ** 2
    return math.sqrt(squared_angles / columns)
