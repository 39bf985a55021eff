"""The components that look unwanted, each with its reason and a box to tick."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from unbraid_app.window.cleaning.history import History
from unbraid_app.window.widgets.basics import (
    STRETCH,
    Card,
    button,
    column,
    explained,
    label,
    narrow_choice,
    row,
)

if TYPE_CHECKING:
    from unbraid.cleaning.suggestions import Suggestion

MOST_REFERENCES = 2048
_NONE_FOUND = "Nothing stands out as an artefact. Tick any source to see the recording without it."


class SuggestionList(Card):
    picked = Signal(int)
    """The component whose suggestion was clicked."""

    def __init__(self, history: History) -> None:
        super().__init__()
        self._history = history
        self.found: Sequence[Suggestion] = ()
        tip = "Also suggest the sources that are like this channel, such as an EOG."
        self.reference = explained(narrow_choice(), tip, "Reference channel")
        self.reference.setMinimumContentsLength(7)
        self.tick_all = button("Tick all", self._tick_all, "small")
        self.note, self.list = label(role="muted", wrap=True), QListWidget()
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        explained(self.list, "Tick a source to remove it. Click its words to see it up close.", "Suggestions")
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.itemChanged.connect(self._on_tick)
        self.list.itemPressed.connect(self._on_pick)
        self.list.itemActivated.connect(self._on_pick)
        header = row(
            label("Suggestions", "heading"), self.tick_all, STRETCH, label("Like", "muted"), self.reference
        )
        self.setLayout(
            column(header, self.note, self.list, spacing=4, margins=(10, 6, 8, 6), shares=[0, 1, 1])
        )
        history.changed.connect(self._follow_edits)

    def offer_references(self, names: Sequence[str]) -> None:
        self.reference.clear()
        self.reference.addItem("no channel", None)
        for name in names[:MOST_REFERENCES]:
            self.reference.addItem(name, name)

    def show_suggestions(self, found: Sequence[Suggestion], note: str = _NONE_FOUND) -> None:
        """`note` is shown if there are none."""
        self.found = found
        self.list.clear()
        self.list.addItems([""] * len(found))
        self._follow_edits()
        self.note.setText(note)
        self.note.setVisible(not found)
        for part in (self.list, self.tick_all):
            part.setVisible(bool(found))

    def _follow_edits(self) -> None:
        edits = self._history.edits
        with QSignalBlocker(self.list):
            for place, each in enumerate(self.found):
                item, is_removed = self.list.item(place), each.component in edits.removed
                item.setText(f"{edits.label(each.component)}, {each.kind}. {each.reason}")
                item.setCheckState(Qt.CheckState.Checked if is_removed else Qt.CheckState.Unchecked)

    def _on_tick(self, item: QListWidgetItem) -> None:
        self._history.toggle_removal(self.found[self.list.row(item)].component)

    def _on_pick(self, item: QListWidgetItem) -> None:
        self.picked.emit(self.found[self.list.row(item)].component)

    def _tick_all(self) -> None:
        edits = self._history.edits
        removed = edits.removed | {each.component for each in self.found}
        self._history.record("removing all that is suggested", replace(edits, removed=removed))
