"""The vector operations of BLAS, real or complex and in place, for vectors too short to repay a call to it."""

from typing import Any

from unbraid.compute.jit import inline
from unbraid.data.arrays import Array


@inline
def dot(a: Array, b: Array) -> Any:
    """a^H b."""
    result = a.dtype.type(0)
    for i in range(len(a)):
        result += a[i].conjugate() * b[i]
    return result


@inline
def total(values: Array) -> float:
    result = 0.0
    for i in range(len(values)):
        result += values[i]
    return result


@inline
def add(target: Array, factor: Any, source: Array) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inline
def assign(target: Array, factor: Any, source: Array) -> None:
    for i in range(len(target)):
        target[i] = factor * source[i]


@inline
def clear(target: Array) -> None:
    for i in range(len(target)):
        target[i] = 0
