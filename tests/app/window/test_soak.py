"""The window under a random user, and under names and timing that are meant to trip it."""

import csv
import os
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

import random_user
import studies
from unbraid_app.window.widgets.export_dialog import ExportDialog

UNMADE_TYPES = """
import os
from PySide6 import QtCore, QtGui, QtWidgets
from unbraid_app.window.launch import open_window
from unbraid_app.window.worker import Worker
host = open_window().host
Worker.start = lambda *_: print(*(len(set(dir(m)) - set(vars(m))) for m in (QtCore, QtGui, QtWidgets)), flush=True)
host.prepare()
os._exit(0)
"""
NAMES = ["<marquee>a", "=../<marquee>", "左'<marquee>\"", "target <marquee>"]


def test_a_random_user_meets_no_fault(tmp_path):
    command = [sys.executable, random_user.__file__, "1", "200", tmp_path, "--no-demos"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert int(ended.stdout.split()[1]) > 0


def test_qt_s_types_are_all_made_before_a_page_is_imported_on_another_thread():
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    assert (
        subprocess.check_output([sys.executable, "-c", UNMADE_TYPES], env=environment).split() == [b"0"] * 3
    )


def test_a_new_input_closes_the_export_of_the_earlier_result(shell, separated, recording, settle):
    shell.open_files([recording])
    separated.export.trigger()
    dialog = separated.findChild(ExportDialog)
    dialog.rejected.connect(lambda: closed.append(True))
    closed = []
    settle()
    assert closed


def test_a_tracked_file_that_changes_before_the_run_is_kept_is_not_tied_to_it(shell, recording):
    page = studies.opened(shell, 1, recording)
    page.runner.state_changed.connect(lambda: page.runner.busy or os.utime(recording, (0, 0)))
    studies.run(shell)
    (entry,) = shell.projects.queue.project.entries.values()
    recording.unlink()
    shell.projects.runs.go_back(entry.id)
    studies.settle(shell)
    assert (entry.files, page.result.stream.samples, len(page.result.outputs)) == ((), 24_000, 24_000)


def tags_in(markup):
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(markup)
    return tags


@pytest.mark.skipif(sys.platform == "win32", reason="a file cannot have such a name there")
@pytest.mark.parametrize("task", range(4))
def test_names_stay_text_on_screen_and_in_an_export(shell, tmp_path, task):
    data = studies.sources(300, 4) @ (np.eye(4) + 0.3)
    page = studies.opened(shell, task, studies.table(tmp_path / "=<marquee>'左.csv", NAMES, data))
    if task == 3:
        page.form.fill("max_steps", "5")
    studies.run(shell)
    for widget in shell.findChildren(QWidget):
        assert "marquee" not in tags_in(widget.toolTip())
        if isinstance(widget, QLabel) and "<marquee" in widget.text():
            assert widget.textFormat() == Qt.TextFormat.PlainText
        for item in widget.items() if hasattr(widget, "sceneRect") else ():
            if hasattr(item, "labelText"):
                assert "marquee" not in tags_in(item.labelText)

    getattr(page, "pane", page).export.trigger()
    dialog = page.findChild(ExportDialog)
    dialog.report.setChecked(True)
    dialog.plot_format.setCurrentIndex(dialog.plot_format.count() - 1)
    dialog.accept()
    studies.settle(shell)
    (folder,) = (path for path in tmp_path.iterdir() if path.is_dir())
    report = (folder / "report.html").read_text("utf-8")
    assert "&lt;marquee" in report
    assert "marquee" not in tags_in(report)
    for path in folder.glob("*.csv"):
        cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
        assert not any(cell.startswith("=") for cell in cells)
