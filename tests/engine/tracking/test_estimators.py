import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from moving import distance, observed, random_frame, turning
from unbraid import InputError, SubspaceTracker

SUBSPACE_METHODS = ["rigid", "oja", "opast", "fapi", "grouse"]
METHODS = [*SUBSPACE_METHODS, "ica", "svd"]
DATA = observed(turning(2000, 8, 2)) + 5
DATA[::50, 3] = np.nan


@pytest.mark.parametrize("method", SUBSPACE_METHODS)
def test_steady_data_gives_the_batch_answer(method):
    data = observed(turning(20_000, 16, 3, speed=0), levels=[3, 2, 1]) + 7
    variances, axes = np.linalg.eigh(np.cov(data.T))
    tracker = SubspaceTracker(3, method=method, memory=None if method == "rigid" else 2500).fit(data)
    assert np.abs(tracker.components_ @ axes[:, :-4:-1]) == pytest.approx(np.eye(3), abs=0.05)
    assert distance(tracker.components_, axes[:, -3:]) < 0.02
    assert tracker.explained_variance_ == pytest.approx(variances[:-4:-1], rel=0.06)
    assert tracker.components_ @ tracker.components_.T == pytest.approx(np.eye(3), abs=1e-12)
    assert tracker.inverse_transform(tracker.transform(data)) == pytest.approx(data, abs=0.6)


def test_ojas_rule_finds_the_weakest_direction():
    axes = random_frame(np.random.default_rng(0), 5, 5)
    data = observed(np.tile(axes, (20_000, 1, 1)), levels=[2, 2, 1.5, 1, 0.2], noise=0)
    assert distance(SubspaceTracker(1, minor=True, method="oja").fit(data).components_, axes[:, 4:]) < 0.03


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=5, deadline=None, derandomize=True)
@given(cuts=st.lists(st.integers(1, 80) | st.integers(1, 1999), max_size=12, unique=True))
def test_chunking_and_reading_change_nothing(method, cuts):
    whole, parts = SubspaceTracker(2, method=method), SubspaceTracker(2, method=method)
    outputs = []
    for chunk in np.split(DATA, sorted(cuts)):
        outputs.append(parts.track(chunk))
        assert np.isfinite(parts.components_).all()
    np.testing.assert_array_equal(np.vstack(outputs), whole.track(DATA))
    np.testing.assert_array_equal(parts.components_, whole.components_)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("at", [0, 10, 1000])
def test_silence_and_empty_rows_change_nothing(method, at):
    pause = np.vstack([np.zeros((80_000, 8)), np.full((100, 8), np.nan)])
    paused = SubspaceTracker(2, method=method).fit(np.vstack([DATA[:at], pause, DATA[at:]]))
    np.testing.assert_array_equal(paused.components_, SubspaceTracker(2, method=method).fit(DATA).components_)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("at", [5, 1003])
def test_a_saved_tracker_resumes_exactly(method, at, tmp_path):
    first = SubspaceTracker(2, method=method).fit(DATA[:at])
    first.save(tmp_path / "state")
    twins = SubspaceTracker.load(tmp_path / "state"), pickle.loads(pickle.dumps(first))
    expected = first.track(DATA[at:])
    for twin in twins:
        np.testing.assert_array_equal(twin.track(DATA[at:]), expected)
        assert twin.n_samples_seen_ == len(DATA)


def test_a_damaged_state_is_refused(tmp_path):
    SubspaceTracker(2).fit(DATA).save(tmp_path / "state.npz")
    saved = dict(np.load(tmp_path / "state.npz"))
    for change in (
        {"state.gain_bank.chosen": np.array([0, 999])},
        {"state.velocity": np.zeros(3)},
        {"state.scalars.filled": np.array([99])},
    ):
        np.savez(tmp_path / "bad.npz", **saved | change)
        with pytest.raises(InputError, match=r"bad\.npz.*damaged"):
            SubspaceTracker.load(tmp_path / "bad.npz")


def test_it_works_in_a_pipeline_and_takes_single_samples():
    assert make_pipeline(StandardScaler(), clone(SubspaceTracker(2))).fit_transform(DATA).shape == (2000, 2)
    tracker = SubspaceTracker(2)
    for row in DATA[:100]:
        tracker.partial_fit(row)
    np.testing.assert_array_equal(tracker.components_, SubspaceTracker(2).fit(DATA[:100]).components_)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: SubspaceTracker(9).fit(DATA), "only 8 channels"),
        (lambda: SubspaceTracker(2, method="pca").fit(DATA), "method must be"),
        (lambda: SubspaceTracker(2, minor=True, method="fapi").fit(DATA), "weakest"),
        (lambda: SubspaceTracker(2, method="ica").fit(DATA * 1j), "real numbers"),
        (lambda: SubspaceTracker(2).fit(DATA).partial_fit(DATA * 1j), "complex"),
        (lambda: SubspaceTracker(2).fit(DATA).partial_fit(DATA[:, :5]), "5 channels"),
        (lambda: SubspaceTracker(2).transform(DATA), "not fitted"),
    ],
)
def test_bad_requests_name_their_cause(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_a_saved_state_is_replaced_only_when_asked(tmp_path):
    tracker = SubspaceTracker(2).fit(DATA)
    (path := tmp_path / "state.npz").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        tracker.save(path)
    tracker.save(path, overwrite=True)
    assert SubspaceTracker.load(path).n_samples_seen_ == len(DATA)
