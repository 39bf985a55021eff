"""The Track page: open a recording, a video or a sound input, Run, Export."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from unbraid.data.arrays import Array
from unbraid.data.progress import Job
from unbraid.data.verdict import Verdict
from unbraid.demos.catalogue import MovingDemo
from unbraid.files.stream import Stream
from unbraid.projects.work import Work
from unbraid.tasks.listing import recipe_for
from unbraid.tasks.recipe import Recipe
from unbraid.tracking.diagnostics import TrueMixing
from unbraid.tracking.result import TrackingResult
from unbraid.tracking.run import TrackingSnapshot
from unbraid.tracking.task import TrackTask
from unbraid.views.recent import Recent
from unbraid_app.window.tab import Opener
from unbraid_app.window.task_page import TaskPage
from unbraid_app.window.track import OPEN_FOLDER, jobs
from unbraid_app.window.track.live_panel import LivePanel
from unbraid_app.window.track.views import TrackViews
from unbraid_app.window.widgets.basics import check_box, column
from unbraid_app.window.widgets.inputs import facts_of
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import State

LIVE = "Live input"


class TrackPage(TaskPage[TrackingResult]):
    task = "track"

    _preview: Array
    """The input's first samples."""
    _recent: Recent
    """The result's last samples, beside their outputs."""
    _truth: TrueMixing | None = None

    def __init__(self, status: Status) -> None:
        super().__init__(status)
        self.live, self.views = LivePanel(), TrackViews(status, self)
        tip = "Otherwise the tracker runs at full speed. The results are the same."
        self.real_time = check_box("Play at real time", tip)
        inputs = column(self.summary, self.live, self.real_time)
        self.arrange(inputs, column(self.form), column(self.views.data), column(self.views.traces), 0.45)
        self.menus["View"] = self.views.panels.menu_actions
        self.real_time.toggled.connect(self._set_pace)
        self.live.troubled.connect(status.show_problem)
        self.runner.progressed.connect(lambda: self.views.add())
        self.runner.failed.connect(self.live.stop)

    def open_demo(self, demo: MovingDemo) -> None:
        def take_and_run(made: tuple[Work, TrueMixing]) -> None:
            work, truth = made
            self._open(work, work.mixture.data, truth)
            self.form.show_settings(replace(TrackTask.settings, **demo.settings))
            self.real_time.setChecked(True)
            self.controls.run.trigger()

        self.loader.start(jobs.making(demo), take_and_run)

    def open_with(self, opener: Opener) -> None:
        if opener is not OPEN_FOLDER:
            self._open_live()
        elif folder := QFileDialog.getExistingDirectory(self, "Open a folder of frames"):
            self.open_files([Path(folder)])

    def open_feed(self, stream: Stream) -> None:
        """Of the sound input that `live` listens to."""
        self.loader.stop()
        self._open(_live_work(stream), stream.head.data)

    def reopen(self, work: Work) -> None:
        def show(recalled: tuple[Array, Recent]) -> None:
            preview, self._recent = recalled
            self._open(work, preview)
            self.form.show_settings(work.recipe.settings)

        self.loader.start(jobs.recalling(work), show)

    def shut_down(self) -> None:
        self.live.stop()
        super().shut_down()

    @property
    def _stream(self) -> Stream:
        stream: Stream = self.work.inputs["stream"]
        return stream

    @property
    def _is_live(self) -> bool:
        return self.work.title == LIVE and self._stream.samples is None

    def _open_live(self) -> None:
        with self.status.showing_input_errors():
            self.live.find_devices()
            self.live.monitor()
            if self.live.microphone and self.live.microphone.listening:
                self.open_feed(self.live.microphone.feed.stream)

    def _read(self, recipe: Recipe) -> None:
        self.status.dismiss()
        self.loader.start(jobs.opening(recipe), lambda opened: self._open(*opened))

    def _open(self, work: Work, preview: Array, truth: TrueMixing | None = None) -> None:
        """A demo's settings are not carried over to the next input."""
        if hasattr(self, "work") and self.work.is_demo:
            self.form.show_settings(TrackTask.settings)
        self._preview, self._truth = preview, truth
        self.take(work)

    def _show_input(self) -> None:
        stream = self._stream
        if not self._is_live:
            self.live.stop()
        self.live.setVisible(self._is_live)
        self.real_time.setVisible(not self._is_live)
        self.real_time.setChecked(bool(stream.frame_shape))
        offered = ["rate", "span"] if stream.frame_shape else None
        self.summary.describe(self.work.title, stream.head, _facts_of(stream), offered)

    def _show_result(self, result: TrackingResult | None) -> None:
        if result:
            self.views.show_result(result, self._recent)
        else:
            self.views.show_input(self._stream, self._preview, TrackTask.settings, bool(self._truth))

    def _show_steps(self, snapshots: list[TrackingSnapshot]) -> None:
        self.views.add(snapshots)

    def _advice(self) -> Verdict:
        hint = "Run starts listening, and Stop ends it." if self._is_live else "Press Run."
        if self._stream.frame_shape:
            advice = "More components let the background take in more motion."
        else:
            advice = "To follow moving sources, choose the method ica."
        notes = [finding.message for finding in self._stream.head.findings]
        return Verdict("Ready.", notes or [f"{hint} {advice}"])

    def _new_run(self) -> TrackTask:
        settings = self.form.settings()
        if self._is_live:
            self.work = replace(_live_work(self.live.capture()), result=self.result)
            self._preview = self._stream.head.data
            self._show_input()
        run = TrackTask(self.work.inputs, settings, TrackTask.options)
        run.real_time, run.truth = self.real_time.isChecked(), self._truth
        run.recent = jobs.new_recent(run.stream)
        self.views.follow(run, self._preview)
        return run

    def _set_pace(self, real_time: bool) -> None:
        if self.run:
            self.run.real_time = real_time

    def _stop(self) -> None:
        if self.run and self._is_live:
            self.live.stop()
            self.runner.start(self.run.steps(), self._take_result)  # Through whatever is still queued.
        else:
            super()._stop()

    def _following(self, work: Work) -> Work:
        self._recent = self.run.recent
        return work

    def _kept(self, work: Work) -> Job[Work]:
        return jobs.keeping(work, self._recent)

    def _follow_workers(self) -> None:
        super()._follow_workers()
        self.live.lock(self.runner.busy)
        if self.runner.state is State.RUNNING:
            self.verdict.say(Verdict("Tracking…", ["Stop keeps what has been tracked so far."]))
        elif self.runner.state is State.PAUSED and self._is_live:
            waiting = "The input is still being captured, and will be caught up with."
            self.verdict.say(
                Verdict("Paused.", ["Continue carries on, and Stop keeps what is here.", waiting])
            )


def _live_work(stream: Stream) -> Work:
    return Work(LIVE, recipe_for("track", *stream.head.paths), {"stream": stream})


def _facts_of(stream: Stream) -> str:
    rate = stream.head.rate
    if stream.frame_shape:
        height, width, *colours = stream.frame_shape
        count = f"{stream.samples:,} " if stream.samples else ""
        pace = f", {rate:.4g} a second" if rate else ""
        return f"{count}{'colour' if colours else 'grey'} frames{pace}\n{width} x {height} pixels"
    if stream.samples is None:
        return f"{stream.channels:,} channel{'s' * (stream.channels != 1)} at {rate:,g} Hz"
    return facts_of(stream.head, stream.samples)
