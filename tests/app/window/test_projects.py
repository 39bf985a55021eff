import shlex
import shutil
import subprocess
import sys

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import studies
from studies import AWKWARD, STUDIES, exported, settle
from unbraid.demos.catalogue import DEMOS
from unbraid_app.main import main
from unbraid_app.window.shell import Shell
from unbraid_app.window.tabs import TABS
from unbraid_app.window.widgets.settings_dialog import SettingsDialog


@pytest.fixture
def later(qtbot):
    made = Shell(TABS)
    qtbot.addWidget(made)
    made.show()
    return made


def contents(folder, timed=True):
    """Archives carry the time of writing, and a comparison's files the time that it took."""
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".npz"}
    del files["report.json"]
    if "table.csv" in files and not timed:
        return [line.split(b",")[3:] for line in files["curves.csv"].splitlines()]
    return files


def verdict(shell):
    page = shell.host.page
    return [
        each.text() for each in getattr(page, "pane", page).verdict.findChildren(type(shell.status.problem))
    ]


def answer(shell, verb):
    (box,) = [each for each in shell.findChildren(QMessageBox) if each.isVisible()]
    words = box.text()
    next(each for each in box.buttons() if each.text().replace("&", "") == verb).click()
    settle(shell)
    QApplication.processEvents()
    return words


def quit_by_menu(shell):
    next(each for each in shell.findChildren(QAction) if each.text() == "&Quit").trigger()
    settle(shell)


def saved(shell, path):
    shell.projects.save_to(path)
    settle(shell)
    assert not shell.projects.queue.unsaved
    return path


def copied(action):
    action.trigger()
    return QApplication.clipboard().text()


@pytest.mark.parametrize("study", STUDIES)
def test_a_run_is_reopened_whole_and_repeated_by_its_command_and_its_script(shell, later, tmp_path, study):
    (home := tmp_path / "before").mkdir()
    study(shell, home)
    first = exported(shell, tmp_path / "first")
    saved(shell, home / "study.unbraid")
    home = home.rename(tmp_path / "after")

    later.open_files([home / "study.unbraid"])
    settle(later)
    assert not later.status.problem.text()
    assert verdict(later) == verdict(shell)
    assert contents(exported(later, tmp_path / "again")) == contents(first)
    assert not later.projects.queue.unsaved

    runs, cleaned = later.projects.runs, []
    lines = [shlex.split(line)[1:] for line in copied(runs.copy_command).splitlines()]
    script = copied(runs.copy_python)
    if study is studies.room:
        lines[0].append("--format=csv")
        script = script.replace("results')", "results', 'csv')").replace("results',\n", "results', 'csv',\n")
    for repeat in (lambda: [main(words) for words in lines], lambda: exec(script, {})):
        repeat()
        (folder,) = home.glob("* results")
        assert contents(folder, timed=False) == contents(first, timed=False)
        shutil.rmtree(folder)
        for path in home.glob("* cleaned.csv"):
            cleaned.append(path.read_bytes())
            path.unlink()
    if study is studies.separation:
        assert cleaned[0] == cleaned[1]
        assert later.host.page.history.edits == shell.host.page.history.edits
        assert AWKWARD.replace('"', '""') in (first / "sources.csv").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
def test_a_shell_passes_awkward_names_on_as_they_are(shell, tmp_path):
    studies.separation(shell, tmp_path)
    script = 'unbraid() { printf "%s\\n" "$@"; }\n' + copied(shell.projects.runs.copy_command)
    assert f"--name=1={AWKWARD}" in subprocess.check_output(["sh", "-c", script], text=True).splitlines()


def test_going_back_brings_the_settings_and_the_edits_of_that_run(shell, separated):
    first = separated.edited_result.unmixing
    separated.history.toggle_removal(0)
    separated.form.fill("n_components", "2")
    separated.cleaning.marks.add_span(range(100))
    studies.run(shell)
    panel = shell.projects.runs.panel
    assert "sources 2" in panel.list.item(0).text()
    panel.list.setCurrentRow(1)
    panel.go_back.click()
    settle(shell)
    assert (separated.edited_result.unmixing == first).all()
    assert separated.history.edits.removed == {0}
    assert not separated.form.settings().changed
    assert panel.list.count() == 2


def test_a_name_that_is_still_being_typed_is_saved(qtbot, shell, separated, tmp_path):
    shell.activateWindow()
    separated.cleaning.rename.trigger()
    qtbot.waitUntil(separated.cleaning.inspector.name.hasFocus)
    qtbot.keyClicks(separated.cleaning.inspector.name, "blink")
    assert b'"0": "blink"' in saved(shell, tmp_path / "study.unbraid").read_bytes()


def test_a_removed_run_comes_back_if_it_is_edited_further(shell, separated):
    shell.projects.runs.panel.forget.click()
    answer(shell, "Remove")
    assert not shell.projects.queue.unsaved
    assert not shell.projects.queue.project.entries
    separated.history.toggle_flip(0)
    settle(shell)
    assert [entry.edits.flips for entry in shell.projects.queue.project.entries.values()] == [{0}]


def test_a_continued_run_is_repeated_to_the_step_that_it_reached(shell, separated):
    separated.form.fill("max_steps", "2")
    studies.run(shell)
    separated.controls.pause.trigger()
    settle(shell)
    exec(copied(shell.projects.runs.copy_python), names := {})
    assert len(shell.projects.queue.project.entries) == 2
    assert (names["result"].unmixing == separated.edited_result.unmixing).all()


def test_an_applied_model_and_marks_alone_are_kept_too(shell, separated, recording, later, tmp_path):
    separated.edited_result.save(tmp_path / "fit")
    studies.opened(shell, 0, recording, tmp_path / "fit" / "model.npz").history.toggle_removal(1)
    settle(shell)
    assert main(shlex.split(copied(shell.projects.runs.copy_command))[1:]) == 0
    exec(copied(shell.projects.runs.copy_python), {})
    assert (tmp_path / "mix cleaned.wav").read_bytes() == (tmp_path / "mix cleaned 2.wav").read_bytes()
    studies.opened(shell, 0, recording).cleaning.marks.toggle_channel(2)
    shutil.rmtree(tmp_path / "fit")

    later.open_files([saved(shell, tmp_path / "study.unbraid")])
    settle(later)
    assert later.host.page.history.edits.skipped_channels == {2}
    later.projects.runs.go_back(list(later.projects.queue.project.entries)[1])
    settle(later)
    assert later.host.page.cleaning.save.isEnabled()


@pytest.mark.parametrize("fate", ["moved", "changed"])
def test_a_lost_input_is_noticed_and_located(shell, separated, recording, later, tmp_path, monkeypatch, fate):
    project, original = saved(shell, tmp_path / "study.unbraid"), recording.rename(tmp_path / "other.wav")
    if fate == "changed":
        recording.write_bytes(original.read_bytes()[:-2] + b"\1\1")
    later.open_files([project])
    settle(later)
    assert not later.host.title
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(original), ""))
    assert fate in answer(later, "Locate…")
    assert later.host.page.mixture.paths == [original]
    assert later.projects.queue.unsaved


def test_quitting_asks_about_unsaved_runs(shell, separated, tmp_path):
    saved(shell, tmp_path / "study.unbraid")
    separated.history.toggle_removal(0)
    for verb in ("Cancel", "Save"):
        assert shell.isVisible()
        quit_by_menu(shell)
        assert "study.unbraid" in answer(shell, verb)
    assert not shell.isVisible()
    assert b'"removed": [\n    0' in (tmp_path / "study.unbraid").read_bytes()


def test_a_demo_is_kept_but_nobody_is_asked_about_it(qtbot, shell, page):
    shell.open_demo(DEMOS[0])
    settle(shell)
    sources = page.edited_result.sources
    shell.projects.runs.go_back(shell.projects.queue.project.shown)
    settle(shell)
    assert not page.controls.pause.isEnabled()
    assert (page.edited_result.sources == sources).all()
    assert not shell.projects.runs.copy_command.isEnabled()
    quit_by_menu(shell)
    qtbot.waitUntil(lambda: not shell.isVisible())


def test_unsaved_work_is_offered_once_its_window_has_gone(shell, later, tmp_path):
    shell.projects.guard(home := tmp_path / "unsaved")
    studies.separation(shell, tmp_path)
    later.projects.guard(home)
    settle(later)
    assert later.projects.recovery.isHidden()

    assert shell.close()
    later.projects.guard(home)
    settle(later)
    assert "1 run on" in later.projects.recovery.words.text()
    later.projects.recovery.restore.click()
    settle(later)
    assert later.host.page.history.edits.names == {0: AWKWARD}
    quit_by_menu(later)
    answer(later, "Discard")
    assert not later.isVisible()
    assert not list(home.iterdir())


def test_save_as_suggests_a_project_beside_the_input(shell, separated, recording):
    shell.projects.save_as.trigger()
    shell.findChild(QFileDialog).accept()
    settle(shell)
    assert shell.projects.path == recording.with_suffix(".unbraid")
    assert shell.projects.path.is_file()


def test_a_trial_mixture_is_a_run_to_go_back_to_and_to_copy(shell, page, recording, later, tmp_path):
    studies.opened(shell, 0, recording).input_tools.mix.trigger()
    dialog = page.findChild(SettingsDialog)
    dialog.form.fill("snr", "20")
    dialog.accept()
    settle(shell)
    exec(copied(shell.projects.runs.copy_python), names := {})
    later.open_files([saved(shell, tmp_path / "study.unbraid")])
    settle(later)
    assert (later.host.page.mixture.data == page.mixture.data).all()
    assert (names["result"].mixture.data == page.mixture.data).all()
    assert later.host.page.work.inputs["truth"].paths == [recording]
