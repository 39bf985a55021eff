import numpy as np
import pytest
from scipy.signal import lfilter, resample

from unbraid.dsp.alignment import CLEAR_PEAK, Alignment, align, find_delay, gcc_phat, start_offsets

RATE = 8000


def noise(seconds, seed=0):
    return np.random.default_rng(seed).normal(size=round(seconds * RATE))


def later(sound, lag):
    return np.pad(sound, (max(lag, 0), max(-lag, 0)))[max(-lag, 0) :][: len(sound)]


def test_a_delay_correlates_as_an_impulse_whatever_the_colour():
    sound = lfilter([1], [1, -0.95], noise(0.1))
    correlation = gcc_phat(np.fft.rfft(sound), np.fft.rfft(np.roll(sound, 7)), len(sound), floor=0)
    assert correlation == pytest.approx(np.eye(len(sound))[7], abs=1e-9)


@pytest.mark.parametrize("lag", [0, 41, -41, 9000, -9000])
def test_a_delay_is_found_in_noise_and_of_either_polarity(lag):
    delay = find_delay(noise(3), noise(3, seed=1) - later(noise(3), lag), RATE)
    assert delay.lag == lag
    assert delay.confidence > CLEAR_PEAK


@pytest.mark.parametrize("lag", [500, -500])
def test_a_delay_is_found_after_a_long_silence(lag):
    sound = np.pad(noise(3), (25 * RATE, RATE))
    assert find_delay(sound, later(sound, lag), RATE).lag == lag


@pytest.mark.parametrize("level", [0, 1])
def test_silence_and_unrelated_sound_give_no_confidence(level):
    assert find_delay(noise(3), level * noise(3, seed=1), RATE).confidence < CLEAR_PEAK


@pytest.mark.parametrize("scale", [1e-25, 1, 1e20])
def test_start_offsets_are_those_of_recorders_and_not_of_the_room(scale):
    channels = [later(noise(3), lag) for lag in (0, 60, 4000, 4030, -2500)] + [noise(3, seed=1)]
    data = (scale * np.column_stack(channels)).astype(np.float32)
    assert start_offsets(data, RATE, range(6)) == [0, 0, 4000, 4000, -2500, 0]


@pytest.mark.parametrize(("gain", "offset"), [(1.2, 0), (2.5, 4000)])
def test_a_far_peak_must_be_well_above_a_near_one(gain, offset):
    near, far = noise(3), noise(3, seed=1)
    data = np.column_stack([near + far, near + gain * later(far, 4000)])
    assert start_offsets(data, RATE, range(2)) == [0, offset]


@pytest.mark.parametrize(("lag", "ppm"), [(300, 0), (-2000, 150), (6000, -50)])
def test_one_recording_is_put_on_anothers_clock(lag, ppm):
    reference = resample(noise(5), 20 * RATE)
    signal = later(resample(reference, round(len(reference) * (1 + ppm * 1e-6))), lag)
    found = align(reference, signal + 0.01 * np.resize(noise(21, seed=1), len(signal)), RATE)
    assert found.delay == pytest.approx(lag, abs=3 if ppm else 0)
    assert found.drift * 1e6 == pytest.approx(ppm, abs=2)
    for start in (RATE, 18 * RATE):
        moved = found.apply(reference, range(start, start + RATE))
        assert abs(find_delay(moved, signal[start : start + RATE], RATE).lag) <= 3


def test_an_alignment_interpolates_between_samples():
    samples = np.arange(100, 900)
    moved = Alignment(2.5, 1e-3).apply(np.sin(np.arange(1000) / 5), range(100, 900))
    assert moved == pytest.approx(np.sin((samples * 0.999 - 2.5) / 5), abs=1e-6)
