"""The Track page: open a recording, a video or a sound input, Run, Export."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QFileDialog

from unbraid.data.errors import InputError
from unbraid.demos.catalogue import MovingDemo
from unbraid.files.settings import ReadingSettings
from unbraid.files.streaming import STREAM_KINDS
from unbraid.projects.work import Work
from unbraid.tracking.results import Results
from unbraid.tracking.run import warm_up
from unbraid.tracking.settings import TrackingSettings
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.tab import Opener, Page, new_run_id
from unbraid_app.window.track import OPEN_FOLDER
from unbraid_app.window.track.jobs import Input, Run, load_demo, load_files
from unbraid_app.window.track.keeping import outcome_of, tracking_work
from unbraid_app.window.track.live_panel import LivePanel
from unbraid_app.window.track.outcome import Outcome
from unbraid_app.window.track.stage import Stage
from unbraid_app.window.widgets.basics import column, holder, tooltip
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.run_controls import RunControls
from unbraid_app.window.widgets.settings_form import SettingsForm
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.widgets.verdict import Verdict
from unbraid_app.window.worker import State
from unbraid_app.window.workspace import export_action, workspace

LIVE = "Live input"


class TrackPage(Page):
    """`input` and `outcome` change only on success, so after any failure the page just shows them again."""

    file_kinds = STREAM_KINDS

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.input: Input | None = None
        self.outcome: Outcome | None = None
        self._run: Run | None = None
        self._demo_settings = False
        self.loader, self.runner, self.warmer = self.new_worker(), self.new_worker(), self.new_worker()
        self.exporter = Exporter(self, status)

        self.summary, self.live = InputSummary(), LivePanel()
        self.real_time = QCheckBox("Play at real time")
        self.real_time.setToolTip(
            tooltip("Otherwise the tracker runs at full speed. The results are the same.")
        )
        inputs = holder(column(self.summary, self.live, self.real_time))
        self.form = SettingsForm(TrackingSettings)
        self.controls = RunControls(self.runner)
        self.stage = Stage(status, self)
        self.verdict = Verdict()
        self.export = export_action(self, self._export)
        self.setLayout(
            workspace(
                "track",
                inputs=inputs,
                settings=self.form,
                controls=self.controls,
                data=column(self.stage.data),
                traces=column(self.stage.gauges),
                verdict=self.verdict,
                export=self.export,
                data_share=0.45,
            )
        )

        self.controls.run_requested.connect(self._start)
        self.controls.stopped.connect(self._stop)
        self.summary.reread.connect(self.open_files)
        self.real_time.toggled.connect(self._set_pace)
        self.live.troubled.connect(status.show_problem)
        self.runner.stepped.connect(self.stage.add)
        self.runner.progressed.connect(self.stage.refresh)
        self.runner.failed.connect(self._show_outcome)
        self.runner.state_changed.connect(self._follow_workers)
        self.exporter.worker.state_changed.connect(self._follow_workers)
        self.warmer.start(warm_up())

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        self.status.dismiss()
        self.loader.start(load_files(paths, reading), self._take_input)

    def open_demo(self, demo: MovingDemo) -> None:
        def take_and_run(loaded: Input) -> None:
            self._take_input(loaded)
            self.form.show_settings(replace(TrackingSettings(), **demo.settings))
            self._demo_settings = True
            self.real_time.setChecked(True)
            self.controls.run.trigger()

        self.loader.start(load_demo(demo), take_and_run)

    def open_with(self, opener: Opener) -> None:
        if opener is not OPEN_FOLDER:
            self._open_live()
        elif folder := QFileDialog.getExistingDirectory(self, "Open a folder of frames"):
            self.open_files([Path(folder)])

    def reopen(self, work: Work) -> None:
        def show(outcome: Outcome) -> None:
            self._take_input(outcome.run.input)
            self.form.show_settings(outcome.run.settings)
            self.outcome, self._demo_settings = outcome, work.is_demo
            self._show_outcome()

        self.loader.start(outcome_of(work), show)

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        return {
            "File": [self.export],
            "Run": self.controls.menu_actions,
            "View": self.stage.panels.menu_actions,
        }

    def shut_down(self) -> None:
        self.live.stop()
        self.stage.panels.player.stop()
        self.exporter.worker.wait()

    @property
    def _is_live(self) -> bool:
        return bool(self.input and self.input.title == LIVE and self.input.stream.samples is None)

    def _open_live(self) -> None:
        try:
            self.live.find_devices()
        except InputError as error:
            self.status.show_error(error)
            return
        self.loader.stop()
        self.live.monitor()
        if self.live.microphone and self.live.microphone.listening:
            stream = self.live.microphone.feed.stream
            self._take_input(Input(LIVE, stream, stream.head.data))

    def _take_input(self, loaded: Input) -> None:
        self.runner.stop()
        self.input, self.outcome, self._run = loaded, None, None
        if self._demo_settings:
            self.form.show_settings(TrackingSettings())
            self._demo_settings = False
        if not self._is_live:
            self.live.stop()
        self.live.setVisible(self._is_live)
        self.real_time.setVisible(not self._is_live)
        self.real_time.setChecked(bool(loaded.stream.frame_shape))
        self.opened.emit(loaded.title)
        offered = ["rate", "span"] if loaded.stream.frame_shape else None
        self.summary.describe(loaded.title, loaded.stream.head, loaded.facts, offered)
        self._show_outcome()

    def _start(self, paused: bool) -> None:
        assert self.input
        self.status.dismiss()
        try:
            settings = self.form.settings()
            if self._is_live:
                stream = self.live.capture()
                self.input = replace(self.input, stream=stream, preview=stream.head.data)
                self.summary.describe(LIVE, stream.head, self.input.facts)
        except InputError as error:
            self.status.show_error(error)
            return
        self._run = Run(self.input, settings, self.real_time.isChecked())
        self.stage.follow(self._run)
        self.runner.start(self._run.advance(), self._take_results, paused=paused)

    def _set_pace(self, real_time: bool) -> None:
        if self._run:
            self._run.real_time = real_time

    def _stop(self) -> None:
        if self._run and self._is_live:
            self.live.stop()
            self.runner.start(self._run.advance(), self._take_results)  # Through whatever is still queued.
        elif self._run and self._run.has_moved:
            self.runner.start(self._run.conclude(), self._take_results)
        else:
            self._show_outcome()

    def _take_results(self, results: Results) -> None:
        assert self._run
        self.outcome = Outcome(self._run, results)
        self._show_outcome()
        self.finished.emit(tracking_work(new_run_id(), self.outcome))

    def _show_outcome(self) -> None:
        assert self.input
        ended, self._run = self._run, None
        if ended:
            self.live.stop()
        if self.outcome:
            self.stage.show_whole(self.outcome.run, self.outcome.results)
            self.verdict.say(self.outcome.headline, self.outcome.details)
        else:
            self.stage.show_input(self.input, TrackingSettings())
            notes = [finding.message for finding in self.input.stream.head.findings]
            hint = "Run starts listening, and Stop ends it." if self._is_live else "Press Run."
            if self.input.stream.frame_shape:
                advice = "More components let the background take in more motion."
            else:
                advice = "To follow moving sources, choose the method ica."
            self.verdict.say("Ready.", notes or [f"{hint} {advice}"])
        self._follow_workers()

    def _follow_workers(self) -> None:
        self.export.setEnabled(bool(self.outcome) and not (self.runner.busy or self.exporter.worker.busy))
        self.live.lock(self.runner.busy)
        if self.runner.state is State.RUNNING:
            self.verdict.say("Tracking…", ["Stop keeps what has been tracked so far."])
        elif self.runner.state is State.PAUSED:
            waiting = ["The input is still being captured, and will be caught up with."] * self._is_live
            self.verdict.say("Paused.", ["Continue carries on, and Stop keeps what is here.", *waiting])

    def _export(self) -> None:
        assert self.outcome
        self.exporter.ask(self.outcome.exportable(self.stage.plots))
