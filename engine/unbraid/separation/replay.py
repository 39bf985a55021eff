"""A fit's separator at each of its steps, while it runs or after its solver has gone."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.mixture import Mixture
from unbraid.dsp.sir import Scores
from unbraid.dynamics.snapshot import Snapshot
from unbraid.separation.separator import Separator
from unbraid.views.signals import Signals


class Trajectory(ABC):
    @abstractmethod
    def separator_at(self, snapshot: Snapshot) -> Separator: ...

    @abstractmethod
    def worth_judging(self, snapshots: Sequence[Snapshot]) -> Sequence[Snapshot]:
        """An even choice, with the last among them."""

    def signals_at(self, snapshot: Snapshot) -> Signals:
        """That step's sources. It is quick enough to ask for on every frame."""
        return self.separator_at(snapshot).signals()

    def judge(self, snapshot: Snapshot, truth: Mixture | None) -> Scores | float:
        """That step's scores against the true sources or, without them, the dependence that is left."""
        with single_threaded_blas:
            separator = self.separator_at(snapshot)
            if not (scorer := self._scorers.get(truth)):
                self._scorers.clear()
                scorer = self._scorers[truth] = separator.scorer(truth) if truth else separator.blind_scorer()
            return scorer(separator)

    @cached_property
    def _scorers(self) -> dict[Mixture | None, Callable[[Any], Scores | float]]:
        """Only the one last used."""
        return {}


def evenly(snapshots: Sequence[Snapshot], most: int) -> Sequence[Snapshot]:
    return snapshots[:: -math.ceil(len(snapshots) / most)][::-1]


@dataclass(frozen=True, eq=False)
class Replay(Trajectory):
    """It holds an even choice of the steps, and answers for any other with the next of those."""

    steps: list[int]
    separators: list[Separator]

    def worth_judging(self, snapshots: Sequence[Snapshot]) -> Sequence[Snapshot]:
        return [each for each in snapshots if each.step in self.steps]

    def separator_at(self, snapshot: Snapshot) -> Separator:
        """A separator keeps the sources that it is asked for, so only the last is handed out itself."""
        kept: Any = self.separators[bisect_left(self.steps, snapshot.step)]
        separator: Separator = kept if kept is self.separators[-1] else replace(kept)
        return separator
