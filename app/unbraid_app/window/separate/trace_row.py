"""A separation's three live plots."""

import math
from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.dsp.sir import Scores
from unbraid.dynamics.snapshot import Snapshot
from unbraid.separation.replay import Trajectory
from unbraid_app.window.plots.dynamics import EnergyPlot, OrthonormalityPlot, marks_of
from unbraid_app.window.plots.traces import TracePlot
from unbraid_app.window.widgets.basics import card, row, tooltip
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import Worker

_Points = tuple[list[int], list[float], list[float]]
"""Steps, and the two curves of the separation plot."""

_SIR = (
    "Separation",
    "Mean ratio (dB)",
    "Against the true sources: SIR counts the other sources, and SDR noise too. Higher is cleaner.",
)
_BLIND = (
    "Separation (blind)",
    "Dependence left",
    "The true sources are unknown, so this shows how much the outputs still move together. Lower is better.",
)


class TraceRow(QWidget):
    def __init__(self, status: Status) -> None:
        super().__init__()
        self.energy, self.orthonormality = EnergyPlot(), OrthonormalityPlot()
        self.separation = TracePlot("Separation", "", ("SIR", "SDR"), minor_marks=True)
        self.plots = (self.energy, self.orthonormality, self.separation)
        self._truth: Mixture | None = None
        self._plotted: Trajectory | None = None
        self.scorer = Worker(self)
        self.scorer.failed.connect(status.show_error)
        self.setLayout(row(*(card(plot, margins=(6, 4, 4, 4)) for plot in self.plots)))
        self.setMinimumHeight(140)

    def start_over(self, truth: Mixture | None) -> None:
        self.scorer.stop()
        title, axis, meaning = _SIR if truth else _BLIND
        self._truth, self._plotted = truth, None
        self.separation.set_labels(title, axis, ("SIR", "SDR") if truth else ("", ""))
        self.separation.setToolTip(tooltip(meaning))
        for plot in self.plots:
            plot.clear_curves()

    def add(self, trajectory: Trajectory, snapshots: Sequence[Snapshot]) -> None:
        """Only the newest step is scored, and only if the last is done: the solver needs the cores."""
        self._plotted = trajectory
        self.add_dynamics(snapshots)
        if not self.scorer.busy:
            self.scorer.start(
                _scoring(trajectory, snapshots[-1:], self._truth),
                lambda points: self.separation.extend(*points),
            )

    def show_whole(self, trajectory: Trajectory, trace: Sequence[Snapshot], truth: Mixture | None) -> None:
        def show_scores(points: _Points) -> None:
            self.separation.clear_curves()
            self.separation.extend(*points, marks=marks_of(trace))
            self._mark_refinement(trace)

        if trajectory is not self._plotted:  # A run that has just ended keeps its curve until all is scored.
            self.start_over(truth)
        self.energy.clear_curves()
        self.orthonormality.clear_curves()
        self.add_dynamics(trace)
        self.scorer.start(_scoring(trajectory, trace, self._truth), show_scores)

    def set_cursor(self, step: int | None) -> None:
        for plot in self.plots:
            plot.set_cursor(step)

    def add_dynamics(self, snapshots: Sequence[Snapshot]) -> None:
        self.energy.add(snapshots)
        self.orthonormality.add(snapshots)
        self.separation.marks.update(marks_of(snapshots))
        self._mark_refinement(snapshots)

    def _mark_refinement(self, snapshots: Sequence[Snapshot]) -> None:
        start = next((each.step for each in snapshots if each.stage.startswith("refinement")), None)
        for plot, words, low in (
            (self.energy, "Refinement", False),
            (self.orthonormality, "Refinement:\nright angles\nno longer held", True),
            (self.separation, "Refinement", self._truth is not None),
        ):
            if plot.divider.x is None:
                plot.divider.set(start, words, low=low)


def _scoring(trajectory: Trajectory, snapshots: Sequence[Snapshot], truth: Mixture | None) -> Job[_Points]:
    """Mean SIR and SDR, or else the dependence, at an even choice of the steps with the last among them."""
    chosen = trajectory.worth_judging(snapshots)
    first: list[float] = []
    second: list[float] = []
    for snapshot in chosen:
        yield Progress("Measuring the separation", len(first) / len(chosen))
        found = trajectory.judge(snapshot, truth)
        first.append(found.sir.mean() if isinstance(found, Scores) else found)
        second.append(found.sdr.mean() if isinstance(found, Scores) else math.nan)
    return [snapshot.step for snapshot in chosen], first, second
