import io
import json
import subprocess
import sys
from datetime import datetime
from zipfile import ZipFile

import numpy as np
import pytest

import unbraid
from unbraid.cleaning.edits import Edits
from unbraid.data.mixture import Annotation, Axis, Mixture
from unbraid.data.progress import finish
from unbraid.files.atomic import ResultsExist
from unbraid.projects.packing import pack, unpack
from unbraid.projects.project import Project
from unbraid.projects.repeating import as_command
from unbraid.projects.work import Work
from unbraid.tasks.listing import recipe_for

KILLED_IN_A_SAVE = """
import os, pathlib, sys
from unbraid.cleaning.edits import Edits
from unbraid.data.progress import finish
from unbraid.projects.project import Project
path, folder = map(pathlib.Path, sys.argv[1:])
project = finish(Project.opening(path, folder))
project.edit("one", Edits(names={0: "blink"}))
for _ in project.saving(path):
    os._exit(9)
"""


def work_on(path):
    return Work(path.name, recipe_for("separate", path), {"mixture": unbraid.load(path)}, id="one")


@pytest.fixture
def recording(tmp_path):
    np.save(tmp_path / "mix.npy", np.arange(40.0).reshape(20, 2))
    return tmp_path / "mix.npy"


@pytest.fixture
def project(tmp_path, recording):
    made = Project(tmp_path / "working")
    finish(made.keeping(work_on(recording)))
    finish(made.saving(tmp_path / "study.unbraid"))
    return made


def reopened(path):
    return finish(finish(Project.opening(path, path.with_suffix(".opened"))).reopening("one"))


def test_a_kill_in_a_save_leaves_the_file_whole_and_the_work_recoverable(project, tmp_path):
    before = project.path.read_bytes()
    command = [sys.executable, "-c", KILLED_IN_A_SAVE, project.path, tmp_path / "killed"]
    assert subprocess.run(command).returncode == 9
    assert project.path.read_bytes() == before
    recovered = Project.recovered(tmp_path / "killed")
    assert (recovered.unsaved, recovered.path) == (True, project.path)
    assert finish(recovered.reopening("one")).edits.names == {0: "blink"}


def test_a_project_that_moves_alone_finds_its_inputs(project, recording, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    moved = project.path.rename(tmp_path / "elsewhere" / "study.unbraid")
    assert reopened(moved).recipe.files == (recording,)


def test_an_embedded_input_outlasts_a_change_and_replaces_nothing(project, recording, tmp_path):
    project.set_embedding(True)
    finish(project.saving(project.path))
    np.save(recording, np.zeros((20, 2)))
    assert finish(project.saving(project.path)) == []
    work = reopened(project.path)
    assert work.recipe.files == (tmp_path / "study inputs" / "mix.npy",)
    assert work.inputs["mixture"].data.max() == 39
    assert not np.load(recording).any()


def test_data_whose_file_changed_before_the_run_ended_is_kept_itself(project, recording):
    work = work_on(recording)
    np.save(recording, np.zeros((30, 2)))
    finish(project.keeping(work))
    finish(project.saving(project.path))
    assert reopened(project.path).inputs["mixture"].data.max() == 39


def test_only_the_same_contents_can_be_located(project, tmp_path):
    np.save(tmp_path / "other.npy", np.zeros((20, 2)))
    with pytest.raises(unbraid.InputError, match=r"not those of mix\.npy"):
        project.locate(project.entries["one"].files[0], tmp_path / "other.npy")


def test_what_another_window_has_saved_is_not_replaced_unasked(project, tmp_path):
    other = finish(Project.opening(project.path, tmp_path / "other"))
    other.edit("one", Edits(names={1: "hum"}))
    finish(other.saving(other.path))
    with pytest.raises(ResultsExist, match="from elsewhere"):
        finish(project.saving(project.path))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format_version": 3}, "later version"), ({"runs": [{}]}, "damaged"), ({}, "damaged")],
)
def test_a_later_or_damaged_project_is_refused(project, tmp_path, change, cause):
    with ZipFile(project.path) as whole, ZipFile(tmp_path / "bad.unbraid", "w") as bad:
        bad.writestr("project.json", json.dumps(json.loads(whole.read("project.json")) | change))
    with pytest.raises(unbraid.InputError, match=cause):
        reopened(tmp_path / "bad.unbraid")


def test_a_pack_keeps_values_exactly(tmp_path):
    axis, notes = Axis("Day", np.array(["Mon", "Tue"], object)), [Annotation(0.1, None, "<b>")]
    mixture = Mixture(np.eye(2, dtype=np.float32), axis=axis, annotations=notes, start=datetime(2020, 1, 2))
    pack({1: [mixture, mixture, -np.inf]}, tmp_path / "pack")
    one, same, number = unpack(tmp_path / "pack", tmp_path)[1]
    assert one is same
    assert (number, one.annotations, one.start, one.data.dtype) == (-np.inf, notes, mixture.start, np.float32)
    assert one.axis.values.tolist() == ["Mon", "Tue"]


def test_a_pickle_in_a_pack_is_not_read(tmp_path):
    np.save(pickled := io.BytesIO(), np.array([{}]), allow_pickle=True)
    with ZipFile(tmp_path / "pack", "w") as archive:
        archive.writestr("0.npy", pickled.getvalue())
        archive.writestr(
            "value.json", json.dumps({"format_version": 2, "value": {"array": "0.npy"}, "mixtures": []})
        )
    with pytest.raises(ValueError, match="allow_pickle"):
        unpack(tmp_path / "pack", tmp_path)


def test_powershell_gets_its_own_quoting(project):
    project.edit("one", Edits(names={0: "it's \u2019$x"}))
    assert "'--name=1=it''s \u2019\u2019$x'" in as_command(project.entries["one"], powershell=True)
