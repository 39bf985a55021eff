import gc
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from unbraid_app.window.preferences import PREFERENCES
from unbraid_app.window.shell import Shell
from unbraid_app.window.tabs import TABS
from unbraid_app.window.theme import THEME
from unbraid_app.window.worker import Worker

COMPILE_MS = 180_000


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    THEME.install()


@pytest.fixture(autouse=True)
def fresh_preferences():
    PREFERENCES.keep_in(None)


@pytest.fixture(autouse=True)
def no_thread_left_running():
    gc.disable()  # As in the program: widgets must not be collected on a worker's thread.
    yield
    have_ended = Worker.wait_for_threads(seconds=60)
    gc.collect(0)
    gc.enable()
    assert have_ended


@pytest.fixture
def shell(qtbot):
    made = Shell(TABS)
    qtbot.addWidget(made)
    made.resize(1280, 720)
    made.show()
    return made


@pytest.fixture
def page(qtbot, shell):
    qtbot.waitUntil(
        lambda: shell.host.page is not None and not shell.host.page.warmer.busy, timeout=COMPILE_MS
    )
    return shell.host.page


def is_busy(shell):
    return any(worker.busy for worker in shell.findChildren(Worker))


@pytest.fixture
def idle(qtbot, shell):
    """Call it to wait until every job has ended."""
    return lambda: qtbot.waitUntil(lambda: not is_busy(shell), timeout=COMPILE_MS)


@pytest.fixture
def settle(qtbot, shell):
    """Call it to wait until every job has ended and every drawing is final."""

    def quiet():
        panels = shell.host.page.panels
        return not is_busy(shell) and panels.inputs.view.settled and panels.outputs.view.settled

    return lambda: qtbot.waitUntil(quiet, timeout=30_000)


@pytest.fixture
def truth():
    return np.random.default_rng(0).laplace(size=(24_000, 3))


@pytest.fixture
def recording(tmp_path, truth):
    path = tmp_path / "mix.wav"
    soundfile.write(path, 0.03 * truth @ [[1, 0.6, 0.3], [0.5, 1, 0.6], [0.4, 0.7, 1]], 8000)
    return path


@pytest.fixture
def separated(shell, page, recording, settle):
    shell.open_files([recording])
    settle()
    page.controls.run.trigger()
    settle()
    return page


@pytest.fixture(scope="session")
def x_server(tmp_path_factory):
    """The environment for a program that is to show on a real X server."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "2560x1440x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield {
            **os.environ,
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "QT_QPA_PLATFORM": "xcb",
            "XDG_STATE_HOME": str(tmp_path_factory.mktemp("state")),
        }
        server.terminate()


@pytest.fixture
def sound_server(x_server):
    if not (shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("PulseAudio is not installed")
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        socket = Path(folder, "pulse")
        private = {**os.environ, "HOME": folder, "XDG_RUNTIME_DIR": folder, "XDG_CONFIG_HOME": folder}
        modules = [
            "module-null-sink norewinds=1",
            f"module-native-protocol-unix auth-anonymous=1 socket={socket}.sock",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules)]
        with subprocess.Popen(command, env=private, stderr=subprocess.DEVNULL) as server:
            while server.poll() is None and not socket.with_suffix(".sock").exists():
                time.sleep(0.05)
            yield {**x_server, "PULSE_SERVER": f"unix:{socket}.sock", "PIPEWIRE_RUNTIME_DIR": folder}
            server.terminate()
