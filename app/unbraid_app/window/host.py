"""One task's place in the window: its welcome at first, and its page once something is open."""

from collections.abc import Callable
from functools import cache

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from unbraid.data.progress import Job, Progress
from unbraid_app.window.tab import Page, Tab
from unbraid_app.window.welcome import Welcome
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import Worker


class TabHost(QStackedWidget):
    changed = Signal()
    built = Signal(Page)

    def __init__(self, tab: Tab, status: Status) -> None:
        super().__init__()
        self.tab = tab
        self.page: Page | None = None
        self.title = ""
        self.welcome = Welcome(tab)
        self.addWidget(self.welcome)
        self._status = status
        self._request: Callable[[Page], None] | None = None
        self._importer = Worker(self)
        status.watch(self._importer)

    def prepare(self) -> None:
        """Start on the page, whose libraries take longer to import than the window takes to show."""
        if self.page is None and not self._importer.busy:
            _make_qt_types()
            self._importer.start(_import_page(self.tab), self._build)

    def with_page(self, request: Callable[[Page], None]) -> None:
        """Carry out `request` now, or as soon as the page exists."""
        if self.page:
            request(self.page)
        else:
            self._request = request
            self.prepare()

    def _build(self, page_type: type[Page]) -> None:
        self.page = page_type(self._status)
        self.page.opened.connect(self._show_page)
        self.addWidget(self.page)
        self.built.emit(self.page)
        if self._request:
            self._request(self.page)

    def _show_page(self, title: str) -> None:
        self.title = title
        self.setCurrentIndex(1)
        self.changed.emit()


@cache
def _make_qt_types() -> None:
    """PySide makes each type at its first use, and pyqtgraph's import uses them all.

    Left to the importing thread, an event could meet a half-made type here, which crashes the program.
    """
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def _import_page(tab: Tab) -> Job[type[Page]]:
    yield Progress("Starting", 0)
    from threadpoolctl import threadpool_limits

    page_type = tab.import_page()
    # A frame's small products would otherwise wait for BLAS's threads, which wait for the solver's cores.
    threadpool_limits(1, user_api="blas")
    return page_type
