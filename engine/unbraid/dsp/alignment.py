"""Delays by generalised cross-correlation with the phase transform (GCC-PHAT), and drift between clocks.

`start_offsets` tells whether recorders were started apart. `align` puts one recording on another's clock.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import fft

from unbraid.data.arrays import Array, stretch
from unbraid.dsp.stft import frame_spectra, frames_at

CLEAR_PEAK = 10
"""Chance peaks have a `Delay.confidence` below this."""

_FLOOR = 1e-3  # of the mean size: bands far below this hold nothing worth lifting
_MOST_DELAY_S = 10
_MOST_DRIFT = 1e-3
_FIRST_SPAN_S = 12
_WINDOWS = 24
_OVERSAMPLING = 4
_OFFSET_SPAN_S = 120
_OFFSET_RATE = 8000
_ACOUSTIC_S = 0.025  # sound crosses a room in this time, so a smaller lag is no recorder's doing


class Delay(NamedTuple):
    lag: int
    """How many samples later than in the reference the same sound comes."""
    confidence: float
    """The correlation there, over its root mean square at all lags."""


@dataclass(frozen=True)
class Alignment:
    """The signal's sample n holds the sound of the reference's sample n - delay - drift n."""

    delay: float = 0.0
    drift: float = 0.0

    def apply(self, reference: Array, samples: range) -> Array:
        """The reference on the signal's clock. It is silent before its start and after its end."""
        if not self.drift:
            delay = round(self.delay)
            return stretch(reference, slice(samples.start - delay, samples.stop - delay))
        from scipy import ndimage  # Slow to import and seldom needed.

        places = np.arange(samples.start, samples.stop) * (1 - self.drift) - self.delay
        start = int(places[0]) - 64
        near = stretch(reference, slice(start, int(places[-1]) + 64))
        return np.asarray(ndimage.map_coordinates(near, [places - start], order=5))


def phase_transform(spectra: Array, floor: float = 0.0) -> Array:
    """Every frequency made equally loud, for sharp peaks, except those below `floor` times the mean size."""
    size = abs(spectra)
    return np.asarray(
        spectra / (size + floor * size.mean(axis=-1, keepdims=True) + np.finfo(size.dtype).tiny)
    )


def gcc_phat(reference: Array, signal: Array, length: int, floor: float = _FLOOR) -> Array:
    """From two spectra, the circular correlation at `length` lags from 0. A greater length interpolates."""
    return np.asarray(fft.irfft(phase_transform(signal * reference.conj(), floor), length))


def find_delay(reference: Array, signal: Array, rate: float) -> Delay:
    """Of the strongest path, up to ten seconds either way, where the reference is loudest."""
    return _delay_within(_loudest_span(reference, len(signal), rate), reference, signal, rate)


def start_offsets(data: Array, rate: float, channels: Iterable[int]) -> list[int]:
    """For each of `channels`, how many samples later than in the first the same sound comes.

    It is 0 unless the lag is clear, and longer than sound takes to cross a room.
    """
    step = max(1, int(rate // _OFFSET_RATE))
    count = min(len(data), round(_OFFSET_SPAN_S * rate)) // step
    length = fft.next_fast_len(2 * count, real=True)
    near = round(_ACOUSTIC_S * rate / step)
    spectra = (fft.rfft(_coarse_slopes(data[: count * step, each], step), length) for each in channels)
    first, offsets = next(spectra), [0]
    for spectrum in spectra:
        correlation = gcc_phat(first, spectrum, length, floor=0)
        # A loop in music also makes far peaks, but none much above the true one.
        delay = _peak(correlation, -(length // 2), lambda lags: np.where(abs(lags) > near, 1.5, 1), most=1.5)
        offset = step * delay.lag if delay.confidence > CLEAR_PEAK else 0
        # Channels of one recorder move together.
        offsets.append(next((known for known in offsets if abs(known - offset) <= near * step), offset))
    return offsets


def align(reference: Array, signal: Array, rate: float) -> Alignment:
    """The delay and drift of one channel against another, at the same nominal rate and without gaps.

    Short stretches each give the response between the two, and the drift is the slope that lines them all up.
    It is found over a few seconds first, and then over longer spans, as each estimate narrows the search.
    Drift blurs the peak that gives the delay, which may then be out by a few samples.
    """
    loudest = _loudest_span(reference, len(signal), rate)
    delay, centre = _delay_within(loudest, reference, signal, rate).lag, (loudest.start + loudest.stop) // 2
    window = 1 << int(np.log2(max(256, 0.6 * rate)))
    drift, margin, half = 0.0, _MOST_DRIFT, round(_FIRST_SPAN_S * rate / 2)
    while len(signal) >= 4 * window and half >= window:
        first, last = max(0, centre - half), min(len(signal), centre + half) - window
        starts = np.linspace(first, last, min(_WINDOWS, (last - first) // window + 1)).astype(int)
        times = starts + window / 2 - centre
        lags = delay + drift * times
        responses = _responses(reference, signal, starts, lags, window)
        offsets = (lags - np.round(lags)) * _OVERSAMPLING
        for step in (2.0, 0.125):
            reach = np.ceil(margin * np.ptp(times) / step)
            slopes = np.arange(-reach, reach + 1) * step / np.ptp(times)
            trials = (offsets + slope * times * _OVERSAMPLING for slope in slopes)
            scores = np.array([_agreement(responses, shifts) for shifts in trials])
            if step > 1 and scores.max() < 1.15 * np.median(scores):  # No slope stands out from the noise.
                break
            best = float(slopes[scores >= scores.max()].mean())
            drift, offsets, margin = drift + best, offsets + best * times * _OVERSAMPLING, 2 / np.ptp(times)
        if first == 0 and last + window == len(signal):
            break
        half, margin = half * 8, min(4 * margin, _MOST_DRIFT / 8)
    if abs(drift) * len(signal) < 0.3:
        drift = 0.0
    return Alignment(delay - drift * centre, drift)


def _loudest_span(reference: Array, samples: int, rate: float) -> slice:
    """It starts among the first `samples`."""
    second, shared = max(1, round(rate)), reference[:samples]
    loudness = np.add.reduceat(shared**2, np.arange(0, len(shared), second))
    start = int(np.convolve(loudness, np.ones(min(_FIRST_SPAN_S, len(loudness))), "valid").argmax()) * second
    return slice(start, min(start + round(_FIRST_SPAN_S * rate), len(reference)))


def _delay_within(span: slice, reference: Array, signal: Array, rate: float) -> Delay:
    most = round(_MOST_DELAY_S * rate)
    first = max(0, span.start - most)
    part, heard = reference[span], signal[first : span.start + round(_FIRST_SPAN_S * rate) + most]
    length, lead = fft.next_fast_len(len(part) + len(heard), real=True), span.start - first
    correlation = np.roll(gcc_phat(fft.rfft(part, length), fft.rfft(heard, length), length), -lead)
    # Music repeats itself, so a long delay has to be far clearer than a short one.
    return _peak(correlation, len(heard) - length - lead, lambda lags: 1 + abs(lags) / rate, most=4)


def _peak(correlation: Array, least_lag: int, penalty: Callable[[Array], Array], most: float) -> Delay:
    """The highest peak of either sign, once each is divided by the `penalty` of its lag, which is 1 or more.

    Peaks more than `most` times lower than the highest are not considered.
    """
    strength = abs(correlation)
    peaks = np.flatnonzero(strength >= strength.max() / most)
    lags = np.where(peaks < least_lag + len(strength), peaks, peaks - len(strength))
    best = np.argmax(strength[peaks] / penalty(lags))
    usual = np.linalg.norm(strength) / len(strength) ** 0.5
    return Delay(int(lags[best]), float(strength[peaks[best]] / (usual or 1)))


def _coarse_slopes(channel: Array, step: int) -> Array:
    """Slopes, so that neither an offset nor a hum ends in a step that all channels share. They peak at 1."""
    slopes = np.diff(np.nan_to_num(sum(channel[part::step] for part in range(step)), posinf=0, neginf=0))
    return np.asarray(slopes / (abs(slopes).max() or 1))


def _responses(reference: Array, signal: Array, starts: Array, lags: Array, window: int) -> Array:
    """Each stretch's correlation, oversampled, with its expected lag in the middle."""
    firsts = starts - np.round(lags).astype(int)
    sent = frame_spectra(np.array([stretch(reference, slice(first, first + window)) for first in firsts]))
    heard = frame_spectra(frames_at(signal, window, starts))
    return np.asarray(fft.fftshift(gcc_phat(sent, heard, window * _OVERSAMPLING), axes=1))


def _agreement(responses: Array, shifts: Array) -> float:
    reach, middle = 128 * _OVERSAMPLING, responses.shape[1] // 2
    starts = np.clip(middle + np.round(shifts).astype(int) - reach, 0, responses.shape[1] - 2 * reach)
    windows = np.lib.stride_tricks.sliding_window_view(responses, 2 * reach, axis=1)
    total = windows[np.arange(len(starts)), starts].sum(axis=0)
    return float(total @ total)
