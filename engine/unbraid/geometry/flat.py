"""Flat space under a constant metric, whose geodesics are straight lines. All work in place."""

from unbraid.compute.blas import dot
from unbraid.compute.jit import kernel
from unbraid.data.arrays import Array


@kernel
def nearest(p: Array, x: Array, y: float, q: Array, inverse_metric: Array) -> bool:
    """Set `q` to the point with <x, q> = y that is nearest `p`. False if there is none.

    `inverse_metric` has no rows for the identity, one for a diagonal, or all of them.
    """
    size = len(p)
    if len(inverse_metric) == 0:
        for i in range(size):
            q[i] = x[i]
    elif len(inverse_metric) == 1:
        for i in range(size):
            q[i] = inverse_metric[0, i] * x[i]
    else:
        for i in range(size):
            q[i] = dot(x, inverse_metric[i])
    length = dot(x, q)
    if not length > 1e-300:
        return False
    reach = (y - dot(x, p)) / length
    for i in range(size):
        q[i] = p[i] + reach * q[i]
    return True


@kernel
def geodesic(p: Array, q: Array, fraction: float) -> None:
    """Move `p` that fraction of the way to `q`."""
    for i in range(len(p)):
        p[i] += fraction * (q[i] - p[i])
