import numpy as np
import pytest

from unbraid import InputError, Mixture, mix, score, separate

TRUTH = np.random.default_rng(0).laplace(size=(20_000, 2))


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, 0.5], [-0.4, 1]],
        "1 .5; -0.4 1;",
        "1,0.5;-0.4,1",
        "[[1, 0.5], [-4E-1, 1]]",
        "1\t0.5\r\n-0.4\t1\r\n",
    ],
)
def test_a_matrix_is_read_however_it_is_typed(matrix):
    np.testing.assert_allclose(mix(TRUTH, matrix).mixture.data, TRUTH @ [[1, -0.4], [0.5, 1]])


@pytest.mark.parametrize("matrix", ["1 0,5; 0,4 1", "1 2; 3", "1 2 3", "a b", "nan 1; 1 1", ""])
def test_a_doubtful_matrix_is_refused(matrix):
    with pytest.raises(InputError, match="matrix"):
        mix(TRUTH, matrix)


def test_noise_lies_at_the_level_asked_for():
    trial = mix(TRUTH, channels=5, snr=20)
    clean = TRUTH @ trial.matrix.T
    np.testing.assert_allclose((trial.mixture.data - clean).std(axis=0) / clean.std(axis=0), 0.1, rtol=0.03)


def test_a_trial_is_saved_and_comes_back_from_its_state(tmp_path):
    trial = mix(TRUTH, [[1, 2], [3, 4], [5, 6]])
    again = type(trial).from_state(trial.state())
    first, second = (each.save(tmp_path / name, "npy") for name, each in (("a", trial), ("b", again)))
    assert [path.name for path in first] == ["mixtures.npy", "matrix.csv", "report.json"]
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]
    np.testing.assert_allclose(np.load(first[0]), TRUTH @ [[1, 3, 5], [2, 4, 6]])


def test_scores_ignore_gaps_and_dead_channels():
    data = np.column_stack([mix(TRUTH).mixture.data, np.full(len(TRUTH), np.nan)])
    data[:10, 0] = np.inf
    scores = score(separate(data), TRUTH)
    assert sorted(scores.source) == [0, 1]
    assert scores.sdr.min() > 30


@pytest.mark.parametrize(
    ("truth", "words"),
    [
        (TRUTH[1:], "19,999 samples"),
        (Mixture(TRUTH, 100), "100 Hz"),
        (TRUTH * [1, 0], "flat"),
        (TRUTH[::-1], "not found in the mixture"),
    ],
)
def test_the_wrong_truth_is_refused(truth, words):
    with pytest.raises(InputError, match=words):
        score(separate(mix(TRUTH).mixture, rate=250), truth)
