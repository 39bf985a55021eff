"""One fit, as a stream of steps: screening, the choice of a method, and that method's stages."""

from collections.abc import Generator, Sequence

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.findings import Finding, listing
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Progress
from unbraid.dynamics.driver import Driver
from unbraid.dynamics.snapshot import Snapshot
from unbraid.separation.methods.method import Assessment
from unbraid.separation.methods.registry import METHODS
from unbraid.separation.replay import Replay, Trajectory, evenly
from unbraid.separation.screening.outcome import Screening
from unbraid.separation.separator import Separator
from unbraid.separation.settings import SeparationSettings
from unbraid.views.signals import Signals

_REPLAY_BYTES = 1 << 22
"""Of unmixing matrices."""


class Separation(Driver, Trajectory):
    """Nothing is fitted but through `steps`, so a caller pauses or stops the fit by not asking for more."""

    def __init__(self, mixture: Mixture, settings: SeparationSettings) -> None:
        """A mosaic must have been split."""
        screening = Screening(mixture, settings)
        suited = (name for name in reversed(METHODS) if METHODS[name].suits(screening))
        self.settings = settings
        self.method = METHODS[settings.named_method or next(suited)](screening)
        super().__init__(self.method.stages())

    def steps(self) -> Generator[Progress | Snapshot, None, None]:
        """Progress while preparing, then a snapshot a step. Call it again to carry on past the step limit."""
        return self.run(self.settings.max_steps)

    def separator_at(self, snapshot: Snapshot) -> Separator:
        return self.method.separator_at(snapshot)

    def signals_at(self, snapshot: Snapshot) -> Signals:
        return self.method.signals_at(snapshot)

    def worth_judging(self, snapshots: Sequence[Snapshot]) -> Sequence[Snapshot]:
        return evenly(snapshots, self.method.most_judged)

    def replay(self, trace: Sequence[Snapshot]) -> Replay:
        """Of a result's own trace, since the fit may have moved on."""
        with single_threaded_blas:
            affordable = max(2, _REPLAY_BYTES // self.separator_at(trace[-1]).unmixing.nbytes)
            chosen = evenly(trace, min(self.method.most_judged, affordable))
            return Replay([each.step for each in chosen], list(map(self.separator_at, chosen)))

    def assess(self) -> Assessment:
        """The answer as it stands, with all that was found on the way."""
        method = self.method
        found = method.assess(self.trace[-1])
        findings = [*self.shortfall(), *method.mixture.findings, *found.findings]
        if unused := [f"{each.label} ({each.flag})" for each in self.settings.unused_by(method.name)]:
            message = (
                f"The {method.name} method was chosen, so these settings went unused: {listing(unused)}."
            )
            findings.append(Finding("unused", message))
        return found._replace(findings=findings)

    def shortfall(self) -> list[Finding]:
        """A finding if the fit has not settled."""
        if self.converged or not self.stage:
            return []
        last = self.trace[-1]
        advice = "Rounding error allows no better." if self.finished else "Continue, or raise the step limit."
        message = (
            f"The fit stopped after {last.step} steps ({last.stage}), with a gradient of {last.gradient:.1e} "
            f"where it aimed for {self.stage.tolerance:.1e}. {advice}"
        )
        return [Finding("not-converged", message)]
