"""The singular value decomposition of a changing matrix X, followed on two Stiefel manifolds.

The potential is U = tr(D) - Re tr(W1^H X W2 D), with X scaled so that U is positive. The two frames are the
diagonal blocks of one rigid body: no force ever acts off those blocks, so each moves on its own manifold, and
K is the sum of both.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.dynamics.rigid_body import Mechanics, RigidBody
from unbraid.geometry.stiefel import adjoint, orthonormality_error, repaired
from unbraid.tracking.parts.initial_estimate import initial_estimate
from unbraid.tracking.parts.projector import OUTLIER_DEVIATIONS
from unbraid.tracking.trackers.tracker import SubspaceEstimate, Tracked, Tracker

DEFAULT_MEMORY = 2000
_MECHANICS = Mechanics(time_step=0.7, turning_friction=0.25, leaving_friction=0.5)
_BLOCK = 64
_STEPS_A_BLOCK = 2


class Factors(NamedTuple):
    frame: Array
    velocity: Array
    values: Array
    scalars: Array

    @property
    def left(self) -> Array:
        return self.frame[: self.scalars[0]["rows"], : len(self.values)]

    @property
    def right(self) -> Array:
        return self.frame[self.scalars[0]["rows"] :, len(self.values) :]


def factors_of(matrix: Array, count: int) -> Factors:
    """At rest, on the matrix's own leading singular vectors."""
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    frame = np.zeros((sum(matrix.shape), 2 * count), left.dtype)
    factors = Factors(
        frame, np.zeros_like(frame), values[:count], scalars(rows=len(matrix), kinetic=0.0, potential=0.0)
    )
    factors.left[:], factors.right[:] = left[:, :count], adjoint(right[:count])
    return factors


def follow(factors: Factors, matrix: Array, steps: int) -> None:
    """Move the factors towards those of `matrix`, which is scaled so that the steps are always stable."""
    size = math.sqrt(
        np.linalg.norm(adjoint(matrix) @ matrix if len(matrix) > len(matrix.T) else matrix @ adjoint(matrix))
    )
    if size > 0:
        potential = partial(_energy_and_force, matrix / size)
        body = RigidBody(potential, factors.frame, _MECHANICS, factors.velocity)
        for _ in range(steps):
            body.step()
        factors.frame[:], factors.velocity[:] = repaired(body.estimate), body.velocity
        factors.scalars["kinetic"], factors.scalars["potential"] = body.kinetic, body.potential
    values = (factors.left.conj() * (matrix @ factors.right)).sum(axis=0).real
    # A square real frame keeps its determinant, so its last value can only be made positive by a flip.
    for flipped in np.flatnonzero(values < 0):
        factors.frame[:, flipped] *= -1
        factors.velocity[:, flipped] *= -1
    factors.values[:] = np.abs(values)


def _energy_and_force(matrix: Array, frame: Array) -> tuple[float, Array]:
    rows, count = len(matrix), frame.shape[1] // 2
    weights = np.arange(count, 0, -1) / count
    force = np.zeros_like(frame)
    force[:rows, :count] = matrix @ frame[rows:, count:] * weights
    force[rows:, count:] = adjoint(matrix) @ frame[:rows, :count] * weights
    return float(weights.sum() - np.vdot(frame, force).real / 2), force


class CrossState(NamedTuple):
    factors: Factors
    covariance: Array
    mean: Array
    deviation: Array
    block: Array
    scalars: Array


class CrossTracker(Tracker):
    """Follows the cross-covariance of two groups of channels. The first group's outputs come first."""

    state: CrossState

    @property
    def n_outputs(self) -> int:
        return 2 * self.n_components

    @property
    def _split(self) -> int:
        return self.settings.split or self.channels // 2

    def _start(self, rows: Array) -> CrossState:
        initial = initial_estimate(rows, 1)
        centred = _inliers(rows - initial.mean, initial.deviation)
        covariance = centred[:, : self._split].T @ centred[:, self._split :].conj() / len(rows)
        return CrossState(
            factors=factors_of(covariance, self.n_components),
            covariance=covariance,
            mean=initial.mean,
            deviation=initial.deviation,
            block=np.zeros((_BLOCK, self.channels), rows.dtype),
            scalars=scalars(memory=self.settings.memory or DEFAULT_MEMORY, filled=0, steps=0),
        )

    def _advance(self, rows: Array, tracked: Tracked) -> None:
        state, now, known = self.state, self.state.scalars[0], np.isfinite(rows)
        tracked.outputs[~known.any(axis=1)] = np.nan
        waiting = np.flatnonzero((known & (rows != 0)).any(axis=1))
        while len(waiting):
            taken, waiting = np.split(waiting, [_BLOCK - now["filled"]])
            centred = np.where(known[taken], rows[taken] - state.mean, np.nan)
            # Unlike BLAS, einsum adds up in the same order however many rows it is given.
            tracked.outputs[taken] = np.einsum(
                "ni,ij->nj", np.nan_to_num(centred), state.factors.frame.conj()
            )
            state.block[now["filled"] :][: len(taken)] = centred
            now["filled"] = (now["filled"] + len(taken)) % _BLOCK
            if not now["filled"]:
                self._step()

    def _step(self) -> None:
        state, now, split = self.state, self.state.scalars[0], self._split
        now["steps"] += 1
        rate = max(1 - (1 - 1 / now["memory"]) ** _BLOCK, 1 / (now["steps"] + 0.5))
        centred = _inliers(state.block, state.deviation)
        used = (centred != 0).astype(float)
        pairs = np.maximum(used[:, :split].T @ used[:, split:], 1)
        latest = centred[:, :split].T @ centred[:, split:].conj() / pairs
        state.covariance[:] += rate * (latest - state.covariance)
        state.mean[:] += max(rate / 16, 1 / (now["steps"] + 0.5)) * centred.mean(axis=0)
        sizes = np.minimum(np.abs(state.block), _outlier_limits(state.deviation))
        state.deviation[:] += (
            np.where(sizes == sizes, sizes, state.deviation).mean(axis=0) - state.deviation
        ) / 4
        follow(state.factors, state.covariance, _STEPS_A_BLOCK)

    def _read(self) -> SubspaceEstimate:
        factors = self.state.factors
        return SubspaceEstimate(
            components=factors.frame.T.copy(),
            eigenvalues=factors.values.copy(),
            mean=self.state.mean.copy(),
            orthonormality=orthonormality_error(factors.frame),
            kinetic=float(factors.scalars[0]["kinetic"]),
            potential=float(factors.scalars[0]["potential"]),
            memory=float(self.state.scalars[0]["memory"]),
        )

    def _is_valid(self) -> bool:
        return (
            self.state.scalars[0]["filled"] in range(_BLOCK)
            and self.state.factors.scalars[0]["rows"] == self._split
        )


def _inliers(centred: Array, deviation: Array) -> Array:
    """Gaps and outliers become zero."""
    return np.where(np.abs(centred) <= _outlier_limits(deviation), centred, 0)


def _outlier_limits(deviation: Array) -> Array:
    return np.asarray(OUTLIER_DEVIATIONS * (deviation + 0.01 * deviation.mean()))
