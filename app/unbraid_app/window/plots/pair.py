"""A mixture beside what comes out of it, with one zoom and one player between them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from unbraid.data.mixture import Mixture
from unbraid.views.signals import Signals
from unbraid_app.window.player import Player
from unbraid_app.window.plots.lanes import LaneView
from unbraid_app.window.plots.panel import ChannelPanel
from unbraid_app.window.widgets.basics import ActionButton, action, label, row
from unbraid_app.window.widgets.status import Status


class PanelPair(QWidget):
    def __init__(
        self,
        status: Status,
        inputs: str,
        outputs: str,
        commands: Sequence[str],
        empty: str,
        *,
        no_input: str = "",
        input_commands: Sequence[str] = (),
        lane_types: tuple[type[LaneView], type[LaneView]] = (LaneView, LaneView),
    ) -> None:
        """`inputs` and `outputs` are titles; each output gets a button for each of `commands`."""
        super().__init__()
        self._has_chosen = False
        self.player = Player(status, self)
        self.inputs = ChannelPanel(
            inputs, self.player, input_commands, empty=no_input, lane_type=lane_types[0]
        )
        self.outputs = ChannelPanel(
            outputs, self.player, commands, accent=True, empty=empty, lane_type=lane_types[1]
        )
        self.outputs.lanes.link_to(self.inputs.lanes)
        self.outputs.pictures.link_to(self.inputs.pictures)
        tip = "Switch between waveforms and frequencies over time."
        self.spectrograms = action(self, "Show &spectrograms", self._toggle_spectrograms, "Ctrl+G", tip=tip)
        self.menu_actions = [
            self.spectrograms,
            action(self, "Zoom &in", lambda: self.inputs.view.zoom_by(0.5), "Ctrl+=", icon="zoom-in"),
            action(self, "Zoom &out", lambda: self.inputs.view.zoom_by(2), "Ctrl+-", icon="zoom-out"),
            action(self, "&Reset zoom", lambda: self.inputs.view.reset_zoom(), "Ctrl+0"),
        ]
        self._switch = ActionButton(self.spectrograms, "small")
        self.inputs.header.addWidget(self._switch)
        self.hint = label("Scroll to zoom, drag to pan", "hint")
        self.outputs.header.addWidget(self.hint)
        self.setLayout(row(self.inputs, self.outputs, shares=[1, 1]))

    def show_mixture(self, mixture: Mixture) -> None:
        self.player.stop()
        self.player.seek(0)
        self.outputs.show_signals(None)
        self.inputs.show_signals(Signals.of(mixture))
        self.suggest_spectrograms(False)
        self.spectrograms.setEnabled(mixture.kind != "pictures")
        self._switch.setVisible(self.spectrograms.isEnabled())

    def suggest_spectrograms(self, wanted: bool) -> None:
        """This counts only until the user has chosen."""
        if not self._has_chosen and wanted != self.inputs.lanes.spectrograms:
            self._show_spectrograms(wanted)

    def _toggle_spectrograms(self) -> None:
        self._has_chosen = True
        self._show_spectrograms(not self.inputs.lanes.spectrograms)

    def _show_spectrograms(self, wanted: bool) -> None:
        self.spectrograms.setText("Show &waveforms" if wanted else "Show &spectrograms")
        for panel in (self.inputs, self.outputs):
            panel.lanes.show_spectrograms(wanted)
