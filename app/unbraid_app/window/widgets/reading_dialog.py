"""Shows every channel that was found, and asks how else the files should be read."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QWidget

from unbraid.data.errors import InputError
from unbraid.data.findings import listing
from unbraid.data.mixture import Channel, Mixture
from unbraid.data.selection import format_channels
from unbraid.files.settings import ReadingSettings
from unbraid_app.window.widgets.basics import button, label
from unbraid_app.window.widgets.column_list import ColumnList
from unbraid_app.window.widgets.settings_dialog import SettingsDialog
from unbraid_app.window.widgets.settings_form import SettingsForm

MOST_LISTED = 2048
_SPAN = "all; or such as 10-62.5"


class UnreadDialog(SettingsDialog):
    """For files of which nothing is known yet."""

    def __init__(self, parent: QWidget, paths: Sequence[Path], before: ReadingSettings | None) -> None:
        super().__init__(parent, "Reading options", SettingsForm(ReadingSettings))
        self.form.show_settings(before or ReadingSettings())
        self.form.suggest({"channels": "all; or such as 1-8, Cz", "span": _SPAN})
        about = f"How to read {listing((path.name for path in paths), most=2)}. Leave the rest as it is."
        self.arrange("Open", label(about, "muted", wrap=True), self.form)


class ReadingDialog(SettingsDialog):
    def __init__(self, parent: QWidget, mixture: Mixture, offered: Sequence[str]) -> None:
        """`offered` names the settings that apply to this input."""
        form = SettingsForm(ReadingSettings, choices={"variable": mixture.storage.variables})
        super().__init__(parent, "Reading options", form)
        self._mixture, self._before = mixture, ReadingSettings(**mixture.storage.choices)
        self.form.show_settings(self._before)
        self.form.offer_only(offered)
        rate = f"{mixture.rate:g}" if mixture.rate and not self._before.rate else "none"
        self.form.suggest({"rate": rate, "channels": "as ticked below", "span": _SPAN})
        self.channels = ColumnList("Channels in the file", "Those without a tick are set aside.", listed=9)
        self._listed = mixture.every_channel() if mixture.channels <= MOST_LISTED else []
        aside = {each.place for each in mixture.aside}
        self.channels.offer(list(map(self._describe, self._listed)), set(range(len(self._listed))) - aside)
        browse = button("Choose a file of electrode positions…", self._choose_positions, "link")
        self.arrange("Read again", self.form, browse, self.channels, aside=(button("Defaults", self._reset),))
        browse.setVisible("positions" in offered)
        self.channels.setVisible("channels" in offered and bool(self._listed))

        self.channels.changed.connect(self._spell_channels)
        self.form.editor("swap_axes", QCheckBox).toggled.connect(self._forget_channels)
        if isinstance(variable := self.form.editors["variable"], QComboBox):
            variable.currentIndexChanged.connect(self._forget_channels)

    def _choice(self) -> ReadingSettings:
        settings: ReadingSettings = self.form.settings()
        if self.channels.isVisible() and not self.channels.ticked:
            raise InputError("Tick at least one channel.")
        return settings

    def _describe(self, channel: Channel) -> str:
        facts = [channel.unit, f"{channel.rate:g} Hz" if channel.rate != self._mixture.rate else ""]
        known = ", ".join(filter(None, facts))
        return f"{channel.place + 1}.  {channel.name}" + (f"  ({known})" if known else "")

    def _spell_channels(self) -> None:
        self.form.fill(
            "channels", format_channels(self.channels.ticked, [each.name for each in self._listed])
        )

    def _forget_channels(self) -> None:
        """Another variable, or the same one turned, has other channels and another length."""
        self.channels.hide()
        for name in ("channels", "span"):
            self.form.fill(name, "")

    def _choose_positions(self) -> None:
        kinds = "Electrode positions (*.loc *.locs *.eloc *.ced *.xyz *.sfp *.tsv *.csv *.txt);;Any file (*)"
        beside = str(self._mixture.paths[0].parent)
        if name := QFileDialog.getOpenFileName(self, "Electrode positions", beside, kinds)[0]:
            self.form.fill("positions", name)

    def _reset(self) -> None:
        self.chosen.emit(ReadingSettings())
        self.done(self.DialogCode.Accepted)
