"""Splits each sample into its outputs and a residual, leaving out gaps and outliers."""

import math
from typing import NamedTuple

import numpy as np

from unbraid.compute.blas import assign, dot
from unbraid.compute.jit import inline, subroutine, template
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.tracking.parts.algebra import TINY, combine, project, solve
from unbraid.tracking.parts.initial_estimate import InitialEstimate

# An entry is an outlier beyond these multiples of its channel's mean absolute deviation or residual. Those
# means are winsorised (an outlier counts as lying on the limit), so a level that lasts is soon accepted.
OUTLIER_DEVIATIONS, _DEVIATION_MEMORY = 10.0, 256
_OUTLIER_RESIDUALS, _RESIDUAL_MEMORY = 5.0, 128
_MOST_OUTLIERS = 1 / 3
_LONGEST_BURST = 24
"""After so many rejected samples in a row, they are taken for the new normal."""
_STANDS_OUT = 3.0
"""An outlying residual must also exceed this multiple of the sample's mean residual."""
_LEAST_SPARE_CHANNELS = 8
"""With fewer channels outside the subspace, a residual cannot tell which entry is wrong."""


class Projector(NamedTuple):
    frame: Array
    """W, as components x channels."""
    eigenvalues: Array
    mean: Array
    deviation: Array
    residual_deviation: Array
    previous: Array
    x: Array
    """The sample less the mean. NaN marks the entries that are not to be trusted."""
    y: Array
    residual: Array
    gram: Array
    column: Array
    scalars: Array
    """`noise_variance` is that of a direction outside the subspace; `used` the share of entries used."""


def new_projector(initial: InitialEstimate, minor: bool) -> Projector:
    count, channels = initial.frame.shape
    kind = initial.frame.dtype
    return Projector(
        frame=initial.frame.copy(),
        eigenvalues=initial.eigenvalues.copy(),
        mean=initial.mean.copy(),
        deviation=initial.deviation.copy(),
        residual_deviation=initial.deviation.copy() if minor else initial.residual_deviation.copy(),
        previous=np.zeros(channels, kind),
        x=np.zeros(channels, kind),
        y=np.zeros(count, kind),
        residual=np.zeros(channels, kind),
        gram=np.zeros((count, count), kind),
        column=np.zeros((count, 1), kind),
        scalars=scalars(
            minor=minor,
            noise_variance=initial.noise_variance,
            used=1.0,
            rejected_in_a_row=0,
            least_deviation=0.01 * float(initial.deviation.mean()),
        ),
    )


@inline
def centre_sample(x: Array, row: Array, mean: Array, previous: Array, gap: float) -> tuple[int, int, int]:
    """x <- row - mean, or `gap` where unknown. Counts the entries that are unknown, not zero, and new."""
    gaps, nonzero, fresh = 0, 0, 0
    for i in range(len(row)):
        known = abs(row[i]) < math.inf
        x[i] = row[i] - mean[i] if known else gap
        gaps += not known
        nonzero += known & (row[i] != 0)
        fresh += known & (row[i] != previous[i])
    return gaps, nonzero, fresh


@template
def fit_sample(projector: Projector, row: Array, output: Array) -> bool:
    """Fit one sample and give its outputs. False if it teaches nothing: silent, missing or a repeat."""
    x, previous = projector.x, projector.previous
    gaps, nonzero, fresh = centre_sample(x, row, projector.mean, previous, math.nan)
    if not nonzero:
        for j in range(len(output)):
            output[j] = math.nan if gaps == len(row) else 0.0
        return False
    if gaps:
        _refit(projector)
    else:
        assign(projector.residual, 1.0, x)
        project(projector.y, projector.frame, x)
        combine(projector.residual, -1.0, projector.y, projector.frame)
        projector.scalars[0].used = 1.0
    for j in range(len(output)):
        output[j] = projector.y[j]
    assign(previous, 1.0, row)
    return fresh > 0


@template
def reject_outliers(projector: Projector) -> bool:
    """Fit the sample again without its outliers, if it has any. False if it is one as a whole."""
    x, residual, now = projector.x, projector.residual, projector.scalars[0]
    deviation, residual_deviation = projector.deviation, projector.residual_deviation
    outliers, least = 0, now.least_deviation
    for i in range(len(x)):
        size, limit = abs(x[i]), OUTLIER_DEVIATIONS * (deviation[i] + least)
        outliers += size > limit
        x[i] = math.nan if size > limit else x[i]
        excess = (limit if size > limit else size) - deviation[i]
        deviation[i] += excess * (1 / _DEVIATION_MEMORY) if size == size else 0.0
    now.rejected_in_a_row = now.rejected_in_a_row + 1 if outliers > _MOST_OUTLIERS * now.used * len(x) else 0
    if now.rejected_in_a_row > _LONGEST_BURST:
        assign(deviation, 2.0, deviation)
    if outliers:
        _refit(projector)
    if now.rejected_in_a_row or now.minor or len(x) - len(projector.y) < _LEAST_SPARE_CHANNELS:
        return not now.rejected_in_a_row
    outliers, total = 0, 0.0
    for i in range(len(x)):
        total += abs(residual[i])
    least = _STANDS_OUT * total / len(x)
    for i in range(len(x)):
        size, limit = abs(residual[i]), _OUTLIER_RESIDUALS * residual_deviation[i]
        limit = limit if limit > least else least
        outliers += size > limit
        x[i] = math.nan if size > limit else x[i]
        excess = (limit if size > limit else size) - residual_deviation[i]
        residual_deviation[i] += excess * (1 / _RESIDUAL_MEMORY) if size > 0 else 0.0
    if outliers:
        _refit(projector)
    return True


@inline
def recentre(projector: Projector, rate: float) -> None:
    x, mean = projector.x, projector.mean
    for i in range(len(x)):
        mean[i] += rate * x[i] if x[i] == x[i] else 0.0


@subroutine
def _refit(projector: Projector) -> None:
    """Fit a sample that has gaps."""
    frame, x, y, residual = projector.frame, projector.x, projector.y, projector.residual
    for i in range(len(x)):
        residual[i] = x[i] if x[i] == x[i] else 0.0
    project(y, frame, residual)
    _allow_for_gaps(projector)
    combine(residual, -1.0, y, frame)
    if not projector.scalars[0].minor:
        for i in range(len(x)):
            residual[i] = residual[i] if x[i] == x[i] else 0.0


@template
def _allow_for_gaps(projector: Projector) -> None:
    """Give y its likeliest value, for Gaussian data with these eigenvalues and one variance elsewhere."""
    frame, x, y, gram, now = projector.frame, projector.x, projector.y, projector.gram, projector.scalars[0]
    count, gaps = len(y), 0
    for j in range(count):
        for k in range(count):
            gram[j, k] = 0
    for i in range(len(x)):
        if x[i] != x[i]:
            gaps += 1
            for j in range(count):
                for k in range(j + 1):
                    gram[j, k] += np.conj(frame[j, i]) * frame[k, i]
    now.used = 1 - gaps / len(x)
    # With M = W^H W over the gaps and P = 1 - noise_variance / eigenvalues, solve (I - M P) y = W^H x.
    # Written for P y, the matrix is definite; `sign` makes it positive.
    sign = -1.0 if now.minor else 1.0
    for j in range(count):
        for k in range(j + 1):
            gram[j, k] *= -sign
            gram[k, j] = np.conj(gram[j, k])
        gram[j, j] += 1 / _shrinkage(projector, j)
        projector.column[j, 0] = y[j]
    solve(gram, projector.column)
    for j in range(count):
        y[j] = projector.column[j, 0] / _shrinkage(projector, j)
    if now.minor:
        for i in range(len(x)):
            if x[i] != x[i]:
                for j in range(count):
                    projector.residual[i] -= projector.column[j, 0] * frame[j, i]


@inline
def _shrinkage(projector: Projector, j: int) -> float:
    """|P| for component j, kept from 0 and 1, where the equations would be singular."""
    now = projector.scalars[0]
    ratio: float = now.noise_variance / (projector.eigenvalues[j] + TINY)
    return min(max(ratio - 1, 1e-3), 1e9) if now.minor else min(max(1 - ratio, 1e-3), 1 - 1e-9)


@inline
def powers(projector: Projector) -> tuple[float, float]:
    """The squared length of what the tracker tries to make small, and of the whole sample."""
    inside = dot(projector.y, projector.y).real
    outside = dot(projector.residual, projector.residual).real
    return inside if projector.scalars[0].minor else outside, inside + outside


@inline
def reconstruct(projector: Projector, fitted: Array) -> None:
    """The sample as the subspace has it: for video, the background."""
    assign(fitted, 1.0, projector.mean)
    combine(fitted, 1.0, projector.y, projector.frame)
