"""The main window: a place for each task, with menus above and the status below. Files can be dropped on it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QPaintEvent
from PySide6.QtWidgets import QMainWindow

from unbraid_app.window.host import TabHost, Tabs
from unbraid_app.window.keys import ShortcutGuard
from unbraid_app.window.menus import Menus
from unbraid_app.window.opening import Opening
from unbraid_app.window.preferences import PREFERENCES
from unbraid_app.window.projects.files import Projects
from unbraid_app.window.recent import recent_files
from unbraid_app.window.resources import APP_ICON
from unbraid_app.window.tab import Offer, Page, Tab
from unbraid_app.window.widgets.basics import column, holder
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import Worker

LEAST_FIRST_SIZE = QSize(1280, 720)
FIRST_SHARE = 0.7
"""Of a large screen, at the first start."""


class Shell(QMainWindow):
    first_painted = Signal()

    def __init__(self, tabs: Sequence[Tab]) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(APP_ICON)))
        self.setAcceptDrops(True)
        self._take_place()
        self._painted = False
        self._project_path: Path | None = None
        self.status = Status(self)
        self.setStatusBar(self.status.bar)
        self.tabs, self.projects = Tabs(tabs, self.status), Projects(self, self.status)
        self.opening = Opening(self, self.status, self.tabs, self.projects)
        self.projects.runs.reopened.connect(self.opening.reopen)
        self.projects.queue.changed.connect(self._follow_project)
        self.opening.recent.changed.connect(self._offer_files)
        ShortcutGuard(self)

        self.tabs.setCornerWidget(holder(column(self.projects.runs.button, margins=(0, 0, 0, 5))))
        for host in self.tabs.hosts:
            self._add(host)
        self.menus = Menus(self, self.tabs, self.opening, self.projects, self.ask_to_close)
        self.tabs.currentChanged.connect(self._follow_host)
        self.first_painted.connect(self._prepare_host)

        parts = self.projects.recovery, self.status.banner, self.tabs
        self.setCentralWidget(holder(column(*parts, margins=(10, 6, 10, 0))))
        self.setFocus()  # So that no control looks chosen before a key is pressed.
        self._follow_host()

    @property
    def host(self) -> TabHost:
        """The task in front."""
        return self.tabs.host

    def open_files(self, paths: Sequence[Path]) -> None:
        self.opening.open(paths)

    def open_demo(self, demo: Offer) -> None:
        self.opening.open_demo(demo)

    def ask_to_close(self) -> None:
        # Not at once: Qt ignores `close` while a close event is being handled.
        self.projects.before_closing(lambda: QTimer.singleShot(0, self, self.close))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self.first_painted.emit)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would let the sender delete the file.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.open_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Only the user is asked about unsaved work. A call of `close` leaves it to be offered back."""
        if event.spontaneous():
            event.ignore()
            self.ask_to_close()
            return
        PREFERENCES.set("window", bytes(self.saveGeometry().toHex().data()).decode())
        PREFERENCES.flush()
        for page in self.findChildren(Page):
            page.shut_down()
        self.projects.shut_down()
        for worker in self.findChildren(Worker):
            worker.stop()
        super().closeEvent(event)

    def _take_place(self) -> None:
        """Where it was last time. Qt brings it back onto the screen if that has changed."""
        room = self.screen().availableSize()
        self.resize((room * FIRST_SHARE).expandedTo(LEAST_FIRST_SIZE).boundedTo(room))
        self.restoreGeometry(QByteArray.fromHex(PREFERENCES.get("window", "").encode(errors="ignore")))

    def _add(self, host: TabHost) -> None:
        host.built.connect(self.projects.runs.watch)
        host.changed.connect(self.opening.confirm)
        host.changed.connect(self._follow_host)
        host.welcome.open_requested.connect(self.opening.choose)
        host.welcome.demo_requested.connect(self.opening.open_demo)
        host.welcome.opener_requested.connect(self.opening.open_with)
        host.welcome.recent_requested.connect(self.open_files)
        host.welcome.reuse_requested.connect(lambda: self.open_files(self.opening.opened[0]))

    def _prepare_host(self) -> None:
        self.host.prepare()

    def _follow_host(self) -> None:
        self._offer_files()
        self._word_title()
        self.menus.follow_task()

    def _follow_project(self) -> None:
        if self.projects.path and self.projects.path != self._project_path:
            self.opening.recent.add([self.projects.path])
        self._project_path = self.projects.path
        self._word_title()

    def _offer_files(self) -> None:
        paths, kind = self.opening.opened
        self.host.welcome.offer_files(() if kind in self.host.tab.declines else paths)
        self.host.welcome.offer_recent(recent_files())

    def _word_title(self) -> None:
        path, is_unsaved = self.projects.path, self.projects.queue.unsaved
        parts = [self.host.title, path.name + "*" * is_unsaved if path else "", "Unbraid"]
        # Qt takes [*] in a title for the place of its "modified" mark, unless it is doubled.
        self.setWindowTitle(" - ".join(filter(None, parts)).replace("[*]", "[*][*]"))


def _local_files(dragged: QMimeData) -> list[Path]:
    """Sorted, because a file manager lists a selection in no dependable order."""
    return sorted(Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile())
