"""Cleaning against its targets: a long EDF beside MNE with Picard, real blinks, and the window's browser.

    python benchmarks/cleaning.py [long] [blinks] [browser]

The last needs a display; `xvfb-run -s "-screen 0 1366x800x24"` gives one.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from blinks import RECORDINGS, alpha_change, blink_reduction
from timing import THREAD_COUNTS, duration, print_header, print_machine, print_row

CHANNELS, SAMPLES, RATE = 64, 2_000_000, 500
REMOVED = [0, 1]
DECIMATION = 8  # MNE then fits about as many samples as Unbraid does


def make_recording(path):
    """Bursty, coloured sources of falling strength, one of them blinks, over drift and electrode offsets."""
    from scipy import signal

    import unbraid

    random = np.random.default_rng(0)
    sources = np.empty((CHANNELS, SAMPLES), np.float32)
    for index, source in enumerate(sources):
        bursts = np.repeat(random.lognormal(0, 0.5, SAMPLES // RATE), RATE)
        source[:] = (
            signal.lfilter([1], [1, -random.uniform(0.3, 0.95)], random.laplace(size=SAMPLES)) * bursts
        )
        source *= 10 * 0.97**index / source.std()
    sources[0] += 150 * np.convolve(random.random(SAMPLES) < 0.25 / RATE, np.hanning(RATE // 3), "same")
    np.save(Path(path).with_suffix(".npy"), sources[0])
    data = sources.T @ random.normal(0, 0.3, (CHANNELS, CHANNELS)).astype(np.float32)
    for channel in data.T:
        channel += np.interp(np.arange(SAMPLES), np.linspace(0, SAMPLES, 200), random.normal(0, 30, 200))
    unbraid.save(unbraid.Mixture(data, RATE, units=["uV"] * CHANNELS), path)


def clean_with_mne(path, output, threads):
    import mne
    from threadpoolctl import threadpool_limits

    mne.set_log_level("error")
    raw = mne.io.read_raw_edf(path, preload=True)
    ica = mne.preprocessing.ICA(method="picard", rng=0)
    with threadpool_limits(int(threads)):
        ica.fit(raw.copy().filter(1, None), decim=DECIMATION)
    ica.apply(raw, exclude=REMOVED).export(output, physical_range="channelwise", overwrite=True)


def print_blinks_left(path, output):
    """The blink source's weights on the channels after cleaning, as a share of those before."""
    import unbraid

    blinks = np.load(Path(path).with_suffix(".npy"))
    before, after = (
        np.linalg.norm((blinks - blinks.mean()) @ unbraid.load(each).data) for each in (path, output)
    )
    print(f"{after / before:.1%}")


def measured(folder, *arguments):
    """Seconds and peak resident bytes of a fresh Python, start-up included."""
    # Both programs get to keep their bytecode, as installed ones do.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, env=environment
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss * 1024


def long_recording(folder):
    path, output = folder / "long.edf", folder / "clean.edf"
    measured(folder, __file__, "make_recording", path)
    short = folder / "short.edf"
    measured(
        folder, "-m", "unbraid_app", "clean", path, "--span=0-30", "--channels=1-4", "--remove=1", "-o", short
    )
    numbers = ",".join(str(component + 1) for component in REMOVED)
    command = ["-m", "unbraid_app", "clean", path, "--remove", numbers, "-o", output, "--overwrite"]
    own = min(measured(folder, *command) for _ in range(3))  # the first may have to compile
    titles = ("Time", "Over Unbraid's", "Peak memory over the float32 data", "Blinks left")
    print_header(f"{CHANNELS} x {SAMPLES:,} EDF", *titles)

    def report(name, seconds, peak):
        left = subprocess.check_output(
            [sys.executable, __file__, "print_blinks_left", path, output], text=True
        )
        memory = f"{peak / (4 * CHANNELS * SAMPLES):.2f}"
        print_row(name, duration(seconds), f"{seconds / own[0]:.1f}", memory, left.strip())

    report("Unbraid", *own)
    peer = f"MNE with Picard, decim={DECIMATION}"
    measured(folder, __file__, "clean_with_mne", short, output, 1)  # leaves its bytecode
    runs = (measured(folder, __file__, "clean_with_mne", path, output, each) for each in THREAD_COUNTS)
    report(peer, *min(runs))


def blinks():
    import unbraid
    from recordings import DATA

    print_header("Recording", "Eye components", "Blink peaks lowered", "Occipital 8-13 Hz power changed")
    for name, (frontal, occipital) in RECORDINGS.items():
        mixture = unbraid.load(DATA / name)
        result = unbraid.separate(mixture)
        eyes = [each.component for each in unbraid.suggest(result) if each.kind == "eye"]
        cleaned = result.without(eyes)
        lowered, changed = (
            blink_reduction(mixture, cleaned, frontal),
            alpha_change(mixture, cleaned, occipital),
        )
        print_row(name, len(eyes), f"{lowered:.1%}", f"{changed:.1%}")


def browser(folder, channels=256, rate=250, hours=2):
    """With a saved model, so that no fit is timed. A figure runs from the action to the end of its painting."""
    from PySide6.QtWidgets import QApplication

    from unbraid.files.results.records import write_model
    from unbraid.files.settings import ReadingSettings
    from window import Session

    random = np.random.default_rng(0)
    data = random.standard_normal((hours * 3600 * rate, channels), np.float32)
    np.savez(folder / "eeg.npz", data=data, rate=rate)
    del data
    turn = np.linalg.qr(random.normal(size=(channels, channels)))[0]
    names = [f"Channel {number + 1}" for number in range(channels)]
    model = {"names": names, "units": [""] * channels, "mean": np.zeros(channels)}
    write_model(folder / "model.npz", "separate", model | {"unmixing": turn, "mixing": turn.T})
    places = random.uniform((-180, 0), (180, 0.5), (channels, 2))
    lines = [f"{number} {angle} {radius} E{number}" for number, (angle, radius) in enumerate(places, 1)]
    (folder / "cap.locs").write_text("\n".join(lines))

    session = Session()
    cleaning, reading = session.page.cleaning, ReadingSettings(positions=str(folder / "cap.locs"))
    session.page.open_files([folder / "eeg.npz", folder / "model.npz"], reading)
    session.until(lambda: cleaning.properties and not session.page.warmer.busy)
    panels, time_bar = cleaning.browser.panels, cleaning.browser.time_bar

    def report(name, act, rest=0.0):
        times = []
        for step in range(20):
            started = time.perf_counter()
            act(step)
            for _ in range(3):  # the sketch, the request to paint, and the painting
                QApplication.processEvents()
            times.append(time.perf_counter() - started)
            session.until(lambda end=started + rest: time.perf_counter() > end)
        print_row(name, duration(median(times)), duration(max(times)))

    def tick(step):
        panels.outputs.lanes.captions[step % 5].buttons["Remove"].click()

    print_header(f"{channels} channels x {hours} hours at {rate} Hz", "Median", "Longest")
    report("Tick, with 20 s in view", tick, rest=0.3)
    report("Scroll in time", lambda step: time_bar.setValue(time_bar.value() + time_bar.singleStep()))
    report("Scroll through the components", lambda step: panels.outputs.scroll_bar.setValue(10 * step + 1))
    cleaning.browser.recording.reset_zoom()
    report("Tick, with everything in view", tick, rest=0.3)
    session.shell.close()


CASES = {  # The long one comes first, because a child's peak memory starts at its parent's.
    "long": long_recording,
    "blinks": lambda folder: blinks(),
    "browser": browser,
}
CHILDREN = {each.__name__: each for each in (make_recording, clean_with_mne, print_blinks_left)}

if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] in CHILDREN:
        CHILDREN[sys.argv[1]](*sys.argv[2:])
    else:
        print_machine()
        for case in sys.argv[1:] or CASES:
            with tempfile.TemporaryDirectory() as scratch:
                CASES[case](Path(scratch))
