"""Finds the shares of known ingredients in measured mixtures, or maps them over a scene."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from unbraid.data.mixture import Axis, Mixture
from unbraid.files.results.signals import formats_for
from unbraid.projects.recipe import Recipe
from unbraid.projects.work import Work, present
from unbraid.regression.problem import column_name
from unbraid.regression.settings import ProportionSettings
from unbraid.regression.shares.export import export_proportions
from unbraid.regression.shares.ingredients import Materials
from unbraid.regression.shares.proportions import Proportions, find_proportions
from unbraid.views import learning
from unbraid.views.signals import Signals
from unbraid_app.window.exporter import Exportable, Exporter
from unbraid_app.window.pane import Pane
from unbraid_app.window.player import Player
from unbraid_app.window.plots.charts import LinePlot, StackPlot, framed
from unbraid_app.window.plots.panel import ChannelPanel
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import button, card, column, row
from unbraid_app.window.widgets.column_list import ColumnList
from unbraid_app.window.widgets.figures import MOST_ROWS, Figures
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.worker import AnyJob


class SharesPane(Pane[Proportions]):
    materials: Materials

    def __init__(self, page: Page, exporter: Exporter) -> None:
        super().__init__(page, exporter)
        self.summary, self.ingredients = (
            InputSummary(),
            ColumnList("Ingredients", "The columns that hold the known, pure spectra."),
        )
        self._columns: list[int] = []
        """The ingredients of the run under way."""
        self.as_table = button(
            "Predict a column instead",
            lambda: None,
            "link",
            tip="Read the table as rows to learn from, one by one.",
        )
        self.form = SettingsForm(ProportionSettings)
        self.bars, self.figures = StackPlot("Shares", "Share"), Figures("Shares")
        self.maps = ChannelPanel(
            "Shares", Player(self.status, self), empty="Press Run to map each ingredient."
        )
        self.spectra = LinePlot("Ingredients", "")
        self._above = QStackedWidget()
        self._above.addWidget(framed(self.bars))
        self._above.addWidget(self.maps)
        below = row(framed(self.spectra), card(column(self.figures, margins=6)))
        below.setStretch(0, 3)
        below.setStretch(1, 2)
        choices = column(self.summary, self.ingredients, self.as_table, spacing=6)
        self.arrange(choices, column(self.form), column(self._above), below)

    def open(self, materials: Materials) -> None:
        self.forget()
        self.materials, scene = materials, materials.scene
        self.summary.describe(materials.title, scene or materials.table)
        self.ingredients.offer(materials.table.names, materials.likely_ingredients)
        self.as_table.setVisible(scene is None)
        self._above.setCurrentIndex(scene is not None)
        self.spectra.label_rows(materials.table.row_labels)
        for plot in (self.spectra, self.bars):
            plot.clear_curves()
        rest = "" if scene else " The other columns are the measured mixtures."
        self.advice = [f"Tick the known ingredients and press Run.{rest}"]
        self.refresh()

    def reopen(self, work: Work) -> None:
        self.open(Materials(work.inputs["table"], work.inputs.get("scene")))
        self.form.show_settings(work.recipe.settings)
        self.ingredients.tick(work.result["columns"])
        self.show_outcome(work.result["proportions"])

    def _work(self, id: str, outcome: Proportions) -> Work:
        table, scene, files = self.materials.table, self.materials.scene, tuple(self.materials.paths)
        options = {"ingredients": [column_name(table, each) for each in self._columns]}
        recipe = Recipe.on(
            scene or table,
            "proportions",
            outcome.settings,
            files=tuple(dict.fromkeys(files)),
            options=options,
        )
        inputs, kept = present(table=table, scene=scene), {"proportions": outcome, "columns": self._columns}
        return Work(id, self.materials.title, outcome.summary[0], recipe, inputs, kept, is_demo=not files)

    def _job(self) -> AnyJob:
        self._columns = self.ingredients.ticked
        return find_proportions(self.materials, self._columns, self.form.settings())

    def _draw(self, outcome: Proportions | None) -> Sequence[str]:
        table = self.materials.table
        chosen = [table.names.index(name) for name in outcome.names] if outcome else self.ingredients.ticked
        shown, rows = chosen[: learning.MOST_BANDS] or [0], np.arange(1, table.samples + 1)
        curves = learning.FramedCurves(rows, table.data[:, shown].T, learning.rows_span(table.samples))
        self.spectra.show_curves(curves, [table.names[each] for each in shown])
        self.maps.show_signals(None)
        self.bars.show_nothing()
        self.figures.show_records([])
        if outcome is None:
            return []
        if outcome.scene:
            maps = Mixture(
                outcome.shares,
                names=outcome.names,
                kind="pictures",
                picture_shape=outcome.scene.picture_shape,
            )
            self.maps.show_signals(Signals.of(maps))
            means = zip(outcome.names, outcome.mean_shares, strict=True)
            self.figures.show_rows(
                ["Ingredient", "Mean share"], [[name, f"{share:.1%}"] for name, share in means]
            )
        else:
            self.bars.label_rows(Axis("Measurement", np.array(outcome.measurements, dtype=object)))
            stack = learning.stacked(*learning.thinned_rows(outcome.shares), outcome.names, bars=True)
            self.bars.show_stack(stack, (0.4, len(outcome.shares) + 0.6))
            named = zip(outcome.measurements[:MOST_ROWS], outcome.shares, strict=False)
            cells = [[name, *(f"{share:.1%}" for share in shares)] for name, shares in named]
            self.figures.show_rows(["Measurement", *outcome.names], cells)
        return outcome.summary

    def _exportable(self, outcome: Proportions) -> Exportable:
        return Exportable(
            write=partial(export_proportions, outcome),
            formats=formats_for(outcome.scene) if outcome.scene else ["csv"],
            plots=self._shown_plots(),
            inputs=outcome.paths,
            folder_name=f"{outcome.paths[0].stem if outcome.paths else 'Demo'} proportions",
            note="A report is saved beside the shares.",
        )
