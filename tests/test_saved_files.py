"""What released versions saved opens whole, and carries on as it would have then."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import unbraid
from saved_files import HALF, NAMES, REGRESSORS, SEPARATIONS, TRACKERS, halves
from unbraid_app.main import main

RELEASES = sorted(path for path in (Path(__file__).parent / "fixtures").glob("format-*") if path.is_dir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def saved(request):
    return request.param


@pytest.fixture
def expected(saved):
    return dict(np.load(saved / "expected.npz"))


@pytest.mark.parametrize("name", SEPARATIONS)
def test_a_separation_cleans_another_recording(saved, expected, name):
    rest = unbraid.Mixture(expected["data"][HALF:], 100.0, NAMES, ["uV"] * 4)
    cleaned = unbraid.apply_model(saved / f"separate-{name}", rest).without([0])
    assert_allclose(cleaned.data, expected[f"separate-{name}"], atol=1e-9)


def test_a_rooms_model_is_known_for_what_it_is(saved):
    with pytest.raises(unbraid.InputError, match="cannot be applied to another recording"):
        unbraid.apply_model(saved / "separate-room", unbraid.Mixture(np.eye(2)))


@pytest.mark.parametrize("name", TRACKERS)
def test_a_tracker_carries_on(saved, expected, name, tmp_path):
    unbraid.SubspaceTracker.load(saved / f"tracker-{name}.npz").save(tmp_path / "again.npz")
    for path in (saved / f"tracker-{name}.npz", tmp_path / "again.npz"):
        tracker = unbraid.SubspaceTracker.load(path)
        outputs = tracker.track(halves(name, expected["data"])[1])
        assert_allclose(outputs, expected[f"tracker-{name}"], atol=1e-6)
        assert tracker.changes_ == expected[f"tracker-{name}-changes"].tolist()


@pytest.mark.parametrize("name", REGRESSORS)
def test_a_regressor_carries_on(saved, expected, name, tmp_path):
    rest = expected["data"][HALF:]
    unbraid.OnlineRegressor.load(saved / f"regressor-{name}.npz").save(tmp_path / "again.npz")
    for path in (saved / f"regressor-{name}.npz", tmp_path / "again.npz"):
        predictions = unbraid.OnlineRegressor.load(path).partial_fit_predict(rest[:, :3], rest[:, 3])
        assert_allclose(predictions, expected[f"regressor-{name}"], atol=1e-7)


def test_the_commands_carry_on_from_their_exports(saved, expected, tmp_path):
    rest = str(saved / "study" / "rest.csv")
    resumed = ["--resume", str(saved / "track" / "model.npz"), "--format=npy"]
    assert main(["track", rest, "-o", str(tmp_path / "track"), *resumed]) == 0
    assert_allclose(np.load(tmp_path / "track" / "outputs.npy"), expected["tracker-rigid"], atol=1e-5)

    assert main(["regress", rest, "-o", str(tmp_path), "--model", str(saved / "regress" / "model.npz")]) == 0
    with (tmp_path / "predictions.csv").open(encoding="utf-8-sig") as file:
        predictions = [float(row["prediction"]) for row in csv.DictReader(file)]
    assert_allclose(predictions, expected["regressor-auto"], atol=1e-5)


def test_a_batch_keeps_what_is_done_and_does_the_rest(saved, tmp_path):
    study, results = (shutil.copytree(saved / name, tmp_path / name) for name in ("study", "batch"))
    shutil.copy(study / "rest.csv", study / "third.csv")
    summary = unbraid.batch(study, results, n_components=3, format="npy")
    assert [(row.status, row.channels, row.sources, row.method) for row in summary.rows] == [
        (status, 4, 3, "ica") for status in ("kept", "kept", "done")
    ]
    assert len(summary.path.read_text("utf-8").splitlines()) == 4

    assert {row.status for row in unbraid.batch(study, results, n_components=2).rows} == {"outdated"}
    assert unbraid.batch(study, results, n_components=2, overwrite=True).ok
    report = json.loads((results / "first_csv" / "report.json").read_bytes())
    assert {path.name for path in (results / "first_csv").iterdir()} == {*report["files"], "report.json"}


def test_a_batch_of_format_1_carries_on_without_a_setting_that_its_method_ignored(tmp_path):
    study, results = (shutil.copytree(RELEASES[0] / name, tmp_path / name) for name in ("study", "batch"))
    for path in results.glob("*/report.json"):
        report = json.loads(path.read_bytes())
        report["batch"]["choices"] |= {"method": "ica", "quick": True}
        path.write_text(json.dumps(report))
    assert str(unbraid.batch(study, results, method="ica", n_components=3, format="npy")) == "2 already done."
