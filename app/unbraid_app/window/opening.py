"""The way from a drop, the Open dialog or the recent files to the page that reads them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from unbraid.files.formats import PROJECT_SUFFIX
from unbraid_app.window.host import Tabs
from unbraid_app.window.projects.files import Projects
from unbraid_app.window.recent import RecentMenu, recent_files
from unbraid_app.window.routing import route
from unbraid_app.window.tab import FileKind, Offer, Opener, Page
from unbraid_app.window.widgets.status import Status

if TYPE_CHECKING:
    from unbraid.files.settings import ReadingSettings
    from unbraid.projects.work import Work


class Opening(QObject):
    def __init__(self, window: QWidget, status: Status, tabs: Tabs, projects: Projects) -> None:
        super().__init__(window)
        self._window, self._status, self._tabs, self._projects = window, status, tabs, projects
        self.recent = RecentMenu(window)
        self.opened: tuple[Sequence[Path], FileKind] = ((), FileKind.UNKNOWN)
        """The files that were last read with success, in any task."""
        self._pending: tuple[Sequence[Path], FileKind, ReadingSettings | None] | None = None
        self._router = status.new_worker(self)
        status.troubled.connect(self._offer_options)
        self.recent.chosen.connect(self.open)

    def open(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        def hand_over(found: tuple[int, FileKind]) -> None:
            place, kind = found
            if place != tabs.currentIndex():
                tabs.lead_to(place)
                self._status.say(f"{tabs.host.tab.title} is the task for this.")
            self._pending = paths, kind, reading
            tabs.ask_page(lambda page: page.open_files(paths, reading))

        tabs = self._tabs
        self.cancel()
        self._status.dismiss()
        if projects := [path for path in paths if path.suffix.lower() == PROJECT_SUFFIX]:
            self._projects.open(projects[0])
        else:
            self._router.start(
                route([host.tab for host in tabs.hosts], tabs.currentIndex(), tabs.was_picked, paths),
                hand_over,
            )

    def open_demo(self, demo: Offer) -> None:
        self.cancel()
        self._tabs.ask_page(lambda page: page.open_demo(demo))

    def open_with(self, opener: Opener) -> None:
        self.cancel()
        self._tabs.ask_page(lambda page: page.open_with(opener))

    def reopen(self, work: Work) -> None:
        self.cancel()
        hosts = enumerate(self._tabs.hosts)
        self._tabs.lead_to(next(place for place, host in hosts if work.recipe.task in host.tab.tasks))
        self._tabs.ask_page(lambda page: page.reopen(work))

    def cancel(self) -> None:
        self._router.stop()
        self._pending = None

    def confirm(self) -> None:
        """A page has shown what it was given."""
        if self._pending:
            self.opened, self._pending = self._pending[:2], None
            self.recent.add(self.opened[0])

    def choose(self, *, with_options: bool = False) -> None:
        self._tabs.ask_page(partial(self._choose_for, with_options))

    def ask_how_to_read(self, paths: Sequence[Path], before: ReadingSettings | None = None) -> None:
        from unbraid_app.window.widgets.reading_dialog import UnreadDialog  # Slow, and loaded with a page.

        dialog = UnreadDialog(self._window, paths, before)
        dialog.chosen.connect(lambda reading: self.open(paths, reading))
        dialog.open()

    def _choose_for(self, with_options: bool, page: Page) -> None:
        own = {**page.file_kinds, **({} if with_options else {"Projects": [PROJECT_SUFFIX]})}
        every = [suffix for suffixes in own.values() for suffix in suffixes]
        kinds = {"All that Unbraid reads": every, **own, "Any file": [""]}
        filters = [f"{name} ({' '.join(f'*{end}' for end in ends)})" for name, ends in kinds.items()]
        folder = next((str(paths[0].parent) for paths in recent_files()), "")
        if names := QFileDialog.getOpenFileNames(self._window, "Open", folder, ";;".join(filters))[0]:
            (self.ask_how_to_read if with_options else self.open)([Path(name) for name in names])

    def _offer_options(self) -> None:
        """Files that fail at the defaults may yet be read in part, or by another variable."""
        if self._pending:
            (paths, kind, reading), self._pending = self._pending, None
            if reading or (kind in (FileKind.SIGNALS, FileKind.RECORDING) and paths[0].is_file()):
                self._status.offer("Reading options…", partial(self.ask_how_to_read, paths, reading))
