"""Asks how large one plot is to be saved."""

from typing import ClassVar

from PySide6.QtWidgets import QWidget

from unbraid_app.window.plots.saving import FigureSettings
from unbraid_app.window.widgets.settings_dialog import SettingsDialog
from unbraid_app.window.widgets.settings_form import SettingsForm


class FigureDialog(SettingsDialog):
    _last: ClassVar[FigureSettings] = FigureSettings(width=85, height=60, dpi=600)
    """A paper's figures mostly share one size."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Save for a paper", SettingsForm(FigureSettings), width=340)
        self.form.show_settings(self._last)
        self.arrange("Save…", self.form)
        self.chosen.connect(self._remember)

    def _remember(self, figure: FigureSettings) -> None:
        FigureDialog._last = figure
