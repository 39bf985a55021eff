"""Slow wander that the sources do not account for, and the high-passed copy that is rid of it."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import fft

from unbraid.compute.threads import run_on_cores, spans
from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.sampling import spread
from unbraid.dsp.filtering import high_pass_gains
from unbraid.dynamics.driver import Driver, Stage
from unbraid.dynamics.settling_body import SettlingBody
from unbraid.separation.potentials.log_cosh import LogCosh
from unbraid.separation.screening.noise_floor import count_sources
from unbraid.separation.whitening.blocks import Blocks
from unbraid.separation.whitening.spectrum import Spectrum, find_spectrum, rounding_variance

_SLOW_SHARE = 0.1  # of the variance in any direction; less does no harm
_FEWEST_PERIODS = 4
_PILOT_SAMPLES = 20_000
_PILOT_STEPS = 40
_HARMFUL_CORRELATION = 0.1
_SMOOTH_SWELLING = 3
_BRIDGED_GAP = 10
_MARGIN_PERIODS = 4  # by when the filter has all but forgotten
_PIECE_PERIODS = 56
_CHANNELS_AT_ONCE = 16
_LABEL = "Looking for drift"


def cutoff_period(rate: float | None) -> int:
    """In samples: one second, within limits that suit slow tables and sound."""
    return round(min(max(rate or 250, 100), 2000))


def without_drift(mixture: Mixture, rows: Array | None, spectrum: Spectrum) -> Job[Mixture | None]:
    """A high-passed copy if the fit needs one. `rows` numbers the samples, where some have been left out.

    Slow content may be the sources themselves. It is drift if the fast part can be separated on its own, and
    the sources so found are correlated once the slow part is back.
    """
    period = cutoff_period(mixture.rate)
    if (
        mixture.samples < _FEWEST_PERIODS * period
        or _slow_share(mixture.data, period, spectrum) < _SLOW_SHARE
    ):
        return None
    rounding = rounding_variance(mixture, spectrum.mean**2 + spectrum.spreads**2)
    data = yield from _high_passed(mixture.data, rows, period)
    data[:, spectrum.spreads == 0] = 0
    fast = replace(mixture, data=data, resolution=list(np.sqrt(12 * rounding)))
    fast_spectrum = yield from find_spectrum(fast, standardise=True)
    if fast_spectrum.rank < spectrum.rank:
        return None
    unmixing, gaussian = yield from _pilot_fit(fast, fast_spectrum)
    if len(unmixing) < 2 or gaussian.sum() > max(1, len(unmixing) // 4):
        return None
    outputs = unmixing @ spectrum.whitened().patterns
    swelling = np.linalg.norm(outputs, axis=1)
    # Of a smooth source, the fast part holds only some noise or a faint tail.
    smooth = swelling[gaussian].max(initial=0) > _SMOOTH_SWELLING * swelling[~gaussian].max()
    if smooth or _frequencies(fast.data, unmixing).min() < 2 / period:
        return None
    correlations = np.triu(outputs @ outputs.T, 1) / np.outer(swelling, swelling)
    chance = math.sqrt(period / mixture.samples)
    return fast if np.abs(correlations).max() > _HARMFUL_CORRELATION + chance else None


def _slow_share(data: Array, period: int, spectrum: Spectrum) -> float:
    """The largest share of any direction's variance that is left in means over a period."""
    periods = data[: len(data) // period * period].reshape(-1, period, data.shape[1])
    means = (np.full(period, 1 / period, data.dtype) @ periods - spectrum.mean) @ spectrum.whitened().axes.T
    return float(np.linalg.eigvalsh(means.T @ means)[-1]) / len(means)


def _high_passed(data: Array, rows: Array | None, period: int) -> Job[Array]:
    """With the gain of a fourth-order Butterworth filter run both ways. Each unbroken stretch is on its own.

    By FFT, because importing scipy.signal takes longer than most fits.
    """
    breaks = [] if rows is None else (np.flatnonzero(np.diff(rows) > _BRIDGED_GAP) + 1).tolist()
    margin, length = _MARGIN_PERIODS * period, _PIECE_PERIODS * period
    pieces = [
        (range(start, stop), range(first, min(first + length, stop)))
        for start, stop in pairwise([0, *breaks, len(data)])
        for first in range(start, stop, length)
    ]
    fast = np.empty_like(data)

    def filter_piece(number: int) -> None:
        stretch, piece = pieces[number]
        reach = min(margin, len(stretch) - 1)
        before, after = min(reach, piece.start - stretch.start), min(reach, stretch.stop - piece.stop)
        size = fft.next_fast_len(len(piece) + 2 * reach, real=True)
        gains = high_pass_gains(fft.rfftfreq(size), 1 / period)
        for channels in spans(data.shape[1], _CHANNELS_AT_ONCE):
            values = data[piece.start - before : piece.stop + after, channels].T.astype(np.float64, order="C")
            values = np.pad(values, [(0, 0), (reach - before, reach - after)], "reflect", reflect_type="odd")
            # With both ends at zero, the transform meets no step where it wraps around.
            values -= np.linspace(values[:, 0], values[:, -1], values.shape[1], axis=1)
            values = fft.irfft(fft.rfft(values, size) * gains, size)
            fast[piece.start : piece.stop, channels] = values[:, reach : reach + len(piece)].T

    yield from run_on_cores(filter_piece, range(len(pieces)), _LABEL)
    return fast


def _pilot_fit(fast: Mixture, spectrum: Spectrum) -> Job[tuple[Array, Array]]:
    """A rough unmixing matrix, and which of its outputs look Gaussian."""
    space = spectrum.whitened(count_sources(fast, spectrum))
    rows = spread(range(fast.samples), _PILOT_SAMPLES)
    blocks = yield from Blocks.project(fast.data[rows], space.mean, space.axes)
    contrast = LogCosh(blocks)
    body = SettlingBody(contrast, np.eye(space.rank))
    error = len(rows) ** -0.5
    for snapshot in Driver([Stage("", body, 0.1 * error, _PILOT_STEPS)]).run(_PILOT_STEPS):
        yield Progress(_LABEL, getattr(snapshot, "step", 0) / _PILOT_STEPS)
    return body.estimate.T @ space.axes, np.abs(contrast.peakedness) < 0.2 * (4 + space.rank**0.5) * error


def _frequencies(data: Array, unmixing: Array) -> Array:
    """The root-mean-square frequency, in cycles a sample, of outputs of unit variance."""
    rows = spread(range(len(data) - 1), _PILOT_SAMPLES)
    return np.asarray(((data[rows + 1] - data[rows]) @ unmixing.T).std(axis=0) / (2 * math.pi))
