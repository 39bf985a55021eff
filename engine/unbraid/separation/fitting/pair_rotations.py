"""Jacobi rotations out of the false minima of a fixed contrast, which leave pairs of outputs blended.

They arise with sources of two or three levels, and with skewed ones that the contrast takes for Gaussian.
"""

import itertools

import numpy as np

from unbraid.data.arrays import Array
from unbraid.separation.whitening.blocks import Blocks

_MOST_OUTPUTS = 12
_SAMPLES = 2048
_QUANTILES = 32
_SWEEPS = 6
_ANGLES = np.arange(12) * np.pi / 12
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_CLEAR_GAIN = 4.0  # standard errors


def rotate_pairs(blocks: Blocks, frame: Array) -> Array:
    """Turn each pair of columns in its plane, wherever that clearly lowers the outputs' entropy."""
    if frame.shape[1] > _MOST_OUTPUTS or blocks.samples < 8 * _QUANTILES:
        return frame
    sample, turned = blocks.subsample(_SAMPLES), frame.copy()
    for _ in range(_SWEEPS):
        before = turned.copy()
        for pair in itertools.combinations(range(frame.shape[1]), 2):
            candidates = turned[:, pair] @ _DIRECTIONS.T
            entropies = _entropies(candidates.T.astype(np.float32) @ sample).reshape(2, -1).sum(axis=0)
            best = int(entropies.argmin())
            if entropies[0] - entropies[best] > _CLEAR_GAIN / sample.shape[1] ** 0.5:
                turned[:, pair] = candidates[:, [best, best + len(entropies)]]
        if np.array_equal(turned, before):
            break
    return turned


def _entropies(outputs: Array) -> Array:
    """Of each row, up to a constant, from the spacing of its quantiles."""
    places = np.linspace(0, outputs.shape[1] - 1, _QUANTILES + 1).astype(int)
    return np.asarray(np.log(np.diff(np.sort(outputs)[:, places]) + 0.01).mean(axis=1))
