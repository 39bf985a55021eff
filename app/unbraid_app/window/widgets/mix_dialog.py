"""Asks how to mix the user's own sources."""

from PySide6.QtWidgets import QWidget

from unbraid.data.mixture import Mixture
from unbraid.separation.trials.mixing import matrix_for
from unbraid.separation.trials.settings import MixingSettings
from unbraid_app.window.widgets.basics import label
from unbraid_app.window.widgets.settings_dialog import SettingsDialog
from unbraid_app.window.widgets.settings_form import SettingsForm


class MixDialog(SettingsDialog):
    def __init__(self, parent: QWidget, sources: Mixture) -> None:
        super().__init__(parent, "Mix for a trial", SettingsForm(MixingSettings))
        self._sources = sources
        self.form.suggest({"matrix": "random, or rows such as 1 0.5; 0.4 1", "snr": "no noise"})
        about = (
            f"Takes the {sources.channels} loaded channels as true sources and mixes them, so that a run can "
            "be scored against the right answer. Your files are not changed."
        )
        self.arrange("Mix", label(about, "muted", wrap=True), self.form)

    def _check(self, settings: MixingSettings) -> None:
        matrix_for(self._sources, settings)
