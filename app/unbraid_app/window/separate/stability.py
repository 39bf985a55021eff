"""The stability analysis: its button, its worker and its two plots."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal

from unbraid.data.findings import listing
from unbraid_app.window.plots.points import PointsPlot
from unbraid_app.window.widgets.basics import STRETCH, Card, beside_plot, button, label
from unbraid_app.window.widgets.status import Status

if TYPE_CHECKING:
    from unbraid.separation.judging.stability import Stability
    from unbraid.separation.result import Result

STABLE = 0.8
_INVITATION = "Do the same sources come back? This fits again from other starts, on resampled data."


class StabilityPane(Card):
    finished = Signal(object)
    """With the result, which now has its stability."""

    def __init__(self, status: Status) -> None:
        super().__init__()
        self.found: Stability | None = None
        self._result: Result | None = None
        self.worker = status.new_worker(self)
        self.plots = (
            PointsPlot("Stability", "Index", "Source"),
            PointsPlot("Clusters", "", "Alike is close"),
        )
        for side in ("left", "bottom"):
            self.plots[1].plot.getAxis(side).setTicks([[]])
        self.plots[1].plot.getAxis("left").setWidth(8)
        self.advice = label(role="muted", wrap=True)
        self.button = button("", self._start_or_stop)
        self.worker.state_changed.connect(self._word_button)
        self.setLayout(beside_plot(self.plots, self.advice, STRETCH, self.button))

    def offer(self, result: Result) -> None:
        """Forget any earlier analysis."""
        self.worker.stop()
        self._result, self.found = result, None
        for plot in self.plots:
            plot.show_dots([], [], [])
        self.plots[0].count_along(result.count, (0, 1.08))
        self.button.setEnabled(result.separator.can("stability"))
        self.advice.setText(result.separator.refusals.get("stability", _INVITATION))
        self._word_button()
        if result.stability:
            self._show(result.stability)

    def _word_button(self) -> None:
        self.button.setText("Stop checking" if self.worker.busy else "Check stability")

    def _start_or_stop(self) -> None:
        if self.worker.busy:
            self.worker.stop()
        elif self._result:
            self.worker.start(self._result.adding(stability=True), self._finish)

    def _finish(self, checked: Result) -> None:
        assert checked.stability
        self._show(checked.stability)
        self.finished.emit(checked)

    def _show(self, found: Stability) -> None:
        self.found = found
        runs, count = found.likeness.shape
        index, clusters = self.plots
        index.show_dots(range(1, count + 1), found.index, range(count))
        index.count_along(count, (min(0, found.index.min() - 0.08), 1.08))
        x, y = found.places.reshape(-1, 2).T
        reach = 1.15 * float(np.abs(found.places).max()) or 1
        clusters.show_dots(x, y, list(range(count)) * runs)
        clusters.set_frame((-reach, reach), (-reach, reach))
        loose = [number for number, value in enumerate(found.index, 1) if value < STABLE]
        outcome = (
            f"Unstable, with an index below {STABLE}: {listing(loose)}."
            if loose
            else "Every source is stable."
        )
        self.advice.setText(f"{outcome}\nEach of {runs - 1} more fits adds a dot to each source's cluster.")
