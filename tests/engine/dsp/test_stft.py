import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import ShortTimeFFT, get_window

from unbraid.dsp.stft import centred, covering, frame_spectra, frames_at, istft, relative_db, stft

SOUND = np.random.default_rng(0).normal(size=(1000, 2))


@pytest.mark.parametrize(("window", "hop"), [(64, 16), (50, 37)])
def test_the_transform_is_scipys_even_beyond_the_ends(window, hop):
    peer = ShortTimeFFT(get_window("hann", window), hop, fs=1, phase_shift=None)
    starts = hop * np.arange(peer.p_min, peer.p_max(len(SOUND))) - peer.m_num_mid
    assert_allclose(stft(SOUND, window, starts), peer.stft(SOUND, axis=0), atol=1e-5)


@pytest.mark.parametrize("multiple", [1, 16])
@pytest.mark.parametrize("span", [slice(0, 1000), slice(333, 340)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_any_span_is_reconstructed_in_its_own_precision(span, multiple, dtype):
    starts = covering(span, 64, multiple)
    back = istft(stft(SOUND.astype(dtype), 64, starts), 64, span.stop - span.start)
    assert len(starts) % multiple == 0
    assert back.dtype == dtype
    assert_allclose(back, SOUND[span], atol=2e-6)


def test_a_taper_can_be_given():
    tone = np.cos(2 * np.pi * 3 * np.arange(16) / 16)
    assert_allclose(frame_spectra(tone, np.ones(16)), 8 * np.eye(9)[3], atol=1e-12)


def test_centring_drops_frames_with_gaps_and_leaves_the_sound_alone():
    sound = np.array([[1.0], [3], [np.nan], [5], [9]])
    assert centred(frames_at(sound, 2, np.arange(4))).tolist() == [[[-1, 1]], [[-2, 2]]]
    assert sound[0] == 1


def test_levels_are_below_each_peak_and_silence_is_at_the_floor():
    levels = relative_db(np.array([[50, 5, 1e-9], [0, 0, 0]]), 40, axis=(1,))
    assert_allclose(levels, [[0, -10, -40], [-40, -40, -40]])
