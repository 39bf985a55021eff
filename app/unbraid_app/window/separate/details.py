"""The tabs under the data: the run's plots, then what there is to know about its result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTabBar, QWidget

from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.separation.judging.components import COLUMNS, ComponentFacts, as_words
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.separate.eigenvalues import EigenvaluePane
from unbraid_app.window.separate.stability import StabilityPane
from unbraid_app.window.separate.trace_row import TraceRow
from unbraid_app.window.widgets.basics import card, column, row, stack, tooltip
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.replay import ReplayBar
from unbraid_app.window.widgets.status import Status

if TYPE_CHECKING:
    from unbraid.separation.result import Result


class Details(QWidget):
    scored = Signal(object)
    """With the result that is shown, once it has been measured against any true sources."""

    def __init__(self, status: Status) -> None:
        super().__init__()
        self._separator: object = None
        self.appraiser = status.new_worker(self)
        self.traces, self.table, self.replay = TraceRow(status), Figures("Components"), ReplayBar()
        self.table.setSelectionBehavior(self.table.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.eigenvalues, self.stability = EigenvaluePane(), StabilityPane(status)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Details of the run")
        self.tabs.setProperty("role", "small")
        for title in ("Progress", "Components", "Eigenvalues", "Stability"):
            self.tabs.addTab(title)
        self._stack = stack(self.traces, card(self.table), self.eigenvalues, self.stability)
        self.tabs.currentChanged.connect(self._stack.setCurrentIndex)
        self.setLayout(column(self._stack, row(self.tabs, self.replay, spacing=16, shares=[0, 1]), spacing=6))

    def show_result(self, result: Result | None, truth: Mixture | None) -> None:
        def show(found: tuple[Result, ComponentFacts]) -> None:
            self._show_facts(found[1])
            self.scored.emit(found[0])

        self._offer_tabs(result is not None)
        if result and result.separator is not self._separator:
            self.table.setRowCount(0)
            self.eigenvalues.show_result(result)
            self.stability.offer(result)
        self._separator = result and result.separator
        if result:
            self.appraiser.start(_appraising(result, truth), show)

    def put_away(self) -> None:
        """There is another input or another run."""
        self.appraiser.stop()
        self.stability.worker.stop()
        self.tabs.setCurrentIndex(0)
        self._offer_tabs(False)

    def _show_facts(self, facts: ComponentFacts) -> None:
        self.table.show_rows(as_words(facts))
        meanings = ["Its number in the Sources panel and in file names.", *(COLUMNS[key][2] for key in facts)]
        for place, meaning in enumerate(meanings):
            if heading := self.table.horizontalHeaderItem(place):
                heading.setToolTip(tooltip(meaning))

    def _offer_tabs(self, enabled: bool) -> None:
        for index in range(1, self.tabs.count()):
            self.tabs.setTabEnabled(index, enabled)

    def plots_to_save(self) -> list[Canvas]:
        for index in (*range(self._stack.count()), self.tabs.currentIndex()):
            self._stack.setCurrentIndex(index)  # A pane has no size until it has been in front.
        stability = self.stability.plots if self.stability.found else ()
        return [*self.traces.plots, self.eigenvalues.plot, *stability]


def _appraising(result: Result, truth: Mixture | None) -> Job[tuple[Result, ComponentFacts]]:
    yield Progress("Measuring the sources", 0)
    result = yield from result.adding(truth)
    return result, result.component_facts()
