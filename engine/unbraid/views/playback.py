"""One channel made ready for a loudspeaker."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.data.sampling import spread
from unbraid.dsp.filtering import resampled
from unbraid.views.signals import Signals

PEAK = 0.5
LOUDNESS = 0.1
"""The most that the peak and the root mean square may reach, as shares of full scale."""
LOWEST_AUDIBLE_RATE = 4000
SPED_UP_RATE = 8000
_LEVEL_SAMPLES = 1 << 16
_STRETCH = 1 << 18
_FILTER_REACH = 16
"""SciPy's resampling filter reaches ten samples of the slower rate to each side."""


@dataclass(frozen=True, eq=False)
class Clip:
    samples: Array
    """Mono, 16-bit."""
    rate: int
    pace: int
    """Samples of the recording that pass in a second of listening."""


def listening_pace(rate: float | None) -> int:
    """A recording too slow to be heard, such as an EEG, is sped up."""
    return round(rate) if rate and rate >= LOWEST_AUDIBLE_RATE else SPED_UP_RATE


def make_clip(signals: Signals, channel: int, rate: int) -> Job[Clip]:
    """The channel at a safe level and at `rate`, without its offset, and with silence in its gaps.

    It is read twice, a stretch at a time, so that only the 16-bit clip is ever held whole.
    """
    total, pace = signals.mixture.samples, listening_pace(signals.mixture.rate)
    offset, gain = yield from _levelling(signals, channel)
    up, down = Fraction(rate, pace).as_integer_ratio()
    # Whole numbers of `down`, so that each stretch starts on a sample of the clip.
    stretch, overlap = (
        down * math.ceil(rows / down) for rows in (_STRETCH, _FILTER_REACH * max(1, down / up))
    )
    samples = np.empty(math.ceil(total * Fraction(up, down)), np.int16)
    for start in range(0, total, stretch):
        yield Progress("Preparing to play", 0.5 + start / total / 2)
        rows = range(max(0, start - overlap), min(total, start + stretch + overlap))
        values = np.nan_to_num((_read(signals, channel, rows) - offset) * gain, posinf=0, neginf=0)
        if rate != pace:
            values = resampled(values, pace, rate)
        place = samples[start * up // down : (start + stretch) * up // down]
        kept = values[(start - rows.start) * up // down :][: len(place)]
        place[:] = np.clip(kept, -PEAK, PEAK) * np.iinfo(np.int16).max
    return Clip(samples, rate, pace)


def _levelling(signals: Signals, channel: int) -> Job[tuple[float, float]]:
    """The channel's offset, and the gain that brings the rest to a safe level."""
    total, parts = signals.mixture.samples, []
    for start in range(0, total, _STRETCH):
        yield Progress("Preparing to play", start / total / 2)
        values = _read(signals, channel, range(start, min(total, start + _STRETCH)))
        if len(known := values[np.isfinite(values)]):
            parts.append((len(known), known.mean(), known.var(), known.min(), known.max()))
    if not parts:
        return 0.0, 0.0
    counts, means, variances, lows, highs = np.transpose(parts)
    offset = np.average(means, weights=counts)
    peak = max(highs.max() - offset, offset - lows.min(), signals.least_peak)
    loudness = max(math.sqrt(counts @ (variances + (means - offset) ** 2) / total), signals.least_loudness)
    if signals.behind:
        before = signals.behind.read(spread(range(total), _LEVEL_SAMPLES), range(channel, channel + 1))
        loudness = max(loudness, np.ma.masked_invalid(before).std(axis=1).filled(0)[0])
    return float(offset), 1 / (max(peak / PEAK, loudness / LOUDNESS) or 1)


def _read(signals: Signals, channel: int, rows: range) -> Array:
    blocks = [signals.read(block, range(channel, channel + 1))[0] for block in signals.blocks(rows)]
    return np.concatenate(blocks, dtype=float)
