"""Projects of released versions open whole: each run shows, exports what it did then, and can be repeated."""

import csv
import json
import shlex
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from studies import AWKWARD, exported, settle
from unbraid.data.progress import finish
from unbraid.projects.project import Project
from unbraid.projects.repeating import as_command
from unbraid_app.main import main

FIXTURES = Path(__file__).parents[2] / "fixtures"
RUNS = {"format-1": 8, "format-1-variants": 15, "format-2": 8}
REWORDED = {"files", "verdict", "summary"}


def assert_holds(now, then, where):
    """Keys may have been added since."""
    if isinstance(then, dict):
        for key in then.keys() - REWORDED:
            assert_holds(now[key], then[key], f"{where} {key}")
    elif isinstance(then, list):
        for each in zip(now, then, strict=True):
            assert_holds(*each, where)
    else:
        assert now == (pytest.approx(then, 1e-4, 1e-6, nan_ok=True) if isinstance(then, float) else then), (
            where
        )


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def values_in(name, content):
    if name.endswith(".json"):
        return json.loads(content)
    rows = csv.reader(content.decode().splitlines()) if name.endswith(".csv") else []
    return [[number_or_text(cell) for cell in row] for row in rows]


def assert_exports_as_then(shell, id, folder):
    with ZipFile(FIXTURES / "format-1-exports.zip") as exports:
        then = {Path(name).name: exports.read(name) for name in exports.namelist() if name.startswith(id)}
    if then:
        assert {path.name for path in exported(shell, folder).iterdir()} == set(then)
    for name, content in then.items():
        now = (folder / name).read_bytes()
        assert_holds(values_in(name, now), values_in(name, content), f"{shell.host.title} {name}")
        assert not name.endswith(".wav") or now == content


@pytest.mark.parametrize("name", RUNS)
def test_each_run_shows_and_exports_as_it_did(shell, tmp_path, name):
    shell.open_files([Path(shutil.copy(FIXTURES / f"{name}.unbraid", tmp_path))])
    settle(shell)
    entries = shell.projects.queue.project.entries
    assert len(entries) == RUNS[name]
    for id, entry in entries.items():
        shell.projects.runs.go_back(id)
        settle(shell)
        assert not shell.status.problem.text()
        page = getattr(shell.host.page, "pane", shell.host.page)
        assert (page.work.id, page.work.edits) == (id, entry.edits)
        assert_exports_as_then(shell, id, tmp_path / id)
    assert name != "format-1" or next(iter(entries.values())).edits.names == {0: AWKWARD}


@pytest.mark.parametrize("name", RUNS)
def test_saved_again_it_keeps_each_run_and_its_command_works(tmp_path, name):
    first = finish(Project.opening(Path(shutil.copy(FIXTURES / f"{name}.unbraid", tmp_path)), tmp_path / "a"))
    finish(first.keeping(finish(first.reopening(first.shown))))  # One pack of each format.
    finish(first.saving(first.path))
    again = finish(Project.opening(first.path, tmp_path / "b"))
    for id, entry in first.entries.items():
        work = finish(again.reopening(id))
        assert work.headline == entry.headline
        if work.recipe.files and not work.recipe.models:
            for line in as_command(again.entries[id], powershell=False).splitlines():
                assert main(shlex.split(line)[1:]) == 0, line
