"""Holds the window's project, and does all that is asked of it in turn, off the interface thread."""

from __future__ import annotations

import shutil
import tempfile
import uuid
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from PySide6.QtCore import QLockFile, QObject, Signal

from unbraid.data.progress import Job, Progress
from unbraid.files.failures import writing
from unbraid_app.window.widgets.status import Status

if TYPE_CHECKING:
    from unbraid.projects.project import Project

Value = TypeVar("Value")
OnResult = Callable[[Value], object] | None
OnError = Callable[[Exception], object] | None


class FolderLock:
    """A working folder that belongs to this program. Its lock goes stale when the program ends."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = QLockFile(f"{folder}.lock")
        self._file.setStaleLockTime(0)  # Age says nothing: a window may stay open for weeks.
        self.is_ours = self._file.tryLock(0)

    def release(self, keep: bool) -> None:
        if not keep:
            shutil.rmtree(self.folder, ignore_errors=True)
        self._file.unlock()


class _Request(NamedTuple):
    job: Job[Any]
    then: OnResult[Any]
    on_error: OnError


class ProjectQueue(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, status: Status) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        """None until there is something to keep, since it takes NumPy to make one."""
        self.home: Path | None = None
        """Where working folders are kept. Without one they are temporary, and never outlive the window."""
        self._status = status
        self._lock: FolderLock | None = None
        self._requests: deque[_Request] = deque()
        self.worker = status.new_worker(self, self._fail)

    @property
    def unsaved(self) -> bool:
        return bool(self.project and self.project.unsaved)

    def run(
        self, job: Callable[[Project], Job[Value]], then: OnResult[Value] = None, on_error: OnError = None
    ) -> None:
        self.submit(self._on_project(job), then, on_error)

    def call(self, change: Callable[[Project], Value], then: OnResult[Value] = None) -> None:
        def job(project: Project) -> Job[Value]:
            yield from ()
            return change(project)

        self.run(job, then)

    def when_idle(self, then: Callable[[], object]) -> None:
        """Once all that was asked before has been done."""
        if self._requests:
            self.call(lambda _: None, lambda _: then())
        else:
            then()

    def submit(self, job: Job[Value], then: OnResult[Value] = None, on_error: OnError = None) -> None:
        self._requests.append(_Request(job, then, on_error))
        if len(self._requests) == 1:
            self.worker.start(job, self._succeed)

    def new_lock(self) -> FolderLock:
        home = self.home or Path(tempfile.gettempdir())
        folder = home / f"unbraid-{uuid.uuid4().hex}"
        with writing(home):
            folder.mkdir(mode=0o700, parents=True)
        return FolderLock(folder)

    def switch_to(self, project: Project | None, lock: FolderLock | None) -> None:
        """The earlier project's working folder goes, with anything unsaved in it."""
        if self._lock:
            self._lock.release(keep=False)
        self.project, self._lock = project, lock

    def shut_down(self) -> None:
        """Whatever is still unsaved stays in `home`, to be offered at the next start."""
        self._requests = deque(each._replace(then=None, on_error=None) for each in self._requests)
        while self.worker.busy:
            self.worker.wait()
        if self._lock:
            self._lock.release(keep=self.unsaved and self.home is not None)
        self.project = self._lock = None

    def _on_project(self, job: Callable[[Project], Job[Value]]) -> Job[Value]:
        if self.project is None:
            yield Progress("Starting", 0)
            from unbraid.projects.project import Project

            self._lock = self.new_lock()
            self.project = Project(self._lock.folder)
        return (yield from job(self.project))

    def _succeed(self, value: object) -> None:
        if then := self._advance().then:
            then(value)
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        (self._advance().on_error or self._status.show_error)(error)
        self.changed.emit()

    def _advance(self) -> _Request:
        ended = self._requests.popleft()
        if self._requests:
            self.worker.start(self._requests[0].job, self._succeed)
        return ended
