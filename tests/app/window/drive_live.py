"""Runs live input in the real program, in a process of its own: drive_live.py SCENARIO FOLDER."""

import subprocess
import sys
import time
from pathlib import Path

from drive import until
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from unbraid_app.window.launch import launch
from unbraid_app.window.shell import Shell
from unbraid_app.window.track import OPEN_LIVE


def listening(page):
    """Runs while played.wav is played to the end."""
    yield from until(lambda: not page.warmer.busy)
    page.live.set_folder(FOLDER / "takes")
    page.controls.run.trigger()
    yield from until(lambda: page.live.microphone.feed.samples)
    player = subprocess.Popen(["paplay", "--latency-msec=1500", FOLDER / "played.wav"])
    yield from until(lambda: page.live.meters[0].value() > -20)
    time.sleep(0.7)  # The interface stalls.
    yield from until(lambda: player.poll() is not None)
    yield from until(lambda: page.live.meters[0].value() < -50)


def stop(page):
    yield from listening(page)
    page.controls.stop.trigger()
    yield from until(lambda: not page.runner.busy)


def unplug(page):
    yield from listening(page)
    subprocess.run(["pactl", "unload-module", "module-remap-source"], check=True)
    yield from until(lambda: not page.runner.busy)


def nothing(page):
    yield


def play_out(scenario):
    (shell,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, Shell)]
    try:
        titles = [shell.tabs.tabText(index) for index in range(shell.tabs.count())]
        shell.tabs.setCurrentIndex(titles.index("Track"))
        yield from until(lambda: shell.host.page)
        shell.opening.open_with(OPEN_LIVE)
        yield from scenario(page := shell.host.page)
        print(len(page.result.outputs) if page.result else 0, shell.status.problem.text(), flush=True)
    finally:
        shell.close()


if __name__ == "__main__":
    FOLDER = Path(sys.argv[2])
    application = QApplication([])
    script = play_out(globals()[sys.argv[1]])
    clock = QTimer(interval=20)
    clock.timeout.connect(lambda: next(script, None))
    clock.start()
    sys.exit(launch())
