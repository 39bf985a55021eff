"""Makes the pictures in docs/ from the demos and a made-up EEG: python docs/screenshot.py [NAME...]

With QT_QPA_PLATFORM=offscreen it needs no display.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from scipy.signal import butter, lfilter

import unbraid
from unbraid_app.window.launch import open_window
from unbraid_app.window.plots.channels import ChannelView
from unbraid_app.window.theme import THEME
from unbraid_app.window.worker import Worker

MOST_BYTES = 150_000
RATE = 128
ELECTRODES = ["Fp1 Fp2", "F7 F3 Fz F4 F8", "T7 C3 Cz C4 T8", "P7 P3 Pz P4 P8", "O1 O2"]
"""In rows, from the nose backwards."""


def made_up_eeg():
    """Bursts of rhythm all over the head, with blinks at the front and a hum in one lead."""
    random, times = np.random.default_rng(3), np.arange(120 * RATE) / RATE
    rows = [row.split() for row in ELECTRODES]
    across = [np.linspace(-1, 1, len(row)) * (1 if len(row) > 2 else 0.4) for row in rows]
    places = np.array([(x, 1 - down / 2) for down, xs in enumerate(across) for x in xs])

    def spread(centre, reach):
        return np.exp(-((places - centre) ** 2).sum(axis=1) / reach**2)

    def rhythm(hertz):
        waves = lfilter(
            *butter(1, (0.6 * hertz, 1.4 * hertz), "bandpass", fs=RATE), random.normal(size=len(times))
        )
        return waves * np.exp(0.6 * np.interp(times, np.arange(121), random.normal(size=121)))

    data = sum(np.outer(20 * rhythm(random.uniform(7, 16)), spread(place, 0.6)) for place in places[2:])
    blinks = np.convolve(random.random(len(times)) < 0.3 / RATE, np.hanning(RATE // 3), "same")
    data += np.outer(260 * blinks + random.normal(0, 3, len(times)), spread((0, 1.2), 0.8))
    data += np.outer(12 * np.sin(2 * np.pi * 50 * times), spread((1, 0), 0.3))
    return unbraid.Mixture(data, RATE, " ".join(ELECTRODES).split(), ["uV"] * len(places))


def settle(shell):
    """Wait until every job has ended and every drawing is final."""
    loop, active_at = QEventLoop(), time.monotonic()
    while time.monotonic() - active_at < 0.5:
        QTimer.singleShot(20, loop.quit)
        loop.exec()
        is_drawn = all(view.settled for view in shell.findChildren(ChannelView))
        if not is_drawn or any(worker.busy for worker in shell.findChildren(Worker)):
            active_at = time.monotonic()
    if problem := shell.status.problem.text():
        sys.exit(problem)


def demo(task, number):
    def show(shell):
        shell.tabs.setCurrentIndex(task)
        shell.open_demo(shell.host.tab.demos[number])
        settle(shell)

    return show


def cleaning(shell):
    with TemporaryDirectory() as folder:
        shell.open_files(unbraid.save(made_up_eeg(), Path(folder, "made-up.edf")).paths)
        settle(shell)
        page = shell.host.page
        for press in (
            page.controls.run.trigger,
            page.cleaning.toggle.trigger,
            page.cleaning.suggestions.tick_all.click,
        ):
            press()
            settle(shell)


PICTURES = {
    "window": ("light", demo(0, 0)),
    "rooms": ("light", demo(0, 1)),
    "pictures": ("dark", demo(0, 2)),
    "cleaning": ("light", cleaning),
    "tracking": ("dark", demo(1, 0)),
    "regression": ("light", demo(2, 0)),
    "comparing": ("light", demo(3, 2)),
}


def save_small(picture, path):
    for colours in (256, 128, 64, 32):
        picture.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)
        if path.stat().st_size <= MOST_BYTES:
            return


for name in sys.argv[1:] or PICTURES:
    theme, show = PICTURES[name]
    shell = open_window()
    THEME.choose(theme)
    shell.resize(1280, 720)
    show(shell)
    save_small(Image.fromqpixmap(shell.grab()).convert("RGB"), Path(__file__).with_name(f"{name}.png"))
    shell.close()
