"""The Compare page: choices, the table, the path, the outputs and the curves."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit

from unbraid.comparison.lessons import Lesson
from unbraid.comparison.result import Comparison
from unbraid.comparison.rules.catalogue import USUAL_RULES
from unbraid.comparison.settings import LIVE_SETTINGS, ComparisonOptions, ComparisonSettings
from unbraid.comparison.task import CompareTask
from unbraid.data.verdict import Verdict
from unbraid.projects.work import Work
from unbraid_app.window.compare.curve_row import CurveRow
from unbraid_app.window.compare.plots import PathPlot
from unbraid_app.window.compare.widgets import Guide, RuleBoxes, RuleTable
from unbraid_app.window.player import Player
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.plots.panel import ChannelPanel
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.widgets.basics import card, check_box, column, label, row
from unbraid_app.window.widgets.input_tools import InputTools, making_demo
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import State

FULL_SPEED_FRAME_MS = 400
SLOW_ROUND_SECONDS = 0.035


class ComparePage(TaskPage[Comparison]):
    task = "compare"

    shown: Comparison | None = None
    _due: Comparison | None = None
    """The result or, during a run, its latest snapshot. It is `shown` at the next frame."""
    _lesson: Lesson | None = None

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.tools, self.rules = InputTools(self), RuleBoxes()
        tip = "Wait after each step, to watch and to steer. Turn it off to compare times."
        self.slow = check_box("Slow motion", tip)
        self.guide, self.table, self.path, self.curves = Guide(), RuleTable(), PathPlot(), CurveRow()
        self.outputs = ChannelPanel(
            "Outputs", Player(status, self), accent=True, empty="Those of the rule chosen in the table."
        )
        self._path_card = card(self.path, margins=4)

        views = row(card(self.table), self._path_card, self.outputs, shares=[0, 1, 1])
        data = column(self.guide, views, shares=[0, 1])
        choices = column(self.form, self.slow, 6, label("Rules", "heading"), self.rules, spacing=4)
        self.arrange(column(self.summary, self.tools, spacing=2), choices, data, row(self.curves), 0.55)
        self.menus["File"] = [*self.tools.menu_actions, *self.menus["File"]]

        self._next_frame = QTimer(self, singleShot=True)
        self._next_frame.timeout.connect(self._draw)
        self.tools.truth_loaded.connect(lambda work: self.take(replace(work, result=None)))
        self.guide.scene_chosen.connect(self._play)
        self.table.itemSelectionChanged.connect(self._show_outputs)
        self.slow.toggled.connect(self._steer)
        for name in LIVE_SETTINGS:
            self.form.editor(name, QLineEdit).editingFinished.connect(self._steer)

    def open_demo(self, demo: Lesson) -> None:
        self.loader.start(making_demo(self.task, demo), partial(self.take, lesson=demo))

    def take(self, work: Work, lesson: Lesson | None = None) -> None:
        """A demo starts at once. Its settings are not carried over to the user's own files."""
        if lesson or self._lesson:
            self.form.show_settings(ComparisonSettings())
            self.rules.tick(lesson.rules if lesson else USUAL_RULES)
            self.slow.setChecked(lesson is not None)
            self.curves.energy.setCurrentIndex(
                self.curves.energy.findData(lesson.energy if lesson else "total")
            )
        self._lesson = lesson
        self.curves.log_x.setChecked(lesson is None)
        self.guide.teach(lesson)
        self.outputs.setVisible(lesson is None or work.mixture.kind == "pictures")
        self.tools.follow(work)
        super().take(work)
        if lesson:
            self._play(next(iter(lesson.scenes.values())))

    def reopen(self, work: Work) -> None:
        super().reopen(work)
        self.rules.tick(work.result.traces)

    def _play(self, settings: ComparisonSettings) -> None:
        self.form.show_settings(settings)
        self._start(paused=False)

    def _advice(self) -> Verdict:
        advice = "Tick the rules to compare and press Run. Mass, friction and step can be changed as they go."
        return Verdict("Ready.", [advice])

    def _options(self) -> ComparisonOptions:
        return ComparisonOptions(self.rules.ticked, self.work.recipe.options.truth)

    def _new_run(self) -> CompareTask:
        run = CompareTask(self.work.inputs, self.form.settings(), self._options())
        run.maps_surface, run.delay = True, SLOW_ROUND_SECONDS * self.slow.isChecked()
        return run

    def _steer(self) -> None:
        if self.run:
            self.run.delay = SLOW_ROUND_SECONDS * self.slow.isChecked()
            self.status.dismiss()
            with self.status.showing_input_errors():
                wanted = self.form.settings()
                self.run.tune(**{name: getattr(wanted, name) for name in LIVE_SETTINGS})

    def _show_steps(self, snapshots: list[Comparison]) -> None:
        """At full speed frames are few, since drawing them would take the processor from the rules."""
        self._due = snapshots[-1]
        if not self._next_frame.isActive():
            watched = self.slow.isChecked() or self.runner.state is State.PAUSED
            self._next_frame.start(0 if watched else FULL_SPEED_FRAME_MS)

    def _show_result(self, result: Comparison | None) -> None:
        self._next_frame.stop()
        self._due = result
        self._draw()

    def _draw(self) -> None:
        self.shown = shown = self._due
        self.table.show_table(shown.table if shown else [])
        self.curves.show_curves(shown)
        self._path_card.setVisible(bool(shown and shown.surface) or self.outputs.isHidden())
        if shown and shown.surface:
            self.path.show_paths(shown.surface, shown.traces)
        self._show_outputs()

    def _show_outputs(self) -> None:
        if self.shown is None or self.outputs.isHidden():
            self.outputs.show_signals(None)
        else:
            self.outputs.show_signals(self.shown.outputs(self.table.chosen.rule), live=self.runner.busy)

    def _exported(self) -> tuple[Comparison, Sequence[Canvas]]:
        assert self.result
        return self.result, [*self.curves.plots, *[self.path] * bool(self.result.surface)]
