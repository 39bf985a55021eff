from pathlib import Path

import numpy as np
import pytest

from saved_files import HALF, REGRESSORS, TRACKERS, halves, made_data
from unbraid import InputError, OnlineRegressor, SubspaceTracker
from unbraid.files.format_1.models import upgraded_model

SAVED = Path(__file__).parents[3] / "fixtures" / "format-1"


def state_of(arrays):
    return {name: array for name, array in arrays.items() if name.startswith("state.")}


@pytest.mark.parametrize("name", REGRESSORS)
def test_a_regressor_gets_the_state_that_it_would_have_today(name, tmp_path):
    data = made_data()[:HALF]
    OnlineRegressor(**REGRESSORS[name]).fit(data[:, :3], data[:, 3]).save(tmp_path / "model.npz")
    today = state_of(np.load(tmp_path / "model.npz"))
    upgraded = upgraded_model(dict(np.load(SAVED / f"regressor-{name}.npz")))
    assert state_of(upgraded).keys() == today.keys()
    if name == "blend":  # Version 1 filled these, though only free weights read them.
        del today["state.bank.rivals.errors"], today["state.bank.first_inputs"]
    for key, array in today.items():
        np.testing.assert_allclose(upgraded[key], array, 1e-6, 1e-9, err_msg=key, strict=True)


@pytest.mark.parametrize("name", ["rigid", "ica", "svd", "oja"])
def test_a_tracker_gets_the_names_that_it_would_have_today(name, tmp_path):
    SubspaceTracker(2, **TRACKERS[name]).fit(halves(name, made_data())[0]).save(tmp_path / "model.npz")
    today = dict(np.load(tmp_path / "model.npz"))
    assert today["format_version"] == 2
    assert not [key for key, array in today.items() if array.dtype.names or "._" in f".{key}"]
    upgraded = upgraded_model(dict(np.load(SAVED / f"tracker-{name}.npz")))
    assert state_of(upgraded).keys() == state_of(today).keys()


@pytest.mark.parametrize(
    ("name", "key", "damage"),
    [
        ("regressor-auto", "memory", lambda rows: rows[:-1]),
        ("regressor-auto", "memory", lambda rows: rows[:32]),
        ("regressor-rls", "memory", lambda rows: rows[:, :2]),
        ("regressor-rls", "dials", lambda dials: dials + (np.arange(13) == 5)),
        ("regressor-lms", "dials", lambda dials: dials - 1000 * (np.arange(13) == 0)),
        ("regressor-lms", "dials", lambda dials: dials[1:]),
        ("tracker-rigid", "state.scouts.chosen", lambda chosen: chosen + 99),
        ("tracker-rigid", "state.scouts.gaits", lambda rows: rows[:, 1:]),
        ("tracker-ica", "state.dials", lambda _: np.zeros(3)),
    ],
)
def test_a_damaged_model_is_refused(name, key, damage, tmp_path):
    saved = dict(np.load(SAVED / f"{name}.npz"))
    np.savez(tmp_path / "bad.npz", **saved | {key: damage(saved[key])})
    with pytest.raises(InputError, match=r"bad\.npz.*damaged"):
        (SubspaceTracker if name.startswith("tracker") else OnlineRegressor).load(tmp_path / "bad.npz")
