"""A run of each kind, made in the window as a user would. Run with a file name, this saves them there."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image
from PySide6.QtWidgets import QApplication

from unbraid.files.settings import ReadingSettings
from unbraid_app.window.shell import Shell
from unbraid_app.window.tabs import TABS
from unbraid_app.window.worker import Worker

AWKWARD = '-x "it\'s" <b>$(a), `b`'
MIXING = [[1, 0.6, 0.3], [0.5, 1, 0.6], [0.4, 0.7, 1]]


def settle(shell):
    deadline = time.monotonic() + 180
    while any(worker.busy for worker in shell.findChildren(Worker)):
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.002)


def opened(shell, tab, *paths):
    shell.tabs.setCurrentIndex(tab)
    shell.open_files(list(paths))
    settle(shell)
    return shell.host.page


def run(shell):
    page = shell.host.page
    getattr(page, "pane", page).controls.run.trigger()
    settle(shell)
    assert not shell.status.problem.text()


def exported(shell, folder):
    """What Export would save of the run in front, without the plots."""
    page = shell.host.page
    part, asked = getattr(page, "pane", page), []
    part.exporter.ask = lambda result, *_: asked.append(result)
    part.export.trigger()
    asked[0].save(folder, "csv" if "csv" in asked[0].formats else None)
    return folder


def sources(samples=600, count=3):
    return np.random.default_rng(0).laplace(size=(samples, count))


def table(path, names, values):
    header = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    np.savetxt(path, values, "%.5f", ",", header=header, comments="")
    return path


def separation(shell, folder):
    page = opened(shell, 0, table(folder / f"{AWKWARD[:2]} it's.csv", ["a", "b", "c"], sources() @ MIXING))
    page.open_files(page.mixture.paths, ReadingSettings(rate=100.0))
    settle(shell)
    page.input_tools.open_truth([table(folder / "truth.csv", ["s", "t", "u"], sources())])
    page.form.fill("random_state", "3")
    page.form.editors["model"].setCurrentText("fixed")
    settle(shell)
    run(shell)
    page.history.record("naming", page.history.edits.renamed(0, AWKWARD))
    page.history.toggle_flip(1)
    page.history.toggle_removal(2)
    settle(shell)


def room(shell, folder):
    talkers = sources(4000, 2) * np.repeat(np.random.default_rng(1).random((20, 2)) ** 3, 200, axis=0)
    soundfile.write(folder / "room.wav", 0.1 * (talkers + 0.6 * np.roll(talkers[:, ::-1], 4, axis=0)), 8000)
    page = opened(shell, 0, folder / "room.wav")
    page.form.show_settings(type(page.form.settings())(method="room", window=64, max_steps=3))
    run(shell)


def tracking(shell, folder):
    page = opened(shell, 1, table(folder / "moving.csv", ["a", "b", "c"], sources(200) @ MIXING))
    page.form.fill("n_components", "2")
    run(shell)


def frames(shell, folder):
    (folder / "frames").mkdir()
    for number, pixels in enumerate(np.random.default_rng(0).integers(90, 110, (12, 6, 8), np.uint8)):
        Image.fromarray(pixels).save(folder / "frames" / f"{number}.png")
    opened(shell, 1, folder / "frames").real_time.setChecked(False)
    run(shell)


def regression(shell, folder):
    values = sources(100, 4)
    values[:, 0] = values[:, 1:3] @ [0.3, 0.7]
    pane = opened(shell, 2, table(folder / "table.csv", [AWKWARD, "--a, b", "c", "d"], values)).pane
    pane.target.setCurrentIndex(0)
    pane.inputs.tick([1, 2])
    run(shell)


def proportions(shell, folder):
    known = np.abs(sources(40, 2))
    values = np.column_stack([400 + np.arange(40), known, known @ [0.25, 0.75]])
    opened(shell, 2, table(folder / "spectra.csv", ["wavelength", "red", "blue", "mix"], values))
    run(shell)


def cancelling(shell, folder):
    sent = 0.05 * sources(2000, 1)
    soundfile.write(folder / "call.wav", np.hstack([0.5 * np.roll(sent, 8, axis=0), sent]), 8000)
    opened(shell, 2, folder / "call.wav").pane.form.fill("length", "20")
    run(shell)


def comparison(shell, folder):
    page = opened(shell, 3, table(folder / "rules.csv", ["a", "b"], sources(200, 2) @ [[1, 0.5], [0, 1]]))
    page.form.fill("max_steps", "20")
    page.form.editors["potential"].setCurrentText("pca")
    page.rules.tick(page.rules.ticked[:2])
    run(shell)


STUDIES = [separation, room, tracking, frames, regression, proportions, cancelling, comparison]

if __name__ == "__main__":
    application = QApplication([])
    window = Shell(TABS)
    window.show()
    with tempfile.TemporaryDirectory() as home:
        for study in STUDIES:
            study(window, Path(home))
        window.projects.embed.trigger()
        window.projects.save_to(Path(home, "study.unbraid"))
        settle(window)
        Path(sys.argv[1]).write_bytes(Path(home, "study.unbraid").read_bytes())
    window.close()
