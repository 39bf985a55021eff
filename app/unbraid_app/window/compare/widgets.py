"""The Compare page's smaller parts: the choice of rules, the table and a demo's guide."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QHeaderView, QPushButton, QWidget

from unbraid.comparison.lessons import Lesson
from unbraid.comparison.rules.catalogue import RULES, USUAL_RULES
from unbraid.comparison.settings import ComparisonSettings
from unbraid.comparison.table import HEADINGS, RuleSummary
from unbraid.comparison.trace import RuleStatus
from unbraid_app.window.compare.plots import colour_of, key_of
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import (
    STRETCH,
    Card,
    button,
    check_box,
    column,
    discard,
    label,
    row,
    tooltip,
)
from unbraid_app.window.widgets.figures import Figures

_TITLES = ("", *HEADINGS)
_WIDEST = (
    "━━",
    "fixed-point",
    "left the manifold",
    "Steps",
    "0.888 ms",
    "-8.8e+88",
    "Orth. error",
    "-88.8 dB",
)


class RuleBoxes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.boxes = {rule: check_box(rule, RULES[rule].description) for rule in RULES}
        grid = QGridLayout(self)
        grid.setVerticalSpacing(2)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, box in enumerate(self.boxes.values()):
            across, down = divmod(place, (len(RULES) + 1) // 2)
            grid.addWidget(box, down, across)
        self.tick(USUAL_RULES)

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(rule for rule, box in self.boxes.items() if box.isChecked())

    def tick(self, rules: Collection[str]) -> None:
        for rule, box in self.boxes.items():
            box.setChecked(rule in rules)


class RuleTable(Figures):
    """Its rows are filled in place, so that the chosen one stays chosen while a run goes on."""

    def __init__(self) -> None:
        super().__init__("Table of rules")
        self._table: Sequence[RuleSummary] = ()
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.show_rows([_TITLES])
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.horizontalHeader().setMinimumSectionSize(10)
        for place, text in enumerate(_WIDEST):
            self.setColumnWidth(place, self.fontMetrics().horizontalAdvance(text) + 16)
        self.setFixedWidth(self.horizontalHeader().length() + self.verticalScrollBar().sizeHint().width() + 4)
        THEME.changed.connect(self._fill)

    @property
    def chosen(self) -> RuleSummary:
        return self._table[max(self.currentRow(), 0)]

    def show_table(self, table: Sequence[RuleSummary]) -> None:
        earlier, self._table = self._table, table
        if [each.rule for each in table] != [each.rule for each in earlier]:
            with QSignalBlocker(self):
                self.show_rows([_TITLES, *[[""] * len(_TITLES)] * len(table)])
        self._fill()

    def _fill(self) -> None:
        for down, summary in enumerate(self._table):
            astray = summary.outcome in (RuleStatus.DIVERGED, RuleStatus.OFF_MANIFOLD)
            ink = THEME.colours.warning if astray else THEME.colours.text
            for across, words in enumerate([key_of(summary.rule), *summary.in_words()]):
                cell = self.item(down, across)
                assert cell
                cell.setText(words)
                cell.setForeground(QColor(ink if across else colour_of(summary.rule)))
                cell.setToolTip(tooltip(RULES[summary.rule].description))


class Guide(Card):
    """A demo's few sentences, and a button for each of its runs."""

    scene_chosen = Signal(ComparisonSettings)

    def __init__(self) -> None:
        super().__init__()
        self.words = label(wrap=True)
        self.buttons: list[QPushButton] = []
        self._scenes = column(spacing=4)
        scenes = column(STRETCH, self._scenes, STRETCH, spacing=0)
        self.setLayout(row(self.words, scenes, spacing=16, margins=(12, 6, 12, 6), shares=[1]))

    def teach(self, lesson: Lesson | None) -> None:
        discard(self.buttons)
        scenes = lesson.scenes if lesson else {}
        self.buttons = [button(name, partial(self.scene_chosen.emit, each)) for name, each in scenes.items()]
        for each in self.buttons:
            self._scenes.addWidget(each)
        self.words.setText(lesson.guide if lesson else "")
        self.setVisible(lesson is not None)
