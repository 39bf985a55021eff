"""A tracker's six plots against time."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QGridLayout, QWidget

from unbraid.data.arrays import Array
from unbraid.files.stream import Stream
from unbraid.tracking.diagnostics import PLOTS, plots_for, time_label, traces_in
from unbraid.tracking.settings import TrackingSettings
from unbraid_app.window.plots.dynamics import OrthonormalityPlot
from unbraid_app.window.plots.traces import TracePlot
from unbraid_app.window.widgets.basics import card, tooltip

_MEANINGS = {
    "energy": "K is the body's kinetic energy and U its potential energy. The classic trackers have no momentum, "
    "so they have only U. Dashes mark abrupt changes.",
    "eigenvalues": "The variances of the first outputs, or for svd the singular values.",
    "residual": "The share of the signal's power that the tracker leaves unexplained.",
    "speed": "How fast the estimate turns, measured over the tracker's memory.",
    "angle": "The largest angle between the tracked subspace and the true one.",
    "sir": "Signal to interference, against the known mixing. Higher is cleaner.",
    "memory": "How many samples the tracker remembers at the moment.",
}


def _new_plot(name: str) -> TracePlot:
    if name == "orthonormality":
        return OrthonormalityPlot()
    title, y_label, log = PLOTS[name]
    curves = ("K", "U") if name == "energy" else [""] * len(traces_in(name))
    return TracePlot("Turning" if name == "speed" else title, y_label, curves, log=log)


class TraceGrid(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots = {name: _new_plot(name) for name in PLOTS}
        self.shown: dict[str, TracePlot] = {}
        self._cards = {name: card(plot, margins=(6, 4, 4, 2)) for name, plot in self.plots.items()}
        self._grid = QGridLayout(self)
        self._grid.setSpacing(8)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for each in self._cards.values():
            each.setParent(self)
        for name, words in _MEANINGS.items():
            self.plots[name].setToolTip(tooltip(words))
        self.setMinimumHeight(240)

    def start_over(self, stream: Stream, settings: TrackingSettings, knows_truth: bool) -> None:
        """Show, empty, the plots that mean something for this method."""
        wordings = plots_for(stream, settings, knows_truth)
        self.shown = {name: self.plots[name] for name in wordings}
        for name, frame in self._cards.items():
            self._grid.removeWidget(frame)
            frame.setVisible(name in wordings)
        for place, (name, plot) in enumerate(self.shown.items()):
            self._grid.addWidget(self._cards[name], *divmod(place, len(wordings) // 2))
            plot.plot.setLabel("bottom", time_label(stream))
            plot.set_labels(wordings[name].title, wordings[name].y_label)
            plot.clear_curves()

    def add(
        self, traces: Mapping[str, Sequence[float] | Array], changes: Sequence[float], span: float | None
    ) -> None:
        """With a `span`, the plots scroll and keep only that much time."""
        times, marks = traces["time"], dict.fromkeys(changes, "an abrupt change")
        absent = [float("nan")] * len(times)
        for name, plot in self.shown.items():
            plot.curves.span = span
            plot.extend(times, *(traces.get(each, absent) for each in traces_in(name)), marks=marks)
