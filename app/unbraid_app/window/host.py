"""The row of tabs. Each shows its welcome at first, and its page once something is open."""

from collections.abc import Callable, Sequence
from functools import cache
from pkgutil import resolve_name

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from unbraid.data.progress import Job, Progress
from unbraid_app.window.icons import icon
from unbraid_app.window.tab import Page, Tab
from unbraid_app.window.theme import THEME
from unbraid_app.window.welcome import Welcome
from unbraid_app.window.widgets.status import Status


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
        self._importer = status.new_worker(self)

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
        self.page = page_type.of(self.tab, self._status)
        self.page.opened.connect(self._show_page)
        self.addWidget(self.page)
        self.built.emit(self.page)
        if self._request:
            self._request(self.page)

    def _show_page(self, title: str) -> None:
        self.title = title
        self.setCurrentIndex(1)
        self.changed.emit()


class Tabs(QTabWidget):
    def __init__(self, tabs: Sequence[Tab], status: Status) -> None:
        super().__init__(documentMode=True, tabBarAutoHide=True)
        self.hosts, self._status = [TabHost(tab, status) for tab in tabs], status
        self.was_picked = False
        """Whether the user has chosen the one in front."""
        self.tabBar().setDrawBase(False)
        self.tabBar().setAccessibleName("Task")
        for host in self.hosts:
            self.addTab(host, host.tab.title)
        self.currentChanged.connect(self._pick)
        THEME.changed.connect(self._draw_icons)
        self._draw_icons()

    @property
    def host(self) -> TabHost:
        """The one in front."""
        return self.hosts[self.currentIndex()]

    def ask_page(self, request: Callable[[Page], None]) -> None:
        """Of the tab in front, as soon as it has one."""
        self._status.dismiss()
        self.host.with_page(request)

    def lead_to(self, index: int) -> None:
        """Being led to a tab is not picking it."""
        was_picked = self.was_picked
        self.setCurrentIndex(index)
        self.was_picked = was_picked

    def _pick(self) -> None:
        self.was_picked = True
        self._draw_icons()
        self.host.prepare()

    def _draw_icons(self) -> None:
        for place, host in enumerate(self.hosts):
            if host.tab.icon:
                self.setTabIcon(place, icon(host.tab.icon, "accent" if host is self.host else "muted"))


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

    page_type: type[Page] = resolve_name(tab.page)
    # A frame's small products would otherwise wait for BLAS's threads, which wait for the solver's cores.
    threadpool_limits(1, user_api="blas")
    return page_type
