"""Hands the Separate page's runs, and what is done to them, to the project."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from unbraid.cleaning.edits import Edits
from unbraid.data.errors import InputError
from unbraid_app.window.separate import keeping
from unbraid_app.window.separate.outcome import Outcome
from unbraid_app.window.tab import new_run_id

if TYPE_CHECKING:
    from unbraid.cleaning.model import Applied
    from unbraid_app.window.separate.page import SeparatePage


class RunLog(QObject):
    def __init__(self, page: SeparatePage) -> None:
        super().__init__(page)
        self._page = page
        self.run_id = ""
        """Under which the components on show, or else the marks, are kept."""
        self.model: tuple[Path, Applied] | None = None
        """A saved one, in place of an outcome."""
        page.history.recorded.connect(self._keep_edits)
        page.details.stability.finished.connect(self.keep)

    def start_over(self) -> None:
        self.run_id, self.model = "", None

    def begin_run(self, after: Outcome | None = None) -> None:
        """Marks that were kept on their own, or made since the run `after`, become part of it."""
        cleaning = self._page.cleaning
        if after:
            self._page.edited.emit(self.run_id, after.edits.with_marks(cleaning.fitted_with or Edits()))
        if cleaning.parts or not self.run_id:
            self.run_id = new_run_id()

    def keep(self) -> None:
        page = self._page
        assert page.input
        if self.model:
            page.keep(keeping.model_work(self.run_id, page.input, *self.model, page.history.edits))
        elif page.outcome:
            stability = page.details.stability.found
            page.finished.emit(keeping.separation_work(self.run_id, page.input, page.outcome, stability))

    def _keep_edits(self) -> None:
        page = self._page
        assert page.input
        if page.cleaning.parts:
            page.edited.emit(self.run_id, page.history.edits)
            return
        self.begin_run()
        with suppress(InputError):  # Run says what is wrong with the settings.
            page.keep(keeping.marking_work(self.run_id, page.input, page.form.settings(), page.history.edits))
