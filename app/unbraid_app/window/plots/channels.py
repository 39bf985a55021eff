"""What the lane view and the picture grid have in common."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, QTimer, Signal

from unbraid.data.progress import Job, Progress
from unbraid.views.signals import Signals
from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.plots.captions import Caption
from unbraid_app.window.plots.items import fit_length
from unbraid_app.window.worker import Worker

SETTLE_MS = 150


class ChannelView(Canvas):
    """Draws the channels that fit: a sketch at once, and the full detail from a worker when things settle."""

    pressed = Signal(str, int)
    """A channel's button: its command, and the channel."""
    picked = Signal(int)
    """The channel that was clicked."""
    arranged = Signal()
    zoomed = Signal(object)
    """The new `zoom`."""

    def __init__(self, name: str, commands: Sequence[str]) -> None:
        super().__init__(name)
        self.signals: Signals | None = None
        self.visible_channels, self._drawn_size = range(0), QSize()
        self.captions: list[Caption] = []
        self._commands = commands
        self._live = self._sketching = False
        self._leader: ChannelView | None = None
        self._refiner = Worker(self)
        self._refiner.failed.connect(self.failed)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw_sketch)
        self._settled = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settled.timeout.connect(self._start_refining)
        self.resized.connect(self._follow_size)

    @property
    def settled(self) -> bool:
        """Whether the drawing is as good as it will get."""
        return not (self._soon.isActive() or self._settled.isActive() or self._refiner.busy)

    def show_signals(self, signals: Signals | None, *, live: bool = False) -> None:
        """`live` ones will soon be replaced, so they are only sketched and the solver keeps the cores."""
        before, self.signals, self._live = self.signals, signals, live
        is_successor = (
            signals and before and before.mixture is signals.mixture and before.names == signals.names
        )
        if is_successor and self._sketching and self._refiner.busy:
            return  # Theirs follows the sketch under way. Dropping that would leave a stream of them undrawn.
        if signals is None or before is None or before.mixture is not signals.mixture:
            leaders_zoom = self._leader.zoom if self._leader and self._leader.signals else None
            scrolls = live and signals and before and before.names == signals.names
            if not scrolls:
                self.scroll_to(0)
            self.reset_zoom()
            if signals and leaders_zoom is not None:
                self.zoom_to(leaders_zoom)
            if scrolls:
                self._soon.stop()
                self._draw_sketch()  # At once, or the axis would move a frame ahead of the drawing.
                return
        elif before.names != signals.names:
            self.scroll_to(self.visible_channels.start)
        self.redraw()

    def link_to(self, leader: "ChannelView") -> None:
        """Zoom together with `leader`, and take its zoom whenever this view starts on a recording."""
        self._leader = leader
        leader.zoomed.connect(self._follow_zoom)
        self.zoomed.connect(leader._follow_zoom)

    def scroll_to(self, first: int) -> None:
        count = self.signals.count if self.signals else 0
        shown = min(count, self._capacity())
        first = max(0, min(first, count - shown))
        self.visible_channels, self._drawn_size = range(first, first + shown), self.size()
        new_caption = partial(Caption, self, self._commands, self.pressed.emit)
        fit_length(self.captions, shown, new_caption, Caption.remove)
        self._arrange()
        self.arranged.emit()
        self.redraw()

    def redraw(self) -> None:
        """Any number of calls before the next frame cost one sketch."""
        self._refiner.stop()
        self._settled.stop()
        self._sketching = False
        self._soon.start()

    def restyle(self) -> None:
        super().restyle()
        self.scroll_to(self.visible_channels.start)

    @property
    def extent(self) -> str:
        """Which channels are in view, unless all are."""
        seen, count = self.visible_channels, self.signals.count if self.signals else 0
        return f"{seen.start + 1} to {seen.stop} of {count:,}" if len(seen) < count else ""

    @property
    def zoom(self) -> Any:
        """The part of the recording that is in view."""
        raise NotImplementedError

    def zoom_to(self, view: Any) -> None:
        raise NotImplementedError

    def _capacity(self) -> int:
        """How many channels fit."""
        raise NotImplementedError

    def _arrange(self) -> None:
        """Make a place for each visible channel, and put its caption there."""
        raise NotImplementedError

    def _sketch(self, signals: Signals) -> Callable[[], Any]:
        """What makes the sketch. That may run on a worker, so it touches no widget."""
        raise NotImplementedError

    def _refine(self, signals: Signals) -> Job[Any]:
        raise NotImplementedError

    def _draw(self, drawing: Any) -> None:
        """Show what `_sketch` or `_refine` gave."""
        raise NotImplementedError

    def _follow_size(self) -> None:
        if self.printing or (self.signals and self.size() == self._drawn_size):
            self._arrange()  # The same channels and drawing.
        elif self.signals:
            self.scroll_to(self.visible_channels.start)

    def _follow_zoom(self, view: Any) -> None:
        if self.signals:
            with QSignalBlocker(self):  # Or the two views would answer each other.
                self.zoom_to(view)

    def _draw_sketch(self) -> None:
        if self.signals and self.signals.is_costly:
            self._sketching = True
            self._refiner.start(_later(self._sketch(self.signals)), partial(self._show_sketch, self.signals))
        elif self.signals:
            self._show_sketch(self.signals, self._sketch(self.signals)())

    def _show_sketch(self, signals: Signals, sketch: Any) -> None:
        self._sketching = False
        self._draw(sketch)
        if signals is not self.signals:
            self.redraw()
        elif not self._live:
            self._settled.start()

    def _start_refining(self) -> None:
        if self.signals:
            self._refiner.start(self._refine(self.signals), self._draw)


def _later(work: Callable[[], Any]) -> Job[Any]:
    yield Progress("Drawing", 0)
    return work()
