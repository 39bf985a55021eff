"""Saves and opens projects, and asks before unsaved runs would be lost."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from unbraid.data.findings import listing
from unbraid.data.progress import Job, Progress
from unbraid.files.atomic import ResultsExist
from unbraid.files.formats import PROJECT_SUFFIX
from unbraid_app.window.projects.queue import ProjectQueue
from unbraid_app.window.projects.recovery import Recovery
from unbraid_app.window.projects.runs import Runs
from unbraid_app.window.widgets.basics import action
from unbraid_app.window.widgets.dialogs import ask, ask_where_to_save, confirm
from unbraid_app.window.widgets.status import Status

if TYPE_CHECKING:
    from unbraid.projects.input_files import InputFile
    from unbraid.projects.project import Project

Then = Callable[[], object]


class Projects(QObject):
    """All that the shell deals with."""

    def __init__(self, window: QWidget, status: Status) -> None:
        super().__init__(window)
        self._window, self._status = window, status
        self.queue = ProjectQueue(self, status)
        self.runs, self.recovery = Runs(window, status, self.queue), Recovery()
        self.save = action(self, "&Save project", self._save, "Ctrl+S", icon="save")
        self.save_as = action(self, "Save pro&ject as…", self._ask_where, "Ctrl+Shift+S")
        self.embed = action(self, "Embed the &inputs in the project", self._set_embedding, checkable=True)
        self.menu_actions = [self.save, self.save_as, self.embed]
        self.recovery.wanted.connect(partial(self.before_losing, self._restore))
        self.queue.changed.connect(self._follow)
        self._follow()

    @property
    def path(self) -> Path | None:
        return self.queue.project.path if self.queue.project else None

    def guard(self, home: Path) -> None:
        """Keep unsaved work in `home` from now on, and offer back what an earlier window left there."""
        self.queue.home = home
        self.recovery.search(home)

    def open(self, path: Path) -> None:
        self._status.dismiss()
        self.before_losing(lambda: self.queue.submit(self._opening(path), self._show))

    def save_to(self, path: Path, then: Then | None = None, overwrite: bool = False) -> None:
        def report(lost: list[InputFile]) -> None:
            self._status.say(f"Saved {path}")
            if lost:
                names = listing(file.path.name for file in lost)
                self._status.show_problem(f"Saved {path}, without a copy of {names}: moved or changed.")
            elif then:
                then()

        def explain(error: Exception) -> None:
            if isinstance(error, ResultsExist):
                again = partial(self.save_to, path, then, True)
                confirm(self._window, f"{error}\n\nReplace it?", "Replace", again)
            else:
                self._status.show_error(error)

        path = path if path.suffix.lower() == PROJECT_SUFFIX else path.with_name(path.name + PROJECT_SUFFIX)
        self._status.dismiss()
        _finish_typing()
        self.queue.run(lambda project: project.saving(path, overwrite), report, explain)

    def before_losing(self, then: Then, discard: Then | None = None) -> None:
        """`then` follows at once if all is saved, and otherwise if the user saves or discards."""

        def check() -> None:
            if not self.queue.unsaved:
                then()
                return
            what = f"the changes to {self.path.name}" if self.path else "your runs as a project"
            question = f"Save {what}?\n\nA project keeps their settings, results, names and removals."
            ask(self._window, question, {"Save": partial(self._save, then), "Discard": discard or then})

        _finish_typing()
        self.queue.when_idle(check)

    def before_closing(self, close: Then) -> None:
        def discard() -> None:
            self.queue.switch_to(None, None)
            close()

        self.before_losing(close, partial(self.queue.when_idle, discard))

    def shut_down(self) -> None:
        self.queue.shut_down()
        self.recovery.shut_down()

    def _opening(self, path: Path) -> Job[Project]:
        yield Progress("Opening the project", 0)
        from unbraid.projects.project import Project

        lock = self.queue.new_lock()
        try:
            project = yield from Project.opening(path, lock.folder)
        except BaseException:
            lock.release(keep=False)
            raise
        self.queue.switch_to(project, lock)
        return project

    def _restore(self) -> None:
        def switch() -> None:
            project, lock = self.recovery.take()
            self.queue.switch_to(project, lock)
            self.queue.changed.emit()
            self._show(project)

        self.queue.when_idle(switch)

    def _show(self, project: Project) -> None:
        if project.shown:
            self.runs.go_back(project.shown)
        else:
            self._status.say("This project holds no runs.")

    def _save(self, then: Then | None = None) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self._ask_where(then)

    def _ask_where(self, then: Then | None = None) -> None:
        assert self.queue.project
        inputs = (path for entry in self.queue.project.entries.values() for path in entry.recipe.files)
        suggested = self.path or next(inputs, Path.home() / "study").with_suffix(PROJECT_SUFFIX)
        kinds, save = {"Unbraid projects": PROJECT_SUFFIX}, partial(self.save_to, then=then)
        ask_where_to_save(self._window, "Save the project", suggested, kinds, save)

    def _set_embedding(self) -> None:
        embeds = self.embed.isChecked()
        self.queue.call(lambda project: project.set_embedding(embeds))

    def _follow(self) -> None:
        project = self.queue.project
        for each in self.menu_actions:
            each.setEnabled(bool(project and (project.entries or project.path)))
        self.embed.setChecked(bool(project and project.embeds))


def _finish_typing() -> None:
    """A name counts even if Enter has not been pressed after it."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
        field.editingFinished.emit()
