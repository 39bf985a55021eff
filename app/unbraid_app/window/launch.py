"""Starts the window, and ends the process cleanly whatever its threads are doing."""

import ctypes
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from PySide6.QtWidgets import QApplication

from unbraid_app.window.garbage import take_over_collection
from unbraid_app.window.preferences import PREFERENCES
from unbraid_app.window.shell import Shell
from unbraid_app.window.tabs import TABS
from unbraid_app.window.theme import THEME
from unbraid_app.window.worker import Worker

SWITCH_SECONDS = 0.0002
"""A frame takes the interpreter's lock hundreds of times, and may wait this long for a worker each time."""
_M_ARENA_MAX = -8


def launch(paths: Sequence[Path] = ()) -> int:
    """Show the window, with `paths` open in it, until the user closes it. Returns the exit status."""
    home = platformdirs.user_state_path("unbraid")
    PREFERENCES.keep_in(home / "window.ini")
    shell = open_window(paths)
    shell.projects.guard(home / "unsaved")
    for stop in signal.valid_signals():
        if stop == signal.SIGINT or signal.getsignal(stop) is signal.default_int_handler:
            signal.signal(stop, lambda *_: shell.close())
    sys.excepthook = lambda _kind, error, _traceback: shell.status.show_error(error)
    status = QApplication.exec()
    if not Worker.wait_for_threads(seconds=1):
        os._exit(status)  # A compile cannot be interrupted, and tearing Python down beneath it would crash.
    return status


def open_window(paths: Sequence[Path] = ()) -> Shell:
    """Set the process up for a window, and show one."""
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform == "linux":  # Or glibc gives each worker a heap, whose freed memory no other can use.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    application = QApplication.instance() or QApplication(["unbraid"])
    application.setApplicationName("Unbraid")
    THEME.install()
    shell = Shell(TABS)
    take_over_collection(shell)
    if paths:
        shell.first_painted.connect(lambda: shell.open_files([Path(path) for path in paths]))
    shell.show()
    return shell
