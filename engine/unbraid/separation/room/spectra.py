"""Spectra as the room method takes them: in single precision, in whole vectors, and without the top bin."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import fft

from unbraid.data.arrays import Array, stretch
from unbraid.dsp.stft import stft

LOW_RATE = 8000
"""Most of speech and music lies below half of this, so trials and measures look no higher."""
FRAME_MULTIPLE = 16
"""Kernels take frames in whole vectors, of at most this width."""


Read = Callable[[slice], Array]
"""Gives any span of a sound as samples x channels, with silence beyond its ends."""


def reader(sound: Array) -> Read:
    return partial(stretch, sound)


def analyse(read: Read, window: int, starts: Array) -> Array:
    """Bins x channels x frames, from each of `starts`, which must rise."""
    sound = np.asfortranarray(read(slice(int(starts[0]), int(starts[-1]) + window)), np.float32)
    return stft(sound, window, starts - starts[0])[:-1]


def whole_vectors(frames: float) -> int:
    return int(-(-frames // FRAME_MULTIPLE) * FRAME_MULTIPLE)


def low_band(sound: Array, rate: float) -> Array:
    """Samples x channels at `LOW_RATE`, by dropping the top of the spectrum."""
    length, ratio = fft.next_fast_len(len(sound), real=True), LOW_RATE / rate
    low = fft.irfft(fft.rfft(sound.T, length), round(length * ratio))
    return np.asarray(low[:, : round(len(sound) * ratio)].T * np.float32(ratio))
