"""The window's targets: time to first show beside MNELAB's, and smoothness during a large fit.

    python benchmarks/window.py [--mnelab-python PATH]

It needs a display; `xvfb-run -s "-screen 0 1280x800x24"` gives one.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from timing import print_header, print_machine, print_row

# Run in each program's own Python. It ends the process once the first paint has reached the screen.
FIRST_SHOW = """
import os, sys, time
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

class FirstPaint(QObject):
    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (print(time.time(), flush=True), os._exit(0)))
        return False

def watched(*_, run=QApplication.exec):
    QApplication.instance().installEventFilter(FirstPaint(QApplication.instance()))
    return run()

QApplication.exec = watched
from {module} import main
main()
"""
CHANNELS, SAMPLES = 64, 1_000_000
WATCH_SECONDS = 5


def first_show(python, module, bytecode_folder):
    # Both programs get to keep their bytecode, as installed ones do.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode_folder}
    command = [python, "-c", FIRST_SHOW.format(module=module)]
    start = time.time()
    shown = subprocess.run(command, env=environment, capture_output=True, text=True)
    if shown.returncode:
        sys.exit(f"{module} did not start:\n{shown.stderr}")
    return float(shown.stdout.split()[-1]) - start


def compare_first_show(mnelab_python, folder, repeats):
    programs = [(sys.executable, "unbraid_app.main"), (mnelab_python, "mnelab")]
    rounds = [[first_show(*program, folder) for program in programs] for _ in range(repeats + 1)]
    ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))  # The first round warms the caches.
    print_row("Start to first paint", f"{ours:.2f} s, against MNELAB's {theirs:.2f} s", "")


class Session:
    """The real window, with a clock on its frames and on the gaps in its event loop."""

    def __init__(self):
        from PySide6.QtCore import QEvent, QObject, Qt, QTimer

        from unbraid_app.window.launch import open_window

        self.frames, self.beats = frames, beats = [], []

        class FrameCounter(QObject):
            def eventFilter(self, _, event):
                if event.type() == QEvent.Type.Paint:
                    frames.append(time.perf_counter())
                return False

        self.shell = open_window()
        self.until(lambda: self.shell.host.page)
        self.page = self.shell.host.page
        self.page.panels.outputs.lanes.viewport().installEventFilter(FrameCounter(self.shell))
        heart = QTimer(self.shell, interval=5, timerType=Qt.TimerType.PreciseTimer)
        heart.timeout.connect(lambda: beats.append(time.perf_counter()))
        heart.start()

    def until(self, condition, each_frame=lambda: None, poll_ms=16):
        """Run the event loop until `condition` holds. Returns its seconds, frames and longest stall in ms."""
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        self.frames.clear()
        self.beats.clear()
        loop, start = QEventLoop(), time.perf_counter()
        poll = QTimer(interval=poll_ms, timerType=Qt.TimerType.PreciseTimer)
        poll.timeout.connect(lambda: loop.quit() if condition() else each_frame())
        poll.start()
        loop.exec()
        poll.stop()
        if problem := self.shell.status.problem.text():
            sys.exit(problem)
        end = time.perf_counter()
        return (
            end - start,
            len(self.frames),
            1000 * max(b - a for a, b in pairwise([start, *self.beats, end])),
        )

    def during(self, seconds, each_frame=lambda: None):
        end = time.perf_counter() + seconds
        return self.until(lambda: time.perf_counter() > end or not self.page.runner.busy, each_frame)


def measure_first_compile():
    session = Session()
    seconds, _, stall = session.until(lambda: not session.page.warmer.busy)
    print_row("First compile, in the background", f"{seconds:.1f} s", f"{stall:.0f} ms")


def measure_fit(folder, repeats):
    import numpy as np

    random = np.random.default_rng(0)
    sources = random.laplace(size=(SAMPLES, CHANNELS)).astype(np.float32)
    np.save(folder / "large.npy", sources @ random.standard_normal((CHANNELS, CHANNELS), np.float32))
    del sources

    session = Session()
    page = session.page
    session.shell.open_files([folder / "large.npy"])
    session.until(lambda: hasattr(page, "work") and not page.warmer.busy and page.panels.inputs.view.settled)

    page.controls.run.trigger()
    seconds, frames, stall = session.until(lambda: not page.runner.busy)
    steps = len(page.result.trace)
    watched = f"{steps} steps and {frames} frames in {seconds:.1f} s"
    print_row(f"Watching a fit on {CHANNELS} x {SAMPLES:,}", watched, f"{stall:.0f} ms")

    # A full pass over the data outlasts a frame, so dragging the time axis supplies the new things to draw.
    page.form.editors["tol"].setText("1e-12")
    lanes = page.panels.inputs.lanes
    lanes.zoom_to((0, SAMPLES / 2))
    page.controls.run.trigger()
    session.until(lambda: page.panels.outputs.view.signals and page.traces.energy.curves.x.size)
    seconds, frames, stall = session.during(WATCH_SECONDS, lambda: lanes.plot.vb.translateBy(x=1000))
    print_row(
        "Dragging the time axis during it", f"{frames / seconds:.0f} frames a second", f"{stall:.0f} ms"
    )

    stops = []
    for delay in np.linspace(0.2, 3, repeats):
        page.controls.run.trigger()
        session.during(delay)
        if page.runner.busy:
            start = time.perf_counter()
            page.controls.stop.trigger()
            session.until(lambda: not page.runner.busy, poll_ms=2)
            stops.append(1000 * (time.perf_counter() - start))
    stopping = f"median {statistics.median(stops):.0f} ms, worst {max(stops):.0f} ms"
    print_row("Stop, until the result shows", stopping, "")
    session.shell.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--mnelab-python", default=sys.executable, help="a Python that has MNELAB installed")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--only", choices=["show", "compile", "fit"])
    options = parser.parse_args()
    if options.only is None:
        print_machine()
        print_header("Action", "Measured", "Longest stall")
    with tempfile.TemporaryDirectory() as folder:
        if options.only in (None, "show"):
            compare_first_show(options.mnelab_python, folder, options.repeats)
        if options.only is None:
            subprocess.run([sys.executable, __file__, "--only", "compile"], check=True)
        if options.only == "compile":
            os.environ["NUMBA_CACHE_DIR"] = folder
            measure_first_compile()
        if options.only in (None, "fit"):
            measure_fit(Path(folder), options.repeats)


if __name__ == "__main__":
    main()
