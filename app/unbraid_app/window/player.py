"""Plays one channel at a time, and keeps its place when the channel changes."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QByteArray, QElapsedTimer, QObject, QTimer, Signal

from unbraid.views.playback import Clip, listening_pace, make_clip
from unbraid.views.signals import Signals
from unbraid_app.window.widgets.status import Status
from unbraid_app.window.worker import FRAME_MS

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioFormat, QAudioSink

STUCK_MS = 4000
"""Qt reports nothing when a sound server goes away: the position just stops."""
NO_DEVICE = "There is no sound output to play through. Connect one, or export the sources and play the files."
DEVICE_FAILED = (
    "The sound output stopped working. Check that it is connected and that no program is holding it."
)


class Player(QObject):
    """QtMultimedia is imported on first use: it is slow to load, and needs libraries that may be absent."""

    changed = Signal()
    moved = Signal(float)
    """The position, in samples of the recording."""

    def __init__(self, status: Status, parent: QObject) -> None:
        super().__init__(parent)
        self.playing: tuple[object, int] | None = None
        """Who asked for the sound that is playing, and for which channel."""
        self.position = 0.0
        self._status = status
        self._clip: Clip | None = None
        self._bytes = QByteArray()
        self._sink: QAudioSink | None = None
        self._started_at = 0.0
        self._stuck = QElapsedTimer()
        self._preparer = status.new_worker(self)
        self._preparer.failed.connect(self.stop)
        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._follow)

    def play(self, owner: object, signals: Signals, channel: int) -> None:
        """Whatever is playing carries on until the new channel is ready to take over."""
        try:
            from PySide6.QtMultimedia import QMediaDevices
        except ImportError as error:
            self._status.show_problem(f"Sound cannot be played, because a library is missing: {error}")
            return
        device = QMediaDevices.defaultAudioOutput()
        if device.isNull():
            self._status.show_problem(NO_DEVICE)
            return
        pace, recorded = listening_pace(signals.mixture.rate), signals.mixture.rate
        rate = pace if device.isFormatSupported(_format(pace)) else device.preferredFormat().sampleRate()
        if recorded and pace > recorded + 1:
            self._status.say(f"Playing {pace / recorded:.3g} times faster than recorded, to make it audible.")
        self._preparer.start(make_clip(signals, channel, rate), self._start)
        self.playing = (owner, channel)
        self.changed.emit()

    def stop(self) -> None:
        """Fall silent, keeping the position."""
        self._preparer.stop()
        self._release()
        self.playing = self._clip = None
        self._bytes = QByteArray()
        self.changed.emit()

    def seek(self, position: float) -> None:
        self.position = position
        self.moved.emit(position)
        if self._clip:
            self._start(self._clip)

    def _start(self, clip: Clip) -> None:
        from PySide6.QtMultimedia import QAudioSink

        self._release()
        if clip is not self._clip:
            self._bytes = QByteArray(clip.samples.tobytes())  # Buffers share it, so seeking copies nothing.
        self._clip, self._started_at = clip, self.position
        self._sink = QAudioSink(_format(clip.rate), self)
        sound = QBuffer(self._sink)
        sound.setData(self._bytes)
        sound.open(QBuffer.OpenModeFlag.ReadOnly)
        sound.seek(min(sound.size(), int(self.position * clip.rate / clip.pace) * clip.samples.itemsize))
        self._sink.start(sound)
        self._stuck.start()
        self._frames.start()

    def _follow(self) -> None:
        if self._sink is None or self._clip is None:
            return
        # By name, because PySide has two copies of these enumerations (QAudio, QtAudio) that compare unequal.
        state = self._sink.state().name
        length = len(self._clip.samples) * self._clip.pace / self._clip.rate
        position = self._started_at + self._sink.processedUSecs() * 1e-6 * self._clip.pace
        if position != self.position:
            self.position = position
            self._stuck.start()
        if state == "StoppedState" or self._stuck.hasExpired(STUCK_MS):
            self.stop()
            self._status.show_problem(DEVICE_FAILED)
        elif state == "IdleState" and self.position >= length - 0.05 * self._clip.pace:
            self.stop()
            self.position = 0.0
        self.moved.emit(self.position)

    def _release(self) -> None:
        self._frames.stop()
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
            self._sink = None


def _format(rate: int) -> "QAudioFormat":
    from PySide6.QtMultimedia import QAudioFormat

    mono = QAudioFormat()
    mono.setSampleRate(rate)
    mono.setChannelConfig(QAudioFormat.ChannelConfig.ChannelConfigMono)
    mono.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    return mono
