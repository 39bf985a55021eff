"""Changes of sample rate and of bandwidth."""

import numpy as np

from unbraid.data.arrays import Array


def resampled(table: Array, rate: int, new_rate: int) -> Array:
    """Along the first axis, by a polyphase filter."""
    from scipy.signal import resample_poly  # Slow to import and seldom needed.

    return np.asarray(resample_poly(table, new_rate, rate, axis=0), table.dtype)


def high_pass_gains(frequencies: Array, cutoff: float) -> Array:
    """Of a fourth-order Butterworth filter run forwards and backwards. The low-pass gains are 1 less these."""
    ratios = (frequencies / cutoff) ** 8
    return np.asarray(ratios / (1 + ratios))
