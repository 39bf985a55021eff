"""The demo in which GG, EG and SG learn the same blend."""

from collections.abc import Sequence

import numpy as np

from unbraid.projects.recipe import Recipe
from unbraid.projects.work import Work
from unbraid.regression.race import INPUTS, RUNS, SAMPLES, TRUTHS, Race, export_race, race
from unbraid.regression.settings import RaceSettings
from unbraid.views.learning import FramedCurves, rows_span
from unbraid_app.window.exporter import Exportable, Exporter
from unbraid_app.window.pane import Pane
from unbraid_app.window.plots.charts import LinePlot, framed
from unbraid_app.window.regress import RACE
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import card, column, label, row
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.worker import AnyJob

_STORY = (
    f"{INPUTS} random inputs, {SAMPLES:,} samples, and the mean of {RUNS} runs. Each target blends the inputs "
    "by counts that are drawn from the true weights."
)
_ADVICE = (
    "Steps are matched to one steady error, and gaps under 15% are ties. Try a dense truth or 10 trials."
)


class RacePane(Pane[Race]):
    def __init__(self, page: Page, exporter: Exporter) -> None:
        super().__init__(page, exporter)
        self.advice = [_ADVICE]
        self.form, self.figures = SettingsForm(RaceSettings), Figures("Results")
        self.excess = LinePlot("Excess error", "Share of the noise", log=True, x_label="Sample")
        self.weights = LinePlot("Settled weights", "Weight", x_label="Input")
        below = row(framed(self.weights), card(column(self.figures, margins=6)))
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        self.arrange(
            column(label(_STORY, "muted", wrap=True)), column(self.form), column(framed(self.excess)), below
        )

    def reopen(self, work: Work) -> None:
        self.form.show_settings(work.recipe.settings)
        self.forget()
        self.show_outcome(work.result["race"])

    def _work(self, id: str, outcome: Race) -> Work:
        recipe = Recipe("race", outcome.settings)
        return Work(id, RACE.title, outcome.headline, recipe, {}, {"race": outcome}, is_demo=True)

    def _job(self) -> AnyJob:
        return race(self.form.settings())

    def _draw(self, outcome: Race | None) -> Sequence[str]:
        self.figures.show_records([runner.cells for runner in outcome.runners] if outcome else [])
        if outcome is None:
            self.excess.show_nothing()
            self.weights.show_nothing()
            return []
        names = [runner.method.upper() for runner in outcome.runners]
        excess = np.array([runner.excess for runner in outcome.runners])
        self.excess.show_curves(
            FramedCurves(np.arange(SAMPLES) + 1, excess, rows_span(SAMPLES), log=True), names
        )
        weights = np.array([*(runner.weights for runner in outcome.runners), TRUTHS[outcome.settings.truth]])
        self.weights.show_curves(
            FramedCurves(np.arange(INPUTS) + 1, weights, rows_span(INPUTS)), [*names, "truth"]
        )
        return [outcome.headline, _ADVICE]

    def _exportable(self, outcome: Race) -> Exportable:
        return Exportable(
            write=lambda folder, _, overwrite: export_race(outcome, folder, overwrite),
            formats=["csv"],
            plots=self._shown_plots(),
            inputs=[],
            folder_name="Race",
            note="The learning curves, and a report with the matched steps.",
        )
