"""The cleaning view, as the Separate page deals with it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from unbraid.cleaning.edits import Edits
from unbraid.data.findings import listing
from unbraid.data.mixture import Mixture
from unbraid.separation.settings import SeparationSettings
from unbraid.views.signals import Signals
from unbraid_app.window.cleaning import files, jobs
from unbraid_app.window.cleaning.browser import Browser
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.cleaning.inspector import Inspector
from unbraid_app.window.cleaning.marks import Marks
from unbraid_app.window.cleaning.suggestion_list import SuggestionList
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.icons import set_icon
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import ActionButton, action, holder, row, set_role
from unbraid_app.window.widgets.settings_form import SettingsForm

if TYPE_CHECKING:
    from unbraid.cleaning.model import Applied
    from unbraid.cleaning.properties import ComponentProperties
    from unbraid.cleaning.suggestions import Suggestion
    from unbraid.separation.removal import Decomposition
    from unbraid.separation.result import Result


class Cleaning(QObject):
    """It takes the place of the page's own plots while `is_open`, and does no work until then."""

    toggled = Signal()
    model_applied = Signal(Path, object)
    """The model's file, and what came of applying it."""

    def __init__(
        self, page: Page, history: History, form: SettingsForm[SeparationSettings], exporter: Exporter
    ) -> None:
        super().__init__(page)
        self.is_open = False
        self.parts: Decomposition | None = None
        self.properties: ComponentProperties | None = None
        self.chosen = 0
        self._page, self._history, self._exporter = page, history, exporter
        self._mixture: Mixture | None = None
        self._sources: Signals | None = None
        self.fitted_with: Edits | None = None
        """The marks that `parts` were fitted under, unless they are a saved model's."""
        self._shown: object = None
        self._stacks: list[QStackedLayout] = []
        self.examiner, self.applier = page.new_worker(), page.new_worker()

        self.marks = Marks(history, form)
        self.browser = Browser(page, history, self.marks)
        self.suggestions, self.inspector = SuggestionList(history), Inspector(history)
        below = row(self.suggestions, self.inspector)
        below.setStretch(0, 2)
        below.setStretch(1, 3)
        self._below = holder(below)
        self.toggle = action(
            self,
            "C&lean the recording",
            lambda: self.set_open(not self.is_open),
            "Ctrl+L",
            icon="clean",
            tip="Switch between the fit and the view that takes sources out of the recording.",
        )
        self.rename = action(self, "&Name a source…", self._begin_naming, "F2")
        self.choose_model = action(self, "&Apply a saved model…", self._choose_model)
        self.save = action(
            self,
            "Save &cleaned…",
            self._save,
            "Ctrl+Shift+E",
            icon="save",
            tip="Save the recording without the sources that are ticked.",
        )
        self.save.setVisible(False)
        self.buttons = ActionButton(self.toggle), ActionButton(self.save, "primary")

        history.changed.connect(self._refresh)
        exporter.worker.state_changed.connect(self._offer_saving)
        self.browser.picked.connect(self.choose)
        self.suggestions.picked.connect(self.choose)
        self.inspector.stepped.connect(lambda step: self.choose(self.chosen + step))
        self.suggestions.reference.activated.connect(self._examine)
        for plot in self.inspector.plots:
            plot.failed.connect(page.status.show_error)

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

    def start_over(self, mixture: Mixture) -> None:
        self._mixture = mixture
        self.marks.start_over(mixture)
        self._take(None, None, Edits(), None)

    def take_result(self, result: Result, sources: Signals, edits: Edits) -> None:
        """`result` and `sources` are as they were found, without the edits."""
        settings = result.settings
        self._take(result, sources, edits, self.marks.parsed(settings.skip_channels, settings.skip_spans))

    def _take(
        self, parts: Decomposition | None, sources: Signals | None, edits: Edits, fitted_with: Edits | None
    ) -> None:
        self.applier.stop()
        self.examiner.stop()
        self.parts, self._sources, self.fitted_with = parts, sources, fitted_with
        self.properties, self.chosen, self._shown = None, 0, None
        self.suggestions.show_suggestions([], "" if parts else "They come with the sources.")
        self.suggestions.offer_references([])
        self._history.start_over(edits)

    def apply_model(self, path: Path) -> None:
        assert self._mixture
        self._page.status.dismiss()
        self.applier.start(jobs.apply_model(path, self._mixture), partial(self.model_applied.emit, path))

    def take_applied(self, applied: Applied, edits: Edits) -> None:
        sources = Signals(applied.aligned, [""] * len(applied.unmixing), applied.mean, applied.unmixing)
        self._take(applied, sources, edits, None)
        self.set_open(True)

    def choose(self, component: int) -> None:
        """Show it up close, and bring its lane into view."""
        if self._sources:
            self.chosen = component % self._sources.count
            view = self.browser.panels.outputs.view
            if self.chosen not in view.visible_channels:
                view.scroll_to(self.chosen - len(view.visible_channels) // 2)
            self._show_chosen()

    def _refresh(self) -> None:
        self._offer_saving()
        self.rename.setEnabled(self.parts is not None)
        if not (self.is_open and self._mixture):
            return
        edits, parts, sources = self._history.edits, self.parts, self._sources
        if self._shown == (wanted := (edits.flips, edits.names)):
            self.browser.follow_edits()
        else:
            named = sources and edits.shown_on(sources)
            self.browser.show_parts(parts.mixture if parts else self._mixture, parts, named)
            if parts and self._shown is None:
                self._examine()
            self._shown = wanted
        self._show_chosen()
        words, is_warning = self._summary()
        self.browser.panels.hint.setText(words)
        set_role(self.browser.panels.hint, "warning" if is_warning else "muted")

    def _summary(self) -> tuple[str, bool]:
        """Words for the heading of the sources, and whether they are a warning."""
        edits = self._history.edits
        if not self.parts:
            return "", False
        if self.fitted_with not in (None, edits.marks):
            return "Run to use the marks", True
        numbers = listing((component + 1 for component in sorted(edits.removed)), most=4)
        return f"Removing {numbers}" if numbers else "Tick those to remove", False

    def _show_chosen(self) -> None:
        self.inspector.show_component(self.parts, self.properties, self.chosen)
        maps = self.properties.maps if self.properties else None
        self.browser.sources.show_maps(maps, self._history.edits.flips, self.chosen)

    def _examine(self) -> None:
        def show(found: tuple[ComponentProperties, list[Suggestion]]) -> None:
            from unbraid.cleaning.suggestions import references  # The job has loaded it.

            if parts and self.properties is None:
                self.suggestions.offer_references([each.name for each in references(parts.mixture)])
            self.properties = found[0]
            self.suggestions.show_suggestions(found[1])
            self._show_chosen()

        if parts := self.parts:
            self.examiner.start(
                jobs.examine(parts, self.properties, self.suggestions.reference.currentData()), show
            )

    def _offer_saving(self) -> None:
        self.save.setEnabled(
            bool(self.parts and self._history.edits.removed) and not self._exporter.worker.busy
        )

    def _begin_naming(self) -> None:
        self.set_open(True)
        self.inspector.name.setFocus()
        self.inspector.name.selectAll()

    def _choose_model(self) -> None:
        assert self._mixture
        files.ask_for_model(self._page, self._mixture, self.apply_model)

    def _save(self) -> None:
        assert self.parts
        files.ask_to_save(self._page, self._exporter, self.parts, self._history.edits.removed)
