"""The working area of a comparison: choices, the table, the path, the outputs and the curves."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from unbraid.cleaning.edits import Edits
from unbraid.comparison.entrant import Outcome
from unbraid.comparison.export import export_comparison
from unbraid.comparison.lessons import Lesson
from unbraid.comparison.rules.catalogue import USUAL_RULES, read_rules
from unbraid.comparison.settings import LIVE_SETTINGS, ComparisonSettings
from unbraid.data.errors import InputError
from unbraid.projects.recipe import Recipe
from unbraid.projects.work import Work
from unbraid.views.signals import Signals
from unbraid_app.window.compare.curve_row import CurveRow
from unbraid_app.window.compare.jobs import Race
from unbraid_app.window.compare.plots import PathPlot
from unbraid_app.window.compare.widgets import Guide, RuleBoxes, Standings
from unbraid_app.window.exporter import Exportable, Exporter
from unbraid_app.window.pane import Pane
from unbraid_app.window.player import Player
from unbraid_app.window.plots.panel import ChannelPanel
from unbraid_app.window.separate.jobs import Input
from unbraid_app.window.separate.keeping import work_on
from unbraid_app.window.tab import STOPPED, Page
from unbraid_app.window.widgets.basics import card, column, label, row, tooltip
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.worker import AnyJob, State

FULL_SPEED_FRAME_MS = 400
_STEERED = "It was steered on the way, and a repeat keeps the mass, friction and step that it began with."


class RacePane(Pane[Race]):
    def __init__(self, page: Page, exporter: Exporter, input_tools: QWidget) -> None:
        super().__init__(page, exporter, has_steps=True)
        self.advice = [
            "Tick the rules to compare and press Run. Mass, friction and step can be changed as they go."
        ]
        self.input: Input | None = None
        self.shown: Race | None = None
        self._running: Race | None = None
        self._lesson: Lesson | None = None
        self.summary, self.form, self.rules = InputSummary(), SettingsForm(ComparisonSettings), RuleBoxes()
        self.slow = QCheckBox("Slow motion")
        self.slow.setToolTip(
            tooltip("Wait after each step, to watch and to steer. Turn it off to compare times.")
        )
        self.guide, self.table, self.path, self.curves = Guide(), Standings(), PathPlot(), CurveRow()
        self.outputs = ChannelPanel(
            "Outputs", Player(page.status, self), accent=True, empty="Those of the rule chosen in the table."
        )
        self._path_card = card(column(self.path, margins=4))

        views = row(card(column(self.table, margins=6)), self._path_card, self.outputs)
        views.setStretch(1, 1)
        views.setStretch(2, 1)
        data = column(self.guide, views)
        data.setStretch(1, 1)
        choices = column(self.form, self.slow, 6, label("Rules", "heading"), self.rules, spacing=4)
        self.arrange(column(self.summary, input_tools, spacing=2), choices, data, row(self.curves), 0.55)

        self._next_frame = QTimer(self, singleShot=True)
        self._next_frame.timeout.connect(lambda: self._draw(self._running))
        self.worker.stepped.connect(self._plan_frame)
        self.guide.scene_chosen.connect(self._play)
        self.table.itemSelectionChanged.connect(self._show_outputs)
        self.slow.toggled.connect(self._steer)
        for name in LIVE_SETTINGS:
            editor = self.form.editors[name]
            assert isinstance(editor, QLineEdit)
            editor.editingFinished.connect(self._steer)

    def open(self, loaded: Input, lesson: Lesson | None) -> None:
        """A demo starts at once. Its settings are not carried over to the user's own files."""
        self.forget()
        if lesson or self._lesson:
            self.form.show_settings(ComparisonSettings())
            self.rules.tick(lesson.rules if lesson else USUAL_RULES)
            self.slow.setChecked(lesson is not None)
            self.curves.energy.setCurrentIndex(
                self.curves.energy.findData(lesson.energy if lesson else "total")
            )
        self.curves.log_x.setChecked(lesson is None)
        self.input, self._lesson = loaded, lesson
        self.summary.describe(loaded.title, loaded.mixture)
        self.guide.teach(lesson)
        self.outputs.setVisible(lesson is None or loaded.mixture.kind == "pictures")
        self.refresh()
        if lesson:
            self._play(next(iter(lesson.scenes.values())))

    def reopen(self, work: Work) -> None:
        """Its input has been opened."""
        assert self.input
        comparison = work.result["comparison"]
        race = Race(self.input, list(comparison.entrants), comparison.settings, slow=False)
        race.comparison, race.terrain = comparison, work.result["terrain"]
        self.form.show_settings(comparison.settings)
        self.rules.tick(comparison.entrants)
        self.show_outcome(race)

    def _work(self, id: str, outcome: Race) -> Work:
        comparison = outcome.comparison
        is_stopped = any(each.outcome is Outcome.UNFINISHED for each in comparison.table)
        caveat = " ".join([STOPPED] * is_stopped + [_STEERED] * bool(comparison.changes))
        recipe = Recipe(
            "compare", comparison.settings, options={"rules": list(comparison.entrants)}, caveat=caveat
        )
        kept = {"comparison": comparison, "terrain": outcome.terrain}
        return work_on(outcome.input, id, comparison.summary[0], recipe, kept, Edits())

    def _play(self, settings: ComparisonSettings) -> None:
        self.form.show_settings(settings)
        self._run(paused=False)

    def _job(self) -> AnyJob:
        assert self.input
        rules = read_rules(self.rules.ticked)
        self._next_frame.stop()
        self._running = Race(self.input, rules, self.form.settings(), self.slow.isChecked())
        return self._running.run()

    def refresh(self) -> None:
        self._next_frame.stop()
        super().refresh()

    def _plan_frame(self) -> None:
        """At full speed frames are few, since drawing them would take the processor from the rules."""
        if not self._next_frame.isActive():
            watched = self.slow.isChecked() or self.worker.state is State.PAUSED
            self._next_frame.start(0 if watched else FULL_SPEED_FRAME_MS)

    def _steer(self) -> None:
        if self._running and self.worker.busy:
            self._running.slow = self.slow.isChecked()
            self.status.dismiss()
            try:
                self._running.wanted = self.form.settings()
            except InputError as error:
                self.status.show_error(error)

    def _stop(self) -> None:
        """What a stopped run has shown so far is kept, and can be exported."""
        if self._running and (self._next_frame.isActive() or self.shown is self._running):
            self.take(self._running)
        else:
            self.outcome = self.shown
            self.refresh()

    def _draw(self, outcome: Race | None) -> Sequence[str]:
        self.shown = outcome
        comparison = outcome.comparison if outcome else None
        self.table.show_table(comparison.table if comparison else [])
        self.curves.show_curves(comparison)
        self._path_card.setVisible(bool(outcome and outcome.terrain) or self.outputs.isHidden())
        if outcome and outcome.terrain:
            self.path.show_paths(outcome.terrain, outcome.comparison.entrants)
        self._show_outputs()
        return comparison.summary if comparison else []

    def _show_outputs(self) -> None:
        if self.shown is None or self.outputs.isHidden():
            self.outputs.show_signals(None)
            return
        problem, rule = self.shown.comparison.problem, self.table.chosen.rule
        unmixing = problem.unmixing(self.shown.comparison.entrants[rule].frame)
        names = [f"{rule} {number + 1}" for number in range(len(unmixing))]
        self.outputs.show_signals(
            Signals(problem.mixture, names, problem.mean, unmixing), live=self.worker.busy
        )

    def _exportable(self, outcome: Race) -> Exportable:
        return Exportable(
            write=lambda folder, _, overwrite: export_comparison(outcome.comparison, folder, overwrite),
            formats=("csv",),
            plots=[*self.curves.plots, *([self.path] if outcome.terrain else [])],
            inputs=outcome.comparison.inputs,
            folder_name="comparison",
            note="Saves the table, every rule's curves and a report of the settings.",
        )
