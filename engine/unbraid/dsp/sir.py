"""Signal-to-interference and signal-to-distortion ratios, from the true sources' powers in each output."""

from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array

SIR_LIMIT_DB = 120


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry for each output."""

    source: Array
    """Which true source is strongest in it."""
    sir: Array
    """That source's power over the other true sources', in dB."""
    sdr: Array
    """That source's power over all else in the output, noise included, in dB."""

    @classmethod
    def of(cls, powers: Array, noise: Array | float = 0.0) -> "Scores":
        """From the true sources' powers in the outputs (outputs x sources), and what is left of each output.

        Each output is matched with its strongest source.
        """
        source = powers.argmax(axis=1)
        is_wanted = np.arange(powers.shape[1]) == source[:, np.newaxis]
        wanted, others = powers[is_wanted], powers.sum(axis=1, where=~is_wanted)
        return cls(source, ratio_db(wanted, others), ratio_db(wanted, others + noise))


def ratio_db(wanted: Array, unwanted: Array) -> Array:
    """Of powers, and within `SIR_LIMIT_DB` either way."""
    least = wanted * 10 ** (-SIR_LIMIT_DB / 10)
    return np.asarray(np.maximum(10 * np.log10(wanted / np.maximum(unwanted, least)), -SIR_LIMIT_DB))
