"""A room recording made fit to work on: aligned, centred, and without dead or repeated channels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unbraid.data.arrays import Array, stretch
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.sampling import spread
from unbraid.separation.screening.delays import LOWEST_SOUND_RATE, MOST_MICROPHONES
from unbraid.separation.screening.marks import Exclusions

ONE_CHANNEL_ADVICE = (
    "Unbraid tells sources apart by where they are, so it can isolate nothing from one channel. "
    "Record with at least as many microphones as there are sources, in different places."
)

_USUAL_RATE = 16_000
_FEWEST_SECONDS = 0.25
_PIECE_SECONDS = 1.5
_EXCERPT_VALUES = 1 << 22
_FEWEST_PIECES = 8
_SILENT = 0.02  # of a loud piece's amplitude
_DEAD = 1e-3  # of the loudest channel's amplitude
_REPEATED = 1e-6  # of a channel's variance is its own
_CLIPPED = 5e-4  # of the samples


def sound_rate(mixture: Mixture) -> float:
    """The rate that lengths of time are reckoned at. Slower signals are treated as sound sped up."""
    return max(mixture.rate or _USUAL_RATE, LOWEST_SOUND_RATE)


@dataclass(frozen=True, eq=False)
class Recording:
    """Nothing is copied but a bounded excerpt: the channels are prepared as they are read."""

    mixture: Mixture
    mean: Array
    channels: list[int]
    """Those that are used."""
    scales: Array
    """Their standard deviations."""
    patterns: Array
    """All the channels x the prepared ones."""
    offsets: list[int]
    """For every channel, how many samples later than in the first the same sound comes."""

    @property
    def rate(self) -> float:
        return sound_rate(self.mixture)

    @property
    def true_rate(self) -> float:
        return self.mixture.rate or _USUAL_RATE

    @property
    def shared(self) -> tuple[int, int]:
        """The first and the end sample, by the first channel's clock, of what every recorder caught."""
        return -min(self.offsets), self.mixture.samples - max(self.offsets)

    @property
    def preparation(self) -> Array:
        """The prepared channels x all the channels."""
        return np.asarray(np.eye(self.mixture.channels)[self.channels] / self.scales[:, np.newaxis])

    def read(self, span: slice) -> Array:
        """Samples x used channels, at unit variance and by the first channel's clock. Gaps are silent."""
        prepared = np.empty((len(self.channels), span.stop - span.start), np.float32)
        for row, channel, scale in zip(prepared, self.channels, self.scales, strict=True):
            offset, mean = self.offsets[channel], self.mean[channel]
            values = stretch(
                self.mixture.data[:, channel], slice(span.start + offset, span.stop + offset), mean
            )
            row[:] = (values - values.dtype.type(mean)) / values.dtype.type(scale)
        prepared[~np.isfinite(prepared)] = 0
        return prepared.T

    def excerpt(self, wanted: Array | None) -> Array:
        """What to fit on: the stretches with sound in them, or as many as suffice from all over."""

        def unmarked(values: Array, rows: slice | Array) -> Array:
            return values if wanted is None else values * wanted[rows]

        first, end = self.shared
        edges = np.linspace(first, end, 2 + int((end - first) / (_PIECE_SECONDS * self.rate))).astype(np.intp)
        rows = np.linspace(edges[:-1], edges[1:] - 1, 256, dtype=np.intp)
        channel = self.channels[0]
        probes = np.nan_to_num(self.mixture.data[rows, channel] - self.mean[channel], posinf=0, neginf=0)
        loudness = unmarked(probes.T, rows.T).std(axis=1)
        loud = np.flatnonzero(loudness >= _SILENT * np.quantile(loudness, 0.98, method="higher"))
        most = max(_FEWEST_PIECES, _EXCERPT_VALUES // (len(self.channels) * int(edges[1] - edges[0])))
        pieces = loud[spread(range(len(loud)), most)]
        spans = [slice(edges[piece], edges[piece + 1]) for piece in pieces]
        return np.concatenate([unmarked(self.read(span).T, span).T for span in spans])


class Microphones(NamedTuple):
    recording: Recording
    silent: list[int]
    """The channels that hear no source: dead or skipped."""
    eigenvalues: Array
    findings: list[Finding]


def screen_microphones(
    mixture: Mixture, excluded: Exclusions, offsets_of: Callable[[list[int]], list[int]]
) -> Microphones:
    _check_size(mixture)
    silent, findings = list(excluded.channels), list(excluded.findings)
    sample = mixture.data[spread(range(mixture.samples), 1 << 16)].astype(np.float64)
    sample[:, silent] = 0
    sample = _without_gaps(mixture.data, sample, findings)
    if not len(sample):
        raise InputError(f"{mixture.title} has no moment at which every channel has a value.")
    mean = sample.mean(axis=0)
    channels, patterns = _independent_channels(mixture, sample - mean, silent, findings)
    used, offsets = sample[:, channels], _offsets(mixture, channels, offsets_of(channels), findings)
    findings += _clipping(used, [mixture.names[channel] for channel in channels])
    scales = used.std(axis=0)
    recording = Recording(mixture, mean, channels, scales, patterns * scales, offsets)
    return Microphones(recording, silent, np.linalg.eigvalsh(np.corrcoef(used.T))[::-1], findings)


def _check_size(mixture: Mixture) -> None:
    fewest = round(_FEWEST_SECONDS * sound_rate(mixture))
    if mixture.picture_shape:
        raise InputError(f"{mixture.title}: the room method is for sound, not pictures.")
    if mixture.channels > MOST_MICROPHONES:
        raise InputError(
            f"{mixture.title} has {mixture.channels} channels; the room method takes 2 to {MOST_MICROPHONES}."
        )
    if mixture.samples < fewest:
        raise InputError(
            f"{mixture.title} has {mixture.samples:,} samples; the room method needs {fewest:,} or more."
        )


def _without_gaps(data: Array, sample: Array, findings: list[Finding]) -> Array:
    """A channel that is mostly gaps counts as silent."""
    if not np.isfinite([data.min(), data.max()]).all():
        message = "Some values are missing. The fit takes them for silence, and they stay gaps in the output."
        findings.append(Finding("gaps", message))
    sample[:, np.isfinite(sample).mean(axis=0) < 0.5] = 0
    return sample[np.isfinite(sample).all(axis=1)]


def _independent_channels(
    mixture: Mixture, centred: Array, silent: list[int], findings: list[Finding]
) -> tuple[list[int], Array]:
    """Those to use, and all the channels x those. Dead ones are added to `silent`."""
    names, covariance = mixture.names, centred.T @ centred
    variances, left = np.diag(covariance), covariance.copy()
    used = []
    for channel, name in enumerate(names):
        if channel in silent:
            continue
        if variances[channel] <= _DEAD**2 * variances.max() or not np.ptp(centred[:, channel]):
            silent.append(channel)
            findings.append(Finding("flat-channel", f"{name} is silent, and was left out."))
        elif left[channel, channel] < _REPEATED * variances[channel]:
            findings.append(Finding("rank", f"{name} only repeats other channels, and was left out."))
        else:
            used.append(channel)
            left -= np.outer(left[channel], left[channel] / left[channel, channel])
    if len(used) < 2:
        found = "only one independent channel" if used else "no channel that varies"
        raise InputError(f"{mixture.title} has {found}. {ONE_CHANNEL_ADVICE}")
    return used, np.linalg.solve(covariance[np.ix_(used, used)], covariance[used]).T


def _offsets(mixture: Mixture, channels: list[int], found: list[int], findings: list[Finding]) -> list[int]:
    offsets = [0] * mixture.channels
    if np.ptp(found) > 0.75 * mixture.samples:
        return offsets
    for channel, offset in zip(channels, found, strict=True):
        offsets[channel] = offset
        if offset:
            time = f"{abs(offset) / mixture.rate:.3f} s, or " if mixture.rate else ""
            message = (
                f"{mixture.names[channel]} starts {time}{abs(offset):,} samples{',' if time else ''} "
                f"{'before' if offset > 0 else 'after'} {mixture.names[channels[0]]}. They were "
                "aligned; where only one was recording, nothing can be separated."
            )
            findings.append(Finding("offset", message))
    return offsets


def _clipping(used: Array, names: list[str]) -> list[Finding]:
    at_limit = (used == used.max(axis=0)) | (used == used.min(axis=0))
    shares = (at_limit.sum(axis=0) - 4) / len(used)
    if shares.max() < _CLIPPED:
        return []
    name = names[shares.argmax()]
    message = f"{shares.max():.1%} of {name} is clipped, which smears the sources. Record at a lower level."
    return [Finding("clipping", message)]
