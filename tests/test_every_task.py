"""What the contract promises, for each task in the list."""

import base64
import json
import re
import shlex
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile

import unbraid
from signals import laplace_sources
from unbraid.data.progress import finish
from unbraid.projects.project import Project
from unbraid.projects.repeating import as_command, as_python
from unbraid.projects.work import Work
from unbraid.tasks.flags import words_for
from unbraid.tasks.listing import TASKS, recipe_for, task_named
from unbraid_app.main import main

NAMES = ["<b>&a", "b\x07", "sample"]
KEYWORDS = {
    "separate": {"method": "sobi", "lags": 10},
    "clean": {"remove": "2", "model": "fixed"},
    "mix": {"channels": 4},
    "regress": {"target": "sample"},
    "cancel": {"length": 20.0, "swap": True},
    "compare": {"max_steps": 5},
    "race": {"trials": 10},
}


def make_input(name, folder):
    folder.mkdir(exist_ok=True)
    if name == "cancel":
        sent = laplace_sources(1, 4000) / 20
        soundfile.write(path := folder / "in.wav", np.hstack([np.roll(sent, 5) / 2, sent]), 8000)
    else:
        unbraid.save(
            unbraid.Mixture(9 + laplace_sources(3, 1000) @ (np.eye(3) + 0.5), names=NAMES),
            path := folder / "in.csv",
        )
    return path


def work_of(name, folder):
    task, keywords = task_named(name), dict(KEYWORDS.get(name, {}))
    choices = {"options": task.options.taken_from(keywords), "settings": task.settings.taken_from(keywords)}
    recipe = recipe_for(name, *([make_input(name, folder)] if task.files else []), **choices)
    inputs = finish(task.read(recipe))
    return Work(name, recipe, inputs, finish(task(inputs, recipe.settings, recipe.options).steps()))


def main_file(folder):
    """A comparison's files hold the time that it took, so of those only the rules' names are compared."""
    path = next(path for path in sorted(folder.iterdir()) if path.suffix in (".csv", ".wav"))
    return re.sub(rb",.*", b"", path.read_bytes()) if (folder / "table.csv").exists() else path.read_bytes()


def pictures_in(markup):
    found = re.findall(r'<img [^>]*src="data:image/svg\+xml;base64,([^"]*)"', markup)
    return [ElementTree.fromstring(base64.b64decode(each)) for each in found]


@pytest.fixture(scope="module", params=TASKS)
def work(request, tmp_path_factory):
    return work_of(request.param, tmp_path_factory.mktemp(request.param))


def test_a_result_has_a_verdict_a_short_repr_and_a_notebook_view(work):
    verdict, view = work.result.verdict, work.result._repr_html_()
    assert type(verdict.trusted) is bool
    assert repr(work.result).endswith(f"{str(verdict).splitlines()[0]}>")
    assert "<b>" not in view
    (picture,) = pictures_in(view)
    assert any(path.get("d") for path in picture.iterfind("{*}g/{*}path"))


def test_it_saves_a_report_and_replaces_nothing_unasked(work, tmp_path):
    assert set(work.result.save(tmp_path, report=True)) == set(tmp_path.iterdir())
    report, page = (
        json.loads((tmp_path / "report.json").read_bytes()),
        (tmp_path / "report.html").read_text("utf-8"),
    )
    assert (report["task"], report["verdict"]) == (work.recipe.task, str(work.result.verdict))
    assert len(pictures_in(page)) == len(work.result.figures())
    assert "<b>" not in page
    with pytest.raises(unbraid.InputError, match="already exist"):
        work.result.save(tmp_path)


def test_it_comes_back_from_a_project_and_from_its_copies(work, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work.result.save("first")
    finish((project := Project(tmp_path / "working")).keeping(work))
    finish(project.saving(tmp_path / "study.unbraid"))
    opened = finish(Project.opening(tmp_path / "study.unbraid", tmp_path / "opened"))
    again = finish(opened.reopening(work.id)).result
    again.save("again")
    assert (again.verdict, main_file(tmp_path / "again")) == (
        work.result.verdict,
        main_file(tmp_path / "first"),
    )

    entry, expected = opened.entries[work.id], main_file(tmp_path / "first")
    words = shlex.split(as_command(entry, powershell=False))
    assert main(words[1:]) == 0
    output = tmp_path / words[-1]
    assert (main_file(output) if output.is_dir() else output.read_bytes()) == expected
    exec(as_python(entry), names := {})
    names["result"].save("scripted")
    assert main_file(tmp_path / "scripted") == expected


def test_a_batch_on_dask_gives_what_the_command_does(tmp_path):
    from distributed import Client, LocalCluster

    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster) as client:
        for name in (name for name in TASKS if task_named(name).files):
            recipe, study = work_of(name, tmp_path / name).recipe, tmp_path / name
            (study / "empty.csv").touch()
            flags = words_for(recipe.options) + words_for(recipe.settings, recipe.options)
            assert main(["batch", str(study), f"--task={name}", *flags, "-o", str(study / "here")]) == 2
            keywords = {"task": name, "executor": client.get_executor(), **KEYWORDS.get(name, {})}
            there = unbraid.batch(study, study / "there", **keywords)
            assert [row.status for row in there.rows] == ["failed", "done"], there.rows
            assert main_file(there.rows[1].results) == main_file(study / "here" / there.rows[1].results.name)
            assert str(unbraid.batch(study, study / "here", **keywords)) == "1 already done and 1 failed."
