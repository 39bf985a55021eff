"""The cleaning view, as the Separate page deals with it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QLayout, QStackedLayout, QWidget

from unbraid.cleaning.edits import Edits
from unbraid.data.findings import listing
from unbraid.data.mixture import Mixture
from unbraid.files.saving import Saved, suffixes_for
from unbraid.separation.settings import SeparationSettings
from unbraid_app.window.cleaning import jobs
from unbraid_app.window.cleaning.browser import Browser
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.cleaning.inspector import Inspector
from unbraid_app.window.cleaning.marks import Marks
from unbraid_app.window.cleaning.suggestion_list import SuggestionList
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.icons import set_icon
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import ActionButton, action, holder, row, set_role
from unbraid_app.window.widgets.dialogs import ask_where_to_save
from unbraid_app.window.widgets.settings_form import SettingsForm

if TYPE_CHECKING:
    from unbraid.cleaning.properties import ComponentProperties
    from unbraid.cleaning.suggestions import Suggestion
    from unbraid.separation.separator import Separator


class CleaningView(QObject):
    """It takes the place of the page's own plots while `is_open`, and does no work until then."""

    toggled = Signal()
    model_applied = Signal(object)
    """With the `CleaningResult` that came of it."""

    def __init__(
        self, page: Page, history: History, form: SettingsForm[SeparationSettings], exporter: Exporter
    ) -> None:
        super().__init__(page)
        self.is_open = False
        self.separator: Separator | None = None
        self.properties: ComponentProperties | None = None
        self.chosen = 0
        self._page, self._history, self._exporter = page, history, exporter
        self._mixture: Mixture | None = None
        self._model: Path | None = None
        self.fitted_with: Edits | None = None
        """The marks that `separator` was fitted under, unless it is a saved model's."""
        self._shown: object = None
        self._stacks: list[QStackedLayout] = []
        self.examiner, self.applier = page.status.new_worker(self), page.status.new_worker(self)

        self.marks = Marks(history, form)
        self.browser = Browser(page, history, self.marks)
        self.suggestions, self.inspector = SuggestionList(history), Inspector(history)
        self._below = holder(row(self.suggestions, self.inspector, shares=[2, 3]))
        tip = "Switch between the fit and the view that takes sources out of the recording."
        self.toggle = action(self, "C&lean the recording", self._toggle, "Ctrl+L", icon="clean", tip=tip)
        self.rename = action(self, "&Name a source…", self._begin_naming, "F2")
        self.choose_model = action(self, "&Apply a saved model…", self._choose_model)
        tip = "Save the recording without the sources that are ticked."
        self.save = action(self, "Save &cleaned…", self._save, "Ctrl+Shift+E", icon="save", tip=tip)
        self.save.setVisible(False)
        self.buttons = ActionButton(self.toggle), ActionButton(self.save, "primary")

        history.changed.connect(self._refresh)
        exporter.worker.state_changed.connect(self._offer_saving)
        self.browser.picked.connect(self.choose)
        self.suggestions.picked.connect(self.choose)
        self.inspector.stepped.connect(lambda step: self.choose(self.chosen + step))
        self.suggestions.reference.activated.connect(self._examine)

    def behind(self, data: QWidget, traces: QWidget) -> tuple[QLayout, QLayout]:
        """The page's upper and lower parts, each stacked on the one that takes its place."""
        for pair in ((data, self.browser), (traces, self._below)):
            self._stacks.append(stack := QStackedLayout())
            for part in pair:
                stack.addWidget(part)
        return self._stacks[0], self._stacks[1]

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.browser.panels.player.stop()
        for stack in self._stacks:
            stack.setCurrentIndex(is_open)
        self.toggle.setText("Back to the &fit" if is_open else "C&lean the recording")
        set_icon(self.toggle, "back" if is_open else "clean")
        self.save.setVisible(is_open)
        self._refresh()
        self.toggled.emit()

    def start_over(self, mixture: Mixture, marks: Edits) -> None:
        self._mixture = mixture
        self.marks.start_over(mixture)
        self.take(None, marks)

    def take(
        self, separator: Separator | None, edits: Edits, origin: SeparationSettings | Path | None = None
    ) -> None:
        """`separator` is as it was found, without the edits. `origin` is its fit's settings, or a saved model."""
        self.applier.stop()
        self.examiner.stop()
        self.separator, self.fitted_with, self._model = separator, None, None
        if isinstance(origin, SeparationSettings):
            self.fitted_with = self.marks.parsed(origin.skip_channels, origin.skip_spans)
        else:
            self._model = origin
        self.properties, self.chosen, self._shown = None, 0, None
        self.suggestions.show_suggestions([], "" if separator else "They come with the sources.")
        self.suggestions.offer_references([])
        self._history.start_over(edits)

    def apply_model(self, path: Path) -> None:
        assert self._mixture
        self._page.status.dismiss()
        self.applier.start(jobs.apply_model(path, self._mixture), self.model_applied.emit)

    def choose(self, component: int) -> None:
        """Show it up close, and bring its lane into view."""
        if self.separator:
            self.chosen = component % self.separator.count
            view = self.browser.panels.outputs.view
            if self.chosen not in view.visible_channels:
                view.scroll_to(self.chosen - len(view.visible_channels) // 2)
            self._show_chosen()

    def _toggle(self) -> None:
        self.set_open(not self.is_open)

    def _refresh(self) -> None:
        self._offer_saving()
        self.rename.setEnabled(self.separator is not None)
        if not (self.is_open and self._mixture):
            return
        edits, separator = self._history.edits, self.separator
        if self._shown == (wanted := (edits.flips, edits.names)):
            self.browser.follow_edits()
        else:
            named = edits.shown_on(separator.signals()) if separator else None
            self.browser.show_sources(separator.mixture if separator else self._mixture, separator, named)
            if separator and self._shown is None:
                self._examine()
            self._shown = wanted
        self._show_chosen()
        words, is_warning = self._summary()
        self.browser.panels.hint.setText(words)
        set_role(self.browser.panels.hint, "warning" if is_warning else "muted")

    def _summary(self) -> tuple[str, bool]:
        """Words for the heading of the sources, and whether they are a warning."""
        edits = self._history.edits
        if not self.separator:
            return "", False
        if self.fitted_with not in (None, edits.marks):
            return "Run to use the marks", True
        numbers = listing((component + 1 for component in sorted(edits.removed)), most=4)
        return f"Removing {numbers}" if numbers else "Tick those to remove", False

    def _show_chosen(self) -> None:
        self.inspector.show_component(self.separator, self.properties, self.chosen)
        maps = self.properties.maps if self.properties else None
        self.browser.sources.show_maps(maps, self._history.edits.flips, self.chosen)

    def _examine(self) -> None:
        def show(found: tuple[ComponentProperties, list[Suggestion]]) -> None:
            from unbraid.cleaning.suggestions import references  # The job has loaded it.

            if separator and self.properties is None:
                self.suggestions.offer_references([each.name for each in references(separator.mixture)])
            self.properties = found[0]
            self.suggestions.show_suggestions(found[1])
            self._show_chosen()

        if separator := self.separator:
            self.examiner.start(
                jobs.examine(separator, self.properties, self.suggestions.reference.currentData()), show
            )

    def _offer_saving(self) -> None:
        self.save.setEnabled(
            bool(self.separator and self._history.edits.removed) and not self._exporter.worker.busy
        )

    def _begin_naming(self) -> None:
        self.set_open(True)
        self.inspector.name.setFocus()
        self.inspector.name.selectAll()

    def _choose_model(self) -> None:
        assert self._mixture
        beside = str(_first_file(self._mixture).parent)
        if name := QFileDialog.getOpenFileName(self._page, "Apply a saved model", beside, "Models (*.npz)")[
            0
        ]:
            self.apply_model(Path(name))

    def _save(self) -> None:
        def write(path: Path) -> None:
            self._exporter.write(partial(save, path), self._report)

        assert self.separator
        save = partial(jobs.save_cleaned, self.separator, self._model, self._history.edits.removed)
        original, suffixes = _first_file(self.separator.mixture), suffixes_for(self.separator.mixture)
        suggested = original.with_name(f"{original.stem} cleaned{suffixes[0]}")
        kinds = {suffix[1:].upper(): suffix for suffix in suffixes}
        ask_where_to_save(self._page, "Save the cleaned recording", suggested, kinds, write)

    def _report(self, saved: Saved) -> None:
        done = f"Saved {saved.paths[0]}" + (f" and {len(saved.paths) - 1} more" if saved.paths[1:] else "")
        self._page.status.say(done)
        if saved.notes:
            self._page.status.show_problem(" ".join([f"{done}.", *saved.notes]))


def _first_file(mixture: Mixture) -> Path:
    return mixture.paths[0] if mixture.paths else Path.home() / "recording"
