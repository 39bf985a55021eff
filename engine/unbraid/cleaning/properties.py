"""What the browser shows of each component, besides its time course."""

from dataclasses import dataclass

import numpy as np

from unbraid.cleaning.segments import Segments
from unbraid.data.arrays import Array
from unbraid.data.progress import Job
from unbraid.dsp.stft import relative_db
from unbraid.separation.separator import Separator
from unbraid.views.scalp import ScalpMaps, scalp_maps

RANGE_DB = 90
_FINEST_BINS = 512


@dataclass(frozen=True, eq=False)
class ComponentProperties:
    segments: Segments
    weights: Array
    """Channels x components, from -1 to 1."""
    maps: ScalpMaps | None

    @classmethod
    def of(cls, separator: Separator) -> Job["ComponentProperties"]:
        peaks = np.abs(separator.patterns).max(axis=0)
        weights = separator.patterns / np.where(peaks > 0, peaks, 1)
        return cls(
            (yield from Segments.of(separator)), weights, scalp_maps(separator.mixture.positions, weights)
        )

    def spectrum(self, component: int) -> tuple[Array, Array]:
        """Frequencies, and the power at each in dB below the peak."""
        frequencies, power = self.segments.frequencies, self.segments.power[component]
        starts = np.arange(0, len(power), max(1, len(power) // _FINEST_BINS))
        sizes = np.diff(starts, append=len(power))
        frequencies, power = (np.add.reduceat(each, starts) / sizes for each in (frequencies, power))
        return frequencies, relative_db(power, RANGE_DB)
