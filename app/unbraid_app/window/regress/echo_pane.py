"""Cancels a reference in a microphone's recording, to be heard before and after."""

from collections.abc import Sequence
from functools import partial

from unbraid.data.mixture import Mixture
from unbraid.files.formats import SOUND_FORMATS
from unbraid.projects.recipe import Recipe
from unbraid.projects.work import Work
from unbraid.regression.echo.cancelling import Cancelled, cancel
from unbraid.regression.echo.export import export_cancelled
from unbraid.regression.settings import EchoSettings
from unbraid.views import learning
from unbraid.views.before_and_after import after, before
from unbraid_app.window.exporter import Exportable, Exporter
from unbraid_app.window.pane import Pane
from unbraid_app.window.plots.charts import LinePlot, framed
from unbraid_app.window.plots.pair import PanelPair
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import button, column, label, row
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.worker import AnyJob


class EchoPane(Pane[Cancelled]):
    reference: Mixture
    microphone: Mixture

    def __init__(self, page: Page, exporter: Exporter) -> None:
        super().__init__(page, exporter)
        self.advice = ["Check which recording is the reference, and press Run. No setting is needed."]
        self.summaries = InputSummary(), InputSummary()
        self.swap = button(
            "Swap them",
            lambda: self.open(self.microphone, self.reference),
            "link",
            tip="Take the other recording as the reference.",
        )
        self.form = SettingsForm(EchoSettings)
        self.panels = PanelPair(
            self.status, "Before", "After", [], "Press Run to remove the echo or the noise."
        )
        self.view_actions = self.panels.menu_actions
        self.levels = LinePlot("Level", "dB of full scale", x_label="Time (s)")
        self.taps = LinePlot("Filter", "Tap", x_label="Delay (ms)")
        reference, microphone = self.summaries
        choices = column(
            label("Reference", "hint"),
            reference,
            4,
            label("Microphone", "hint"),
            microphone,
            self.swap,
            spacing=2,
        )
        self.arrange(
            choices, column(self.form), column(self.panels), row(framed(self.levels), framed(self.taps))
        )

    def open(self, reference: Mixture, microphone: Mixture) -> None:
        self.forget()
        self.reference, self.microphone = reference, microphone
        is_one_file = reference.paths == microphone.paths
        options = (), ("rate", "span") if is_one_file else ("rate", "span", "channels")
        for summary, sound, offered in zip(self.summaries, (reference, microphone), options, strict=True):
            summary.describe(sound.names[0] if is_one_file else sound.title, sound, offered=offered)
        self.panels.show_mixture(before(reference, microphone))
        self.refresh()

    def open_again(self, pair: tuple[Mixture, Mixture]) -> None:
        """The same two, newly read. The sides of one file keep their roles."""
        self.open(
            *(pair if pair[0].names == self.reference.names or pair[0].paths != pair[1].paths else pair[::-1])
        )

    def forget(self) -> None:
        self.panels.player.stop()
        super().forget()

    def reopen(self, work: Work) -> None:
        self.open(work.inputs["reference"], work.inputs["microphone"])
        self.form.show_settings(work.recipe.settings)
        self.show_outcome(work.result["cancellation"])

    def _work(self, id: str, outcome: Cancelled) -> Work:
        """The files are named in the order in which they were read, since channels are chosen in the last."""
        reference, microphone = outcome.reference, outcome.microphone
        swap = bool(reference.storage.side) or (
            "channels" in reference.storage.choices and reference.paths != microphone.paths
        )
        first, last = (microphone, reference) if swap else (reference, microphone)
        files = tuple(dict.fromkeys(first.paths + last.paths))
        recipe = Recipe.on(last, "cancel", outcome.settings, files=files, options={"swap": swap})
        inputs = {"reference": reference, "microphone": microphone}
        return Work(id, microphone.title, outcome.summary[0], recipe, inputs, {"cancellation": outcome})

    def _job(self) -> AnyJob:
        return cancel(self.reference, self.microphone, self.form.settings())

    def _draw(self, outcome: Cancelled | None) -> Sequence[str]:
        self.panels.outputs.show_signals(after(outcome.microphone, outcome.cleaned) if outcome else None)
        if outcome is None:
            self.levels.show_nothing()
            self.taps.show_nothing()
            return []
        levels = learning.level_curves([outcome.cleaned, outcome.microphone.data], outcome.rate)
        self.levels.show_curves(levels, ["after", "before"])
        delays = outcome.tap_times * 1e3
        self.taps.show_curves(learning.FramedCurves(delays, outcome.taps.T[:1], (delays[0], delays[-1])))
        return outcome.summary

    def _exportable(self, outcome: Cancelled) -> Exportable:
        return Exportable(
            write=partial(export_cancelled, outcome),
            formats=SOUND_FORMATS,
            plots=self._shown_plots(),
            inputs=[*outcome.microphone.paths, *outcome.reference.paths],
            folder_name=f"{outcome.microphone.paths[0].stem} cleaned",
            note="The filter's taps (CSV) and a report are saved beside the cleaned sound.",
        )
