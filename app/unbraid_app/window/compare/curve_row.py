"""The three overlaid plots, and the choice of what they show."""

from collections.abc import Mapping

from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame

from unbraid.comparison.overlay import Overlay
from unbraid.comparison.result import PLOTS, Comparison
from unbraid_app.window.compare.plots import OverlayPlot
from unbraid_app.window.widgets.basics import STRETCH, column, label, row, tooltip


class CurveRow(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._comparison: Comparison | None = None
        self.plots = [OverlayPlot(name) for name in ("Energy", "Orthonormality", "Progress")]
        self.energy = self._choice("Energy", {"total": "total, H", "kinetic": "kinetic, K"})
        self.energy.setToolTip(tooltip("All of the energy, which should fall, or that of the motion alone."))
        self.against = self._choice("Against", {"step": "steps", "seconds": "seconds"})
        self.against.setToolTip(
            tooltip("Seconds are those of each rule's own steps, without pauses or drawing.")
        )
        self.log_x = QCheckBox("Logarithmic")
        self.log_x.setToolTip(tooltip("Shows a rule of five steps beside one of five hundred."))
        self.log_x.toggled.connect(self._draw)
        choices = row(label("Energy"), self.energy, 8, label("Against"), self.against, self.log_x, STRETCH)
        self.setLayout(column(choices, row(*self.plots), spacing=2, margins=(8, 6, 6, 4)))
        self._draw()

    def show_curves(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        self._draw()

    def _choice(self, name: str, options: Mapping[str, str]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        for value, words in options.items():
            box.addItem(words, value)
        box.currentIndexChanged.connect(self._draw)
        return box

    def _draw(self) -> None:
        comparison, against, log_x = self._comparison, self.against.currentData(), self.log_x.isChecked()
        progress = comparison.progress_measure if comparison else "gradient"
        for plot, measure in zip(
            self.plots, (self.energy.currentData(), "orthonormality", progress), strict=True
        ):
            overlay = Overlay(comparison, measure, against, log_x=log_x) if comparison else None
            plot.show_overlay(overlay, PLOTS[measure].title, PLOTS[measure].y_label)
