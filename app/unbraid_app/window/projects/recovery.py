"""Offers back the runs that an earlier window left unsaved."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from unbraid.data.errors import InputError
from unbraid.data.findings import listing
from unbraid.data.progress import Job, Progress
from unbraid_app.window.projects.queue import FolderLock
from unbraid_app.window.widgets.basics import button
from unbraid_app.window.widgets.dialogs import confirm
from unbraid_app.window.widgets.status import Banner
from unbraid_app.window.worker import Worker

if TYPE_CHECKING:
    from unbraid.projects.project import Project


class Recovery(Banner):
    """A banner, so that it holds nobody up. What gets no answer is offered again at the next start."""

    wanted = Signal()

    def __init__(self) -> None:
        self.restore = button("Restore", lambda: self.wanted.emit(), "primary")
        self.discard = button("Discard", lambda: confirm(self, "Discard these runs?", "Discard", self._drop))
        super().__init__(self.restore, self.discard, button("Later", self.hide))
        self._found: list[tuple[Project, FolderLock]] = []
        self.finder = Worker(self)

    def search(self, home: Path) -> None:
        self.finder.start(_abandoned(home), self._offer)

    def take(self) -> tuple[Project, FolderLock]:
        taken = self._found[-1]
        self._offer(self._found[:-1])
        return taken

    def shut_down(self) -> None:
        while self._found:
            self.take()[1].release(keep=True)

    def _drop(self) -> None:
        self.take()[1].release(keep=False)

    def _offer(self, found: list[tuple[Project, FolderLock]]) -> None:
        self._found = found
        self.setVisible(bool(found))
        if found:
            project = found[-1][0]
            titles = listing(dict.fromkeys(entry.title for entry in project.entries.values()), most=3)
            runs = f"{len(project.entries)} run{'s' * (len(project.entries) != 1)} on {titles}"
            what = f"changes to {project.path.name}" if project.path else runs
            self.words.setText(f"Unbraid ended last time without saving {what}.")


def _abandoned(home: Path) -> Job[list[tuple[Project, FolderLock]]]:
    """The latest comes last. Folders with nothing unsaved in them are cleared away."""
    found = []
    for folder in (each for each in home.glob("unbraid-*") if each.is_dir()):
        yield Progress("Looking for unsaved work", 0)
        if not (lock := FolderLock(folder)).is_ours:
            continue
        from unbraid.projects.project import Project

        try:
            project = Project.recovered(folder)
        except InputError:  # A later Unbraid may be able to read it.
            lock.release(keep=True)
            continue
        if project.unsaved:
            found.append((project, lock))
        else:
            lock.release(keep=False)
    return sorted(found, key=lambda each: each[1].folder.stat().st_mtime)
