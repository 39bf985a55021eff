import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose
from scipy import signal
from sklearn.decomposition import FastICA

import unbraid
from signals import codes, laplace_sources, mean_sir, mix, worst_match
from unbraid.data.progress import finish
from unbraid.demos.catalogue import DEMOS
from unbraid.geometry import stiefel
from unbraid.separation.judging.stability import analyse_stability
from unbraid.separation.models.choice import OutputStatistics
from unbraid.separation.models.likelihood import Likelihood
from unbraid.separation.whitening.blocks import Blocks


def fast_ica_sir(sources, data):
    return mean_sir(sources, FastICA(random_state=0).fit_transform(data))


def coloured_noise(poles, seed=0):
    white = np.random.default_rng(seed).standard_normal((len(poles), 20_000))
    noise = np.column_stack(
        [signal.lfilter([1], [1, -pole], row) for pole, row in zip(poles, white, strict=True)]
    )
    return noise / noise.std(axis=0)


@pytest.fixture(scope="module")
def talkers(shared_data):
    return np.column_stack(
        [soundfile.read(path, 128_000)[0] for path in sorted(shared_data.glob("speech/*.ogg"))]
    )


@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize(
    "names", [["density"] * 3, ["variance"] * 3, ["density", "spectrum", "variance"]], ids=str
)
def test_torque_is_the_slope_of_the_likelihood(names, free):
    random = np.random.default_rng(0)
    data = np.column_stack(
        [laplace_sources(1) * np.linspace(0, 1.7, 20_000)[:, None], coloured_noise([0.9, -0.5])]
    )
    frame = stiefel.random_frame(3, 3, random)
    outputs = OutputStatistics(finish(Blocks.project(data, np.zeros(3), np.eye(3))), frame)
    likelihood = Likelihood([getattr(outputs, name) for name in names], free)
    frame = likelihood.move(frame, 0.2 * random.random((3, 3)))
    torque = likelihood.evaluate(frame).torque
    step = 5e-3 * torque / np.linalg.norm(torque)
    behind, ahead = (likelihood.evaluate(likelihood.move(frame, way * step)).energy for way in (-1, 1))
    assert (behind - ahead) / 2 == pytest.approx(np.vdot(torque, step), rel=2e-3)


def test_fitted_densities_know_their_fisher_information():
    random = np.random.default_rng(0)
    data = np.column_stack(
        [random.normal(size=30_000), random.logistic(size=30_000), random.standard_t(8, 30_000)]
    )
    blocks = finish(Blocks.project(data, data.mean(axis=0), np.diag(1 / data.std(axis=0))))
    assert OutputStatistics(blocks, np.eye(3)).density.information == pytest.approx(
        [1, np.pi**2 / 9, 12 / 11], abs=0.02
    )


@pytest.mark.parametrize("rate", [16_000, None])
def test_speech_comes_out_far_cleaner_than_from_fast_ica(talkers, rate):
    data = np.round(mix(talkers) * 20_000)
    result = unbraid.separate(data, rate)
    assert (result.model, result.findings, result.converged) == ("variance", [], True)
    assert mean_sir(talkers, result.sources) > fast_ica_sir(talkers, data) + 15
    assert [snapshot.event for snapshot in result.trace].count("refinement") == 1


def test_sensor_noise_does_not_turn_the_variance_model_against_speech(talkers):
    clean = mix(talkers / talkers.std(axis=0))
    noisy = clean + 0.03 * np.random.default_rng(0).standard_normal(clean.shape)
    theirs = FastICA(random_state=0).fit(noisy).transform(clean)
    assert mean_sir(talkers, clean @ unbraid.separate(noisy, 16_000).unmixing.T) > mean_sir(talkers, theirs)


def test_each_output_gets_its_own_model(talkers):
    sources = np.column_stack([talkers[:, :1] * 20, np.random.default_rng(0).uniform(size=(len(talkers), 2))])
    result = unbraid.separate(mix(sources), 16_000)
    assert sorted(result.models) == ["density", "density", "variance"]
    assert worst_match(sources, result.sources) > 0.999


@pytest.mark.parametrize("poles", [[0.9, 0.5, 0, -0.7], [0.98, 0.9], [0.5, 0.3, 0.1]], ids=str)
@pytest.mark.parametrize("others", [0, 2])
def test_coloured_gaussian_sources_are_told_apart_by_their_spectra(poles, others):
    sources = np.column_stack([coloured_noise(poles), laplace_sources(others, seed=1)])
    result = unbraid.separate(mix(sources), 250)
    assert result.models.count("spectrum") == len(poles)
    assert not result.findings
    assert worst_match(sources, result.sources) > 0.99


def test_gaussian_sources_of_one_colour_are_not():
    assert "gaussian" in codes(unbraid.separate(mix(coloured_noise([0.8] * 3)), 250))


@pytest.mark.parametrize("seed", range(3))
def test_skewed_sources_without_kurtosis_come_apart(seed):
    random = np.random.default_rng(seed)
    sources = (random.random((5000, 4)) < 0.22) + 0.1 * random.standard_normal((5000, 4))
    assert worst_match(sources, unbraid.separate(mix(sources, seed=seed)).sources) > 0.99


@pytest.mark.parametrize("model", ["auto", "variance", "density", "fixed"])
def test_without_refinement_the_sources_stay_uncorrelated(model):
    mixture, truth = DEMOS[0].make()
    result = unbraid.separate(mixture, model=model, refine=False)
    assert result.model == model or model == "auto"
    assert_allclose(np.corrcoef(result.sources.T), np.eye(mixture.channels), atol=1e-5)
    assert worst_match(truth, result.sources) > 0.99


def test_kurtosis_is_reported_for_each_source():
    sources = np.column_stack(
        [3 * laplace_sources(1, 100_000), np.random.default_rng(1).uniform(size=100_000)]
    )
    assert unbraid.separate(mix(sources)).kurtosis == pytest.approx([3, -1.2], rel=0.05)


def test_reliability_predicts_the_interference_that_is_left():
    predicted, measured = [], []
    for seed in range(10):
        sources = laplace_sources(5, 3000, seed)
        result = unbraid.separate(mix(sources))
        predicted.append(-10 * np.log10(np.mean(1 - result.reliability)))
        measured.append(mean_sir(sources, result.sources))
    assert np.mean(predicted) == pytest.approx(np.mean(measured), abs=3)


def test_stability_tells_sources_from_blends_of_noise():
    sources = np.column_stack(
        [10 * laplace_sources(2), np.random.default_rng(1).standard_normal((20_000, 3))]
    )
    result = unbraid.separate(mix(sources), n_components=5)
    stability = finish(analyse_stability(result.separator, result.settings, runs=8))
    assert stability.index[:2].min() > 0.95
    assert stability.index[2:].max() < 0.9
    assert stability.likeness.shape == stability.places.shape[:2] == (9, 5)
    assert stability.likeness[:, :2].min() > 0.99


def test_the_foetal_beat_is_a_component_of_its_own(shared_data):
    result = unbraid.separate(unbraid.load(shared_data / "ecg/foetal_ecg.dat"))
    beats = [
        len(signal.find_peaks(np.abs(source), 2.5 * source.std(), distance=60)[0])
        for source in result.sources.T
    ]
    peaky = [count for count, kurtosis in zip(beats, result.kurtosis, strict=True) if kurtosis > 3]
    assert {14, 22} <= set(peaky)
