"""The short-time Fourier transform and its inverse.

`stft` frames a sound and transforms it. Code that must first choose or clean its frames takes the same two
steps apart, with `frames_at` and `frame_spectra`.
"""

from functools import lru_cache

import numpy as np
import scipy  # It loads its FFT on first use, which the window need not wait for.

from unbraid.data.arrays import Array, stretch

OVERLAP = 4
"""How many of the frames that `istft` takes cover each sample."""


def stft(sound: Array, window: int, starts: Array) -> Array:
    """Bins x channels x frames, from samples x channels. `starts` must rise; beyond the ends is silence."""
    covered = np.asfortranarray(stretch(sound, slice(int(starts[0]), int(starts[-1]) + window)))
    frames = frames_at(covered, window, starts - starts[0])
    return np.ascontiguousarray(frame_spectra(frames, overwrite=True).T)


def istft(spectra: Array, window: int, samples: int) -> Array:
    """Samples x channels, from the spectra of `covering` frames, by weighted overlap-add."""
    _, channels, count = spectra.shape
    frames = tapered_frames(spectra, window)
    frames *= _hann(window) / np.float32(3 / 8 * OVERLAP)
    hops = frames.reshape(channels, count, OVERLAP, -1)
    sound = sum(hops[:, OVERLAP - 1 - part : count - part, part] for part in range(OVERLAP))
    return np.reshape(sound, (channels, -1))[:, :samples].T


def covering(span: slice, window: int, multiple: int = 1) -> Array:
    """The starts of the frames that `istft` needs to give `span`. Their number is rounded up to a `multiple`."""
    hop = window // OVERLAP
    count = -(-(span.stop - span.start) // hop) + OVERLAP - 1
    return np.asarray(span.start - window + hop * np.arange(1, count + -count % multiple + 1))


def frames_at(sound: Array, window: int, starts: Array) -> Array:
    """Frames x channels x samples, copied from within samples x channels."""
    return np.asarray(np.lib.stride_tricks.sliding_window_view(sound, window, axis=0)[starts])


def centred(frames: Array) -> Array:
    """The frames that have no gaps, each channel less its mean."""
    whole = frames[np.isfinite(frames).all(axis=(1, 2))]
    whole -= whole.mean(axis=2, keepdims=True)
    return np.asarray(whole)


def frame_spectra(frames: Array, taper: Array | None = None, *, overwrite: bool = False) -> Array:
    """Along the last axis, from 0 Hz to half the rate. The taper is a periodic Hann window unless given."""
    taper = _hann(frames.shape[-1]) if taper is None else taper
    return np.asarray(scipy.fft.rfft(np.multiply(frames, taper, out=frames if overwrite else None)))


def tapered_frames(spectra: Array, window: int) -> Array:
    """Channels x frames x samples, from bins x channels x frames. Bins missing at the top are taken as zero."""
    return np.asarray(scipy.fft.irfft(np.ascontiguousarray(spectra.transpose(1, 2, 0)), window))


def power(spectra: Array) -> Array:
    return np.square(np.abs(spectra))


def relative_db(powers: Array, range_db: float, axis: tuple[int, ...] | None = None) -> Array:
    """Levels from 0, at the peak along `axis`, down to at most `range_db` below it."""
    peak = powers.max(axis=axis, keepdims=True)
    return np.asarray(10 * np.log10(np.maximum(powers / np.where(peak > 0, peak, 1), 10 ** (-range_db / 10))))


@lru_cache(maxsize=32)
def _hann(window: int) -> Array:
    return np.hanning(window + 1)[:-1].astype(np.float32)
