"""Stretches from all over a recording: enough to know its components by, however long it is."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.data.sampling import spread
from unbraid.dsp.filtering import high_pass_gains
from unbraid.dsp.stft import frame_spectra
from unbraid.separation.separator import Separator

_SECONDS = 8
_LENGTHS = (256, 1 << 16)
_COUNTS = (8, 64)
_VALUES = 1 << 23


@dataclass(frozen=True, eq=False)
class Segments:
    rate: float
    """1 for a recording that has none."""
    rows: Array
    """Stretches x samples."""
    activations: Array
    """Components x stretches x samples, each stretch less its trend. Gaps are zero."""
    power: Array
    """Components x frequencies."""

    @classmethod
    def of(cls, separator: Separator) -> Job["Segments"]:
        mixture, components = separator.aligned, separator.count
        length = min(mixture.samples, int(np.clip(_SECONDS * (mixture.rate or 128), *_LENGTHS)))
        count = int(np.clip(_VALUES // (length * mixture.channels), *_COUNTS))
        rows = np.add.outer(spread(range(mixture.samples // length), count) * length, np.arange(length))
        activations = np.empty((components, *rows.shape), np.float32)
        power = np.zeros((components, length // 2 + 1))
        for index, stretch in enumerate(rows):
            yield Progress("Examining the components", index / len(rows))
            values = detrended(separator.sources_at(slice(stretch[0], stretch[-1] + 1)).T.astype(np.float64))
            activations[:, index] = values
            power += np.abs(frame_spectra(values)) ** 2
        return cls(mixture.rate or 1.0, rows, activations, power / len(rows))

    @property
    def frequencies(self) -> Array:
        return fft.rfftfreq(self.rows.shape[1], 1 / self.rate)

    def band(self, low: float, high: float = np.inf) -> Array:
        """Each component's power between two frequencies."""
        return np.asarray(self.power[:, (self.frequencies >= low) & (self.frequencies <= high)].sum(axis=1))

    def filtered(self, stretches: Array, low: float, high: float) -> Array:
        gains = high_pass_gains(self.frequencies, low) * (1 - high_pass_gains(self.frequencies, high))
        return fft.irfft(fft.rfft(stretches) * gains, stretches.shape[-1])


def detrended(stretches: Array) -> Array:
    """Each row less its mean and slope, with zero in its gaps."""
    known = np.isfinite(stretches)
    values = np.where(known, stretches, 0.0)
    values -= known * (values.sum(axis=1) / np.maximum(known.sum(axis=1), 1))[:, np.newaxis]
    ramp = np.linspace(-1, 1, stretches.shape[1])
    return np.asarray(values - known * np.outer(values @ ramp / (ramp @ ramp), ramp))
