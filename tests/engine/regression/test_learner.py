import numpy as np
import pytest

from unbraid import InputError
from unbraid.compute.state import named_arrays
from unbraid.geometry.spaces import Flat
from unbraid.regression.learner import Learner
from unbraid.regression.model import Model, load_model
from unbraid.regression.rules.gradients import eg_step
from unbraid.regression.settings import RegressionSettings

X = np.random.default_rng(0).normal(size=(60, 4))
X[[20, 45], 1] = np.nan
Y = np.nansum(X, axis=1) / 4


def learner_of(method, geometry=None):
    return Learner(RegressionSettings(method), 4, geometry)


@pytest.mark.parametrize("method", ["auto", "eg", "rls"])
def test_a_copy_keeps_its_state_while_the_original_learns_and_predicts(method):
    learner = learner_of(method)
    learner.learn(X[:29], Y[:29])
    learner.learn_one(X[29], Y[29])
    twin = learner.copy()
    before = {name: array.copy() for name, array in named_arrays(twin.state)}
    learner.learn_one(X[30], Y[30])
    expected = learner.learn(X[31:], Y[31:])
    twin.predict(X)
    np.testing.assert_equal(dict(named_arrays(twin.state)), before)
    twin.learn_one(X[30], Y[30])
    np.testing.assert_array_equal(twin.learn(X[31:], Y[31:]), expected)


def test_rows_of_any_layout_are_read_rightly():
    rows = np.asfortranarray(X, np.float32)
    expected = learner_of("lms").learn(np.array(rows, float, order="C"), Y)
    np.testing.assert_array_equal(learner_of("lms").learn(rows, np.repeat(Y, 2)[::2]), expected)


def test_a_geometry_in_python_bridges_gaps_as_a_compiled_one_does():
    class Own(Flat):
        pass

    np.testing.assert_allclose(learner_of("gg", Own()).learn(X, Y), learner_of("nlms").learn(X, Y))


@pytest.mark.parametrize(("exact", "tolerance"), [(True, 1e-14), (False, 2e-3)])
def test_the_eg_step_follows_its_formula(exact, tolerance):
    p, x = np.array([0.1, 0.2, 0.7]), np.array([1.0, -0.5, 0.2])
    tilted = p * np.exp(0.4 * x)
    eg_step.py_func(p, x, 0.4, 0.3, exact)
    np.testing.assert_allclose(p, 0.7 * tilted / tilted.sum() + 0.1, tolerance)


@pytest.mark.parametrize(
    "change",
    [
        {"state.bank.rivals.weights": np.zeros((3, 5))},
        {"state.weights": np.zeros(5, np.float32)},
        {"state.scalars.learned": np.array([-1])},
        {"weights": np.zeros(9)},
    ],
)
def test_a_damaged_model_is_refused(change, tmp_path):
    Model(learner_of("auto")).write(tmp_path / "model.npz")
    np.savez(tmp_path / "bad.npz", **dict(np.load(tmp_path / "model.npz")) | change)
    with pytest.raises(InputError, match=r"bad\.npz.*damaged"):
        load_model(tmp_path / "bad.npz")


def test_a_new_learner_owes_nothing_to_the_last():
    X = np.random.default_rng(0).normal(size=(50, 3))
    first, second = (Learner(RegressionSettings(), 3).learn(X, X[:, 0]) for _ in range(2))
    np.testing.assert_array_equal(first, second)
