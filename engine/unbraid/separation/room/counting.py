"""Tells the outputs that are sources from those that hold only their echoes, or steady noise."""

import numpy as np

from unbraid.data.arrays import Array

FEWEST_SOURCES = 2
# An output is an echo if louder ones predict this much of its envelope's variance: less, if its share of
# the power is small.
_SHARES, _ECHO = (0, 0.05, 0.2), (0.07, 0.36, 0.5)
_ONLY_ECHO = 0.62  # a single output that follows the others less closely may be a badly separated source
_LAGS = 3
_STEADY = 0.2  # an envelope's deviation over its mean
_WEAK = 0.05  # of all the power


def distinct_sources(envelopes: Array) -> list[int]:
    """The outputs, loudest first, that rise and fall in ways of their own.

    Envelopes are outputs x frames, of power at the microphones.
    """
    amplitudes, shares = np.sqrt(envelopes), envelopes.sum(axis=1) / envelopes.sum()
    order: list[int] = np.argsort(-shares).tolist()
    kept, is_borderline = order[:1], False
    for output in order[1:]:
        own, share = amplitudes[output], shares[output]
        if own.std() < _STEADY * own.mean() and share < _WEAK:
            continue
        predicted = _share_predicted(own, amplitudes[kept])
        if predicted < np.interp(share, _SHARES, _ECHO):
            kept.append(output)
        else:
            is_borderline = predicted < _ONLY_ECHO
    if is_borderline and len(kept) == len(order) - 1:
        return order
    return kept if len(kept) >= FEWEST_SOURCES else order[:FEWEST_SOURCES]


def _share_predicted(amplitude: Array, others: Array) -> float:
    """Of its variance, by the others' present and recent amplitudes, less what chance would give."""
    causes = np.vstack([*(np.roll(others, lag, axis=1) for lag in range(_LAGS)), np.ones_like(amplitude)]).T
    left = amplitude - causes @ np.linalg.lstsq(causes, amplitude)[0]
    return float(1 - left @ left / max(1, len(left) - causes.shape[1]) / (amplitude.var() + 1e-30))
