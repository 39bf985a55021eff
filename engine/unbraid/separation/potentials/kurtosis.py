"""Kurtosis: squared, to draw outputs to super- and sub-Gaussian sources alike, or signed, for one kind."""

import math

import numpy as np

from unbraid.compute.jit import inline, kernel
from unbraid.compute.simd import WIDTH, filled, load, store, total
from unbraid.data.arrays import Array
from unbraid.dynamics.potential import Evaluation, Landscape, Pull
from unbraid.geometry import stiefel
from unbraid.separation.fitting.sweep import Pass, Sweep, fused_pass
from unbraid.separation.whitening.blocks import BLOCK, Blocks

_LEAST_STIFFNESS = 1e-3


class Kurtosis(Landscape):
    """U = -sum_j k_j^2 / 16, with k_j = E[y_j^4] - 3."""

    precision = 3e-6

    def __init__(self, blocks: Blocks) -> None:
        self._sweep = Sweep(blocks, _kurtosis_pass)

    def evaluate(self, frame: Array) -> Evaluation:
        means = self._sweep(frame)
        kurtosis = means.energy - 3
        energy, gains = self._weigh(kurtosis)
        torque = stiefel.body_torque(frame, means.pull * gains)
        own = np.abs(gains * kurtosis) + _LEAST_STIFFNESS
        stiffness = stiefel.body_stiffness(frame, own + own[:, np.newaxis], own)
        # Kurtosis has no upper bound, so in stiff planes it is the angle left to turn that must be small.
        gradient = math.sqrt(2) * float(np.abs(torque / np.maximum(stiffness, 2)).max())
        return Evaluation(energy, torque, stiffness, gradient)

    def pull(self, frame: Array) -> Pull:
        means = self._sweep(frame)
        energy, gains = self._weigh(means.energy - 3)
        return Pull(energy, means.pull * gains, -3 * gains)

    def _weigh(self, kurtosis: Array) -> tuple[float, Array]:
        """U, and the factor of E[z y^3] in the force on each column."""
        return -float(kurtosis @ kurtosis) / 16, kurtosis / 2


class SignedKurtosis(Kurtosis):
    """U = -sign sum_j k_j / 4. It has a local minimum at each source whose kurtosis has that sign."""

    def __init__(self, blocks: Blocks, sign: float) -> None:
        super().__init__(blocks)
        self._sign = sign

    def _weigh(self, kurtosis: Array) -> tuple[float, Array]:
        return -self._sign * float(kurtosis.sum()) / 4, np.full_like(kurtosis, self._sign)


def output_kurtosis(blocks: Blocks, frame: Array) -> Array:
    """E[y^4] - 3 for each output."""
    return Sweep(blocks, _kurtosis_pass)(frame).energy - 3


@inline
def _score(row: Array, _bends: Array, _shapes: Array, _output: int) -> tuple[float, float]:
    """Replace y by y^3, and return the sum of y^4."""
    fourth_powers = filled(0)
    for time in range(0, BLOCK, WIDTH):
        output = load(row, time)
        square = output * output
        store(row, time, square * output)
        fourth_powers = fourth_powers + square * square
    return total(fourth_powers), 0.0


@kernel
def _kurtosis_pass(job: Pass, queue: Array, worker: int, posted: int) -> None:
    fused_pass(_score, job, queue, worker, posted)
