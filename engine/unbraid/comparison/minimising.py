"""Minimise a user's own potential over matrices with orthonormal columns."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.arrays import Array, as_table
from unbraid.data.errors import InputError
from unbraid.data.progress import finish
from unbraid.data.verdict import Verdict
from unbraid.dynamics.driver import Driver, Stage
from unbraid.dynamics.given_potential import GivenBody, GivenPotential, ValueAndGradient, energy_and_force
from unbraid.dynamics.snapshot import Snapshot
from unbraid.geometry import stiefel

_PROBE_LENGTHS = (1e-5, 1e-3, 1e-7, 3e-2)  # the longer ones see through single precision
_SOUND = 1e-3


@dataclass(frozen=True, eq=False)
class Minimum:
    """Where `minimise` ended.

    Attributes
    ----------
    frame : ndarray of shape (p, m)
        W, with orthonormal columns.
    value : float
    converged : bool
    trace : list of Snapshot
        The start, and each step.
    """

    frame: Array
    value: float
    converged: bool
    trace: list[Snapshot]

    @property
    def verdict(self) -> Verdict:
        ending = "Settled" if self.converged else "Stopped without settling"
        return Verdict(
            f"{ending} at {self.value:.6g} after {self.trace[-1].step:,} steps.", (), self.converged
        )

    def __repr__(self) -> str:
        return f"<Minimum: {self.verdict.headline}>"

    def _repr_html_(self) -> str:
        from unbraid.reports.pages import notebook_view
        from unbraid.views.figures import Chart

        steps, values = np.array([(each.step, each.potential) for each in self.trace]).T
        return finish(
            notebook_view(self.verdict, [Chart("Potential", steps, values[None], x_label="Step")], [])
        )


def minimise(
    potential: ValueAndGradient,
    start: ArrayLike | tuple[int, int],
    *,
    tol: float = 1e-8,
    max_steps: int = 5000,
    check: bool = True,
    random_state: int | None = 0,
) -> Minimum:
    """Find a local minimum of U(W) among real p x m matrices with W^T W = I.

    Parameters
    ----------
    potential : callable
        `potential(W)` returns U, and dU/dW of shape (p, m).
    start : array of shape (p, m), or the tuple (p, m)
        A matrix, which is made orthonormal, or the shape of a random one.
    tol : float, default=1e-8
        About how many radians from the minimum to stop.
    max_steps : int, default=5000
        Each step calls the potential once.
    check : bool, default=True
        First compare the gradient with the values, and raise `InputError` if they disagree.
    random_state : int or None, default=0
        Seeds a random start. None gives a fresh one each time.

    Returns
    -------
    Minimum
        With `frame` of shape (p, m), `value`, `converged`, `verdict` and `trace`.

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> A = np.diag([1.0, 2.0, 5.0])
    >>> found = unbraid.minimise(lambda W: (np.trace(W.T @ A @ W), 2 * A @ W), (3, 2))
    >>> round(found.value, 6), found.frame.shape
    (3.0, (3, 2))
    """
    starts = _starts(start, random_state)
    with single_threaded_blas:
        if check and (error := _gradient_error(potential, starts[0])) > _SOUND:
            raise InputError(
                f"The gradient does not match the potential: their slopes differ by {error:.1%}. "
                "Return U and dU/dW, and look for a wrong sign, a missing factor or a transpose."
            )
        return min((_settle(potential, each, tol, max_steps) for each in starts), key=lambda end: end.value)


def check_gradient(potential: ValueAndGradient, at: ArrayLike | tuple[int, int]) -> float:
    """Compare the slope that a potential's gradient gives with that of its values.

    Parameters
    ----------
    potential : callable
        As for `minimise`.
    at : array of shape (p, m), or the tuple (p, m)
        The matrix near which to look, or the shape of a random one.

    Returns
    -------
    float
        Their relative difference: near 0 if the gradient is right, and 2 if it is negated.

    Examples
    --------
    >>> import unbraid
    >>> round(unbraid.check_gradient(lambda W: ((W**4).sum(), -4 * W**3), (3, 2)), 1)
    2.0
    """
    return _gradient_error(potential, _starts(at, 0)[0])


def _settle(function: ValueAndGradient, start: Array, tolerance: float, max_steps: int) -> Minimum:
    potential = GivenPotential(function)
    body = GivenBody(potential, start)
    driver = Driver([Stage("your potential", body, tolerance)])
    finish(driver.run(max_steps))
    # A start at the very minimum learns its stiffness only from steps that fail.
    converged = driver.converged or (body.stuck and potential.angle_left < tolerance)
    return Minimum(body.estimate, body.potential, converged, driver.trace)


def _starts(start: ArrayLike | tuple[int, int], seed: int | None) -> list[Array]:
    """A square frame cannot change the sign of its determinant, so a square shape gives one of each."""
    match start:
        case tuple((Integral() as rows, Integral() as columns)):
            _check_shape(int(rows), int(columns))
            frame = stiefel.random_frame(int(rows), int(columns), seed)
            return [frame, frame * np.r_[-1, np.ones(len(frame) - 1)]] if rows == columns else [frame]
    matrix = as_table(start).astype(np.float64)
    _check_shape(*matrix.shape)
    if stiefel.orthonormality_error(matrix) < 1e-13:
        return [matrix]
    if not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix) < matrix.shape[1]:
        raise InputError("The start must have finite, independent columns.")
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return [left @ right]


def _check_shape(rows: int, columns: int) -> None:
    if not 1 <= columns <= rows:
        raise InputError(
            f"W must be p x m with 1 <= m <= p to have orthonormal columns, not {rows} x {columns}."
        )


def _gradient_error(function: ValueAndGradient, frame: Array) -> float:
    """By central differences along the manifold, a little way off, since `frame` itself may be level."""
    # A stream of its own: the one that drew the frame would point straight out of the manifold.
    random = np.random.default_rng(0).spawn(1)[0]
    frame = stiefel.body_move(frame, 0.1 * _direction(frame, random))
    energy, force = energy_and_force(function, frame)
    torque = stiefel.body_torque(frame, force)
    # Half along the torque, so that the slope is not small by chance; half anywhere, to find what it lacks.
    direction = _direction(frame, random) / 2 + torque / (np.linalg.norm(torque) or 1.0)
    claimed, least = -float(np.vdot(torque, direction)), np.inf
    for length in _PROBE_LENGTHS:
        ahead, behind = (
            energy_and_force(function, stiefel.body_move(frame, way * direction))[0]
            for way in (length, -length)
        )
        measured = (ahead - behind) / (2 * length)
        rounding = 1e-11 * (abs(energy) + float(np.linalg.norm(force))) / max(length, _PROBE_LENGTHS[0])
        least = min(least, abs(measured - claimed) / (max(abs(measured), abs(claimed), rounding) or 1.0))
        if least < _SOUND:
            break
    return least


def _direction(frame: Array, random: np.random.Generator) -> Array:
    direction = stiefel.body_torque(frame, random.standard_normal(frame.shape))
    return np.asarray(direction / (np.linalg.norm(direction) or 1.0))
