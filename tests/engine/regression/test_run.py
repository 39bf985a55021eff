import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from unbraid import InputError, Mixture, OnlineRegressor, load, regress
from unbraid.data.progress import Progress, finish
from unbraid.regression import run
from unbraid.regression.task import RegressTask


@pytest.fixture
def frame():
    X = np.random.default_rng(0).normal(size=(1000, 3))
    return pd.DataFrame({"load": X @ [0.6, 0.3, 0.1], "a": X[:, 0], "b": X[:, 1], "c": X[:, 2]})


def test_the_french_load_is_blended_better_than_by_mlpol(shared_data):
    result = regress(load(shared_data / "regression" / "france_load_65_experts.csv"), "load")
    assert result.losses["rmse"] < 0.95 * 1057
    assert list(result.baseline_rmse.values())[:3] == pytest.approx([1774, 1476, 1260], abs=1)


def test_an_ordinary_table_gets_free_weights(shared_data):
    result = regress(load(shared_data / "regression" / "electric_load.csv"), "Load")
    assert not result.learner.is_blend
    assert result.losses["rmse"] < result.baseline_rmse["best input"]


def test_the_losses_of_a_row_are_the_known_ones():
    theta = np.arcsin(np.sqrt(0.75)) - np.pi / 4
    losses = regress(Mixture([[0, 2, 1.5]], names=["a", "b", "y"]), "y", method="gg").losses
    assert list(losses.values()) == pytest.approx(
        [0.5, 0.125, 0.125 / 4, 0.125 + np.log(2 * np.pi) / 2, 2 * theta**2]
    )


def test_the_history_is_bounded_and_holds_the_weights_behind_each_prediction(monkeypatch):
    monkeypatch.setattr(run, "MOST_KEPT_VALUES", 400)
    data = np.random.default_rng(0).normal(size=(1234, 4))
    result = regress(data, "4")
    assert result.history.size <= 400
    rows = slice(None, None, result.stride)
    made = (data[rows, :3] * result.history[:, :3]).sum(axis=1) + result.history[:, 3]
    np.testing.assert_allclose(made, result.predictions[rows])
    np.testing.assert_array_equal(result.predictions, OnlineRegressor().fit_predict(data[:, :3], data[:, 3]))


def test_the_verdict_owns_up_to_stretches_of_free_weights():
    random = np.random.default_rng(0)
    X = random.normal(size=(3000, 2))
    y = X.mean(axis=1) + 0.1 * random.normal(size=3000)
    y[200:300] += 5
    table = Mixture(np.c_[X, y], names=["a", "b", "y"])
    verdict = regress(table, "y").verdict
    assert "a blend" in verdict.headline
    assert "used free weights" in verdict.details[0]
    assert "used free weights" not in str(regress(table, "y", constraint="simplex").verdict)


def test_after_a_stop_the_report_the_predictions_and_the_model_are_one_state(frame, tmp_path):
    options = replace(RegressTask.options, target="load")
    task = RegressTask({"mixture": Mixture(frame)}, RegressTask.settings, options)
    snapshots = (each for each in task.steps() if not isinstance(each, Progress))
    assert not task.can_conclude
    shown = next(snapshots)
    before = [each.copy() for each in (shown.predictions, shown.errors, shown.history)]
    for _ in range(35):  # The run gets ahead of the screen.
        next(snapshots)
    for was, now in zip(before, (shown.predictions, shown.errors, shown.history), strict=True):
        np.testing.assert_array_equal(was, now)

    stopped = finish(task.conclude())
    stopped.save(tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["rows"] == load(tmp_path / "predictions.csv").samples == 360
    assert "stopped after 360 rows" in report["verdict"]
    assert not report["trusted"]
    rest = regress(frame[360:], model=tmp_path / "model.npz")
    np.testing.assert_array_equal(rest.predictions, regress(frame, "load").predictions[360:])


def test_a_saved_model_takes_its_own_settings_and_no_others(frame, tmp_path):
    regress(frame, "load", ["b", "a"], method="nlms").save(tmp_path)
    assert regress(frame, model=tmp_path / "model.npz", method="nlms").problem.names == ["b", "a"]
    for wrong in ({"method": "rls"}, {"inputs": ["c"]}):
        with pytest.raises(InputError, match="keeps its own inputs and settings"):
            regress(frame, model=tmp_path / "model.npz", **wrong)


def test_inputs_that_explain_nothing_are_not_trusted(frame):
    assert regress(frame, "load").verdict.trusted
    verdict = regress(frame, "a", ["b", "c"]).verdict
    assert not verdict.trusted
    assert "own mean would have predicted it better" in str(verdict)
