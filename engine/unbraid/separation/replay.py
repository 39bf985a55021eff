"""A finished run's path, without its solver."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.dsp.sir import Scores
from unbraid.dynamics.snapshot import Snapshot
from unbraid.separation.judging.measures import Judge

if TYPE_CHECKING:
    from unbraid.separation.result import Result
    from unbraid.separation.stepping import Stepping

_MOST_BYTES = 1 << 22


@dataclass(frozen=True, eq=False)
class Replay:
    """It holds an even choice of the steps, and answers for any other with the next of those."""

    aligned: Mixture
    mean: Array | None
    """None for a room."""
    steps: list[int]
    states: list[Any]
    """What `Stepping.state_at` gave at each."""

    @classmethod
    def of(cls, solver: Stepping, result: Result) -> Replay:
        chosen = solver.worth_judging(result.trace, most=max(2, _MOST_BYTES // result.unmixing.nbytes))
        mean = None if result.method == "room" else result.mean
        with single_threaded_blas:
            return cls(
                result.aligned, mean, [each.step for each in chosen], list(map(solver.state_at, chosen))
            )

    def worth_judging(self, snapshots: Sequence[Snapshot]) -> Sequence[Snapshot]:
        return [each for each in snapshots if each.step in self.steps]

    def state_at(self, snapshot: Snapshot) -> Any:
        """A room's sources gather sound as they are asked for it, so only the last are handed out themselves."""
        state = self.states[bisect_left(self.steps, snapshot.step)]
        return state if self.mean is not None or state is self.states[-1] else replace(state, _kept={})

    def judge(self, snapshot: Snapshot, truth: Mixture | None) -> Scores | float:
        if isinstance(state := self.state_at(snapshot), np.ndarray):
            return self._judge(self.aligned, state, truth)
        from unbraid.separation.room.scoring import judge_room

        with single_threaded_blas:
            return judge_room(state, truth)

    @cached_property
    def _judge(self) -> Judge:
        return Judge()
