"""Finds the shares of known ingredients in measured mixtures, or maps them over a scene."""

import numpy as np

from unbraid.data.errors import InputError
from unbraid.data.mixture import Axis
from unbraid.data.verdict import Verdict
from unbraid.regression.problem import column_name
from unbraid.regression.shares.ingredients import Materials
from unbraid.regression.shares.proportions import ProportionsResult
from unbraid.regression.shares.task import ProportionsOptions
from unbraid.views import learning
from unbraid_app.window.player import Player
from unbraid_app.window.plots.charts import LinePlot, StackPlot, framed
from unbraid_app.window.plots.panel import ChannelPanel
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import button, card, column, row, stack
from unbraid_app.window.widgets.column_list import ColumnList
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.status import Status


class ProportionsPage(TaskPage[ProportionsResult]):
    task, has_steps = "proportions", False

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.ingredients = ColumnList("Ingredients", "The columns that hold the known, pure spectra.")
        tip = "Read the table as rows to learn from, one by one."
        self.as_table = button("Predict a column instead", lambda: None, "link", tip=tip)
        self.bars, self.figures = StackPlot("Shares", "Share"), Figures("Shares")
        self.maps = ChannelPanel("Shares", Player(status, self), empty="Press Run to map each ingredient.")
        self.spectra = LinePlot("Ingredients", "")
        self._above = stack(framed(self.bars), self.maps)
        below = row(framed(self.spectra), card(self.figures), shares=[3, 2])
        choices = column(self.summary, self.ingredients, self.as_table, spacing=6)
        self.arrange(choices, column(self.form), column(self._above), below)

    @property
    def materials(self) -> Materials:
        return Materials(**self.work.inputs)

    def _show_input(self) -> None:
        materials, scene = self.materials, self.materials.scene
        self.summary.describe(materials.title if scene else self.work.title, scene or materials.table)
        ticked = self.result.ingredients if self.result else materials.likely_ingredients
        self.ingredients.offer(materials.table.names, ticked)
        self.as_table.setVisible(scene is None)
        self._above.setCurrentIndex(scene is not None)
        self.spectra.label_rows(materials.table.row_labels)
        self.spectra.clear_curves()

    def _show_result(self, result: ProportionsResult | None) -> None:
        shown = result.ingredients if result else self.ingredients.ticked
        self.spectra.show_chart(self.materials.chart(shown or [0]))
        self.maps.show_signals(result.maps() if result else None)
        self.figures.show_rows(result.rows() if result else [])
        self.bars.show_nothing()
        if result and result.measurements:
            self.bars.label_rows(Axis("Measurement", np.array(result.measurements, dtype=object)))
            bands = learning.stacked(*learning.thinned_rows(result.shares), result.names, bars=True)
            self.bars.show_stack(bands, (0.4, len(result.shares) + 0.6))

    def _advice(self) -> Verdict:
        rest = "" if self.materials.scene else " The other columns are the measured mixtures."
        return Verdict("Ready.", [f"Tick the known ingredients and press Run.{rest}"])

    def _options(self) -> ProportionsOptions:
        table = self.materials.table
        if not (ticked := self.ingredients.ticked):  # To name none would be to take the likely ones.
            raise InputError(f"{table.title}: choose two or more ingredients.")
        return ProportionsOptions(tuple(column_name(table, each) for each in ticked))
