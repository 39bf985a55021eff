"""Spectrograms with one column for each column of pixels."""

import math

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress, finish
from unbraid.dsp.stft import frame_spectra, relative_db
from unbraid.views.signals import Signals

RANGE_DB = 70
"""How far below a channel's strongest cell the darkest shade lies."""
SKETCH_VALUES = 1 << 19
MOST_FRAMES_A_COLUMN = 8


def height_of(cycles_a_sample: float) -> float:
    """Where a frequency lies, from 0 to 1. A square-root scale gives the low ones more room."""
    return math.sqrt(2 * cycles_a_sample)


def sketch_spectrograms(signals: Signals, channels: range, span: range, columns: int) -> Array:
    """A coarser picture, within one frame's time."""
    window = 128
    affordable = max(1, SKETCH_VALUES // (window * signals.mixture.channels))
    return finish(_spectrograms(signals, channels, span, min(columns, affordable, 192), window, 1))


def fine_spectrograms(signals: Signals, channels: range, span: range, columns: int) -> Job[Array]:
    """Shades from 0 to 255, as channels x heights x columns, from 0 Hz up to half the rate."""
    window = 512 if (signals.mixture.rate or 0) >= 8000 else 256
    frames = min(MOST_FRAMES_A_COLUMN, 1 + 2 * len(span) // (columns * window))
    return _spectrograms(signals, channels, span, columns, window, frames)


def _spectrograms(
    signals: Signals, channels: range, span: range, columns: int, window: int, frames: int
) -> Job[Array]:
    powers = np.zeros((len(channels), columns, window // 2 + 1))
    for frame in range(frames):
        yield Progress("Drawing", frame / frames)
        centres = span.start + (np.arange(columns) + (frame + 0.5) / frames) * len(span) / columns
        rows = centres.astype(np.intp)[:, np.newaxis] + np.arange(window) - window // 2
        values = signals.read_in_blocks(rows.clip(0, signals.mixture.samples - 1).ravel(), channels)
        pieces = values.reshape(len(channels), columns, window)
        pieces = np.where(np.isfinite(pieces).all(axis=2, keepdims=True), pieces, 0)  # A gap is no click.
        spectrum = frame_spectra(pieces - pieces.mean(axis=2, keepdims=True))
        powers += np.square(np.abs(spectrum), dtype=np.float64)
    heights = np.arange(window // 2) / (window // 2)
    powers = np.maximum.reduceat(powers, np.rint(heights**2 * window / 2).astype(np.intp), axis=2)
    level = relative_db(powers, RANGE_DB, axis=(1, 2))
    shades: Array = np.rint(255 * (1 + level / RANGE_DB)).astype(np.uint8).transpose(0, 2, 1)
    return shades
