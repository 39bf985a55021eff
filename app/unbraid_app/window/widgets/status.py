"""How the window talks back: progress and notes along the bottom, and problems in a banner at the top."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QPushButton, QSizePolicy, QStatusBar

from unbraid.data.errors import InputError
from unbraid_app import error_log
from unbraid_app.window.widgets.basics import button, label, row
from unbraid_app.window.worker import Worker

NOTE_MS = 15_000
NO_MEMORY = "There is not enough memory for this. Close other programs, or use a shorter recording."


class Banner(QFrame):
    """A line across the top of the window, hidden at first."""

    def __init__(self, *buttons: QPushButton) -> None:
        super().__init__()
        self.setProperty("role", "problem")
        self.words = label(wrap=True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(row(self.words, *buttons, margins=(12, 6, 6, 6), shares=[1]))
        self.hide()


class Status(QObject):
    troubled = Signal()
    """A problem has just been shown."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._workers: list[Worker] = []
        self.activity = label(role="muted")
        self.meter = QProgressBar(textVisible=False)
        self.meter.setAccessibleName("Progress")
        self.meter.setFixedWidth(180)
        self.bar = QStatusBar(sizeGripEnabled=False)
        self.bar.setContentsMargins(8, 0, 10, 0)
        self.bar.addPermanentWidget(self.activity)
        self.bar.addPermanentWidget(self.meter)
        self.meter.hide()

        self._details = ""
        self.copy_details = button("Copy details", self._copy_details)
        self._remedy: Callable[[], object] = self.dismiss
        self.remedy = button("", lambda: self._remedy())
        self.banner = Banner(self.remedy, self.copy_details, button("Dismiss", self.dismiss))
        self.problem = self.banner.words

    def new_worker(self, parent: QObject, on_error: Callable[[Exception], None] | None = None) -> Worker:
        """One whose progress the user sees and, unless `on_error` deals with them, its errors."""
        self._workers.append(worker := Worker(parent))
        worker.progressed.connect(self._show_progress)
        worker.state_changed.connect(self._show_progress)
        worker.failed.connect(on_error or self.show_error)
        return worker

    @contextmanager
    def showing_input_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.show_error(error)

    def say(self, note: str) -> None:
        self.bar.showMessage(note, NOTE_MS)

    def show_error(self, error: BaseException) -> None:
        self.show_problem(*explain(error))

    def show_problem(self, message: str, details: str = "") -> None:
        """It stays until it is dismissed or the user tries something else."""
        self._details = details
        self.copy_details.setVisible(bool(details))
        self.problem.setText(message)
        self.remedy.hide()
        self.banner.show()
        self.troubled.emit()

    def offer(self, words: str, remedy: Callable[[], object]) -> None:
        """A way out of the problem on show."""
        self._remedy = remedy
        self.remedy.setText(words)
        self.remedy.show()

    def dismiss(self) -> None:
        self.problem.clear()
        self.banner.hide()

    def _copy_details(self) -> None:
        QApplication.clipboard().setText(self._details)
        self.say(f"Copied. Errors are also logged in {error_log.log_path()}")

    def _show_progress(self) -> None:
        progress = next((worker.progress for worker in self._workers if worker.progress), None)
        self.activity.setText(progress.label if progress else "")
        self.meter.setVisible(progress is not None)
        if progress:
            self.meter.setMaximum(100 if progress.fraction else 0)  # With no maximum, the bar sweeps.
            self.meter.setValue(round(100 * progress.fraction))


def explain(error: BaseException) -> tuple[str, str]:
    """One line for the user and, for a fault of the program itself, the details that were logged."""
    if isinstance(error, InputError):
        return str(error), ""
    if isinstance(error, MemoryError):
        return NO_MEMORY, ""
    return f"{error_log.summary(error)} Your work is still open.", error_log.record(error)
