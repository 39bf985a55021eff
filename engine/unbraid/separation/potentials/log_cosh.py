"""The log cosh contrast, turned for each output to suit a super- or a sub-Gaussian source."""

import math

import numpy as np

from unbraid.compute.jit import inline, kernel
from unbraid.compute.simd import WIDTH, Vector, clipped, filled, load, magnitude, store, total
from unbraid.data.arrays import Array
from unbraid.dynamics.potential import Evaluation, Landscape, Pull
from unbraid.geometry import stiefel
from unbraid.separation.fitting.sweep import Means, Pass, Sweep, fused_pass
from unbraid.separation.whitening.blocks import BLOCK, Blocks

_GAUSSIAN_LOG_COSH = 0.374567207491438
_LEAST_STIFFNESS = 0.002
_STEPS_BETWEEN_CROSS_TERMS = 5
_CHEAP_PASS = 5e6  # products; below this, cross terms cost next to nothing beside the rest of a step
_FREE_TURNS = 12


class LogCosh(Landscape):
    """U = sum_j s_j (E[log cosh y_j] - its Gaussian value), with s_j the sign of E[1 - tanh^2 y - y tanh y]."""

    precision = 2e-8

    def __init__(self, blocks: Blocks) -> None:
        self._sweep = Sweep(blocks, _log_cosh_pass)
        self._signs: Array | None = None
        self._evaluations = 0
        cheap = blocks.samples * blocks.channels**2 < _CHEAP_PASS
        self._between_cross_terms = 3 if cheap else _STEPS_BETWEEN_CROSS_TERMS
        self._turns = 0
        self._dependence = np.zeros((0, 0))

    def evaluate(self, frame: Array) -> Evaluation:
        self._evaluations += 1
        crossed = self._evaluations % self._between_cross_terms == 0
        self._frame, self._means = frame, self._sweep(frame, crossed)
        self.peakedness = _peakedness(frame, self._means)
        if self._signs is None:
            self._signs = np.copysign(1.0, self.peakedness)
            self._dependence = np.zeros((frame.shape[1], frame.shape[1]))
        if crossed:
            # Real sources grow loud together, which makes their plane softer than independence predicts.
            self._dependence = (self._means.bend - self._means.cross_bend) * self._signs
        return self._oriented(self._signs)

    def adapt(self) -> tuple[str, Evaluation] | None:
        # A nearly Gaussian output can change kind for ever, so each further change needs better evidence.
        evidence = 1e-5 * (1.5 ** max(self._turns - _FREE_TURNS, 0) - 1)
        if min((self._signs * self.peakedness).tolist()) >= -evidence:
            return None
        self._turns += 1
        self._signs = np.copysign(1.0, self.peakedness)
        return "an output changed kind", self._oriented(self._signs)

    def pull(self, frame: Array) -> Pull:
        """The fixed-point iteration is FastICA's. An output's kind allows for its column's length."""
        means = self._sweep(frame)
        signs = np.copysign(1.0, _peakedness(frame / np.vecdot(frame.T, frame.T), means))
        return Pull(_energy(means, signs), means.pull * -signs, signs * (1 - means.bend))

    def _oriented(self, signs: Array) -> Evaluation:
        torque = stiefel.body_torque(self._frame, self._means.pull * -signs)
        turning, own = np.empty(self._dependence.shape), np.empty(len(signs))
        _fill_stiffness(turning, own, self.peakedness, self._dependence)
        return Evaluation(
            energy=_energy(self._means, signs),
            torque=torque,
            stiffness=stiefel.body_stiffness(self._frame, turning, own),
            gradient=abs(float(torque.flat[np.abs(torque).argmax()])) / math.sqrt(2),
        )


def _peakedness(frame: Array, means: Means) -> Array:
    return np.asarray(1 - means.bend - np.vecdot(frame.T, means.pull.T))


def _energy(means: Means, signs: Array) -> float:
    return float(signs.dot(means.energy - _GAUSSIAN_LOG_COSH))


@kernel
def _fill_stiffness(turning: Array, own: Array, peakedness: Array, dependence: Array) -> None:
    for output in range(len(own)):
        own[output] = abs(peakedness[output]) + _LEAST_STIFFNESS
    for row in range(len(own)):
        for column in range(len(own)):
            independent = own[row] + own[column]
            measured = abs(independent + (dependence[row, column] + dependence[column, row]))
            turning[row, column] = max(measured, 0.15 * independent + 2 * _LEAST_STIFFNESS)


@inline
def _tanh(value: Vector) -> Vector:
    """A minimax rational fit, closer to tanh than float32 can show."""
    x = clipped(value, -8.5, 8.5)
    u = x * x
    above = 1 + u * (0.134125024 + u * (0.003533147 + u * (2.12368383e-05 + u * 1.42500875e-08)))
    below = 1 + u * (0.467458262 + u * (0.0260193904 + u * (0.00033474371 + u * 8.13717511e-07)))
    return x * above / below


@inline
def _score(row: Array, bends: Array, _shapes: Array, _output: int) -> tuple[float, float]:
    """Replace y by tanh y, and return the sums of log cosh y and of tanh^2 y.

    log cosh y = |y| - log(1 + |tanh y|), and the logarithms are taken as one, of a product.
    """
    squares = sizes = filled(0)
    product = filled(1)
    for time in range(0, BLOCK, WIDTH):
        output = load(row, time)
        score = _tanh(output)
        store(row, time, score)
        store(bends, time, score * score)
        squares = squares + score * score
        sizes = sizes + magnitude(output)
        product = product + product * magnitude(score)
    store(row, BLOCK, product)
    whole_product = 1.0
    for lane in range(WIDTH):
        whole_product *= row[BLOCK + lane]
    return total(sizes) - math.log(whole_product), total(squares)


@kernel
def _log_cosh_pass(job: Pass, queue: Array, worker: int, posted: int) -> None:
    fused_pass(_score, job, queue, worker, posted)
