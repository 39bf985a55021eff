"""Runs generators off the interface thread, and hands over what they yield at the screen's pace."""

import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from enum import Enum, auto
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from unbraid.data.progress import Progress

FRAME_MS = 25
AnyJob = Generator[Any, None, Any]


class State(Enum):
    IDLE = auto()
    RUNNING = auto()
    PAUSED = auto()


class _JobControl:
    """One job, and all that its thread shares with the interface. It holds no Qt object."""

    def __init__(self, job: AnyJob, state: State) -> None:
        self.reports: deque[Any] = deque()
        self.progress: Progress | None = None
        self._job = job
        self._gate = threading.Condition()
        self._state = state
        self._steps_owed = 0

    def run(self) -> Any:
        with closing(self._job):
            while self._wait_for_turn():
                try:
                    report = next(self._job)
                except StopIteration as end:
                    return end.value
                if isinstance(report, Progress):
                    self.progress = report
                else:
                    self.reports.append(report)
                    with self._gate:
                        self._steps_owed = max(0, self._steps_owed - 1)
        return None

    def steer(self, state: State, steps: int = 0) -> None:
        """`State.IDLE` drops the job."""
        with self._gate:
            self._state = state
            self._steps_owed = self._steps_owed + steps if steps else 0
            self._gate.notify()

    def _wait_for_turn(self) -> bool:
        with self._gate:
            self._gate.wait_for(lambda: self._steps_owed or self._state is not State.PAUSED)
            return self._state is not State.IDLE


class Worker(QObject):
    """One job at a time, on one thread. Every signal and callback arrives on the interface thread.

    A job yields `Progress`, or anything else (a snapshot), which counts as a step. It never waits for the
    screen. Once a job is stopped or replaced, nothing more is heard of it, and the next one starts only
    after it has let go, so two jobs of one worker may share a solver.
    """

    stepped = Signal(list)
    """Every step since the last frame, in order."""
    progressed = Signal(Progress)
    failed = Signal(Exception)
    state_changed = Signal()

    _unfinished: ClassVar[set[Future[Any]]] = set()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State.IDLE
        self.progress: Progress | None = None
        self._thread = ThreadPoolExecutor(1, "unbraid-worker")
        self._current: tuple[_JobControl, Future[Any], Callable[[Any], None] | None] | None = None
        self._frames = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self.state is not State.IDLE

    def start(self, job: AnyJob, then: Callable[[Any], None] | None = None, *, paused: bool = False) -> None:
        """Run `job` in place of any other, and give what it returns to `then`."""
        if self._current:
            self._current[0].steer(State.IDLE)
        state = State.PAUSED if paused else State.RUNNING
        control = _JobControl(job, state)
        future = self._thread.submit(control.run)
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        self._current, self.progress = (control, future, then), None
        self._frames.start()
        self._enter(state)

    def pause(self) -> None:
        self._steer(State.PAUSED)

    def step(self) -> None:
        """Take one more step, then stay paused."""
        self._steer(State.PAUSED, steps=1)

    def resume(self) -> None:
        self._steer(State.RUNNING)

    def stop(self) -> None:
        """Drop the job at its next yield, without waiting for that."""
        if self._current:
            self._current[0].steer(State.IDLE)
            self._current = self.progress = None
            self._frames.stop()
            self._enter(State.IDLE)

    def wait(self) -> None:
        """Block until a running job has ended, and deliver its outcome."""
        if self._current and self.state is State.RUNNING:
            wait([self._current[1]])
            self._deliver()

    @classmethod
    def wait_for_threads(cls, seconds: float) -> bool:
        """Wait for the threads of stopped jobs. False if one is still in a long call, such as a compile."""
        return not wait(cls._unfinished.copy(), seconds).not_done

    def _steer(self, state: State, steps: int = 0) -> None:
        if self._current:
            self._current[0].steer(state, steps)
            self._enter(state)

    def _enter(self, state: State) -> None:
        self.state = state
        self.state_changed.emit()

    def _deliver(self) -> None:
        current = self._current
        if current is None:
            return
        control, future, then = current
        ended = future.done()  # Read first, so that no report can come after the ones taken below.
        if control.progress is not self.progress:
            self.progress = control.progress
            self.progressed.emit(self.progress)
        if steps := [control.reports.popleft() for _ in range(len(control.reports))]:
            self.stepped.emit(steps)
        if not ended or self._current is not current:
            return
        self.stop()
        if error := future.exception():
            self.failed.emit(error)
        elif then:
            then(future.result())
