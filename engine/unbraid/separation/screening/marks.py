"""What a fit does not learn from: marked spans and channels, and most of a very long recording."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding, listing
from unbraid.data.mixture import Mixture
from unbraid.data.sampling import spread
from unbraid.data.selection import parse_channels, parse_spans
from unbraid.separation.methods.settings import SharedSettings

_ENOUGH_VALUES = 1 << 24
_SAMPLES_A_WEIGHT = 40
_STRETCH = 4096


class Exclusions(NamedTuple):
    channels: list[int]
    wanted: Array | None
    """For each sample, whether to learn from it. None if all are wanted."""
    findings: list[Finding]


def exclusions_of(mixture: Mixture, settings: SharedSettings) -> Exclusions:
    channels = parse_channels(settings.skip_channels or "", mixture.names, mixture.title)
    if settings.skip_spans and mixture.picture_shape:
        raise InputError(f"{mixture.title}: pictures have no spans to leave out; choose a region.")
    spans = parse_spans(settings.skip_spans or "", mixture.samples, mixture.rate, mixture.title)
    if settings.screen and mixture.rate:
        spans += [
            range(max(0, round(onset * mixture.rate)), max(0, round((onset + length) * mixture.rate)))
            for onset, length, text in mixture.annotations
            if length and text.lower().startswith("bad")
        ]
    if not (channels or spans):
        return Exclusions([], None, [])
    wanted = np.ones(mixture.samples, bool)
    for span in spans:
        wanted[span.start : span.stop] = False
    left = int(np.count_nonzero(wanted))
    if spans and left < 2:
        raise InputError(f"{mixture.title}: the marked spans leave nothing to learn from.")
    marked = [mixture.names[channel] for channel in channels]
    marked += [f"{mixture.samples - left:,} samples in marked spans"] * bool(spans)
    message = f"Left out of the fit, but not of the output: {listing(marked)}."
    return Exclusions(channels, wanted if left < mixture.samples else None, [Finding("marked", message)])


def unmarked(
    mixture: Mixture, excluded: Exclusions, findings: list[Finding], *, thin: bool
) -> tuple[Mixture, Array | None]:
    """A copy in which skipped channels are flat and, if it is a copy, the numbers of the samples kept."""
    findings += excluded.findings
    left = mixture.samples if excluded.wanted is None else np.count_nonzero(excluded.wanted)
    enough = max(_ENOUGH_VALUES // mixture.channels, _SAMPLES_A_WEIGHT * mixture.channels**2)
    is_long = thin and not mixture.picture_shape and left > 2 * enough
    if not (excluded.channels or is_long) and excluded.wanted is None:
        return mixture, None
    wanted = np.ones(mixture.samples, bool) if excluded.wanted is None else excluded.wanted
    rows = _stretches(wanted, enough, mixture.rate) if is_long else np.flatnonzero(wanted)
    if is_long:
        message = f"The fit learned from {len(rows):,} samples in stretches all over the recording."
        findings.append(Finding("long", f"{message} It applies to all {mixture.samples:,}."))
    data = mixture.data.take(rows, axis=0)
    data[:, excluded.channels] = 0
    return replace(mixture, data=data), rows


def _stretches(wanted: Array, count: int, rate: float | None) -> Array:
    """Each is long enough to be high-passed on its own."""
    length = _STRETCH * int(np.clip((rate or 0) // 500, 1, 4))
    starts = length * spread(range(np.count_nonzero(wanted) // length), count // length)
    places: Array = np.add.outer(starts, np.arange(length)).ravel()
    return places if wanted.all() else np.flatnonzero(wanted)[places]  # spares an index of every sample
