import numpy as np
import pytest

from unbraid.dsp.sir import SIR_LIMIT_DB, Scores, ratio_db


def test_a_known_leak_and_noise_give_their_ratios():
    scores = Scores.of(np.array([[0.004, 1, 0.006], [50, 5, 0]]), np.array([0.09, 45]))
    assert scores.source.tolist() == [1, 0]
    assert scores.sir == pytest.approx([20, 10])
    assert scores.sdr == pytest.approx([10, 0])


def test_a_wanted_source_may_be_the_fainter():
    assert ratio_db(np.array([1.0, 10]), np.array([100, 1])) == pytest.approx([-20, 10])


def test_a_tiny_leak_is_not_lost_in_rounding():
    assert Scores.of(np.array([[1, 1e-11]], np.float32)).sir == pytest.approx([110])


def test_ratios_are_limited_both_ways():
    assert ratio_db(np.array([1, 1e-30]), np.array([0, 1])) == pytest.approx([SIR_LIMIT_DB, -SIR_LIMIT_DB])
