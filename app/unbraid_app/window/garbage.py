"""Garbage is collected on the interface thread only: a widget destroyed on a worker's thread crashes Qt."""

import gc
import itertools
import threading

from PySide6.QtCore import QObject, QTimer

from unbraid_app.window.worker import Worker

TICK_MS = 100
TICKS_BETWEEN_FULL_COLLECTIONS = 20

_libraries_set_aside = threading.Event()


def take_over_collection(owner: QObject) -> None:
    gc.disable()
    ticks = itertools.count(1)

    def collect() -> None:
        due = next(ticks) % TICKS_BETWEEN_FULL_COLLECTIONS == 0
        gc.collect(2 if due and (_libraries_set_aside.is_set() or Worker.wait_for_threads(seconds=0)) else 0)

    timer = QTimer(owner, interval=TICK_MS)
    timer.timeout.connect(collect)
    timer.start()


def set_libraries_aside() -> None:
    """Call after compiling: Numba's many objects would make each full collection a visible stall."""
    if not _libraries_set_aside.is_set():
        gc.freeze()
        _libraries_set_aside.set()
