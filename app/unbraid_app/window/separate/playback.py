"""Shows a fit's sources and plots at one step: the newest while it runs, and afterwards the one that is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from unbraid.data.mixture import Mixture
from unbraid.dynamics.snapshot import Snapshot
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.plots.pair import PanelPair
from unbraid_app.window.separate.details import Details

if TYPE_CHECKING:
    from unbraid.separation.replay import Trajectory
    from unbraid.separation.result import Result


class StepPlayback(QObject):
    def __init__(self, panels: PanelPair, details: Details, history: History) -> None:
        super().__init__(panels)
        self._panels, self._traces, self._bar, self._history = panels, details.traces, details.replay, history
        self._finished: tuple[Result, Trajectory] | None = None
        self._bar.moved.connect(self.redraw)

    def await_steps(self, truth: Mixture | None, carry_on: bool) -> None:
        self._finished = None
        self._bar.set_steps(0)
        if carry_on:
            self._traces.set_cursor(None)
        else:
            self._traces.start_over(truth)

    def add(self, trajectory: Trajectory, snapshots: Sequence[Snapshot], live: bool) -> None:
        self._traces.add(trajectory, snapshots)
        self._caption(snapshots[-1])
        sources = trajectory.signals_at(snapshots[-1])
        self._panels.suggest_spectrograms(sources.is_costly)  # Filters work on each frequency by itself.
        self._panels.outputs.show_signals(sources, live=live)

    def show_result(self, result: Result | None, solver: Trajectory | None, truth: Mixture | None) -> None:
        """A result that was reopened has a replay in place of a solver."""
        trajectory = solver or (result.replay if result else None)
        self._finished = (result, trajectory) if result and trajectory else None
        self._bar.set_steps(len(result.trace) if result else 0)
        if result and trajectory:
            self._traces.show_whole(trajectory, result.trace, truth)
            self.redraw()
        else:
            self._traces.start_over(truth)
            self._panels.outputs.show_signals(None)

    def redraw(self) -> None:
        if self._finished:
            result, trajectory = self._finished
            snapshot = result.trace[self._bar.slider.value()]
            is_last = snapshot is result.trace[-1]
            self._traces.set_cursor(None if is_last else snapshot.step)
            self._caption(snapshot)
            sources = result.separator.signals() if is_last else trajectory.signals_at(snapshot)
            self._panels.outputs.show_signals(self._history.edits.shown_on(sources))

    def _caption(self, snapshot: Snapshot) -> None:
        self._bar.caption.setText(f"Step {snapshot.step:,}: {snapshot.event or snapshot.stage}")
