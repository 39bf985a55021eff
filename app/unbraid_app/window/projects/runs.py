"""Keeps each run that a page finishes, goes back to it, and copies it as a command or a script."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from unbraid.data.progress import Job
from unbraid_app.window.projects.queue import ProjectQueue
from unbraid_app.window.projects.run_list import RunList
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import ActionButton, action
from unbraid_app.window.widgets.dialogs import ask, confirm
from unbraid_app.window.widgets.status import Status

if TYPE_CHECKING:
    from unbraid.cleaning.edits import Edits
    from unbraid.projects.entry import Entry
    from unbraid.projects.input_files import InputFile
    from unbraid.projects.project import Project
    from unbraid.projects.work import Work

_EMPTY = "Each run is listed here, to go back to. File > Save project keeps them all."
_IN_NO_FILE = "This run's data is in no file, so there is nothing for a command or a script to read."


class Runs(QObject):
    reopened = Signal(object)
    """With the `Work` that a page is to show."""

    def __init__(self, window: QWidget, status: Status, queue: ProjectQueue) -> None:
        super().__init__(window)
        self._window, self._status, self._queue = window, status, queue
        self._listed: object = None
        self.copy_command = action(self, "Copy as &command", partial(self._copy, "command"))
        self.copy_python = action(self, "Copy as &Python", partial(self._copy, "Python"))
        self.panel = RunList(window, [self.copy_command, self.copy_python])
        self.show_list = action(
            self, "", lambda: self.panel.drop_from(self.button), "Ctrl+Shift+R", icon="clock"
        )
        self.show_list.setWhatsThis("Go back to an earlier run, or copy one as a command.")
        self.button = ActionButton(self.show_list, "small")
        self.panel.picked.connect(self.go_back)
        self.panel.forget_requested.connect(self._forget)
        self.panel.list.currentRowChanged.connect(self._offer_copying)
        self.panel.closed.connect(self._relist)
        queue.changed.connect(self._follow)
        self._follow()

    def watch(self, page: Page) -> None:
        page.finished.connect(lambda work: self._queue.run(partial(_keep, work)))
        page.edited.connect(partial(self._edit, page))

    def go_back(self, id: str) -> None:
        self._status.dismiss()
        self._queue.run(lambda project: project.reopening(id), self.reopened.emit, partial(self._explain, id))

    def locate(self, id: str, file: InputFile, path: Path) -> None:
        self._queue.call(lambda project: project.locate(file, path), lambda _: self.go_back(id))

    @property
    def _chosen(self) -> Entry | None:
        """In the list while that is open, and otherwise the run last shown."""
        return self._queue.project.entries.get(self.panel.chosen) if self._queue.project else None

    def _edit(self, page: Page, id: str, edits: Edits) -> None:
        self._queue.call(
            lambda project: project.edit(id, edits), lambda known: None if known else page.keep_again(id)
        )

    def _follow(self) -> None:
        project = self._queue.project
        if self._listed != (listed := project and (project.entries, project.shown)) or not project:
            self._listed = listed
            self._relist()

    def _relist(self) -> None:
        project = self._queue.project
        entries = list(project.entries.values()) if project else []
        self.panel.show_entries(entries, project.shown if project else "")
        self.show_list.setText(f"R&uns ({len(entries)})" if entries else "R&uns")
        self._offer_copying()

    def _offer_copying(self) -> None:
        entry = self._chosen
        can_repeat = bool(entry and entry.can_repeat)
        for each in (self.copy_command, self.copy_python):
            each.setEnabled(can_repeat)
        self.panel.hint.setText((entry.recipe.caveat if can_repeat else _IN_NO_FILE) if entry else _EMPTY)
        self.panel.hint.setVisible(bool(self.panel.hint.text()))

    def _copy(self, form: str) -> None:
        from unbraid.projects.repeating import as_command, as_python

        if entry := self._chosen:
            QApplication.clipboard().setText(as_python(entry) if form == "Python" else as_command(entry))
            self.panel.hide()
            self._status.say(f"Copied the run on {entry.title} as {form}. {entry.recipe.caveat}")

    def _forget(self, id: str) -> None:
        forget = partial(self._queue.call, lambda project: project.forget(id))
        confirm(self._window, "Remove this run, with its result, from the list?", "Remove", forget)

    def _explain(self, id: str, error: Exception) -> None:
        from unbraid.projects.input_files import InputLost

        if isinstance(error, InputLost):
            question = f"{error}\n\nTo see this run, locate {error.file.path.name} as it was then."
            ask(self._window, question, {"Locate…": partial(self._ask_where, id, error.file)})
        else:
            self._status.show_error(error)

    def _ask_where(self, id: str, file: InputFile) -> None:
        start = next((str(folder) for folder in file.path.parents if folder.is_dir()), "")
        title = f"Locate {file.path.name}"
        if file.path.suffix:
            name = QFileDialog.getOpenFileName(self._window, title, start)[0]
        else:
            name = QFileDialog.getExistingDirectory(self._window, title, start)
        if name:
            self.locate(id, file, Path(name))


def _keep(work: Job[Work], project: Project) -> Job[None]:
    yield from project.keeping((yield from work))
