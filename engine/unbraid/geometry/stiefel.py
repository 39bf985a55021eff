"""The Stiefel manifold: p x m frames W with orthonormal columns, real or complex.

A velocity V is tangent when A = W^H V is skew. A turns the columns within their span and N = V - W A
moves the span. Lengths are those of the canonical metric, |A|^2 / 2 + |N|^2. Nothing here builds a
p x p matrix, and every move costs O(p m^2). Body coordinates aside, a stack of frames moves as one body.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from scipy.linalg import expm, get_lapack_funcs

from unbraid.data.arrays import Array

Drift = Callable[[Array, Array, float], tuple[Array, Array]]

_ROOT_HALF = 0.5**0.5
_identity = lru_cache(maxsize=4)(np.eye)
_lapack_function: Any = cache(get_lapack_funcs)


def adjoint(matrix: Array) -> Array:
    return matrix.conj().mT


def random_frame(rows: int, columns: int, seed: np.random.Generator | int | None) -> Array:
    return np.linalg.qr(np.random.default_rng(seed).standard_normal((rows, columns)))[0]


def orthonormality_error(frame: Array) -> float:
    """The Frobenius norm of W^H W - I; for a stack of frames, its root mean square."""
    product = np.ndarray.dot if frame.ndim == 2 else np.matmul  # for small matrices, `dot` is quicker
    error = product(adjoint(frame), frame) - _identity(frame.shape[-1])
    return math.sqrt(np.vdot(error, error).real / math.prod(frame.shape[:-2]))


def repaired(frame: Array) -> Array:
    """Remove the rounding error that many steps leave in a frame."""
    return np.asarray(1.5 * frame - 0.5 * frame @ (adjoint(frame) @ frame))


def tangent_force(frame: Array, force: Array) -> Array:
    """The part of a force that can move the frame."""
    return np.asarray(force - frame @ (adjoint(force) @ frame))


def squared_speed(frame: Array, velocity: Array) -> float:
    turning = adjoint(frame) @ velocity
    return float(np.vdot(velocity, velocity).real - np.vdot(turning, turning).real / 2)


def exponential_drift(frame: Array, velocity: Array, time: float) -> tuple[Array, Array]:
    """Coast along the geodesic. Returns the new frame and velocity."""
    basis, generator = _reduced_rotation(frame, velocity)
    return _frame_and_velocity(basis @ expm(time * generator))


def cayley_drift(frame: Array, velocity: Array, time: float) -> tuple[Array, Array]:
    """Coast along a curve that matches the geodesic to second order. Returns the new frame and velocity."""
    basis, generator = _reduced_rotation(frame, velocity)
    return _frame_and_velocity(_cayley(basis, time * generator))


def _reduced_rotation(frame: Array, velocity: Array) -> tuple[Array, Array]:
    """Y = [W, G] and the 2m x 2m matrix M with B Y = Y M, where B = G W^H - W G^H is the angular velocity."""
    basis = np.concatenate([frame, velocity - frame @ (adjoint(frame) @ velocity) / 2], axis=-1)
    # W^H W is computed, not taken to be I: assuming it lets rounding errors grow.
    gram, columns = adjoint(basis) @ basis, frame.shape[-1]
    return basis, np.concatenate([-gram[..., columns:, :], gram[..., :columns, :]], axis=-2)


def _cayley(basis: Array, generator: Array) -> Array:
    # Adding an increment keeps rounding errors a thousand times smaller than multiplying by the rotation.
    system = _identity(generator.shape[-1]) - 0.5 * generator
    if basis.ndim > 2:
        return np.asarray(basis + basis @ np.linalg.solve(system, generator))
    solve = _lapack_function("gesv", dtype=generator.dtype)  # far less overhead than numpy.linalg.solve
    return np.asarray(basis + basis.dot(solve(system, generator)[2]))


def _frame_and_velocity(basis: Array) -> tuple[Array, Array]:
    columns = basis.shape[-1] // 2
    frame, lever = basis[..., :columns], basis[..., columns:]
    return frame, lever - frame @ (adjoint(lever) @ frame)


# Body coordinates describe a tangent as the frame itself sees it: the rows of A / sqrt(2) above those
# of N, which a square frame lacks. Their Euclidean length is the canonical one.


def body_torque(frame: Array, force: Array) -> Array:
    """`tangent_force` in body coordinates."""
    along = adjoint(frame).dot(force)  # for small matrices, quicker than @
    turning = (along - adjoint(along)) * _ROOT_HALF
    return np.asarray(turning) if _is_square(frame) else np.concatenate([turning, force - frame.dot(along)])


def body_stiffness(frame: Array, turning: Array, leaving: Array) -> Array:
    """Lay out the stiffness of each plane of two columns (m x m) and of leaving the span (m, or p x m)."""
    return turning if _is_square(frame) else np.vstack([turning, np.broadcast_to(leaving, frame.shape)])


def body_tangent(frame: Array, coordinates: Array) -> Array:
    """Carry body coordinates from a nearby frame to this one, or make any such array tangent."""
    if _is_square(frame):
        return coordinates
    tangent = coordinates.copy()
    leaving = tangent[frame.shape[1] :]
    leaving -= frame.dot(adjoint(frame).dot(leaving))
    return tangent


def body_move(frame: Array, displacement: Array) -> Array:
    """The frame after a Cayley drift by a displacement in body coordinates."""
    columns = frame.shape[1]
    turning = (displacement[:columns] - adjoint(displacement[:columns])) * _ROOT_HALF
    if _is_square(frame):
        return _cayley(frame, turning)
    # With no velocity to carry along, the drift's 2m x 2m system reduces to one of m x m.
    half = 0.5 * displacement[columns:]
    return np.asarray(_cayley(frame + half, turning - 2 * adjoint(half).dot(half)) + half)


def _is_square(frame: Array) -> bool:
    return bool(frame.shape[0] == frame.shape[1])
