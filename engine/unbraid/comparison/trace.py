"""What one rule has done so far."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from unbraid.data.arrays import Array

MEASURES = ("step", "seconds", "kinetic", "potential", "heat", "orthonormality", "gradient", "sir")


class RuleStatus(StrEnum):
    UNFINISHED = "unfinished"
    SETTLED = "settled"
    STALLED = "stalled"
    STEP_LIMIT = "step limit"
    OFF_MANIFOLD = "left the manifold"
    DIVERGED = "diverged"


class RuleTrace(NamedTuple):
    outcome: RuleStatus
    frame: Array
    """W."""
    lowest: float
    """The least U that it has met on the manifold."""
    measures: Mapping[str, Array]
    """Each of `MEASURES`, at the start and after each step."""
    path: Array
    """The first three entries of W's first column, at the same times."""
