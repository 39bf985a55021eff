"""What every separation offers to whoever steps it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from typing import Any

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Progress, finish
from unbraid.dsp.sir import Scores
from unbraid.dynamics.driver import Driver, Stage
from unbraid.dynamics.snapshot import Snapshot
from unbraid.separation.result import Result
from unbraid.separation.settings import SeparationSettings


class Stepping(ABC):
    """Nothing happens but through `steps`, so a caller pauses or stops the fit by not asking for more."""

    most_judged = 150
    """How many steps of a run are worth the time to judge."""

    def __init__(
        self, mixture: Mixture, settings: SeparationSettings, stages: Iterable[Stage | Progress]
    ) -> None:
        self.mixture = mixture
        self.settings = settings
        self._driver = Driver(stages)

    def steps(self) -> Generator[Progress | Snapshot, None, None]:
        """Progress while preparing, then a snapshot a step. Call it again to carry on past the step limit."""
        return self._driver.run(self.settings.max_steps)

    def run_through(self) -> None:
        with single_threaded_blas:
            finish(self.steps())

    @property
    def converged(self) -> bool:
        return self._driver.converged

    @property
    def trace(self) -> list[Snapshot]:
        return self._driver.trace

    @property
    @abstractmethod
    def fraction_done(self) -> float: ...

    @abstractmethod
    def result(self) -> Result:
        """The result as it stands."""

    @abstractmethod
    def state_at(self, snapshot: Snapshot) -> Any:
        """What gives that step's sources: an unmixing matrix, or a room's `RoomSources`."""

    @abstractmethod
    def judge(self, snapshot: Snapshot, truth: Mixture | None) -> Scores | float:
        """That step's scores against the true sources or, without them, the dependence that is left."""

    def worth_judging(self, snapshots: Sequence[Snapshot], most: int | None = None) -> Sequence[Snapshot]:
        """An even choice, with the last among them."""
        stride = math.ceil(len(snapshots) / min(self.most_judged, most or self.most_judged))
        return snapshots[::-stride][::-1]

    def shortfall(self) -> list[Finding]:
        """A finding if the fit has not settled."""
        if self.converged or not self._driver.stage:
            return []
        last = self.trace[-1]
        advice = (
            "Rounding error allows no better."
            if self._driver.finished
            else "Continue, or raise the step limit."
        )
        message = (
            f"The fit stopped after {last.step} steps ({last.stage}), with a gradient of {last.gradient:.1e} "
            f"where it aimed for {self._driver.stage.tolerance:.1e}. {advice}"
        )
        return [Finding("not-converged", message)]
