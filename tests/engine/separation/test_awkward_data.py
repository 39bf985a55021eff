"""Data that defeats plain ICA, with default settings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

import unbraid
from signals import codes, correlations, laplace_sources, mix, worst_match

RATE = 250
SOURCES = laplace_sources()
DATA = SOURCES @ np.random.default_rng(3).standard_normal((4, 4))
TIME = np.arange(len(DATA))[:, np.newaxis] / RATE


def separated(data, expected, clean=DATA, sources=SOURCES, rate=RATE):
    """Check the findings, that the matrix unmixes the undamaged data, and that nothing is lost."""
    before = data.copy()
    result = unbraid.separate(data, rate=rate)
    assert codes(result) == expected
    assert result.converged
    assert worst_match(sources, clean @ result.unmixing.T) > 0.99
    assert_array_equal(result.without([]).data, before)
    assert_array_equal(data, before)
    return result


@pytest.mark.parametrize("offset", [0, 1000])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_average_reference_lowers_the_rank(dtype, offset):
    data = mix(laplace_sources(), channels=5).astype(np.float32) + np.float32(offset) * np.arange(
        5, dtype=np.float32
    )
    data = (data - data.mean(axis=1, keepdims=True)).astype(dtype)
    assert separated(data, {"rank"}, data).sources.shape[1] == 4


@pytest.mark.parametrize(("place", "level"), [(0, 0), (4, 0), (2, 3.3)])
def test_a_flat_channel_is_named_and_kept(place, level):
    data = np.insert(DATA, place, level, axis=1)
    result = separated(data, {"flat-channel"}, data)
    assert f"Channel {place + 1}" in result.findings[0].message
    assert (result.without([0, 1]).data[:, place] == level).all()


@pytest.mark.parametrize("gains", [[1], [1, 1], [1, -0.5], [1, 0], [1, 1, 1]])
def test_one_independent_channel_is_refused(gains):
    with pytest.raises(unbraid.InputError, match=r"one independent channel.*microphones"):
        unbraid.separate(SOURCES[:, :1] * gains)


@pytest.mark.parametrize(("noise", "code"), [(0, "rank"), (1e-3, "noise")])
def test_one_talker_on_three_microphones(noise, code):
    data = SOURCES[:, :1] * [1, 0.5, 0.2] + noise * np.random.default_rng(0).standard_normal((len(DATA), 3))
    assert separated(data, {code}, data, SOURCES[:, :1]).sources.shape[1] == 1


@pytest.mark.parametrize("scales", [1e-13, 1e13, [1e-13, 1e-6, 1, 1e5]])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_any_scale_gives_the_same_sources(scales, dtype):
    data = (DATA * scales).astype(dtype)
    result = separated(data, set(), data)
    assert worst_match(unbraid.separate(DATA, RATE).sources, result.sources) > 1 - 1e-6


def test_sources_are_scaled_as_their_strongest_channel_received_them():
    sources = SOURCES[:, :2] * [1, 10]
    result = unbraid.separate(sources @ [[0.5, 2], [3, 1]])
    assert result.sources.std(axis=0) == pytest.approx([30, 2], rel=0.1)


@pytest.mark.parametrize("missing", [np.nan, np.inf])
@pytest.mark.parametrize("rows", [slice(100, 110), slice(0, None, 7), slice(5000, 9000)])
def test_gaps_stay_where_they_were(missing, rows):
    data = DATA.copy()
    data[rows, 1] = missing
    result = separated(data, {"gaps"})
    assert_array_equal(np.isfinite(result.sources).all(axis=1), np.isfinite(data).all(axis=1))
    assert_array_equal(np.isfinite(result.without([0]).data), np.isfinite(data))
    assert np.isfinite(result.kurtosis).all()


def test_a_component_is_removed_across_a_gap_from_the_other_channels():
    whole = mix(SOURCES, channels=6)
    data = whole.copy()
    data[:50, 0] = data[30:80, 3] = np.nan
    result = unbraid.separate(data)
    expected = whole - (whole - result.mean) @ np.outer(result.unmixing[0], result.mixing[:, 0])
    assert_allclose(result.without([0]).data, np.where(np.isnan(data), np.nan, expected), atol=1e-8)


def test_an_empty_channel_is_left_out():
    result = separated(np.insert(DATA, 2, np.nan, axis=1), {"gaps"}, np.insert(DATA, 2, 0, axis=1))
    assert np.isfinite(result.sources).all()


DRIFTS = {
    "own sines": 50 * np.sin(2 * np.pi * TIME * [0.05, 0.08, 0.11, 0.2] + [0, 1, 2, 3]),
    "one sine": 50 * np.sin(2 * np.pi * TIME * 0.1) * np.ones(4),
    "mild": 3 * np.sin(2 * np.pi * TIME * [0.05, 0.08, 0.11, 0.2]),
    "trend": TIME * [1, -2, 0.5, 30],
    "walk": 0.03 * np.random.default_rng(0).standard_normal(DATA.shape).cumsum(axis=0),
}


@pytest.mark.parametrize("rate", [RATE, None])
@pytest.mark.parametrize("drift", DRIFTS)
def test_drift_is_kept_out_of_the_fit(drift, rate):
    separated(DATA + DRIFTS[drift], {"drift"}, rate=rate)


@pytest.mark.parametrize("noise", [0, 0.02, 0.2])
def test_slow_sources_are_not_taken_for_drift(noise):
    time = np.linspace(0, 8, 2000)
    sources = np.column_stack(
        [np.sin(2 * time), np.sign(np.sin(3 * time)), signal.sawtooth(2 * np.pi * time)]
    )
    sources += noise * np.random.default_rng(0).standard_normal(sources.shape)
    data = sources @ [[1, 0.5, 1.5], [1, 2, 1], [1, 1, 2]]
    separated(data, set(), data, sources, rate=None)


@pytest.mark.parametrize("size", [60, 500, 1e12])
@pytest.mark.parametrize("where", ["one channel", "all alike", "scattered", "burst"])
def test_glitches_are_left_out_of_the_fit_only(where, size):
    random, data = np.random.default_rng(0), DATA.copy()
    rows = np.arange(700, 730) if where == "burst" else random.choice(len(data), 5 if size < 500 else 12)
    shape = {"one channel": [0, 1, 0, 0], "all alike": [1, 1, 1, 1], "burst": [1, -0.5, 0, 2]}
    data[rows] += size * np.array(shape.get(where, random.choice([-1.5, 1], (len(rows), 4))))
    assert np.abs(separated(data, {"outliers"}).sources[rows]).max() > size / 10


@pytest.mark.parametrize(
    "shape", [[1], np.hanning(12), np.exp(-np.arange(40) / 8)], ids=["click", "beat", "drum"]
)
@pytest.mark.parametrize("background", [0, 1])
def test_true_spikes_stay_in(shape, background):
    sources = SOURCES.copy()
    sources[:, 0] = background * sources[:, 0] + 100 * np.convolve(
        np.arange(len(DATA)) % 400 == 50, shape, "same"
    )
    separated(mix(sources), set(), mix(sources), sources)


def test_several_troubles_at_once():
    data = np.insert(DATA + DRIFTS["own sines"], 0, 7, axis=1)
    data[[11, 4000, 9000], 2] += 900
    data[12_000:13_000, 3] = np.nan
    separated(data, {"drift", "outliers", "gaps", "flat-channel"}, np.insert(DATA, 0, 0, axis=1))


def test_a_delayed_mixture_is_not_passed_off_as_separated():
    first, second = SOURCES[:, :2].T
    data = np.column_stack([first + 0.7 * np.roll(second, 8), second + 0.7 * np.roll(first, 8)])
    result = unbraid.separate(data, RATE, method="ica")
    assert "delayed" in codes(result)
    assert not result.verdict.trusted


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("others", [0, 2])
def test_white_gaussian_sources_cannot_be_told_apart(others, seed):
    noise = np.random.default_rng(seed).standard_normal((len(DATA), 4 - others))
    result = unbraid.separate(mix(np.column_stack([SOURCES[:, :others], noise]), seed=seed), RATE)
    assert "gaussian" in codes(result)
    assert "cannot be told apart" in str(result.verdict)
    sound = correlations(SOURCES, result.sources).max(axis=0) > 0.99
    assert sound.sum() == others
    assert_array_equal(result.reliability > 0.6, sound)


def test_too_few_samples_or_steps_are_reported():
    assert "short" in codes(unbraid.separate(DATA[:150]))
    result = unbraid.separate(DATA, max_steps=2)
    assert result.verdict.headline.startswith("Not converged")
    assert "gradient" in result.verdict.details[0]


@pytest.mark.parametrize("samples", [2, 3, 5, 20, 70])
def test_tiny_inputs_give_finite_output_or_a_message(samples):
    try:
        result = unbraid.separate(DATA[:samples])
    except unbraid.InputError:
        assert samples < 5
    else:
        assert np.isfinite(result.sources).all()
        assert "short" in codes(result)


@pytest.mark.parametrize(("count", "channels"), [(2, 4), (3, 8), (4, 32)])
def test_the_number_of_sources_is_suggested_and_can_be_overruled(count, channels):
    random = np.random.default_rng(channels)
    clean = SOURCES[:, :count] @ random.standard_normal((count, channels))
    data = clean + 0.1 * random.uniform(0.9, 1.1, channels) * random.standard_normal(clean.shape)
    result = separated(data, {"noise"}, clean, SOURCES[:, :count])
    assert result.suggested_components == len(result.unmixing) == count
    assert result.eigenvalues == pytest.approx(np.linalg.eigvalsh(np.cov(data.T))[::-1], rel=1e-3)
    assert len(unbraid.separate(data, n_components=count + 1).unmixing) == count + 1


@pytest.mark.parametrize("seed", range(40))
def test_clean_data_raises_no_alarm(seed):
    random = np.random.default_rng(seed)
    count, samples = random.integers(2, 7), random.choice([3000, 20_000])
    kinds = [random.laplace, random.uniform, random.exponential, lambda size: random.standard_t(5, size)]
    sources = np.column_stack([kinds[random.integers(4)](size=samples) for _ in range(count)])
    data = sources @ random.standard_normal((count, count))
    assert separated(data, set(), data, sources, random.choice([None, 250, 16_000])).verdict.trusted


def test_real_recordings_raise_no_alarm(shared_data):
    eeg = np.fromfile(shared_data / "eeg/eeglab_data.fdt", "<f4").reshape(-1, 32)
    assert codes(unbraid.separate(eeg, 128)) <= {"drift"}
    high_passed = signal.sosfiltfilt(signal.butter(4, 1, "highpass", fs=128, output="sos"), eeg, axis=0)
    assert not unbraid.separate(high_passed, 128).findings
    assert not unbraid.separate(unbraid.load(shared_data / "ecg/foetal_ecg.dat")).findings


@pytest.mark.parametrize("rate", [-1, 0, np.nan, "fast"])
def test_a_rate_that_cannot_be_is_refused(rate):
    with pytest.raises(unbraid.InputError, match="rate must be a number"):
        unbraid.separate(DATA, rate=rate)
