"""The page of a task that has none of its own: it shows the input, and then the result's figures and table."""

from PySide6.QtWidgets import QWidget

from unbraid.tasks.result import TaskResult
from unbraid.views.figures import Channels, Chart, Figure
from unbraid.views.signals import Signals
from unbraid_app.window.player import Player
from unbraid_app.window.plots.charts import LinePlot, framed
from unbraid_app.window.plots.panel import ChannelPanel
from unbraid_app.window.tab import Page, Tab
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import card, column, discard, row
from unbraid_app.window.widgets.figures import Figures
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.widgets.status import Status


class FigurePage(TaskPage[TaskResult]):
    @classmethod
    def of(cls, tab: Tab, status: Status) -> Page:
        return cls(status, *tab.tasks)

    def __init__(self, status: Status, task: str) -> None:
        self.task = task
        super().__init__(status)
        self.choices = SettingsForm(type(self.declared.options))
        self.table, self._player = Figures("Results"), Player(status, self)
        self._table_card = card(self.table)
        self._above, self._below = row(), row(self._table_card)
        self._views: list[QWidget] = []
        self.arrange(column(self.summary, self.choices), column(self.form), self._above, self._below)

    def _show_input(self) -> None:
        super()._show_input()
        self.choices.show_settings(self.work.recipe.options)

    def _options(self) -> object:
        return self.choices.settings()

    def _show_result(self, result: TaskResult | None) -> None:
        self._player.stop()
        discard(self._views)
        inputs = [Channels(role.capitalize(), Signals.of(each)) for role, each in self.work.mixtures.items()]
        own = result.figures() if result else []
        has_channels = any(isinstance(figure, Channels) for figure in own)
        self._views = [self._view(figure) for figure in (own if has_channels else [*inputs, *own])]
        rows = result.rows() if result else []
        self.table.show_rows(rows)
        self._table_card.setVisible(len(rows) > 1)

    def _view(self, figure: Figure) -> QWidget:
        if isinstance(figure, Chart):
            plot = LinePlot(figure.title, figure.y_label, log=figure.log, x_label=figure.x_label)
            plot.show_chart(figure)
            self._below.insertWidget(self._below.count() - 1, view := framed(plot), 1)
        else:
            self._above.addWidget(view := ChannelPanel(figure.title, self._player), 1)
            view.show_signals(figure.signals)
        self._watch_plots(view)
        return view
