import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.linalg import orthogonal_procrustes

import unbraid
from unbraid.geometry.stiefel import orthonormality_error, random_frame

COVARIANCE = np.cov(np.random.default_rng(0).standard_normal((12, 30)))
AXES = np.linalg.eigh(COVARIANCE)[1][:, ::-1]


def variance(weights=(3, 2, 1), scale=1.0, factor=1.0):
    def potential(frame):
        gradient = -scale * COVARIANCE @ frame * weights
        return np.vdot(frame, gradient) / 2, factor * gradient

    return potential


def misfit(left, right):
    return lambda frame: (np.sum((left @ frame - right) ** 2) / 2, left.T @ (left @ frame - right))


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_ordered_eigenvectors_at_any_scale(scale):
    found = unbraid.minimise(variance(scale=scale), (12, 3))
    assert found.converged
    assert len(found.trace) < 80
    assert_allclose(np.abs(AXES.T @ found.frame), np.eye(12, 3), atol=1e-6)


def test_a_potential_that_only_fixes_the_span():
    found = unbraid.minimise(variance(weights=1), (12, 3))
    assert found.converged
    assert_allclose(AXES[:, 3:].T @ found.frame, 0, atol=1e-6)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 9), st.integers(0, 1000))
def test_square_procrustes_whatever_the_determinant(size, seed):
    left, right = np.random.default_rng(seed).standard_normal((2, 20, size))
    found = unbraid.minimise(misfit(left, right), (size, size))
    assert found.converged
    assert_allclose(found.frame, orthogonal_procrustes(left, right)[0], atol=1e-5)


def test_tall_procrustes_and_a_start_at_the_answer():
    random = np.random.default_rng(0)
    left, exact = random.standard_normal((60, 20)), random_frame(20, 4, random)
    for start in (random.standard_normal((20, 4)), exact + 1e-16):
        found = unbraid.minimise(misfit(left, left @ exact), start)
        assert found.converged
        assert_allclose(found.frame, exact, atol=1e-6)
        assert orthonormality_error(found.frame) < 1e-13


@pytest.mark.parametrize("seed", range(3))
def test_one_column_ends_against_a_constant_gradient(seed):
    found = unbraid.minimise(lambda frame: (frame[0, 0], np.eye(3, 1)), (3, 1), random_state=seed)
    assert_allclose(found.frame, -np.eye(3, 1), atol=1e-7)


def test_the_step_limit_is_reported():
    found = unbraid.minimise(variance(), (12, 3), max_steps=3)
    assert (found.converged, len(found.trace)) == (False, 4)


@pytest.mark.parametrize(("factor", "error"), [(1, 0), (-1, 2), (2, 0.5), (0, 1), (1.01, 0.0099)])
def test_a_wrong_gradient_is_measured_even_at_a_level_point(factor, error):
    assert unbraid.check_gradient(variance(factor=factor), AXES[:, :3]) == pytest.approx(
        error, rel=0.02, abs=1e-6
    )


def test_a_right_gradient_in_single_precision_passes():
    def rounded(frame):
        return tuple(np.float32(part) for part in variance()(frame))

    assert unbraid.check_gradient(rounded, (12, 3)) < 1e-3


@pytest.mark.parametrize(
    ("potential", "start", "words"),
    [
        (variance(factor=-1), (12, 3), "does not match"),
        (lambda frame: 1.0, (4, 2), "number and its gradient"),
        (lambda frame: (1.0, frame * 1j), (4, 2), "real number"),
        (lambda frame: (1.0, frame.T), (4, 2), "shape of W"),
        (lambda frame: (np.nan, frame), (4, 2), "not finite"),
        (variance(), (3, 12), "1 <= m <= p"),
        (variance(), np.ones((12, 3)), "independent columns"),
        (variance(), np.eye(12, 3) * 1j, "complex"),
    ],
)
def test_mistakes_are_named(potential, start, words):
    with pytest.raises(unbraid.InputError, match=words):
        unbraid.minimise(potential, start)


def test_no_seed_gives_a_fresh_start_and_the_result_shows_itself():
    first, second = (
        unbraid.minimise(lambda W: ((W**4).sum(), 4 * W**3), (5, 2), max_steps=2, random_state=None)
        for _ in range(2)
    )
    assert first.value != second.value
    assert repr(first) == f"<Minimum: Stopped without settling at {first.value:.6g} after 2 steps.>"
    assert "<img" in first._repr_html_()
