"""Long use of the real window: random actions, memory over many runs and in live tracking, and closing in a run.

    python benchmarks/soak.py [actions] [runs] [live] [closing]

It needs a display; `xvfb-run -s "-screen 0 1280x800x24"` gives one. Any fault ends it with status 1.
"""

import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import soundfile

from random_user import is_at_rest, wait, wait_until
from timing import print_header, print_machine, print_row
from unbraid.files.sound.live import LiveFeed
from unbraid_app.window.launch import open_window

SEEDS, ACTIONS = (3, 4), 1000
RUNS_MEASURED = (20, 50, 100, 150, 200)
MINUTES_MEASURED = (1, 5, 10, 20, 30)
CLOSINGS = 30
RATE = 44_100


def megabytes():
    gc.collect()
    return f"{psutil.Process().memory_info().rss / 1e6:.0f}"


def mixed(samples, channels):
    sources = np.random.default_rng(0).laplace(size=(samples, channels))
    return (0.03 * sources @ (np.eye(channels) + 0.5)).astype(np.float32)


def page_of(shell, title):
    shell.tabs.setCurrentIndex([shell.tabs.tabText(at) for at in range(shell.tabs.count())].index(title))
    wait_until(lambda: shell.host.page and is_at_rest(shell))
    return shell.host.page


def actions(folder):
    print_header("Seed", "Actions without a fault", "With a result in front", "Windows opened and closed")
    for seed in SEEDS:
        command = [sys.executable, Path(__file__).with_name("random_user.py"), str(seed), str(ACTIONS)]
        windows, checked, _ = subprocess.check_output([*command, folder / str(seed)], text=True).split()
        print_row(seed, f"{ACTIONS:,}", checked, windows)


def runs(folder):
    soundfile.write(folder / "mix.wav", mixed(5 * RATE, 3), RATE)
    shell, held = open_window(), []
    page = page_of(shell, "Separate")
    for run in range(1, RUNS_MEASURED[-1] + 1):
        shell.open_files([folder / "mix.wav"])
        wait_until(lambda: is_at_rest(shell))
        page.controls.run.trigger()
        wait_until(lambda: is_at_rest(shell))
        assert page.result.converged
        if run in RUNS_MEASURED:
            held.append(megabytes())
    shell.close()
    print_header("After run", *RUNS_MEASURED)
    print_row("Memory (MB)", *held)


def live(folder):
    """The feed stands in for a sound card. It is given each second as soon as the last has been tracked."""
    shell, feed, held = open_window(), LiveFeed(RATE, 2, folder / "take.wav"), []
    page, sound = page_of(shell, "Track"), mixed(60 * RATE, 2).reshape(60, RATE, 2)
    page.live.capture, page.live.stop = lambda: feed.stream, feed.close
    page.open_feed(feed.stream)
    page.controls.run.trigger()
    run, started = page.run, time.perf_counter()
    for minute in range(1, MINUTES_MEASURED[-1] + 1):
        for second in sound:
            feed.push(second.tobytes(), now=feed.samples / RATE)
            wait_until(lambda: run.tracking and run.tracking.done == feed.samples)
        if minute in MINUTES_MEASURED:
            held.append(megabytes())
    pace = feed.samples / RATE / (time.perf_counter() - started)
    page.controls.stop.trigger()
    wait_until(lambda: is_at_rest(shell))
    wait(0.5)
    assert len(page.result.outputs) == soundfile.info(feed.recording).frames == feed.samples
    print_header("After minute", *MINUTES_MEASURED, "Stop", "Times real time")
    print_row("Memory (MB)", *held, megabytes(), f"{pace:.0f}")
    shell.close()


def closing(folder):
    np.save(folder / "noise.npy", np.random.default_rng(0).standard_normal((200_000, 32), np.float32))
    command = [sys.executable, Path(__file__).parents[1] / "tests/app/window/drive.py", "close_while_running"]
    environment = {**os.environ, "XDG_STATE_HOME": str(folder), "PYTHONFAULTHANDLER": "1"}
    for _ in range(CLOSINGS):
        end = subprocess.run(
            [*command, folder / "noise.npy"], env=environment, capture_output=True, text=True
        )
        assert (end.returncode, end.stdout, "Traceback" in end.stderr) == (0, "done\n", False), end
    print_header("Closed during a run", "Ended with status 0")
    print_row(CLOSINGS, CLOSINGS)


PARTS = {part.__name__: part for part in (actions, runs, live, closing)}

if __name__ == "__main__":
    if len(names := sys.argv[1:] or list(PARTS)) > 1:  # A process for each, so that none inherits memory.
        sys.exit(any(subprocess.call([sys.executable, __file__, name]) for name in names))
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[names[0]](Path(scratch))
