"""The three overlaid plots, and the choice of what they show."""

from collections.abc import Mapping

from PySide6.QtWidgets import QComboBox

from unbraid.comparison.overlay import Overlay
from unbraid.comparison.result import PLOTS, Comparison
from unbraid_app.window.compare.plots import OverlayPlot
from unbraid_app.window.widgets.basics import STRETCH, Card, check_box, column, explained, label, row


class CurveRow(Card):
    def __init__(self) -> None:
        super().__init__()
        self._comparison: Comparison | None = None
        self.plots = [OverlayPlot(name) for name in ("Energy", "Orthonormality", "Progress")]
        tip = "All of the energy, which should fall, or that of the motion alone."
        self.energy = self._choice("Energy", tip, {"total": "total, H", "kinetic": "kinetic, K"})
        tip = "Seconds are those of each rule's own steps, without pauses or drawing."
        self.against = self._choice("Against", tip, {"step": "steps", "seconds": "seconds"})
        self.log_x = check_box("Logarithmic", "Shows a rule of five steps beside one of five hundred.")
        self.log_x.toggled.connect(self._draw)
        choices = row(label("Energy"), self.energy, 8, label("Against"), self.against, self.log_x, STRETCH)
        self.setLayout(column(choices, row(*self.plots), spacing=2, margins=(8, 6, 6, 4)))
        self._draw()

    def show_curves(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        self._draw()

    def _choice(self, name: str, tip: str, options: Mapping[str, str]) -> QComboBox:
        box = explained(QComboBox(), tip, name)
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
