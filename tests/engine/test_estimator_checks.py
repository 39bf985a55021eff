"""The estimators keep scikit-learn's contract, and take every kind of data."""

import subprocess
import sys

import mne
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks

from unbraid import ICA, PCA, InputError, Mixture, OnlineRegressor, SubspaceTracker, SVDTracker

DEFAULTS = [ICA(), PCA(), SubspaceTracker(), OnlineRegressor()]
VARIANTS = [
    ICA(contrast="kurtosis"),
    ICA(1, extract="most"),
    PCA(minor=True),
    *(SubspaceTracker(method=method) for method in ("ica", "oja", "opast", "fapi", "grouse")),
    *(OnlineRegressor(method) for method in ("gg", "eg", "sg", "lms", "nlms", "rls")),
]
NAMES = ["time", "Cz", "Pz", "status"]
X = np.random.default_rng(0).laplace(size=(200, 4)).cumsum(axis=1)
Y = X @ [0.4, 0.3, 0.2, 0.1]
FRAME = pd.DataFrame(X, columns=NAMES, index=np.arange(200) + 7)


@pytest.fixture(params=DEFAULTS, ids=repr)
def estimator(request):
    return clone(request.param)


def outputs(fitted, data):
    return fitted.predict(data) if hasattr(fitted, "predict") else fitted.transform(data)


def raw(frame):
    return mne.io.RawArray(frame.T, mne.create_info(list(frame), 100, "eeg"), verbose="error")


def epochs(frame):
    return mne.make_fixed_length_epochs(raw(frame), 0.5, verbose="error")


def mixture(frame):
    return Mixture(frame.to_numpy(), names=list(frame))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("each", DEFAULTS + VARIANTS, ids=repr)
def test_scikit_learns_checks_pass(each):
    results = estimator_checks.check_estimator(each, on_fail=None, on_skip=None)
    not_passed = {row["check_name"]: row["exception"] for row in results if row["status"] != "passed"}
    # scikit-learn runs this one only where SciPy was started with its array API switched on.
    assert "SCIPY_ARRAY_API" in str(not_passed.pop("check_array_api_input", "SCIPY_ARRAY_API"))
    assert not_passed == {}
    assert len(results) > 40


@pytest.mark.parametrize("each", DEFAULTS[:3], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_global_output_transform_pandas,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
    ],
)
def test_scikit_learns_checks_of_names_and_outputs_pass(each, check):
    check(type(each).__name__, each)


def test_predictions_can_be_a_series():
    found = clone(OnlineRegressor().set_output(transform="pandas")).fit(FRAME, Y).predict(FRAME)
    expected = pd.Series(OnlineRegressor().fit(X, Y).predict(X), FRAME.index, name="prediction")
    pd.testing.assert_series_equal(found, expected)


def test_use_before_a_fit_raises_both_errors(estimator):
    for use in (lambda: outputs(estimator, X), estimator.get_feature_names_out):
        with pytest.raises(NotFittedError) as caught:
            use()
        assert isinstance(caught.value, InputError)


@pytest.mark.parametrize("convert", [pd.DataFrame, mixture, raw, epochs])
def test_columns_are_matched_by_name(estimator, convert):
    expected = outputs(clone(estimator).fit(X, Y), X)
    estimator.fit(convert(FRAME), convert(pd.DataFrame({"y": Y})))
    assert list(estimator.feature_names_in_) == NAMES
    assert_allclose(outputs(estimator, convert(FRAME[NAMES[::-1]].assign(other=1.0))), expected, atol=1e-9)
    with pytest.raises(InputError, match=r"lacks.*Cz"):
        outputs(estimator, convert(FRAME.rename(columns={"Cz": "Oz"})))
    assert not hasattr(estimator.fit(X, Y), "feature_names_in_")


def test_text_and_dates_are_no_features(estimator):
    frame = FRAME.astype({"Cz": "Float64"}).assign(site="north", day=pd.date_range("2020", periods=200))
    assert list(estimator.fit(frame, Y).feature_names_in_) == NAMES


@pytest.mark.parametrize("make", [SubspaceTracker, OnlineRegressor])
def test_names_survive_saving_and_order_later_rows(make, tmp_path):
    make().fit(FRAME[:100], Y[:100]).save(tmp_path / "model.npz")
    resumed, turned = make.load(tmp_path / "model.npz"), FRAME[NAMES[::-1]]
    resumed.partial_fit(turned.iloc[100], Y[100]).partial_fit(turned[101:], Y[101:])
    assert_allclose(outputs(resumed, X), outputs(make().fit(X, Y), X), atol=1e-12)


def test_masked_values_are_gaps(estimator):
    masked = np.ma.masked_array(X.copy())
    masked[5, 1] = 1e6
    masked[5, 1] = np.ma.masked
    with_gap = clone(estimator).fit(masked.filled(np.nan), Y)
    assert_array_equal(outputs(estimator.fit(masked, Y), X), outputs(with_gap, X))


@pytest.mark.parametrize("make", [ICA, PCA])
def test_a_batch_fit_leaves_out_samples_with_gaps(make):
    assert_array_equal(make().fit(np.vstack([X, [1, np.nan, 2, 3]])).components_, make().fit(X).components_)


@pytest.mark.parametrize("data", [None, "a.wav", {"a": 1}, [[1, 2], [3]], np.ones((3, 3, 3)), [["1", "2"]]])
def test_anything_else_is_refused_in_one_line(estimator, data):
    for use in (lambda: estimator.fit(data, Y), lambda: SVDTracker(1).update(data)):
        with pytest.raises(InputError, match=r"\A.*\Z"):
            use()


def test_the_svd_tracker_matches_columns_by_name():
    tracker = SVDTracker(2).update(FRAME).update(FRAME[NAMES[::-1]])
    assert_allclose(abs(tracker.right_), abs(np.linalg.svd(X)[2][:2].T), atol=1e-6)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState, lambda seed: None])
def test_a_start_can_be_drawn(make):
    first, again, other = (ICA(random_state=make(seed), max_steps=1).fit(X).mixing_ for seed in (1, 1, 2))
    assert np.array_equal(first, again) == (make(1) is not None)
    assert not np.array_equal(first, other)


def test_only_the_estimators_import_scikit_learn():
    script = """
import sys, numpy, pkgutil, unbraid, unbraid_app
for module in pkgutil.walk_packages(unbraid_app.__path__, "unbraid_app."):
    if not module.name.endswith("__main__"):
        __import__(module.name)
for name in set(unbraid.__all__) - {"ICA", "PCA", "SubspaceTracker", "OnlineRegressor"}:
    getattr(unbraid, name)
unbraid.separate(numpy.random.default_rng(0).laplace(size=(500, 2)))
print(sorted({"sklearn", "pandas", "mne"} & set(sys.modules)))
"""
    paths = f"import sys; sys.path[:0] = {sys.path!r}"
    run = subprocess.run([sys.executable, "-c", paths + script], capture_output=True, text=True)
    assert run.stdout.strip() == "[]", run.stderr
