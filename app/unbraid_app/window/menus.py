"""The menu bar: what every task has, around the entries of the task in front."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from unbraid_app.window.help import KeysDialog, show_about
from unbraid_app.window.host import Tabs
from unbraid_app.window.opening import Opening
from unbraid_app.window.projects.files import Projects
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import action
from unbraid_app.window.widgets.splitter import Splitter

_THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


class Menus(QObject):
    def __init__(
        self, shell: QMainWindow, tabs: Tabs, opening: Opening, projects: Projects, quit: Callable[[], None]
    ) -> None:
        super().__init__(shell)
        self._shell, self._tabs, self._opening, self._projects = shell, tabs, opening, projects
        self.top = {
            name: shell.menuBar().addMenu(f"&{name}") for name in ("File", "Edit", "Run", "View", "Help")
        }
        choose_with_options = partial(opening.choose, with_options=True)
        self._open = [
            action(self, "&Open…", opening.choose, QKeySequence.StandardKey.Open, icon="open"),
            action(self, "Open &with reading options…", choose_with_options, "Ctrl+Shift+O"),
            opening.recent.menuAction(),
        ]
        self._demos = QMenu("&Demos", shell)
        self._quit = action(self, "&Quit", quit, "Ctrl+Q")
        self._tasks, self._themes = QActionGroup(self), QActionGroup(self)
        for place in range(tabs.count()):
            title, show = tabs.tabText(place), partial(tabs.setCurrentIndex, place)
            self._tasks.addAction(action(self, title, show, f"Ctrl+{place + 1}", checkable=True))
        for choice, words in _THEMES.items():
            entry = self._themes.addAction(action(self, words, partial(THEME.choose, choice), checkable=True))
            entry.setChecked(choice == THEME.choice)
        themes = QMenu("&Theme", shell)
        themes.addActions(self._themes.actions())
        self._look = [
            themes.menuAction(),
            action(self, "F&ull screen", self._toggle_full_screen, "F11"),
            action(self, "Reset the la&yout", partial(Splitter.reset_all, shell)),
        ]
        self._help = [
            action(self, "&Keyboard shortcuts", lambda: KeysDialog(shell, self.entries()).open(), "F1"),
            action(self, "&About Unbraid", partial(show_about, shell)),
        ]
        self._openers: list[QAction] = []

    def entries(self) -> Iterator[QAction]:
        return (each for menu in self.top.values() for each in menu.actions() if each.isVisible())

    def follow_task(self) -> None:
        host, runs = self._tabs.host, self._projects.runs
        offered = host.page.menu_actions() if host.page and host.title else {}
        for stale in (*self._openers, *self._demos.actions()):
            stale.deleteLater()
        self._openers = [
            action(self, each.title, partial(self._opening.open_with, each), icon=each.icon)
            for each in host.tab.openers
        ]
        self._demos.clear()
        self._demos.addActions(
            [action(self, each.title, partial(self._opening.open_demo, each)) for each in host.tab.demos]
        )
        self._tasks.actions()[self._tabs.currentIndex()].setChecked(True)
        sections: dict[str, list[Sequence[QAction]]] = {
            "File": [
                [*self._open, *self._openers, self._demos.menuAction()],
                self._projects.menu_actions,
                offered.get("File", []),
                [self._quit],
            ],
            "Edit": [offered.get("Edit", []), [runs.copy_command, runs.copy_python]],
            "Run": [offered.get("Run", []), [runs.show_list]],
            "View": [self._tasks.actions(), offered.get("View", []), self._look],
            "Help": [self._help],
        }
        for name, groups in sections.items():
            menu = self.top[name]
            for entry in menu.actions():  # PySide's `clear` would also delete those that are in a group.
                menu.removeAction(entry)
                if entry.isSeparator():
                    entry.deleteLater()
            for group in filter(None, groups):
                if not menu.isEmpty():
                    menu.addSeparator()
                menu.addActions(group)

    def _toggle_full_screen(self) -> None:
        self._shell.setWindowState(self._shell.windowState() ^ Qt.WindowState.WindowFullScreen)
