"""How eyes, hearts, mains and muscles show in a component. Each test yields its candidates, surest first."""

import re
from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from unbraid.cleaning.segments import Segments
from unbraid.data.arrays import Array
from unbraid.separation.separator import Separator

Candidates = Iterator[tuple[int, str]]
"""Components, each with the reason."""

BODY_RATES = (30, 7999)
"""A slower recording cannot show the body's rhythms, and a faster one is sound."""

_EYE_NAME = re.compile(r"eog|\b[lr]oc\b|\beye", re.I)
_EYE_BAND = (0.5, 8)
_MOST_EYES = 3  # blinks, and glances up and sideways
_BEAT_SECONDS = (0.3, 1.6)
_TINY = np.finfo(float).tiny


def eyes(separator: Separator, segments: Segments) -> Candidates:
    """Slow, strongest beside the eyes, and a large part of what the electrodes there record."""
    mixture, weights = separator.mixture, separator.patterns**2
    near = np.array([bool(_EYE_NAME.search(name)) for name in mixture.names])
    far = ~near
    if mixture.positions is not None:
        near |= (mixture.positions[:, 1] > 0.55) & (np.hypot(*mixture.positions.T) > 0.85)
        far = ~near & np.isfinite(mixture.positions[:, 0])
    slow = segments.band(*_EYE_BAND)
    is_slow = slow > 0.6 * segments.band(_EYE_BAND[0], 45)
    if not (near.any() and far.any()):
        yield from _blinks(segments, is_slow)
        return
    heard = weights[near] * slow
    shares = heard / (heard.sum(axis=1, keepdims=True) + _TINY)
    is_frontal = (weights[near].max(axis=0) > weights[far].max(axis=0)) & (
        weights[near].mean(axis=0) > 3 * weights[far].mean(axis=0)
    )
    found = np.flatnonzero(is_slow & is_frontal & (shares.max(axis=0) > 0.15))
    for component in found[np.argsort(-heard.sum(axis=0)[found])][:_MOST_EYES]:
        share = shares[:, component]
        channel = np.compress(near, mixture.names)[share.argmax()].rstrip(".")
        where = f"{share.max():.0%} of the slow activity at {channel}"
        yield component, f"Slow and strongest near the eyes; {where}."


def _blinks(segments: Segments, is_slow: Array) -> Candidates:
    """Where nothing says which channels are near the eyes, by the shape of a blink alone."""
    skews = {}
    for component in np.flatnonzero(is_slow).tolist():
        activation = segments.activations[component].astype(np.float64)
        skews[component] = abs(np.mean(activation**3)) / (activation.std() ** 3 + _TINY)
    for component in sorted(skews, key=skews.__getitem__, reverse=True)[:_MOST_EYES]:
        if skews[component] > 2 and not _heart_rate(segments, component):
            yield component, "Slow, brief swings to one side, like blinks. No electrode positions confirm it."


def hearts(separator: Separator, segments: Segments) -> Candidates:
    for component in range(separator.count):
        if rate := _heart_rate(segments, component):
            yield component, f"Sharp, regular beats, {rate:.0f} a minute."


def _heart_rate(segments: Segments, component: int) -> float | None:
    shortest, longest = _BEAT_SECONDS
    height = segments.filtered(segments.activations[component], 5, 35) ** 2
    if np.mean(height**2) < 4.5 * np.mean(height) ** 2:  # no peakier than noise or a tone
        return None
    is_top = height == ndimage.maximum_filter1d(height, round(1.6 * shortest * segments.rate), axis=1)
    level = np.median(height.max(axis=1))
    stretch, sample = np.nonzero(is_top & (height > 0.3 * level))
    intervals = np.diff(sample)[np.diff(stretch) == 0] / segments.rate
    if len(intervals) < 5 or level < 20 * np.median(height):
        return None
    usual = float(np.median(intervals))
    steady = np.abs(intervals - usual) < 0.2 * usual
    is_lasting = intervals[steady].sum() > 0.5 * height.size / segments.rate
    return 60 / usual if shortest <= usual <= longest and steady.mean() > 0.75 and is_lasting else None


def hum(separator: Separator, segments: Segments) -> Candidates:
    """Most of the power lies in lines at the mains frequency and its first multiples."""
    width = max(0.6, 2 * segments.rate / segments.rows.shape[1])
    total = segments.band(1) + _TINY
    for mains in (50, 60):
        lines, around = (
            sum(segments.band(mains * n - reach, mains * n + reach) for n in range(1, 8))
            for reach in (width, 4 * width)
        )
        shares = np.where(lines > 0.75 * around, lines / total, 0)
        for component in np.argsort(-shares)[: np.count_nonzero(shares > 0.3)]:
            yield component, f"{shares[component]:.0%} of its power lies at {mains} Hz and its multiples."


def muscles(separator: Separator, segments: Segments) -> Candidates:
    """A brain's spectrum falls steeply from 7 to 45 Hz. A muscle's does not, and it lies under few electrodes."""
    mixture = separator.mixture
    is_body = mixture.positions is not None or any(unit.lower().endswith("v") for unit in mixture.units)
    if segments.rate < 100 or not is_body:
        return
    rises = (segments.band(25, 45) / 20) / (segments.band(7, 17) / 10 + _TINY)
    weights = np.sort(separator.patterns**2, axis=0)
    few = max(1, round(len(weights) / 10))
    is_local = weights[-few:].sum(axis=0) > 0.6 * weights.sum(axis=0)
    for component in np.argsort(-rises)[: np.count_nonzero(rises > 0.9)]:
        # A sensor's own noise is as flat, but it is steady.
        bursts = segments.filtered(segments.activations[component], 25, 45).var(axis=1)
        if is_local[component] and (rises[component] > 1.5 or bursts.max() > 2.5 * np.median(bursts)):
            channel = mixture.names[np.abs(separator.patterns[:, component]).argmax()].rstrip(".")
            yield component, f"As strong at 25 to 45 Hz as below, and confined to the area of {channel}."
