"""Mends bands in which the sources have changed places, a trap that no small step leads out of."""

from itertools import combinations

import numpy as np

from unbraid.data.arrays import Array
from unbraid.separation.room.bins import Outputs

BANDS = 32
"""The number of bins must be a multiple of this."""
_ROUNDS_OVER_ALL_BINS = 4
_ROUNDS_WITH_NEIGHBOURS = 6


def align_permutations(outputs: Outputs, sources: int) -> None:
    """Order each bin's outputs so that each dominates at the same times as in the other bins."""
    shares = _shares(outputs, sources)
    bins, _, frames = shares.shape
    by_band = shares.reshape(BANDS, -1, frames)
    bin_weights = outputs.bins.bin_weights / outputs.bins.bin_weights.max() + np.float32(1e-3)
    neighbours = sum(np.eye(BANDS, k=step, dtype=np.float32) for step in (-1, 0, 1))
    orders = np.tile(np.arange(sources), (bins, 1))
    for turn in range(_ROUNDS_OVER_ALL_BINS + _ROUNDS_WITH_NEIGHBOURS):
        members = (orders[:, np.newaxis] == np.arange(sources)[:, np.newaxis]) * bin_weights[:, None, None]
        centres = members.reshape(BANDS, -1, sources).mT @ by_band
        patterns = _unit(centres.sum(axis=0))
        if turn >= _ROUNDS_OVER_ALL_BINS:
            patterns = patterns / 2 + _unit(np.tensordot(neighbours, centres, 1))
        _swap_for_the_better(orders, (by_band @ patterns.mT).reshape(bins, sources, sources))
    outputs.reorder(orders)


def _shares(outputs: Outputs, sources: int) -> Array:
    """Bins x sources x frames: how each one's share of the power at the microphones varies."""
    gains = outputs.image_gains[:, :sources]
    gains /= gains.sum(axis=1, keepdims=True)
    shares = outputs.power[:, :sources] * gains[:, :, np.newaxis].astype(np.float32)
    shares /= shares.sum(axis=1, keepdims=True) + 1e-20
    shares -= shares.mean(axis=2, keepdims=True)
    return _unit(shares)


def _swap_for_the_better(orders: Array, likeness: Array) -> None:
    """`likeness` is bins x outputs x places."""
    bins = np.arange(len(orders))
    for a, b in combinations(range(orders.shape[1]), 2):
        at_a, at_b = likeness[bins, orders[:, a]], likeness[bins, orders[:, b]]
        better = at_a[:, b] + at_b[:, a] > at_a[:, a] + at_b[:, b]
        orders[better, a], orders[better, b] = orders[better, b], orders[better, a]


def _unit(rows: Array) -> Array:
    return np.asarray(rows * (1 / (np.sqrt(np.vecdot(rows, rows)) + 1e-9))[..., np.newaxis])
