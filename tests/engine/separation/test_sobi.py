import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import unbraid
from signals import codes, laplace_sources, mix, worst_match
from unbraid.data.progress import finish
from unbraid.separation.methods.sobi import lagged_covariances
from unbraid.separation.screening.outcome import Screening
from unbraid.separation.settings import SeparationSettings


def coloured(poles, samples=20_000, seed=0):
    noise = np.random.default_rng(seed).normal(size=(len(poles), samples))
    sources = np.column_stack(
        [lfilter([1], [1, -pole], each) for pole, each in zip(poles, noise, strict=True)]
    )
    return sources / sources.std(axis=0)


GAUSSIAN = coloured([0.9, 0.5, 0, -0.6])
SINES = np.sin(np.outer(np.arange(2000), [0.05, 0.11, 0.3]))


@pytest.mark.parametrize("sources", [GAUSSIAN, SINES])
def test_sources_with_different_spectra_are_separated(sources):
    result = unbraid.separate(mix(sources), method="sobi")
    assert worst_match(sources, result.sources) > 0.998
    assert (result.verdict.trusted, codes(result)) == (True, set())
    assert np.ptp([s.kinetic + s.potential + s.heat - s.work for s in result.trace]) < 1e-6


@pytest.mark.parametrize("sources", [laplace_sources(), coloured([0.9, 0.9, 0])])
def test_sources_with_one_spectrum_are_not_trusted(sources):
    result = unbraid.separate(mix(sources), method="sobi")
    assert (result.verdict.trusted, codes(result)) == (False, {"alike"})
    assert result.reliability.min() <= 0.5


def test_reliability_foretells_the_leaks():
    foretold, found = [], []
    for seed in range(12):
        sources = coloured([0.8, 0.4, -0.3], 5000, seed)
        result = unbraid.separate(mix(sources), method="sobi", lags=10)
        foretold.append(1 / result.reliability - 1)
        found.append(10 ** (-unbraid.score(result, sources).sir / 10))
    assert 0.5 < np.mean(foretold) / np.mean(found) < 2


def test_no_product_is_taken_across_a_gap():
    data = mix(GAUSSIAN[:9000])
    data[::7], data[4000:4100] = np.nan, np.nan
    whitened = finish(Screening(unbraid.Mixture(data), SeparationSettings()).whitened())
    white = (data - whitened.space.mean) @ whitened.space.axes.T
    for lag, found in enumerate(finish(lagged_covariances(whitened, 9)), 1):
        known = np.nanmean(white[:-lag, :, np.newaxis] * white[lag:, np.newaxis], axis=0)
        assert_allclose(found, (known + known.T) / 2, atol=1e-5)


def test_it_is_checked_flipped_saved_and_applied_like_any_other(tmp_path):
    data = mix(GAUSSIAN)
    result = finish(unbraid.separate(data, method="sobi").flipped(1).adding(stability=True))
    assert result.stability.index.min() > 0.9
    result.save(tmp_path)
    assert_allclose(unbraid.apply_model(tmp_path, data).sources, result.sources, atol=1e-9)


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        (unbraid.Mixture(GAUSSIAN, kind="pictures", picture_shape=(100, 200)), {}, "For pictures, use ica"),
        (GAUSSIAN[:60], {}, "allow 30 lags, not 50"),
        (GAUSSIAN, {"method": "ica", "lags": 5}, "lags does not apply to the ica method, only to sobi"),
    ],
)
def test_what_it_cannot_do_is_refused(data, settings, words):
    with pytest.raises(unbraid.InputError, match=words):
        unbraid.separate(data, **{"method": "sobi"} | settings)
