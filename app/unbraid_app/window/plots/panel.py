"""A titled card of channels: pictures in a grid, or anything else in lanes that can be played."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QScrollBar

from unbraid.views.signals import Signals
from unbraid_app.window.player import Player
from unbraid_app.window.plots.captions import Tick
from unbraid_app.window.plots.channels import ChannelView
from unbraid_app.window.plots.lanes import LaneView
from unbraid_app.window.plots.pictures import PictureGrid
from unbraid_app.window.widgets.basics import STRETCH, Card, column, label, row, stack

PLAY = "Play"


class ChannelPanel(Card):
    pressed = Signal(str, int)
    """One of the panel's `commands`, and the channel whose button it was."""

    def __init__(
        self,
        title: str,
        player: Player,
        commands: Sequence[str] = (),
        *,
        accent: bool = False,
        empty: str = "",
        lane_type: type[LaneView] = LaneView,
    ) -> None:
        """`empty` is shown while there are no signals."""
        super().__init__()
        self._player = player
        self._commands_enabled = True
        self._commands_barred: Sequence[str] = ()
        self.lanes = lane_type(title, (PLAY, *commands), accent=accent)
        self.pictures = PictureGrid(title, commands)
        self.view: ChannelView = self.lanes
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.setAccessibleName(f"{title} in view")
        self.scroll_bar.valueChanged.connect(lambda first: self.view.scroll_to(first))
        self._note = label(role="muted")
        self._empty = label(empty, "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = stack(self._empty, self.lanes, self.pictures)
        for view in (self.lanes, self.pictures):
            view.pressed.connect(self._on_press)
            view.arranged.connect(self._follow_view)
        self.lanes.sought.connect(player.seek)
        player.moved.connect(self.lanes.set_playhead)
        player.changed.connect(self._update_buttons)
        self.title = label(title, "heading")
        self.header = row(self.title, self._note, STRETCH)
        self.header.addStrut(20)
        self.setLayout(
            column(self.header, row(self._stack, self.scroll_bar, spacing=0), spacing=4, margins=8)
        )
        self.scroll_bar.hide()

    def show_signals(self, signals: Signals | None, *, live: bool = False) -> None:
        """Sound that is playing follows the change, unless it is `live`, which silences it."""
        wanted = self.pictures if signals and signals.mixture.kind == "pictures" else self.lanes
        if wanted is not self.view:
            self.view.show_signals(None)
            self.view = wanted
        self._stack.setCurrentWidget(self.view if signals else self._empty)
        self.view.show_signals(signals, live=live)
        if (channel := self._playing) is not None:
            if signals and not live and channel < signals.count:
                self._player.play(self, signals, channel)
            else:
                self._player.stop()

    def enable_commands(self, enabled: bool, but: Sequence[str] = ()) -> None:
        self._commands_enabled, self._commands_barred = enabled, but
        self._update_buttons()

    def show_ticks(self, channels: Collection[int]) -> None:
        self.lanes.show_ticks(channels)
        self._update_buttons()

    @property
    def _playing(self) -> int | None:
        owner, channel = self._player.playing or (None, None)
        return channel if owner is self else None

    def _on_press(self, command: str, channel: int) -> None:
        if command != PLAY:
            self.pressed.emit(command, channel)
        elif channel == self._playing:
            self._player.stop()
        elif self.view.signals:
            self._player.play(self, self.view.signals, channel)

    def _follow_view(self) -> None:
        seen, count = self.view.visible_channels, self.view.signals.count if self.view.signals else 0
        with QSignalBlocker(self.scroll_bar):
            self.scroll_bar.setRange(0, count - len(seen))
            self.scroll_bar.setPageStep(len(seen))
            self.scroll_bar.setValue(seen.start)
        self.scroll_bar.setVisible(len(seen) < count)
        self._note.setText(self.view.extent)
        self._update_buttons()

    def _update_buttons(self) -> None:
        for caption in self.view.captions:
            for command, button in caption.buttons.items():
                button.setEnabled(
                    command == PLAY or (self._commands_enabled and command not in self._commands_barred)
                )
                if isinstance(command, Tick):
                    button.setChecked(caption.channel in self.lanes.ticked)
        for caption in self.lanes.captions:
            play, playing = caption.buttons[PLAY], caption.channel == self._playing
            play.setText("Stop" if playing else PLAY)
            play.setCheckable(playing)
            play.setChecked(playing)
