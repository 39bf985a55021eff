"""Real or complex linear algebra for kernels: in place, on matrices too small to repay a call to BLAS.

A frame is stored with one component in each row, so that every long loop runs along memory.
"""

import math
from typing import Any

import numpy as np

from unbraid.compute.blas import add, assign, clear
from unbraid.compute.jit import inline, subroutine
from unbraid.data.arrays import Array

TINY = 1e-150
_SERIES_IS_EXACT = 5e-7
"""Below this |E|^2, the terms from E^5 on are lost in rounding."""


@inline
def squared(value: Any) -> Any:
    return value.real * value.real + value.imag * value.imag


@inline
def project(y: Array, frame: Array, x: Array) -> None:
    """y <- conj(frame) x. Like `combine`, it takes four rows at a time, repeating the last to fill up."""
    last = len(frame) - 1
    for j in range(0, len(frame), 4):
        k, m, n = min(j + 1, last), min(j + 2, last), min(j + 3, last)
        a = b = c = d = y.dtype.type(0)
        for i in range(len(x)):
            a += np.conj(frame[j, i]) * x[i]
            b += np.conj(frame[k, i]) * x[i]
            c += np.conj(frame[m, i]) * x[i]
            d += np.conj(frame[n, i]) * x[i]
        y[j], y[k], y[m], y[n] = a, b, c, d


@inline
def combine(target: Array, factor: float, y: Array, frame: Array) -> None:
    """target += factor y frame."""
    last = len(frame) - 1
    for j in range(0, len(frame), 4):
        k, m, n = min(j + 1, last), min(j + 2, last), min(j + 3, last)
        a, b, c, d = factor * y[j], factor * (k > j) * y[k], factor * (m > k) * y[m], factor * (n > m) * y[n]
        for i in range(len(target)):
            target[i] += a * frame[j, i] + b * frame[k, i] + c * frame[m, i] + d * frame[n, i]


@inline
def multiply(product: Array, left: Array, right: Array) -> None:
    for j in range(len(product)):
        clear(product[j])
        combine(product[j], 1.0, left[j], right)


@subroutine
def solve(matrix: Array, rows: Array) -> None:
    """Replace `rows` by matrix^-1 rows. The matrix must be positive definite, and is used up."""
    for j in range(len(matrix)):
        pivot = 1 / matrix[j, j].real
        assign(matrix[j], pivot, matrix[j])
        assign(rows[j], pivot, rows[j])
        for k in range(len(matrix)):
            if k != j:
                factor = -matrix[k, j]
                add(matrix[k], factor, matrix[j])
                add(rows[k], factor, rows[j])


@subroutine
def orthonormalise(frame: Array, moved: Array, work: Array) -> None:
    """Set `frame` to the orthonormal rows nearest to `moved`. `work` is 5 x m x m.

    The Gram matrix I + E is measured, not assumed, so rounding errors cannot pile up. Its inverse root is
    taken by the binomial series up to E^4, which is exact after a small move and is repeated after a large one.
    """
    count = len(frame)
    excess, root, factor, square, spare = work[0], work[1], work[2], work[3], work[4]
    bound = 0.0
    for j in range(count):
        project(excess[j], moved, moved[j])
        reach = 0.0
        for k in range(count):
            reach += abs(excess[j, k])
        bound = max(bound, reach)
    shrink = 1 / bound if bound > 2 else 1.0
    for turn in range(40):
        error, scale = 0.0, 1.0 if turn else shrink
        for j in range(count):
            for k in range(count):
                excess[j, k] = scale * excess[j, k] - (j == k)
                error += squared(excess[j, k])
        _multiply_commuting(square, excess, excess)
        for j in range(count):
            for k in range(count):
                spare[j, k] = 3 / 8 * (j == k) - 5 / 16 * excess[j, k] + 35 / 128 * square[j, k]
        _multiply_commuting(factor, square, spare)
        for j in range(count):
            for k in range(count):
                factor[j, k] += (j == k) - excess[j, k] / 2
                spare[j, k] = math.sqrt(shrink) * factor[j, k]
            excess[j, j] += 1
        if turn:
            _multiply_commuting(spare, factor, root)
        root, spare = spare, root
        if error < _SERIES_IS_EXACT:
            break
        _multiply_commuting(spare, factor, excess)
        _multiply_commuting(excess, spare, factor)
    multiply(frame, root, moved)


@inline
def _multiply_commuting(product: Array, left: Array, right: Array) -> None:
    """For Hermitian matrices that commute, whose product is Hermitian too."""
    for j in range(len(product)):
        for k in range(j + 1):
            total = product.dtype.type(0)
            for i in range(len(product)):
                total += left[j, i] * right[i, k]
            product[j, k], product[k, j] = total, np.conj(total)


@subroutine
def ordering_turn(covariance: Array, j: int, k: int, sign: float) -> tuple[float, Any]:
    """The cosine and sine that decorrelate outputs j and k, with the stronger (`sign` -1: weaker) first."""
    link = sign * covariance[k, j]
    angle = math.atan2(2 * abs(link), sign * (covariance[j, j].real - covariance[k, k].real)) / 2
    return math.cos(angle), math.sin(angle) * (link / abs(link) if abs(link) > 0 else link + 1)


@subroutine
def turn_rows(rows: Array, j: int, k: int, cosine: float, sine: Any) -> None:
    first, second = rows[j], rows[k]
    c, s = rows.dtype.type(cosine), rows.dtype.type(sine)
    for i in range(len(first)):
        first[i], second[i] = c * first[i] + s * second[i], c * second[i] - np.conj(s) * first[i]


@subroutine
def turn_covariance(covariance: Array, j: int, k: int, cosine: float, sine: Any) -> None:
    """Keep E[y y^H], or its inverse, true to a frame that `turn_rows` has turned."""
    turn_rows(covariance, j, k, cosine, np.conj(sine))
    for row in covariance:
        row[j], row[k] = cosine * row[j] + sine * row[k], cosine * row[k] - np.conj(sine) * row[j]
