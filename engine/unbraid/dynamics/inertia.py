"""An inertia tensor shaped like the potential's curvature, so that every mode swings at about one frequency."""

import numpy as np

from unbraid.compute.blas import add, dot
from unbraid.compute.jit import inline, kernel
from unbraid.data.arrays import Array

_SECANTS = 10
_LEAST_SHARE_KEPT = 0.2  # of the inertia along a step, however flat the step finds the ground


class Inertia:
    """A diagonal of stiffnesses, refined by the BFGS formula from how the torque changed over recent steps."""

    def __init__(self, stiffness: Array, coupling: float = 0.0) -> None:
        """`coupling` ties each coordinate (i, j) of a square array to (j, i)."""
        self.stiffness = stiffness
        self._coupling = coupling
        self._secants = np.zeros((_SECANTS, 2, stiffness.size))
        self._shares = np.empty(_SECANTS)
        self._count = 0

    def learn(self, displacement: Array, impulse: Array, torque_lost: Array) -> tuple[Array, Array]:
        """Take in a step, for which `impulse` was the inertia times `displacement`.

        Returns the velocity along that step and the momentum which, under the new tensor, give K = 1/2.
        """
        secant = self._secants[self._count % _SECANTS]
        _fill_secant(secant, displacement.ravel(), impulse.ravel(), torque_lost.ravel())
        self._count += 1
        velocity, momentum = secant.reshape(2, *displacement.shape)
        return velocity, momentum

    def velocity(self, momentum: Array) -> Array:
        velocity = np.empty(momentum.shape)
        diagonal = self.stiffness.ravel(), self._coupling, momentum.shape[-1]
        _solve(momentum.flatten(), velocity.ravel(), *diagonal, self._secants, self._count, self._shares)
        return velocity


@kernel
def _fill_secant(secant: Array, displacement: Array, impulse: Array, torque_lost: Array) -> None:
    """Powell's damping: where U is flat or concave, blend in the old inertia so that it stays positive."""
    measured, expected = dot(displacement, torque_lost), dot(displacement, impulse)
    curvature = max(measured, _LEAST_SHARE_KEPT * expected)
    damping = 1.0 if curvature == measured else (expected - curvature) / (expected - measured)
    scale = curvature**-0.5
    for index in range(len(displacement)):
        secant[0, index] = scale * displacement[index]
        secant[1, index] = scale * (damping * torque_lost[index] + (1 - damping) * impulse[index])


@kernel
def _solve(
    momentum: Array,
    velocity: Array,
    stiffness: Array,
    coupling: float,
    side: int,
    secants: Array,
    count: int,
    shares: Array,
) -> None:
    """The two-loop recursion. Each secant is a (displacement, torque lost) pair whose product is 1."""
    kept = min(count, len(secants))
    for age in range(kept):
        secant = secants[(count - 1 - age) % len(secants)]
        shares[age] = dot(secant[0], momentum)
        add(momentum, -shares[age], secant[1])
    scaling = 1.0
    if kept:  # scale the diagonal to agree with the latest step
        lost = secants[(count - 1) % len(secants), 1]
        _divide(lost, velocity, stiffness, coupling, side, 1.0)
        scaling = min(max(1 / dot(lost, velocity), 0.1), 10.0)
    _divide(momentum, velocity, stiffness, coupling, side, scaling)
    for age in range(kept - 1, -1, -1):
        secant = secants[(count - 1 - age) % len(secants)]
        add(velocity, shares[age] - dot(secant[1], velocity), secant[0])


@inline
def _divide(
    vector: Array, quotient: Array, stiffness: Array, coupling: float, side: int, gain: float
) -> None:
    if not coupling:
        for index in range(len(vector)):
            quotient[index] = gain * vector[index] / stiffness[index]
        return
    for row in range(side):
        for column in range(side):
            own, twin = row * side + column, column * side + row
            determinant = stiffness[own] * stiffness[twin] - coupling * coupling
            quotient[own] = gain * (stiffness[twin] * vector[own] - coupling * vector[twin]) / determinant
