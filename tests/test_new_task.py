"""One file and one line give a task everything that the others have."""

import json
import shlex

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import unbraid
from studies import exported, opened, run, settle, sources, table
from unbraid.tasks.listing import TASKS, Listed
from unbraid_app.main import main
from unbraid_app.window.shell import Shell
from unbraid_app.window.tabs import tabs_for_every_task


@pytest.fixture
def recording(tmp_path, monkeypatch):
    monkeypatch.setitem(TASKS, "smooth", Listed("smoothing:SmoothTask", "Take a moving average."))
    (tmp_path / "study").mkdir()
    return table(tmp_path / "study" / "noise.csv", ["a", "b"], sources(50, 2))


def assert_smoothed(folder):
    saved = np.loadtxt(folder / "smoothed.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(saved[10], sources(50, 2)[9:12].mean(axis=0), atol=1e-4)
    report = json.loads((folder / "report.json").read_bytes())
    assert (report["task"], report["settings"], report["trusted"]) == ("smooth", {"width": 3}, True)


def test_it_has_a_subcommand_a_report_and_a_batch(recording, tmp_path, capsys):
    assert main(["smooth", str(recording), "-o", str(tmp_path / "one"), "--width=3", "--report"]) == 0
    assert "Smoothed 2 channels over 3 samples." in capsys.readouterr().out
    assert_smoothed(tmp_path / "one")
    assert (tmp_path / "one" / "report.html").read_text("utf-8").count("<img") == 2

    assert (
        main(["batch", str(recording.parent), "--task=smooth", "--width=3", "-o", str(tmp_path / "all")]) == 0
    )
    assert_smoothed(tmp_path / "all" / "noise_csv")
    assert unbraid.batch(recording.parent, tmp_path / "all", task="smooth", width=3).rows[0].status == "kept"
    assert "task has changed" in unbraid.batch(recording.parent, tmp_path / "all").rows[0].message


def test_it_has_a_page_a_place_in_projects_and_copies(qtbot, recording, tmp_path):
    first, later = (Shell(tabs_for_every_task()) for _ in range(2))
    for shell in (first, later):
        qtbot.addWidget(shell)
        shell.show()
    opened(first, first.tabs.count() - 1, recording).form.fill("width", "3")
    run(first)
    first.projects.save_to(tmp_path / "study.unbraid")
    settle(first)

    later.open_files([tmp_path / "study.unbraid"])
    settle(later)
    assert later.host.page.verdict.headline.text() == "Smoothed 2 channels over 3 samples."
    assert_smoothed(exported(later, tmp_path / "exported"))
    later.projects.runs.copy_command.trigger()
    assert main(shlex.split(QApplication.clipboard().text())[1:]) == 0
    assert_smoothed(recording.parent / "noise results")
    later.projects.runs.copy_python.trigger()
    exec(QApplication.clipboard().text(), {})
    assert_smoothed(recording.parent / "noise results 2")
