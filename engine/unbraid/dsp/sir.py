"""Signal-to-interference and signal-to-distortion ratios, from the true sources' powers in each output."""

from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array

SIR_LIMIT_DB = 120


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry for each output."""

    source: Array
    """Which true source is strongest in it, or is wanted in it."""
    sir: Array
    """That source's power over the other true sources', in dB."""
    sdr: Array
    """That source's power over all else in the output, noise included, in dB."""

    @classmethod
    def of(cls, powers: Array, noise: Array | float = 0.0, source: Array | None = None) -> "Scores":
        """From the true sources' powers in the outputs (outputs x sources), and what is left of each output.

        Each output is matched with its strongest source, unless `source` says which is wanted in it.
        """
        source = powers.argmax(axis=1) if source is None else source
        is_wanted = np.arange(powers.shape[1]) == source[:, np.newaxis]
        wanted, others = powers[is_wanted], powers.sum(axis=1, where=~is_wanted)
        least = wanted * 10 ** (-SIR_LIMIT_DB / 10)
        sir, sdr = 10 * np.log10(wanted / np.maximum([others, others + noise], least))
        return cls(source, sir.clip(-SIR_LIMIT_DB), sdr.clip(-SIR_LIMIT_DB))
