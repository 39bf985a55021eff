"""Removes from a microphone's recording whatever a reference explains: an echo, or a noise."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.verdict import Verdict
from unbraid.dsp.alignment import Alignment, align, find_delay
from unbraid.dsp.filtering import resampled
from unbraid.files.formats import SOUND_FORMATS
from unbraid.files.loading import read_files
from unbraid.files.results.records import describe_input
from unbraid.files.settings import ReadingSettings
from unbraid.files.sound.sources import write
from unbraid.files.tables.csv_output import write_numbers
from unbraid.regression.echo.tapped_filter import TappedFilter
from unbraid.regression.settings import EchoSettings
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views.before_and_after import after, level_chart
from unbraid.views.figures import Channels, Chart, Figure
from unbraid.views.signals import Signals

_BLOCK_S = 0.032
_LEAD_S = 0.008
"""The filter starts this long before the strongest path, which need not be the first."""
_STRETCH_BLOCKS = 256
_REFERENCE = re.compile(r"ref|loud|speaker|far|lpb|playback", re.I)
_MICROPHONE = re.compile(r"mic|near|primary", re.I)


@dataclass(frozen=True, eq=False, repr=False)
class CancellationResult(TaskResult):
    """What `cancel` gives.

    Attributes
    ----------
    reference, microphone : Mixture
    cleaned : ndarray of shape (n_samples, n_microphone_channels)
    taps : ndarray of shape (n_taps, n_microphone_channels * n_reference_channels)
        The filter at the end, with the reference's channels within each of the microphone's.
    tap_times : ndarray of shape (n_taps,)
        The delay of each tap, in seconds.
    alignment : Alignment
        The `delay` in samples, and the `drift` in samples a sample, that were corrected first.
    """

    reference: Mixture
    microphone: Mixture
    cleaned: Array
    taps: Array
    tap_times: Array
    alignment: Alignment
    settings: EchoSettings

    task, noun, formats = "cancel", "cleaned", SOUND_FORMATS
    export_note = "The filter's taps (CSV) and a report are saved beside the cleaned sound."

    @property
    def rate(self) -> float:
        assert self.microphone.rate
        return self.microphone.rate

    @property
    def origins(self) -> list[Mixture]:
        return [self.microphone, self.reference]

    def removed_db(self, span: slice = slice(None)) -> float:
        """How much quieter those samples are than they were."""
        heard, left = (
            np.nansum(each[span] ** 2, dtype=float) for each in (self.microphone.data, self.cleaned)
        )
        return 10 * math.log10((heard + 1e-300) / (left + 1e-300))

    @cached_property
    def findings(self) -> list[Finding]:
        if self.removed_db() >= 0.1:
            return []
        return [Finding("unrelated", "Almost nothing was removed. Check which recording is the reference.")]

    @cached_property
    def verdict(self) -> Verdict:
        delay, drift = self.alignment.delay / self.rate * 1e3, self.alignment.drift * 1e6
        corrected = f"Corrected a delay of {delay:.1f} ms and a clock drift of {drift:.0f} ppm"
        return Verdict(
            f"The recording is {self.removed_db():.1f} dB quieter without what the reference explains.",
            [*(finding.message for finding in self.findings), f"{corrected}; {len(self.taps):,} taps."],
            trusted=not self.findings,
        )

    def facts(self) -> Facts:
        return {
            "removed_db": self.removed_db(),
            "delay_seconds": self.alignment.delay / self.rate,
            "drift_ppm": self.alignment.drift * 1e6,
            "reference": describe_input(self.reference),
        }

    def figures(self) -> list[Figure]:
        return [
            self.level_chart(),
            Channels("Before", Signals.of(self.microphone)),
            Channels("After", after(self.microphone, self.cleaned)),
            self.filter_chart(),
        ]

    def level_chart(self) -> Chart:
        return level_chart(self.microphone.data, self.cleaned, self.rate)

    def filter_chart(self) -> Chart:
        return Chart("Filter", self.tap_times * 1e3, self.taps.T[:1], x_label="Delay (ms)", y_label="Tap")

    def file_names(self, format: str) -> list[str]:
        return [f"cleaned.{format}", "filter.csv"]

    def write(self, folder: Path, format: str) -> Job[Facts]:
        sound, taps = self.file_names(format)
        yield Progress(f"Writing {sound}", 0)
        scaling = write(folder / sound, self.cleaned, self.rate)
        header = ["seconds", *(f"path {number + 1}" for number in range(self.taps.shape[1]))]
        yield from write_numbers(folder / taps, header, np.column_stack([self.tap_times, self.taps]))
        return scaling


def read_pair(paths: Sequence[Path], reading: ReadingSettings | None = None) -> Job[tuple[Mixture, Mixture]]:
    """Two files, each at its own length and rate, or the two sides of one. Channels are chosen in the last."""
    sounds, reading = [], reading or ReadingSettings()
    for number, path in enumerate(paths[:3], 1):
        settings = reading if number == len(paths) else replace(reading, channels=None)
        sounds.append((yield from read_files([path], settings)))
    if len(sounds) == 1 and (both := sounds[0]).channels == 2:
        sounds = [_side_of(both, side) for side in (0, 1)]
    if len(sounds) != 2 or not all(sound.rate for sound in sounds):
        needed = "a reference and a microphone are needed, as two sound files or one in stereo"
        raise InputError(f"{paths[0] if paths else 'No file was given'}: {needed}.")
    return sounds[0], sounds[1]


def _side_of(both: Mixture, side: int) -> Mixture:
    names, storage = [both.names[side]], replace(both.storage, side=side)
    return Mixture(both.data[:, side], both.rate, names, kind="sound", paths=both.paths, storage=storage)


def is_reference_first(one: Mixture, other: Mixture) -> bool:
    """By their names if those tell, and otherwise the one that leads is the reference."""
    hints = [
        bool(_REFERENCE.search(each.title)) - bool(_MICROPHONE.search(each.title)) for each in (one, other)
    ]
    lead = hints[0] - hints[1]
    if not lead:
        first, second = _prepared(one, other)
        lead = find_delay(_loudest(first), _loudest(second), _rate_of(other)).lag
    return lead >= 0


def cancel_echo(reference: Mixture, microphone: Mixture, settings: EchoSettings) -> Job[CancellationResult]:
    yield Progress("Aligning the recordings", 0)
    sent, heard = _prepared(reference, microphone)
    rate = _rate_of(microphone)
    if not sent.any():
        raise InputError(f"{reference.title}: the reference is silent.")
    level = _level(microphone.data)
    found = align(_loudest(sent), _loudest(heard), rate) if settings.alignment == "auto" else Alignment()
    early = replace(found, delay=found.delay - round(_LEAD_S * rate))
    block = 1 << max(4, round(math.log2(_BLOCK_S * rate)))
    parts = math.ceil((settings.length / 1e3 + _LEAD_S) * rate / block)
    filters = [TappedFilter(block, parts, sent.shape[1]) for _ in range(heard.shape[1])]

    cleaned, stretch = np.empty_like(microphone.data), _STRETCH_BLOCKS * block
    for start in range(0, len(heard), stretch):
        yield Progress("Cancelling", start / len(heard))
        part = heard[start : start + stretch]
        padded = np.pad(part, [(0, -len(part) % block), (0, 0)])
        samples = range(start - parts * block, start + len(padded))
        references = np.array([early.apply(channel, samples) for channel in sent.T])
        for channel, tapped in enumerate(filters):
            if start == 0:  # A rehearsal that ends at the start, so that the first words are clean too.
                tapped.cancel(references, padded[:, channel], backwards=True)
            left = tapped.cancel(references, padded[:, channel])
            cleaned[start : start + stretch, channel] = left[: len(part)] * level
    cleaned[~np.isfinite(microphone.data)] = np.nan
    taps = np.hstack([tapped.taps for tapped in filters]) * (level / _level(reference.data))
    tap_times = (early.delay + np.arange(len(taps))) / rate
    return CancellationResult(reference, microphone, cleaned, taps, tap_times, found, settings)


def _prepared(reference: Mixture, microphone: Mixture) -> tuple[Array, Array]:
    """At the microphone's rate and at unit power, with silence in the gaps."""
    sent, heard = (
        np.nan_to_num(each.data / _level(each.data), posinf=0, neginf=0).astype(np.float32, copy=False)
        for each in (reference, microphone)
    )
    rates = round(_rate_of(reference)), round(_rate_of(microphone))
    return (sent if rates[0] == rates[1] else resampled(sent, *rates)), heard


def _rate_of(sound: Mixture) -> float:
    if not sound.rate:
        raise InputError(f"{sound.title}: it has no sample rate.")
    if sound.rate < 1:
        raise InputError(f"{sound.title}: its rate must be at least 1 Hz, not {sound.rate:g}.")
    return sound.rate


def _level(sound: Array) -> float:
    return math.sqrt(np.sum(sound**2, where=np.isfinite(sound), dtype=float) / sound.size) or 1.0


def _loudest(sound: Array) -> Array:
    return sound[:, int(np.einsum("ij,ij->j", sound, sound).argmax())]
