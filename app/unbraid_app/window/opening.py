"""The way from a drop, the Open dialog or the recent files to the page that reads them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from unbraid.files.formats import PROJECT_SUFFIX
from unbraid_app.window.recent import RecentMenu, recent_files
from unbraid_app.window.routing import route
from unbraid_app.window.tab import FileKind, Page
from unbraid_app.window.worker import Worker

if TYPE_CHECKING:
    from unbraid.files.settings import ReadingSettings
    from unbraid_app.window.shell import Shell


class Opening(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.recent = RecentMenu(shell)
        self.opened: tuple[Sequence[Path], FileKind] = ((), FileKind.UNKNOWN)
        """The files that were last read with success, in any task."""
        self._pending: tuple[Sequence[Path], FileKind, ReadingSettings | None] | None = None
        self._router = Worker(self)
        shell.status.watch(self._router)
        shell.status.troubled.connect(self._offer_options)
        self.recent.chosen.connect(self.open)

    def open(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        def hand_over(found: tuple[int, FileKind]) -> None:
            place, kind = found
            if place != shell.tabs.currentIndex():
                shell.lead_to(place)
                shell.status.say(f"{shell.host.tab.title} is the task for this.")
            self._pending = paths, kind, reading
            shell.ask_page(lambda page: page.open_files(paths, reading))

        shell = self._shell
        self.cancel()
        shell.status.dismiss()
        if projects := [path for path in paths if path.suffix.lower() == PROJECT_SUFFIX]:
            shell.projects.open(projects[0])
        else:
            self._router.start(
                route(shell.tasks, shell.tabs.currentIndex(), shell.task_was_picked, paths), hand_over
            )

    def cancel(self) -> None:
        self._router.stop()
        self._pending = None

    def confirm(self) -> None:
        """A page has shown what it was given."""
        if self._pending:
            self.opened, self._pending = self._pending[:2], None
            self.recent.add(self.opened[0])

    def choose(self, *, with_options: bool = False) -> None:
        self._shell.ask_page(partial(self._choose_for, with_options))

    def ask_how_to_read(self, paths: Sequence[Path], before: ReadingSettings | None = None) -> None:
        from unbraid_app.window.widgets.reading_dialog import UnreadDialog  # Slow, and loaded with a page.

        dialog = UnreadDialog(self._shell, paths, before)
        dialog.chosen.connect(lambda reading: self.open(paths, reading))
        dialog.open()

    def _choose_for(self, with_options: bool, page: Page) -> None:
        own = {**page.file_kinds, **({} if with_options else {"Projects": [PROJECT_SUFFIX]})}
        every = [suffix for suffixes in own.values() for suffix in suffixes]
        kinds = {"All that Unbraid reads": every, **own, "Any file": [""]}
        filters = [f"{name} ({' '.join(f'*{end}' for end in ends)})" for name, ends in kinds.items()]
        folder = next((str(paths[0].parent) for paths in recent_files()), "")
        if names := QFileDialog.getOpenFileNames(self._shell, "Open", folder, ";;".join(filters))[0]:
            (self.ask_how_to_read if with_options else self.open)([Path(name) for name in names])

    def _offer_options(self) -> None:
        """Files that fail at the defaults may yet be read in part, or by another variable."""
        if self._pending:
            (paths, kind, reading), self._pending = self._pending, None
            if reading or (kind in (FileKind.SIGNALS, FileKind.RECORDING) and paths[0].is_file()):
                self._shell.status.offer("Reading options…", partial(self.ask_how_to_read, paths, reading))
