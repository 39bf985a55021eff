"""One component up close: its name, its spectrum, and its weights on the channels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLineEdit

from unbraid.data.arrays import Array
from unbraid.data.findings import listing
from unbraid.views.figures import Chart
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.cleaning.scalp import ScalpItem
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.plots.charts import LinePlot
from unbraid_app.window.plots.points import PointsPlot
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import STRETCH, Card, button, column, explained, label, row, tooltip

if TYPE_CHECKING:
    from unbraid.cleaning.properties import ComponentProperties
    from unbraid.separation.separator import Separator

LONGEST_NAME = 80


class Inspector(Card):
    stepped = Signal(int)
    """The user wants the component that many places on."""

    def __init__(self, history: History) -> None:
        super().__init__()
        self._history, self._component = history, 0
        self.title, self.share = label(role="heading"), label(role="muted")
        self.name = QLineEdit(placeholderText="Name it", maxLength=LONGEST_NAME)
        explained(self.name, "Your name for this source, which exports use too.", "Name")
        self.name.setAcceptDrops(False)
        self.name.setMaximumWidth(130)
        self.share.setMinimumWidth(40)  # On a small screen, the figure alone.
        self.name.editingFinished.connect(self._rename)
        self.flip = button("Flip", lambda: history.toggle_flip(self._component), "small")
        steps = (
            button("Previous", lambda: self.stepped.emit(-1), "small"),
            button("Next", lambda: self.stepped.emit(1), "small"),
        )
        self.spectrum, self.scalp, self.bars = LinePlot("Spectrum", "dB"), ScalpPlot(), WeightBars()
        self.plots = (self.scalp, self.bars, self.spectrum)
        plots = row(*self.plots, shares=[2, 3, 4])
        header = row(self.title, self.name, self.flip, self.share, STRETCH, *steps)
        self.setLayout(column(header, plots, spacing=2, margins=(10, 6, 8, 4), shares=[0, 1]))

    def show_component(
        self, separator: Separator | None, properties: ComponentProperties | None, component: int
    ) -> None:
        if component != self._component and self.name.isModified():
            self._rename()
        self._component, edits = component, self._history.edits
        self.setEnabled(separator is not None)
        self.title.setText(f"Source {component + 1}" if separator else "Source")
        self.name.setText(edits.names.get(component, ""))
        self.share.setText(f"{separator.explained_variance[component]:.1%} of variance" if separator else "")
        maps = properties and properties.maps
        self.scalp.setVisible(bool(maps))
        self.bars.setVisible(bool(properties) and not maps)
        self.spectrum.setVisible(bool(separator and properties and not separator.mixture.picture_shape))
        if separator and properties:
            is_flipped = component in edits.flips
            self.flip.setEnabled(separator.can("flip"))
            weights = properties.weights[:, component]
            self.scalp.head.show_map(properties.maps, component, is_flipped)
            if not maps:
                self.bars.show_weights(-weights if is_flipped else weights, separator.mixture.names)
            strongest = separator.mixture.names[int(np.abs(weights).argmax())]
            self.scalp.setToolTip(tooltip(f"Strongest at {strongest}; warm is positive, and the nose is up."))
            self._show_spectrum(*properties.spectrum(component), separator.mixture.rate)

    def _show_spectrum(self, frequencies: Array, levels: Array, rate: float | None) -> None:
        x_label = "Frequency (Hz)" if rate else "Cycles a sample"
        chart = Chart("Spectrum", frequencies, levels[np.newaxis], x_label=x_label, y_label="dB")
        self.spectrum.show_chart(chart, (0, (rate or 1) / 2))

    def _rename(self) -> None:
        self.name.setModified(False)
        edits = self._history.edits.renamed(self._component, self.name.text())
        self._history.record(f"naming Source {self._component + 1}", edits)


class ScalpPlot(Canvas):
    def __init__(self) -> None:
        super().__init__("Scalp map")
        self.head = ScalpItem(electrodes=True)
        self.scene().addItem(self.head)
        self.resized.connect(self._fit_head)
        self.restyle()

    def _fit_head(self) -> None:
        self.head.setRect(QRectF(self.rect()))


class WeightBars(PointsPlot):
    def __init__(self) -> None:
        self.bars = pg.BarGraphItem(x=[0], height=[0], width=0.7)
        super().__init__("Weights", "Of the strongest", "Channel")
        self._names_of_bars: Sequence[str] = ()
        self.plot.vb.addItem(self.bars, ignoreBounds=True)
        self.plot.vb.sigResized.connect(self._name_bars)

    def show_weights(self, weights: Array, names: Sequence[str]) -> None:
        self.bars.setOpts(x=np.arange(1, len(weights) + 1), height=weights)
        self.set_frame((0.5, len(weights) + 0.5), (-1.1, 1.1))
        self._names_of_bars = names
        self.setToolTip(tooltip(listing((f"{at}: {name}" for at, name in enumerate(names, 1)), most=16)))
        self._name_bars()

    def _name_bars(self) -> None:
        """By name where every name fits, and otherwise by number."""
        names, width_of = self._names_of_bars, QFontMetrics(self.small_font).horizontalAdvance
        if names and (max(map(width_of, names)) + 6) * len(names) <= self.plot.vb.width():
            self.plot.getAxis("bottom").setTicks([list(enumerate(names, 1))])
        elif names:
            self.count_along(len(names), (-1.1, 1.1))

    def restyle(self) -> None:
        super().restyle()
        self.bars.setOpts(brush=THEME.colours.accent, pen=THEME.colours.accent)
