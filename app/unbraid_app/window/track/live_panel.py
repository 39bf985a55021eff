"""The choice of a sound input, its level meters, and where it is recorded."""

from __future__ import annotations

import math
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog, QProgressBar, QWidget

from unbraid.data.errors import InputError
from unbraid.files.stream import Stream
from unbraid_app.window.widgets.basics import (
    button,
    check_box,
    column,
    explained,
    label,
    narrow_choice,
    row,
    tooltip,
)

if TYPE_CHECKING:
    from unbraid_app.window.track.microphone import Microphone

METER_FLOOR_DB = -60
METER_FALL_DB = 2
"""In each frame."""
MOST_METERS = 8


class LivePanel(QWidget):
    """Between runs it listens only to drive the meters. QtMultimedia is imported on first use."""

    troubled = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.microphone: Microphone | None = None
        self.devices = narrow_choice()
        explained(self.devices, "The microphone or sound card to listen to.", "Sound input")
        self.devices.activated.connect(self.monitor)
        self.meters = [
            QProgressBar(textVisible=False, minimum=METER_FLOOR_DB, maximum=0) for _ in range(MOST_METERS)
        ]
        for number, meter in enumerate(self.meters, 1):
            meter.setAccessibleName(f"Level of channel {number}")
            meter.setToolTip(f"Peak level of channel {number}, from {METER_FLOOR_DB} dB to full scale")
        self.record = check_box("Record to disk", "Keep what is heard during a run as a WAV file.")
        self.record.setChecked(True)
        self._where = label(role="muted")
        self._choose = button("Change…", self._choose_folder, "link")
        self.set_folder(Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MusicLocation)))
        self.setLayout(
            column(self.devices, *self.meters, self.record, row(self._where, None, self._choose), spacing=6)
        )

    def set_folder(self, folder: Path) -> None:
        self._folder = folder
        self._where.setText(f"in {folder.name[:16]}")
        self._where.setToolTip(tooltip(str(folder)))

    def find_devices(self) -> None:
        """Raises `InputError` if there is none."""
        try:
            from unbraid_app.window.track.microphone import NO_DEVICE, input_devices
        except ImportError as error:
            raise InputError(f"Sound cannot be captured, because a library is missing: {error}") from error
        chosen = self.devices.currentText()
        self.devices.clear()
        for device in input_devices():
            self.devices.addItem(device.description(), device)
        self.devices.setCurrentText(chosen)
        if not self.devices.count():
            raise InputError(NO_DEVICE)

    def monitor(self) -> None:
        try:
            self._listen(None).feed.queueing = False
        except InputError as error:
            self.troubled.emit(str(error))

    def capture(self) -> Stream:
        """Start afresh, recording if that is ticked. Raises `InputError`."""
        chosen = self.devices.currentText()
        self.find_devices()
        if chosen and chosen != self.devices.currentText():
            raise InputError(f"{chosen} is no longer connected. Choose another input.")
        name = f"Unbraid {datetime.now():%Y-%m-%d %H.%M.%S.%f}"[:-4]
        return self._listen(self._folder / f"{name}.wav" if self.record.isChecked() else None).feed.stream

    def stop(self) -> None:
        if self.microphone:
            self.microphone.stop()

    def lock(self, locked: bool) -> None:
        for choice in (self.devices, self.record, self._choose):
            choice.setEnabled(not locked)

    def _listen(self, recording: Path | None) -> Microphone:
        from unbraid_app.window.track.microphone import Microphone

        self.stop()
        earlier, self.microphone = self.microphone, Microphone(self.devices.currentData(), recording, self)
        if earlier:
            earlier.deleteLater()
        self.microphone.heard.connect(self._show_levels)
        self.microphone.troubled.connect(self.troubled)
        self._show_levels()
        return self.microphone

    def _show_levels(self) -> None:
        assert self.microphone
        peaks = self.microphone.feed.peaks
        for channel, meter in enumerate(self.meters):
            meter.setVisible(channel < len(peaks))
        for meter, peak in zip(self.meters, peaks, strict=False):
            level = round(20 * math.log10(peak)) if peak > 0 else METER_FLOOR_DB
            shown = max(level, meter.value() - METER_FALL_DB, METER_FLOOR_DB)
            meter.setValue(min(0, shown) if self.microphone.listening else METER_FLOOR_DB)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Record in", str(self._folder)):
            self.set_folder(Path(folder))
