"""Cancels a reference in a microphone's recording, to be heard before and after."""

from dataclasses import replace

from unbraid.data.verdict import Verdict
from unbraid.projects.work import Work
from unbraid.regression.echo.cancelling import CancellationResult
from unbraid.tasks.recipe import Recipe
from unbraid.views.before_and_after import after, before
from unbraid_app.window.plots.charts import LinePlot, framed
from unbraid_app.window.plots.pair import PanelPair
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import button, column, label, row
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.status import Status


class CancellationPage(TaskPage[CancellationResult]):
    task, has_steps = "cancel", False

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.reference = InputSummary()
        tip = "Take the other recording as the reference."
        self.swap = button("Swap them", lambda: self.take(swapped(self.work)), "link", tip=tip)
        self.panels = PanelPair(status, "Before", "After", [], "Press Run to remove the echo or the noise.")
        self.levels = LinePlot("Level", "dB of full scale", x_label="Time (s)")
        self.taps = LinePlot("Filter", "Tap", x_label="Delay (ms)")
        roles = label("Reference", "hint"), self.reference, 4, label("Microphone", "hint"), self.summary
        traces = row(framed(self.levels), framed(self.taps))
        self.arrange(column(*roles, self.swap, spacing=2), column(self.form), column(self.panels), traces)
        self.menus["View"] = self.panels.menu_actions

    def _show_input(self) -> None:
        self.panels.player.stop()
        reference, microphone = self.work.inputs["reference"], self.work.inputs["microphone"]
        is_one_file = reference.paths == microphone.paths
        options = ("rate", "span") if is_one_file else ("rate", "span", "channels")
        for summary, sound, offered in ((self.reference, reference, ()), (self.summary, microphone, options)):
            summary.describe(sound.names[0] if is_one_file else sound.title, sound, offered=offered)
        self.panels.show_mixture(before(reference, microphone))

    def _show_result(self, result: CancellationResult | None) -> None:
        self.panels.outputs.show_signals(after(result.microphone, result.cleaned) if result else None)
        if result:
            self.levels.show_chart(result.level_chart(), (0, len(result.cleaned) / result.rate))
            self.taps.show_chart(result.filter_chart())
        else:
            self.levels.show_nothing()
            self.taps.show_nothing()

    def _advice(self) -> Verdict:
        return Verdict(
            "Ready.", ["Check which recording is the reference, and press Run. No setting is needed."]
        )

    def _read(self, recipe: Recipe) -> None:
        super()._read(_microphone_last(recipe))


def swapped(work: Work) -> Work:
    """Channels are chosen in the last file, so once some are, the files keep their order."""
    recipe = work.recipe.with_options(swap=not work.recipe.options.swap)
    inputs = {"microphone": work.inputs["reference"], "reference": work.inputs["microphone"]}
    return Work(
        inputs["microphone"].title, recipe if recipe.reading.channels else _microphone_last(recipe), inputs
    )


def _microphone_last(recipe: Recipe) -> Recipe:
    if recipe.options.swap and len(recipe.files) == 2:
        return replace(recipe, files=recipe.files[::-1]).with_options(swap=False)
    return recipe
