"""The same settings over a folder: choose, run, and watch the table fill."""

from typing import Any

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QHeaderView,
    QProgressBar,
    QTableWidgetItem,
    QWidget,
)

from unbraid.batches.run import run_batch
from unbraid.batches.settings import BatchSettings
from unbraid.batches.summary import TITLES, BatchRow, BatchSummary
from unbraid.data.errors import InputError
from unbraid.data.progress import Progress
from unbraid.files.atomic import ResultsExist
from unbraid.files.settings import ReadingSettings
from unbraid.tasks.destination import Destination
from unbraid.tasks.listing import task_named
from unbraid.tasks.recipe import Recipe
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import (
    STRETCH,
    button,
    card,
    column,
    explained,
    holder,
    label,
    row,
    scrolling,
    set_role,
    tooltip,
)
from unbraid_app.window.widgets.dialogs import confirm
from unbraid_app.window.widgets.export_dialog import FolderField, format_box
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.widgets.status import explain
from unbraid_app.window.worker import Worker

_SHOWN = ("File", "Status", "Method", "Seconds", "Message")
_ADVICE = "Each recording gets a folder of results. Those that are done already are not done again."


class BatchDialog(QDialog):
    faulted = Signal(str, str)
    """An unexpected error's message and details."""

    def __init__(self, parent: QWidget, recipe: Recipe) -> None:
        """It starts from the page's choices, and from the folder of the recording that is open there."""
        super().__init__(parent)
        self.setWindowTitle(f"Batch: {recipe.task}")
        self._task = recipe.task
        self.resize(1080, 600)
        self.worker = Worker(self)
        self.folder = FolderField("Recordings", "The folder whose recordings are taken, each by itself.")
        self.output = FolderField("Results", "Where each recording gets a folder of its own.")
        self.format = format_box(
            [None, *task_named(recipe.task).formats], None, nothing="By the kind of input"
        )
        explained(self.format, "The kind of file for the results.", "Format")
        self.replace = QCheckBox("Replace outdated results")
        self.replace.setToolTip(tooltip("Those made from an input or with settings that have since changed."))
        self.choice, self.reading = SettingsForm(BatchSettings), SettingsForm(ReadingSettings)
        self.form, self.options = SettingsForm(type(recipe.settings)), SettingsForm(type(recipe.options))
        self.report = QCheckBox("A web page for each")
        self.report.setToolTip(tooltip("Also save report.html, with the verdict, figures and sounds."))
        self.table, self.meter = Figures("Summary"), QProgressBar(textVisible=False)
        self.meter.setAccessibleName("Progress")
        self.note = label(_ADVICE, "muted", wrap=True)
        self.show_results = button("Show results", self._show_results)
        self.run = button("Run", self._run_or_stop, "primary")
        self._arrange()

        self.folder.line.textChanged.connect(self._suggest_output)
        self.worker.stepped.connect(self._add_rows)
        self.worker.progressed.connect(self._show_progress)
        self.worker.failed.connect(self._on_failure)
        self.worker.state_changed.connect(self._follow_worker)
        self.finished.connect(self.worker.stop)
        self.finished.connect(self.deleteLater)
        self.form.show_settings(recipe.settings)
        self.options.show_settings(recipe.without_files().options)
        self.reading.show_settings(recipe.reading)
        if recipe.files:
            self.folder.show_path(recipe.files[0].parent)
        self._follow_worker()

    def reject(self) -> None:
        if self.worker.busy:
            confirm(self, "Stop the batch? Finished results stay.", "Stop", lambda: self.done(0))
        else:
            super().reject()

    def _arrange(self) -> None:
        forms: dict[str, SettingsForm[Any]] = {
            "Files": self.choice,
            "Choices": self.options,
            "Settings": self.form,
            "Reading": self.reading,
        }
        parts = (column(label(title, "heading"), form) for title, form in forms.items() if form.editors)
        self._sidebar = card(scrolling(column(*parts, STRETCH, spacing=16)), margins=(12, 10, 12, 12))
        self._sidebar.setFixedWidth(270)
        places = QFormLayout(verticalSpacing=8)
        places.setContentsMargins(0, 0, 0, 0)
        places.addRow("Recordings", self.folder)
        places.addRow("Results", self.output)
        places.addRow("Format", row(self.format, 12, self.report, 12, self.replace, STRETCH))
        self._places = holder(places)
        self.table.show_rows([_SHOWN])
        self.table.horizontalHeader().setSectionResizeMode(len(_SHOWN) - 1, QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setResizeContentsPrecision(50)
        foot = row(self.note, self.show_results, button("Close", self.reject), self.run)
        foot.setStretch(0, 1)
        main = column(self._places, card(self.table), self.meter, foot)
        self.setLayout(row(self._sidebar, main, spacing=12, margins=12))
        self.run.setDefault(True)
        self.folder.line.setFocus()

    def _suggest_output(self) -> None:
        if (folder := self.folder.path) and not self.output.line.isModified():
            self.output.show_path(folder.parent / f"{folder.name} results")

    def _run_or_stop(self) -> None:
        if self.worker.busy:
            self.worker.stop()
            self._say("Stopped. Run carries on from here.")
            return
        try:
            settings, options, reading = (each.settings() for each in (self.form, self.options, self.reading))
            recipe, choice = Recipe(self._task, settings, options, reading=reading), self.choice.settings()
            if not (self.folder.path and self.output.path):
                raise InputError("Choose the folder of recordings, and one for the results.")
        except InputError as error:
            self._on_failure(error)
            return
        saving = self.format.currentData(), self.replace.isChecked(), self.report.isChecked()
        self.table.setRowCount(0)
        job = run_batch(
            self.folder.path, Destination(self.output.path, *saving), recipe, choice, may_spawn=True
        )
        self.worker.start(job, self._conclude)

    def _add_rows(self, rows: list[BatchRow]) -> None:
        first = self.table.rowCount()
        self.table.setRowCount(first + len(rows))
        for down, each in enumerate(rows, first):
            cells = dict(zip(TITLES, each.cells, strict=True))
            findings = f" Findings: {', '.join(each.findings)}." * bool(each.findings)
            cells["Message"] = each.message + findings
            for across, title in enumerate(_SHOWN):
                item = QTableWidgetItem(str(cells[title]))
                item.setToolTip(tooltip(each.message + findings))
                if not each.trusted:
                    item.setForeground(QColor(THEME.colours.warning))
                self.table.setItem(down, across, item)

    def _conclude(self, summary: BatchSummary) -> None:
        self.table.setRowCount(0)
        self._add_rows(sorted(summary.rows, key=lambda each: (each.ok, each.trusted)))
        self._follow_worker()
        outdated = any(each.status == "outdated" for each in summary.rows)
        advice = " To redo the outdated, tick Replace and run again." * outdated
        self._say(
            f"{summary}{summary.caution} The table is in {summary.path.name}.{advice}",
            warn=not all(each.trusted for each in summary.rows),
        )

    def _on_failure(self, error: Exception) -> None:
        message, details = explain(error)
        self._say(message + " Tick Replace to replace them." * isinstance(error, ResultsExist), warn=True)
        if details:
            self.faulted.emit(message, details)

    def _show_progress(self, progress: Progress) -> None:
        self.meter.setValue(round(100 * progress.fraction))
        self._say(progress.label)

    def _say(self, note: str, *, warn: bool = False) -> None:
        self.note.setText(note)
        set_role(self.note, "warning" if warn else "muted")

    def _follow_worker(self) -> None:
        busy = self.worker.busy
        self.run.setText("Stop" if busy else "Run")
        self.meter.setVisible(busy)
        self.show_results.setEnabled(self.table.rowCount() > 0)
        for part in (self._sidebar, self._places):
            part.setEnabled(not busy)

    def _show_results(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.output.path)))
