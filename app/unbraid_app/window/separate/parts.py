"""The Separate page's widgets, workers and menus. `SeparatePage` adds the course of a run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction

from unbraid.data.mixture import Mixture
from unbraid.dynamics.snapshot import Snapshot
from unbraid.separation.screening.regions import may_be_mosaic
from unbraid.separation.settings import SeparationSettings
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.cleaning.view import Cleaning
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.plots.pair import PanelPair
from unbraid_app.window.separate.details import Details
from unbraid_app.window.separate.jobs import (
    Input,
)
from unbraid_app.window.separate.picture_tools import PictureTools
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import column, holder
from unbraid_app.window.widgets.input_tools import InputTools
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.replay import ReplayBar
from unbraid_app.window.widgets.run_controls import RunControls
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.widgets.verdict import Verdict
from unbraid_app.window.worker import State
from unbraid_app.window.workspace import export_action, workspace

_MOSAIC_OFFER = (
    "If it is a polarisation camera's raw frame, press Split the mosaic to get its four pictures. "
    "Otherwise open it together with other pictures of the same scene."
)


class SeparateParts(Page):
    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.loader, self.fitter, self.warmer = self.new_worker(), self.new_worker(), self.new_worker()
        self.appraiser = self.new_worker()
        self.exporter = Exporter(self, status)
        self.summary = InputSummary()
        self.form = SettingsForm(SeparationSettings)
        self.controls = RunControls(self.fitter)
        self.panels = PanelPair(
            status, "Mixtures", "Sources", ["Flip"], "Press Run to separate the mixtures."
        )
        self.input_tools = InputTools(self.loader)
        self.picture_tools = PictureTools(self.panels.inputs, self.form)
        self.replay = ReplayBar()
        self.details = Details(status, self.replay)
        self.traces = self.details.traces
        self.verdict = Verdict()
        self.export = export_action(self, self._export)
        self.history = History(self)
        self.cleaning = Cleaning(self, self.history, self.form, self.exporter)
        data, traces = self.cleaning.behind(self.panels, self.details)
        self.setLayout(
            workspace(
                "separate",
                inputs=holder(column(self.summary, self.input_tools, spacing=2)),
                settings=self.form,
                controls=self.controls,
                data=data,
                traces=traces,
                verdict=self.verdict,
                export=self.export,
                beside_export=self.cleaning.buttons,
            )
        )

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        cleaning = self.cleaning
        return {
            "File": [*self.input_tools.menu_actions, cleaning.choose_model, self.export, cleaning.save],
            "Edit": [
                self.history.undo,
                self.history.redo,
                cleaning.rename,
                *[cleaning.browser.mark] * cleaning.is_open,
            ],
            "Run": [*self.controls.menu_actions, self.replay.replay],
            "View": [cleaning.toggle, *(cleaning.browser if cleaning.is_open else self.panels).menu_actions],
        }

    def shut_down(self) -> None:
        self.panels.player.stop()
        self.cleaning.browser.panels.player.stop()
        self.exporter.worker.wait()

    def _show_input(self, loaded: Input) -> None:
        self.opened.emit(loaded.title)
        self.summary.describe(loaded.title, loaded.mixture)
        self.input_tools.follow(loaded)
        self.picture_tools.start_over(loaded.as_loaded, split=loaded.mosaic is not None)
        self.panels.show_mixture(loaded.mixture)
        self.cleaning.start_over(loaded.mixture)

    def _show_ready(self, mixture: Mixture) -> None:
        self.panels.outputs.show_signals(None)
        notes = [finding.message for finding in mixture.findings]
        if may_be_mosaic(mixture):
            self.verdict.say("One grey picture is not a mixture yet.", [_MOSAIC_OFFER, *notes])
        else:
            self.verdict.say("Ready.", notes or ["Press Run. No setting is needed."])

    def _show_step(self, snapshot: Snapshot) -> None:
        self.replay.caption.setText(f"Step {snapshot.step:,}: {snapshot.event or snapshot.stage}")

    def _say_if_busy(self) -> None:
        if self.fitter.state is State.RUNNING:
            self.verdict.say("Separating…")
        elif self.fitter.state is State.PAUSED:
            self.verdict.say(
                "Paused.", ["Step takes one step, Continue carries on, and Stop keeps what is here."]
            )

    def _stop_appraising(self) -> None:
        self.appraiser.stop()
        self.details.stability.worker.stop()
        self.details.tabs.setCurrentIndex(0)
        self.details.offer_result(False)

    def _export(self) -> None:
        raise NotImplementedError
