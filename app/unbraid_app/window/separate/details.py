"""The tabs under the data: the run's plots, then what there is to know about its result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.separation.judging.components import ComponentFacts
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.separate.component_table import ComponentTable
from unbraid_app.window.separate.eigenvalues import EigenvaluePane
from unbraid_app.window.separate.stability import StabilityPane
from unbraid_app.window.separate.trace_row import TraceRow
from unbraid_app.window.widgets.basics import column, row
from unbraid_app.window.widgets.replay import ReplayBar
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import Worker

if TYPE_CHECKING:
    from unbraid.separation.result import Result


class Details(QWidget):
    scored = Signal(object)
    """With the result that is shown, once it has been measured against any true sources."""

    def __init__(self, status: Status) -> None:
        super().__init__()
        self._separator: object = None
        self.appraiser = Worker(self)
        status.watch(self.appraiser)
        self.traces, self.table, self.replay = TraceRow(status), ComponentTable(), ReplayBar()
        self.eigenvalues, self.stability = EigenvaluePane(), StabilityPane(status)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Details of the run")
        self.tabs.setProperty("role", "small")
        self._stack = QStackedWidget()
        for title, pane in {
            "Progress": self.traces,
            "Components": self.table,
            "Eigenvalues": self.eigenvalues,
            "Stability": self.stability,
        }.items():
            self.tabs.addTab(title)
            self._stack.addWidget(pane)
        self.tabs.currentChanged.connect(self._stack.setCurrentIndex)
        foot = row(self.tabs, self.replay, spacing=16)
        foot.setStretch(1, 1)
        self.setLayout(column(self._stack, foot, spacing=6))

    def show_result(self, result: Result | None, truth: Mixture | None) -> None:
        def show(found: tuple[Result, ComponentFacts]) -> None:
            self.table.show_facts(found[1])
            self.scored.emit(found[0])

        self._offer_tabs(result is not None)
        if result and result.separator is not self._separator:
            self.table.clear()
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

    def _offer_tabs(self, enabled: bool) -> None:
        for index in range(1, self.tabs.count()):
            self.tabs.setTabEnabled(index, enabled)

    def plots_to_save(self) -> list[Canvas]:
        for index in (*range(self._stack.count()), self.tabs.currentIndex()):
            self._stack.setCurrentIndex(index)  # A pane has no size until it has been in front.
        return [
            *self.traces.plots,
            self.eigenvalues.plot,
            *(self.stability.plots if self.stability.found else ()),
        ]


def _appraising(result: Result, truth: Mixture | None) -> Job[tuple[Result, ComponentFacts]]:
    yield Progress("Measuring the sources", 0)
    result = yield from result.adding(truth)
    return result, result.component_facts()
