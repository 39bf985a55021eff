"""The recording beside its components, on one time axis."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from unbraid.cleaning.preview import preview_of_whole
from unbraid.data.mixture import Mixture
from unbraid.separation.separator import Separator
from unbraid.views.signals import Signals
from unbraid_app.window.cleaning.history import History
from unbraid_app.window.cleaning.lanes import ComponentLanes, RecordingLanes
from unbraid_app.window.cleaning.marks import Marks
from unbraid_app.window.cleaning.time_bar import TimeBar
from unbraid_app.window.plots.captions import Tick
from unbraid_app.window.plots.pair import PanelPair
from unbraid_app.window.tab import Page
from unbraid_app.window.widgets.basics import ActionButton, action, column

SKIP, REMOVE = Tick("Skip"), Tick("Remove")
FIRST_SECONDS = 20
"""A body's signals open at this much, so that single blinks and beats can be seen."""


class Browser(QWidget):
    picked = Signal(int)
    """The component that was clicked."""

    def __init__(self, page: Page, history: History, marks: Marks) -> None:
        super().__init__()
        self._history = history
        self._mixture: Mixture | None = None
        self._separator: Separator | None = None
        self._previewed: object = None
        self._cleaner = page.status.new_worker(self)
        self.panels = PanelPair(
            page.status,
            "Recording",
            "Sources",
            [REMOVE],
            "Mark anything that the fit should skip, then press Run.",
            input_commands=[SKIP],
            lane_types=(RecordingLanes, ComponentLanes),
        )
        recording, sources = self.panels.inputs, self.panels.outputs
        assert isinstance(recording.lanes, RecordingLanes)
        assert isinstance(sources.lanes, ComponentLanes)
        self.recording, self.sources = recording.lanes, sources.lanes
        self.panels.hint.setMinimumWidth(90)
        self.time_bar = TimeBar(self.recording)
        tip = "Drag over a span for the fit to skip, or click one to clear it. Holding Shift does the same."
        self.mark = action(self, "&Mark spans", self._follow_tools, "Ctrl+M", tip=tip, checkable=True)
        tip = "See and hear the recording as it was. Otherwise it lies in orange behind the cleaned one."
        self.original = action(self, "Ori&ginal", self.follow_edits, "Ctrl+B", tip=tip, checkable=True)
        for tool in (self.original, self.mark):
            recording.header.insertWidget(3, ActionButton(tool, "small"))
        self.menu_actions = [
            *self.panels.menu_actions,
            self.original,
            action(self, "&Earlier", partial(self.time_bar.turn_page, -1), "PgUp"),
            action(self, "&Later", partial(self.time_bar.turn_page, 1), "PgDown"),
        ]
        self.setLayout(column(self.panels, self.time_bar, spacing=2))

        recording.pressed.connect(lambda _, channel: marks.toggle_channel(channel))
        sources.pressed.connect(self._tick)
        self.recording.span_dragged.connect(marks.add_span)
        self.recording.span_clicked.connect(marks.remove_span_at)
        for view in (self.sources, sources.pictures):
            view.picked.connect(self.picked)

    def show_sources(self, mixture: Mixture, separator: Separator | None, sources: Signals | None) -> None:
        if mixture is not self._mixture:
            self._mixture = mixture
            self.panels.show_mixture(mixture)
            if mixture.kind == "signals" and (mixture.rate or 0) >= 30:
                self.recording.zoom_to((0, FIRST_SECONDS))
            self.time_bar.setVisible(not mixture.picture_shape)
            self.mark.setVisible(not mixture.picture_shape)
        self._separator = separator
        self.panels.outputs.show_signals(sources)
        self.follow_edits()

    def follow_edits(self) -> None:
        assert self._mixture
        edits, separator = self._history.edits, self._separator
        self.panels.inputs.show_ticks(edits.skipped_channels)
        self.panels.outputs.show_ticks(edits.removed)
        self.recording.show_spans(edits.skipped_spans)
        self.original.setEnabled(bool(edits.removed))
        self.original.setChecked(self.original.isChecked() and bool(edits.removed))
        removed = frozenset() if self.original.isChecked() else edits.removed
        if self._previewed == (wanted := (self._mixture, separator, removed)):
            return
        self._previewed = wanted
        self._cleaner.stop()
        if not (separator and removed):
            self._show_recording(Signals.of(self._mixture))
        elif preview := separator.preview_without(removed):
            self._show_recording(preview)
        else:
            self._cleaner.start(preview_of_whole(separator, removed), self._show_recording)

    def _show_recording(self, signals: Signals) -> None:
        self.panels.inputs.title.setText("Cleaned" if signals.behind else "Recording")
        self.panels.inputs.show_signals(signals)

    def _tick(self, _command: str, component: int) -> None:
        self._history.toggle_removal(component)
        self.picked.emit(component)

    def _follow_tools(self) -> None:
        self.recording.set_marking(self.mark.isChecked())
