"""The geometric gradient (GG) rule: go part of the way to the nearest weights that fit the sample."""

from collections.abc import Callable
from functools import partial

import numpy as np

from unbraid.compute.jit import inline, kernel, template
from unbraid.data.arrays import Array
from unbraid.geometry import flat, simplex
from unbraid.geometry.spaces import Geometry
from unbraid.regression.rules.loop import DIVERGED, LEARNED, UNREACHABLE, LearnerState, stream


@template
def _rule(
    nearest: Callable[[Array, Array, float, Array, Array], bool],
    geodesic: Callable[[Array, Array, float], None],
    state: LearnerState,
    y: float,
) -> int:
    p, q, now = state.weights, state.scratch, state.scalars[0]
    if not nearest(p, state.x, y, q, state.inverse_metric):
        return UNREACHABLE
    geodesic(p, q, now["step"] / (1 + now["step"]) if now["implicit"] else now["step"])
    return LEARNED


@inline
def _on_simplex(state: LearnerState, y: float, _error: float) -> int:
    return _rule(simplex.nearest, simplex.geodesic, state, y)


@inline
def _in_flat_space(state: LearnerState, y: float, _error: float) -> int:
    return _rule(flat.nearest, flat.geodesic, state, y)


@kernel
def learn_on_simplex(X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    return stream(_on_simplex, X, y, predictions, path, state)


@kernel
def learn_in_flat_space(X: Array, y: Array, predictions: Array, path: Array, state: LearnerState) -> bool:
    """NLMS."""
    return stream(_in_flat_space, X, y, predictions, path, state)


def learn_in(geometry: Geometry, *arguments: object) -> bool:
    """The same loop and rule, run by Python, for a geometry that is written in Python."""
    return bool(stream.py_func(partial(_in_geometry, geometry), *arguments))  # type: ignore[attr-defined]


def _in_geometry(geometry: Geometry, state: LearnerState, y: float, _error: float) -> int:
    def nearest(p: Array, x: Array, y: float, q: Array, _metric: Array) -> bool:
        if (found := geometry.nearest(p.copy(), x.copy(), y)) is not None:
            q[:] = found
        return found is not None

    def geodesic(p: Array, q: Array, fraction: float) -> None:
        p[:] = geometry.geodesic(p.copy(), q.copy(), fraction)

    outcome: int = _rule.py_func(nearest, geodesic, state, y)  # type: ignore[attr-defined]
    return outcome if np.isfinite(state.weights).all() else DIVERGED
