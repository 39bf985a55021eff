"""The Compare page: it loads files or a guided demo for its one pane."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction

from unbraid.comparison.lessons import Lesson
from unbraid.files.loading import FILE_KINDS
from unbraid.files.settings import ReadingSettings
from unbraid.projects.work import Work
from unbraid_app.window.compare.jobs import load_lesson
from unbraid_app.window.compare.race_pane import RacePane
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.separate.jobs import Input, load_files
from unbraid_app.window.separate.keeping import input_of
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import column
from unbraid_app.window.widgets.input_tools import InputTools
from unbraid_app.window.widgets.status import Status


class ComparePage(Page):
    file_kinds = FILE_KINDS

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.loader = self.new_worker()
        self.exporter = Exporter(self, status)
        self.tools = InputTools(self.loader)
        self.pane = RacePane(self, self.exporter, self.tools)
        self.tools.truth_loaded.connect(self._show)
        self.tools.mixed.connect(self._show)
        self.pane.summary.reread.connect(self.open_files)
        self.setLayout(column(self.pane))

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        self.loader.start(load_files(paths, reading), self._show)

    def open_demo(self, demo: Lesson) -> None:
        self.loader.start(load_lesson(demo), partial(self._show, lesson=demo))

    def reopen(self, work: Work) -> None:
        self.loader.stop()
        self._show(input_of(work))
        self.pane.reopen(work)

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        return {"File": [*self.tools.menu_actions, self.pane.export], "Run": self.pane.controls.menu_actions}

    def shut_down(self) -> None:
        self.pane.forget()
        self.exporter.worker.wait()

    def _show(self, loaded: Input, lesson: Lesson | None = None) -> None:
        self.tools.follow(loaded)
        self.pane.open(loaded, lesson)
        self.opened.emit(loaded.title)
