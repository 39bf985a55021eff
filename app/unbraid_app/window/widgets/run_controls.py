"""Run, Pause, Continue, Step and Stop for one worker."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from unbraid_app.window.icons import set_icon
from unbraid_app.window.widgets.basics import ActionButton, action, column, row
from unbraid_app.window.worker import State, Worker


class RunControls(QWidget):
    """The page answers `run_requested` and `continue_requested` by starting a job on the worker."""

    run_requested = Signal(bool)
    continue_requested = Signal(bool)
    """Carry on with a run that ended early. Both say whether the job is to start paused."""
    stopped = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._can_continue = False
        tip = "Start afresh with the settings shown."
        self.run = action(self, "&Run", lambda: self.run_requested.emit(False), "Ctrl+R", icon="run", tip=tip)
        tip = "Hold the run between two steps, or carry on."
        self.pause = action(self, "&Pause", self._pause_or_continue, "Ctrl+P", icon="pause", tip=tip)
        self.step = action(self, "S&tep", self._step, "Ctrl+T", icon="step", tip="Take one step.")
        self.stop = action(self, "&Stop", self._stop, "Ctrl+.", icon="stop", tip="End the run here.")
        self.menu_actions = [self.run, self.pause, self.step, self.stop]
        lesser = row(
            *(ActionButton(each, "tight") for each in self.menu_actions[1:]), spacing=4, shares=[3, 2, 2]
        )
        self.setLayout(column(ActionButton(self.run, "primary"), lesser, spacing=6))
        worker.state_changed.connect(self._follow)
        self._follow()

    def offer_continue(self, possible: bool) -> None:
        self._can_continue = possible
        self._follow()

    def _follow(self) -> None:
        state = self._worker.state
        waiting = state is State.PAUSED or (state is State.IDLE and self._can_continue)
        self.run.setEnabled(state is State.IDLE)
        self.pause.setText("&Continue" if waiting else "&Pause")
        set_icon(self.pause, "run" if waiting else "pause")
        self.pause.setEnabled(waiting or state is State.RUNNING)
        self.stop.setEnabled(self._worker.busy)

    def _pause_or_continue(self) -> None:
        if self._worker.state is State.RUNNING:
            self._worker.pause()
        elif self._worker.state is State.PAUSED:
            self._worker.resume()
        else:
            self.continue_requested.emit(False)

    def _step(self) -> None:
        if not self._worker.busy:
            (self.continue_requested if self._can_continue else self.run_requested).emit(True)
        self._worker.step()

    def _stop(self) -> None:
        self._worker.stop()
        self.stopped.emit()
