import numpy as np
from numpy.testing import assert_allclose
from scipy.signal import butter, freqs

from unbraid.dsp.filtering import high_pass_gains, resampled


def test_a_resampled_tone_keeps_its_pitch_and_type():
    def tone(rate):
        return np.sin(2 * np.pi * 50 * np.arange(rate) / rate).astype(np.float32)[:, np.newaxis]

    faster = resampled(tone(800), 800, 1100)
    assert faster.dtype == np.float32
    assert_allclose(faster[50:-50], tone(1100)[50:-50], atol=2e-3)


def test_the_gains_are_a_butterworth_filters_both_ways():
    frequencies = np.linspace(0, 12, 25)
    response = freqs(*butter(4, 3, "highpass", analog=True), frequencies)[1]
    assert_allclose(high_pass_gains(frequencies, 3), abs(response) ** 2)
