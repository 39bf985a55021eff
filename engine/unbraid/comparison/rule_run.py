"""One rule's part in a comparison: its solver, its clock and what it has recorded."""

import math
import sys
import time
from collections.abc import Callable

import numpy as np

from unbraid.comparison.rules.catalogue import RULES
from unbraid.comparison.rules.makers import Learner
from unbraid.comparison.trace import MEASURES, RuleStatus, RuleTrace
from unbraid.data.arrays import Array
from unbraid.dynamics.driver import Driver, Stage
from unbraid.dynamics.rigid_body import Mechanics
from unbraid.dynamics.settling_body import SettlingBody
from unbraid.dynamics.snapshot import Snapshot

_ON_THE_MANIFOLD = 1e-9
"""An orthonormality error so small that U can be taken at its word."""
_OFF_THE_MANIFOLD = 1e-4
_RUNAWAY = 1e6

# The thread's own time leaves out pauses and the window's drawing, but Windows counts it too coarsely.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


class RuleRun:
    def __init__(
        self,
        name: str,
        solver: Learner,
        max_steps: int,
        curvature: float,
        sir: Callable[[Array], float] | None,
    ) -> None:
        self._coasts, self._lowest = RULES[name].coasts, math.inf
        self._solver, self._curvature, self._sir = solver, curvature, sir
        self._snapshots = Driver([Stage(name, solver, tolerance=0)]).run(max_steps)
        self._max_steps = max_steps
        self._records = np.empty((len(MEASURES), max_steps + 1))
        self._path = np.empty((max_steps + 1, min(len(solver.estimate), 3)))
        self._count = 0
        self._seconds = 0.0
        self.advance(tolerance=0)

    @property
    def trace(self) -> RuleTrace:
        """A read-only view of the steps recorded so far, which later steps only add to."""
        records, path = self._records[:, : self._count], self._path[: self._count]
        records.flags.writeable = path.flags.writeable = False
        return RuleTrace(
            self.outcome, self._frame, self._lowest, dict(zip(MEASURES, records, strict=True)), path
        )

    def tune(self, mechanics: Mechanics) -> None:
        solver = self._solver
        if not isinstance(solver, SettlingBody):
            solver.work += solver.kinetic * (mechanics.mass / solver.mechanics.mass - 1)
            solver.mechanics = mechanics

    def advance(self, tolerance: float) -> None:
        started = _clock()
        try:
            snapshot = next(self._snapshots, None)
        except (ArithmeticError, np.linalg.LinAlgError):
            self.outcome = RuleStatus.DIVERGED
            return
        self._seconds += _clock() - started if self._count else 0.0
        if isinstance(snapshot, Snapshot):
            self._record(snapshot)
            self.outcome = self._judge(snapshot, tolerance)
        else:
            self.outcome = RuleStatus.STALLED

    def _record(self, snapshot: Snapshot) -> None:
        frame = self._frame = snapshot.estimate
        self._path[self._count] = frame[:3, 0]
        self._records[:, self._count] = (
            snapshot.step,
            self._seconds,
            snapshot.kinetic,
            snapshot.potential,
            snapshot.heat,
            snapshot.orthonormality,
            snapshot.gradient,
            self._sir(frame) if self._sir else math.nan,
        )
        self._count += 1
        if snapshot.orthonormality < _ON_THE_MANIFOLD:
            self._lowest = min(self._lowest, snapshot.potential)

    def _judge(self, snapshot: Snapshot, tolerance: float) -> RuleStatus:
        swing = math.sqrt(2 * abs(snapshot.kinetic) / self._curvature) if self._coasts else 0.0
        if not snapshot.orthonormality + swing < _RUNAWAY:
            return RuleStatus.DIVERGED
        settled = max(snapshot.gradient / self._curvature, swing) < tolerance
        if not settled and snapshot.step < self._max_steps:
            return RuleStatus.UNFINISHED
        if snapshot.orthonormality > _OFF_THE_MANIFOLD + settled * 10 * tolerance:
            return RuleStatus.OFF_MANIFOLD
        return RuleStatus.SETTLED if settled else RuleStatus.STEP_LIMIT
