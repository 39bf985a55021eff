"""Notices stereo sound that holds more sources than channels, as a finished song does."""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.sampling import spread
from unbraid.dsp.stft import centred, frame_spectra, frames_at, power
from unbraid.separation.screening.delays import LOWEST_SOUND_RATE

_FRAMES = 192
_FEWEST_FRAMES = 32
_FRAME_SECONDS = 0.05
_HIGHEST_HZ = 8000
_SHARED = 0.2
_IN_PHASE = 0.04
_PANNED = 0.25  # of the loud cells are in phase; with microphones apart, far fewer are
_POSITIONS = 90
_REACH = 4  # positions, within which a peak must fall away on both sides
_CLEAR = 4  # standard errors
_PROMINENT = 0.3  # of its own height
_NEARLY_IN_PHASE = 0.15
_MOSTLY = 0.5
_ADVICE = (
    "If there are more, as in a finished song, each output is a group of sounds from about one direction: a "
    "part panned to one side can be made louder or fainter, but no voice or instrument can be isolated. Use "
    "the separate tracks, or record with a microphone for each source."
)
_TINY = np.finfo(float).tiny


def too_many_sources(channels: int) -> Finding:
    return Finding("more-sources", f"{channels} channels can give at most {channels} sources. {_ADVICE}")


def song_findings(mixture: Mixture, unmixing: Array | None = None) -> list[Finding]:
    """`unmixing` is given if one matrix was fitted."""
    rate = mixture.rate or 0
    if mixture.channels != 2 or rate < LOWEST_SOUND_RATE or (unmixing is not None and len(unmixing) != 2):
        return []
    length = 1 << round(np.log2(_FRAME_SECONDS * rate))
    if mixture.samples < _FEWEST_FRAMES * length:
        return []
    frames = frames_at(mixture.data, length, length * spread(range(mixture.samples // length), _FRAMES))
    spectra = frame_spectra(centred(frames).astype(np.float64))[:, :, 2 : round(_HIGHEST_HZ * length / rate)]
    is_shared = unmixing is not None and _shared_power(unmixing @ spectra) > _SHARED
    angles, phases = _cells(spectra)
    alone = angles[phases < _IN_PHASE]
    if is_shared or (len(alone) > _PANNED * len(angles) and _peaks(alone) > 2):
        return [too_many_sources(2)]
    if unmixing is None and np.count_nonzero(phases < _NEARLY_IN_PHASE) > _MOSTLY * len(phases):
        message = (
            "The sides are mostly in phase, as in a studio mix with reverberation. They can give 2 sources."
        )
        return [Finding("panned", f"{message} {_ADVICE}")]
    return []


def _shared_power(outputs: Array) -> float:
    """The share of two outputs' power that is common to both, frequency by frequency.

    An extra source is in both outputs. ICA can cancel the correlation that this makes overall, but not in
    each band.
    """
    first, second = outputs.swapaxes(0, 1)
    products = (first * second.conj()).real
    by_chance = np.linalg.norm(products, axis=0)
    shared = np.maximum(np.abs(products.sum(axis=0)) - by_chance, 0).sum()
    return float(shared / (np.linalg.norm(first) * np.linalg.norm(second) + _TINY))


def _cells(spectra: Array) -> tuple[Array, Array]:
    """For each bin's louder cells: an angle for the ratio of the sides, and how far out of phase they are.

    Where one panned source is alone, the sides are in phase and the angle is that source's own.
    """
    left, right = (spectra / (np.linalg.norm(spectra, axis=(0, 2), keepdims=True) + _TINY)).swapaxes(0, 1)
    total = power(left) + power(right)
    loud = total > total.sum(axis=0) / max(1, len(total))
    left, right, total = left[loud], right[loud], total[loud]
    cross = left * right.conj()
    return np.arctan2(2 * cross.real, 2 * power(left) - total), np.abs(cross.imag) / total


def _peaks(angles: Array) -> int:
    counts = np.histogram(angles, _POSITIONS, (-np.pi, np.pi))[0]
    around = np.array([np.roll(counts, shift) for shift in range(-_REACH, _REACH + 1)])
    dip = np.maximum(around[:_REACH].min(axis=0), around[-_REACH:].min(axis=0))
    is_top = around.argmax(axis=0) == _REACH
    stands_out = counts - dip > np.maximum(_CLEAR * np.sqrt(counts + dip), _PROMINENT * counts)
    return int(np.count_nonzero(is_top & stands_out))
