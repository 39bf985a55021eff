"""Page's CUSUM test for abrupt changes: runs of samples that fit far worse than usual, however loud."""

import math
from typing import NamedTuple

import numpy as np

from unbraid.compute.jit import inline, subroutine
from unbraid.compute.state import scalars
from unbraid.data.arrays import Array
from unbraid.tracking.parts.algebra import TINY

GROUP = 8
"""Samples judged together, by their median."""
_SETTLING_GROUPS = 8
_MEMORY_GROUPS = 64
# In standard deviations. One group alone can never raise the alarm.
_SLACK, _LARGEST_Z_SCORE, _THRESHOLD = 2.0, 4.5, 6.0
_LEAST_VARIANCE = 0.005
_ROUNDING = 1e-12
"""A misfit below this share of the power is as good as none."""


class CusumDetector(NamedTuple):
    misfits: Array
    scalars: Array


def new_detector() -> CusumDetector:
    """`misfit` and `share` are the usual logarithms of the misfit and of its share of the power.

    A tracker counts in `rejected` the samples that it rejects, so that a change is dated from the first.
    """
    return CusumDetector(
        np.zeros(GROUP),
        scalars(
            filled=0,
            power=0.0,
            groups=0,
            age=0,
            misfit=0.0,
            share=0.0,
            variance=0.1,
            cusum=0.0,
            run_length=0,
            rejected=0,
            usual_misfit=math.inf,
        ),
    )


def detector_is_valid(detector: CusumDetector) -> bool:
    return bool(0 <= detector.scalars[0]["filled"] < GROUP)


@inline
def detect_change(detector: CusumDetector, misfit: float, power: float) -> int:
    """Take one sample's squared error and power. Returns how many samples ago a change began, or 0."""
    now = detector.scalars[0]
    detector.misfits[now.filled] = misfit
    now.power += power / GROUP
    now.filled += 1
    return _test_group(detector) if now.filled == GROUP else 0


@subroutine
def _test_group(detector: CusumDetector) -> int:
    """A cumulative sum of z-scores, in units of how much this stream's misfit usually varies."""
    now = detector.scalars[0]
    median = _median(detector.misfits) + _ROUNDING * now.power + TINY
    misfit = math.log(median)
    share = misfit - math.log(now.power + TINY)
    now.filled, now.power = 0, 0.0
    now.age += 1
    rate = max(1 / now.age, 0.5)
    if now.age > _SETTLING_GROUPS:
        deviation = math.sqrt(now.variance + _LEAST_VARIANCE)
        z_score = min(misfit - now.misfit, share - now.share) / deviation
        now.cusum = max(0.0, now.cusum + min(z_score, _LARGEST_Z_SCORE) - _SLACK)
        now.run_length = now.run_length + GROUP + now.rejected if now.cusum > 0 else 0
        now.groups += 1
        seen = min((misfit - now.misfit) ** 2, (3 * deviation) ** 2)
        now.variance += (seen - now.variance) / min(now.groups + 1, 8 * _MEMORY_GROUPS)
        rate = 1 / min(now.age - _SETTLING_GROUPS + 2, _MEMORY_GROUPS)
    now.rejected = 0
    now.misfit += rate * (misfit - now.misfit)
    now.share += rate * (share - now.share)
    now.usual_misfit = max(median, math.exp(now.misfit))
    if now.cusum < _THRESHOLD:
        return 0
    began: int = now.run_length
    now.age, now.cusum, now.run_length = 0, 0.0, 0
    return began


@inline
def _median(values: Array) -> float:
    """The lower of the two middle values."""
    median = 0.0
    for value in values:
        below = 0
        for other in values:
            below += other < value
        median = max(median, value if 2 * below < len(values) else 0.0)
    return median
