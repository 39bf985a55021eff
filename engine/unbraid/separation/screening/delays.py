"""A quick test of whether sources reach the channels at different times, as they do in a room.

When independent sources are mixed by real weights, no channel leads another at any frequency, however many
sources there are and whatever noise is added: the imaginary parts of the cross-spectra average to zero.
"""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.sampling import spread
from unbraid.dsp.stft import centred, frame_spectra, frames_at, power

MOST_MICROPHONES = 8
LOWEST_SOUND_RATE = 8000

_FEWEST_SAMPLES = 4096
_FRAMES = 160
_BINS = 64
_SOUND_BAND_HZ = (150, 4000)
_SOUND_FRAME_SECONDS = 0.03
_FRAME = 256
_MOST_PAIRS = 4
_WEAKEST_DIRECTION = 1e-4  # of a bin's power; anything below is taken for noise

# Evidence is a mean of squared standard scores, so chance gives 1.
_MOST_FROM_ONE_BIN = 12.0
_ENOUGH = 2.4
_ENOUGH_AT_ONE_LAG = 23.0


def is_delayed(data: Array, rate: float | None = None) -> bool:
    """Whether samples x channels hold delays or echoes, which no instantaneous unmixing can undo.

    Hearts and brains also make channels lead one another, so data must first pass for sound or for noise.
    """
    samples, channels = data.shape
    if not 2 <= channels <= MOST_MICROPHONES or samples < _FEWEST_SAMPLES:
        return False
    sound_rate = rate if rate and rate >= LOWEST_SOUND_RATE else None
    frames = _louder_frames(data, sound_rate)
    if not frames.size:
        return False
    spectra = _spectra(frames, sound_rate)
    if len(spectra) < 2:  # the rate is so high that a frame does not resolve the band
        return False
    leads = _evidence(_leads(spectra)) > _ENOUGH
    if _is_broadband(spectra):
        return leads or _peaks_lead(_short_pairs(frames))
    return leads and (sound_rate is not None or (not rate and _comes_and_goes(spectra)))


def _louder_frames(data: Array, sound_rate: float | None) -> Array:
    """Frames x channels x samples from all over the recording, each channel centred and peaking at 1."""
    length = 1 << round(np.log2(_SOUND_FRAME_SECONDS * sound_rate)) if sound_rate else _FRAME
    length = min(length, len(data) // 32)
    starts = length * spread(range(len(data) // length), 3 * _FRAMES)
    with np.errstate(invalid="ignore", over="ignore"):
        probes = data[starts[:, np.newaxis] + np.arange(0, length, length // 8)]
        loudness = np.abs(np.diff(probes, axis=1)).sum(axis=(1, 2))
    starts = starts[np.argsort(-loudness)[:_FRAMES]]
    frames = centred(np.ascontiguousarray(frames_at(data, length, starts)))
    frames /= np.abs(frames).max(axis=(0, 2), keepdims=True, initial=np.finfo(frames.dtype).tiny)
    return np.asarray(frames)


def _spectra(frames: Array, sound_rate: float | None) -> Array:
    """Bins x channels x frames, for a few bins."""
    length = frames.shape[2]
    low, high = np.multiply(_SOUND_BAND_HZ, length / sound_rate) if sound_rate else (3, length / 2)
    bins = np.unique(np.linspace(low, high - 1, _BINS).astype(np.intp))
    return np.ascontiguousarray(frame_spectra(frames)[:, :, bins].T, np.complex128)


def _leads(spectra: Array) -> Array:
    """Bins x pairs of channels x frames: the sine of the phase between the pair, times their sizes."""
    # Real whitening uncovers small delays between close microphones, and can create none.
    powers, axes = np.linalg.eigh((spectra @ spectra.conj().mT).real)
    strong = powers > _WEAKEST_DIRECTION * powers[:, -1:]
    white = (axes * np.where(strong, powers, np.inf)[:, np.newaxis] ** -0.5).mT @ spectra
    white /= np.maximum(np.linalg.norm(white, axis=1, keepdims=True), 1e-30)  # each frame counts the same
    first, second = np.triu_indices(spectra.shape[1], 1)
    return np.asarray((white[:, first] * white[:, second].conj()).imag)


def _evidence(leads: Array) -> float:
    """Against leads that average to zero. No few bins can decide it, as two sources may share a tone."""
    scores = _squared_scores(leads)
    return float(np.minimum(scores, _MOST_FROM_ONE_BIN).sum() / max(np.count_nonzero(scores), len(leads)))


def _short_pairs(frames: Array) -> Array:
    """Pieces x 2 x samples: the loudest frames cut up, of each of the first channels with the next."""
    count, channels, length = frames.shape
    piece = min(length, _FRAME)
    pieces = frames[:, :, : length // piece * piece].reshape(count, channels, -1, piece).swapaxes(1, 2)
    pieces = pieces.reshape(-1, channels, piece)[:_FRAMES].astype(np.float32)
    return np.concatenate([pieces[:, first : first + 2] for first in range(min(channels - 1, _MOST_PAIRS))])


def _peaks_lead(pair: Array) -> bool:
    """Like noises that lead by turns cancel in the cross-spectrum, but not once the louder is weighted."""
    plain, weighted = np.fft.rfft([pair, pair * (pair[:, :1] ** 2 - pair[:, 1:] ** 2)])
    leads = (weighted[:, 0] * plain[:, 1].conj() - weighted[:, 1] * plain[:, 0].conj()).imag
    scores = _squared_scores(np.fft.irfft(1j * leads).T)
    return bool(scores.max() > _ENOUGH_AT_ONE_LAG)


def _squared_scores(values: Array) -> Array:
    """The squared mean along the last axis, in standard errors; 0 where there is only rounding noise."""
    spreads = np.square(values).sum(axis=-1)
    return np.asarray(np.square(values.sum(axis=-1)) / np.where(spreads > 1e-9, spreads, np.inf))


def _is_broadband(spectra: Array) -> bool:
    """Whether the upper half of the bins is typically within 6 dB of the lower."""
    lower, upper = np.array_split(power(spectra).sum(axis=(1, 2)), 2)
    return bool(4 * np.median(upper) > lower.mean())


def _comes_and_goes(spectra: Array) -> bool:
    """Whether a quarter of the bins swing by over 8 dB between quartiles, as in speech and music."""
    quiet, loud = np.quantile(power(spectra).sum(axis=1), [0.25, 0.75], axis=1)
    return bool(np.mean(loud > 6.5 * quiet) > 0.25)
