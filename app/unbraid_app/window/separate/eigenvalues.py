"""How many sources there seem to be, and the user's way to overrule that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox

from unbraid_app.window.plots.points import PointsPlot
from unbraid_app.window.widgets.basics import STRETCH, Card, beside_plot, button, explained, label, row

if TYPE_CHECKING:
    from unbraid.separation.result import Result

MOST_DOTS = 256


class EigenvaluePane(Card):
    chosen = Signal(int)
    """Run again, for this many sources."""

    def __init__(self) -> None:
        super().__init__()
        self.plot = PointsPlot("Eigenvalues", "Variance", "Direction", log=True)
        self.advice = label(role="muted", wrap=True)
        self.count = QSpinBox(minimum=1)
        explained(self.count, "How many sources the next run looks for.", "Number of sources")
        self.again = button("Run with this many", lambda: self.chosen.emit(self.count.value()))
        self.plot.clicked.connect(lambda x: self.count.setValue(round(x)))
        self.count.valueChanged.connect(lambda count: self.plot.set_cursor(count + 0.5))
        self.setLayout(beside_plot([self.plot], self.advice, STRETCH, row(self.count, self.again)))

    def show_result(self, result: Result) -> None:
        count, suggested, used = len(result.eigenvalues), result.suggested_components, result.count
        self.count.setMaximum(count)
        self.count.setValue(used)
        self.plot.clear_curves()
        self.plot.extend(range(1, count + 1), result.eigenvalues)
        x, y = self.plot.curves.x[:MOST_DOTS], self.plot.curves.ys[0, :MOST_DOTS]
        self.plot.show_dots(x, y, [0 if index < used else 1 for index in range(len(x))])
        self.plot.count_along(count)
        self.plot.divider.set(suggested + 0.5, f"{suggested} suggested")
        self.advice.setText(
            f"Suggested: {suggested} of {count}. This run found {used}.\n{result.eigenvalue_note}"
        )
