"""The cleaned sound, and the filter that was learned."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.verdict import Verdict
from unbraid.dsp.alignment import Alignment
from unbraid.files.formats import SOUND_FORMATS
from unbraid.files.results.records import describe_input
from unbraid.files.sound.sources import write
from unbraid.files.tables.csv_output import write_numbers
from unbraid.regression.settings import EchoSettings
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views.before_and_after import after, level_chart
from unbraid.views.figures import Channels, Chart, Figure
from unbraid.views.signals import Signals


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
        scaling = write(folder / sound, self.cleaned, self.rate, keep_faint=True)
        header = ["seconds", *(f"path {number + 1}" for number in range(self.taps.shape[1]))]
        yield from write_numbers(folder / taps, header, np.column_stack([self.tap_times, self.taps]))
        return scaling
