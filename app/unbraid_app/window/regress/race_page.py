"""The demo in which GG, EG and SG learn the same blend."""

from unbraid.data.verdict import Verdict
from unbraid.regression.race import ADVICE, INPUTS, RUNS, SAMPLES, RaceResult
from unbraid_app.window.plots.charts import LinePlot, framed
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import card, column, label, row
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.status import Status

_STORY = (
    f"{INPUTS} random inputs, {SAMPLES:,} samples, and the mean of {RUNS} runs. Each target blends the inputs "
    "by counts that are drawn from the true weights."
)


class RacePage(TaskPage[RaceResult]):
    task, has_steps = "race", False

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.figures = Figures("Results")
        self.excess = LinePlot("Excess error", "Share of the noise", log=True, x_label="Sample")
        self.weights = LinePlot("Settled weights", "Weight", x_label="Input")
        below = row(framed(self.weights), card(self.figures), shares=[1, 1])
        story = column(label(_STORY, "muted", wrap=True))
        self.arrange(story, column(self.form), column(framed(self.excess)), below)

    def _show_input(self) -> None:
        """It makes its own."""

    def _show_result(self, result: RaceResult | None) -> None:
        self.figures.show_rows(result.rows() if result else [])
        for place, plot in enumerate((self.excess, self.weights)):
            if result:
                plot.show_chart(result.figures()[place])
            else:
                plot.show_nothing()

    def _advice(self) -> Verdict:
        return Verdict("Ready.", [ADVICE])
