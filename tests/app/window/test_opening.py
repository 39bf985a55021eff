from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QDialog

from unbraid.data.progress import finish
from unbraid.files.settings import ReadingSettings
from unbraid_app.window.recent import recent_files
from unbraid_app.window.routing import route
from unbraid_app.window.tabs import TABS


def destinations(paths):
    """With each task picked in turn, by its first letter."""
    return "".join(TABS[finish(route(TABS, front, True, paths))[0]].title[0] for front in range(len(TABS)))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("mix.wav", "STRC"),
        ("a.png b.png", "SSSC"),
        ("sleep.edf", "STSC"),
        ("film.gif", "TTTT"),
        ("a.md", "STRC"),
    ],
)
def test_files_stay_where_they_are_dropped_only_if_they_can_be_used_there(names, expected):
    assert destinations([Path(name) for name in names.split()]) == expected


def test_a_scene_with_its_spectra_goes_to_regress(tmp_path):
    for band in range(3):
        Image.new("L", (8, 8), 40 * band).save(tmp_path / f"{band}.png")
    (tmp_path / "spectra.csv").write_text("grass,soil\n.1,.5\n.4,.3\n.2,.9\n")
    assert destinations(sorted(tmp_path.iterdir())) == "RRRR"


def test_a_file_that_fails_to_open_can_be_given_other_options(shell, page, settle, tmp_path, truth):
    np.savez(path := tmp_path / "session.npz", signals=truth)
    shell.opening.open([path], mistyped := ReadingSettings(variable="nothing"))
    settle()
    assert (hasattr(page, "work"), recent_files()) == (False, [])
    shell.status.remedy.click()
    dialog = shell.findChild(QDialog)
    assert dialog.form.settings() == mistyped
    dialog.form.fill("variable", "signals")
    dialog.form.fill("channels", "1-2")
    dialog.accept()
    settle()
    np.testing.assert_allclose(page.mixture.data, truth[:, :2], rtol=1e-6)
    assert (shell.status.problem.text(), recent_files()) == ("", [[path]])
