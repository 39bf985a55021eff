"""Asks where results go, and in which formats."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QLineEdit, QWidget

from unbraid_app.window.plots.saving import PLOT_FORMATS, FigureSettings
from unbraid_app.window.widgets.basics import button, check_box, explained, label, row
from unbraid_app.window.widgets.settings_dialog import SettingsDialog
from unbraid_app.window.widgets.settings_form import SettingsForm


@dataclass(frozen=True)
class ExportChoice:
    folder: Path
    format: str
    plot_format: str | None
    figure: FigureSettings = field(default_factory=FigureSettings)
    report: bool = False


class ExportDialog(SettingsDialog):
    """Its `form` is for the size of the plots."""

    def __init__(self, parent: QWidget, suggested: ExportChoice, formats: Sequence[str], note: str) -> None:
        super().__init__(parent, "Export", SettingsForm(FigureSettings), width=560)
        self.folder = FolderField("Folder", "Where the results go. It is made if need be.", suggested.folder)
        self.format = format_box(formats, suggested.format)
        explained(self.format, "The kind of file for the results.", "Format")
        self.plot_format = format_box([*PLOT_FORMATS, None], suggested.plot_format)
        tip = "The kind of file for the plots. SVG and PDF stay sharp at any size."
        explained(self.plot_format, tip, "Plots")
        self.form.show_settings(suggested.figure)
        tip = "A single file that opens in any browser, to keep or to send."
        self.report = check_box("One web page with the verdict, settings, figures and sounds", tip)
        self.report.setChecked(suggested.report)
        self.folder.line.textChanged.connect(lambda: self.yes.setEnabled(bool(self.folder.path)))
        self.plot_format.currentIndexChanged.connect(self._follow_plot_format)
        self._follow_plot_format()

        rows = QFormLayout(verticalSpacing=8)
        rows.addRow("Folder", self.folder)
        rows.addRow("Format", self.format)
        rows.addRow("Plots", self.plot_format)
        rows.addRow("", self.form)
        rows.addRow("Report", self.report)
        self.arrange("Export", rows, label(note, "muted", wrap=True), icon="export")

    def _choice(self) -> ExportChoice:
        assert self.folder.path
        figure = self.form.settings() if self.plot_format.currentData() else FigureSettings()
        formats = self.format.currentData(), self.plot_format.currentData()
        return ExportChoice(self.folder.path, *formats, figure, self.report.isChecked())

    def _follow_plot_format(self) -> None:
        self.form.setEnabled(bool(self.plot_format.currentData()))


class FolderField(QWidget):
    """A folder to type or to choose."""

    def __init__(self, name: str, tip: str, path: Path | None = None) -> None:
        super().__init__()
        self.line, self._beside = QLineEdit(), Path.home()
        explained(self.line, tip, name)
        self.setLayout(row(self.line, button("Choose…", self._browse)))
        if path:
            self.show_path(path)

    @property
    def path(self) -> Path | None:
        """A bare name goes beside the suggestion, since a window's working folder could be anywhere."""
        text = self.line.text().strip().strip('"')
        return self._beside / os.path.expanduser(text) if text else None  # noqa: PTH111, as Path's can raise

    def show_path(self, path: Path) -> None:
        self._beside = path.parent
        self.line.setText(str(path))

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, self.line.accessibleName(), str(self._beside)):
            self.show_path(Path(folder))
            self.line.setModified(True)


def format_box(values: Sequence[str | None], current: str | None, nothing: str = "None") -> QComboBox:
    box = QComboBox()
    for value in values:
        box.addItem(value.upper() if value else nothing, value)
    box.setCurrentIndex(values.index(current) if current in values else 0)
    return box
