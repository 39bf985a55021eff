"""The fused pass over the data that every ICA step makes.

It takes one block and four outputs at a time: it computes the outputs y = W^T z, turns them into scores g(y),
and adds z g(y)^T to a running sum, all while the block is in the cache.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from unbraid.compute.jit import inline, template
from unbraid.compute.simd import WIDTH, Vector, add_totals, filled, load, store
from unbraid.compute.spin_pool import Kernel, SpinPool, finish_part, next_part, post
from unbraid.data.arrays import Array
from unbraid.separation.whitening.blocks import BLOCK, ROW, Blocks, aligned_zeros

_TILE = 4
_DEEP = WIDTH == 16  # such processors have the registers for sixteen running sums, and others for eight
_PRODUCTS_FOR_TWO_PARTS = 2_500_000
_MOST_PARTS = 32

Four = tuple[Vector, Vector, Vector, Vector]
Pass = tuple[Array, Array, Array, Array, Array, Array]
"""Blocks, weights, shapes, whether it is crossed, scratch for each thread, and sums for each part."""


class Means(NamedTuple):
    pull: Array
    """E[z g(y)^T], channels x outputs."""
    energy: Array
    """E[G(y)] for each output, where G' = g."""
    bend: Array
    """E[b(y)] for each output, where b is the part of g' that varies."""
    cross_bend: Array
    """E[y^2 b(y)^T], outputs x outputs; empty unless asked for."""


class Sweep:
    """Takes means over blocks of data, on all cores. Its kernel gives `fused_pass` a score of its own."""

    def __init__(self, blocks: Blocks, kernel: Kernel) -> None:
        self._blocks = blocks
        self._kernel = kernel
        self._outputs = 0

    def __call__(self, frame: Array, crossed: bool = False, shapes: Array | None = None) -> Means:
        """`crossed` adds half to the cost. `shapes` has a row of parameters for each output's score."""
        channels, outputs = frame.shape
        if outputs != self._outputs:
            self._set_up(outputs, 0 if shapes is None else shapes.shape[1])
        self._weights[:channels, :outputs] = frame
        self._crossed[0] = crossed
        if shapes is not None:
            self._shapes[:outputs] = shapes
        self._pool.run()
        rows = len(self._weights)
        sums = self._sums[:, : rows + 2 + crossed * outputs, :outputs]
        means = (sums.sum(axis=0) if len(sums) > 1 else sums[0]) / self._blocks.samples
        return Means(means[:channels], means[rows], means[rows + 1], means[rows + 2 :])

    def _set_up(self, outputs: int, parameters: int) -> None:
        """The parts depend on the data alone, so that the sums do not depend on the number of cores."""
        count, rows, _ = self._blocks.values.shape
        pairs = round(math.sqrt(count * BLOCK * (rows + 8) * rows / _PRODUCTS_FOR_TWO_PARTS))
        parts, width = min(max(2 * pairs, 1), count, _MOST_PARTS), outputs + -outputs % _TILE
        self._outputs = outputs
        self._weights, self._shapes = np.zeros((rows, width), np.float32), np.zeros((width, parameters))
        self._crossed, self._sums = np.zeros(1, bool), np.empty((parts, rows + 2 + width, width))
        scratch = aligned_zeros(SpinPool.size(parts), 3, rows + _TILE, ROW)
        job = (self._blocks.values, self._weights, self._shapes, self._crossed, scratch, self._sums)
        self._pool = SpinPool(self._kernel, job, parts)


@template
def fused_pass(score: Any, job: Pass, queue: Array, worker: int, posted: int) -> None:
    """The body of a `SpinPool`'s kernel. It fills each part's sums, whose rows are those of `Means`.

    `score(row, bends, shapes, output)` replaces BLOCK values of y by g(y), writes b(y) into `bends`, and
    returns the sums of G and b. G must be zero where y is, and so must b if its sum is used.
    """
    blocks, weights, shapes, flag, scratch, all_sums = job
    channels, width = weights.shape
    outputs, squares, bends = scratch[worker, 0], scratch[worker, 1], scratch[worker, 2]
    post(queue, posted)
    while True:  # Numba fails on an assignment within the condition
        part = next_part(queue, worker)
        if part < 0:
            break
        crossed, sums = flag[0], all_sums[part]
        for line in range(channels + 2 + crossed * width):
            for output in range(width):
                sums[line, output] = 0
        for index in range(part * len(blocks) // len(all_sums), (part + 1) * len(blocks) // len(all_sums)):
            for first in range(0, width, _TILE):
                _project(blocks[index], weights, first, outputs)
                for output in range(first, first + _TILE):
                    row = outputs[output - first]
                    for time in range(0, BLOCK * crossed, WIDTH):
                        store(squares, output * ROW + time, load(row, time) * load(row, time))
                    energy, bend = score(row, bends[output * crossed], shapes, output)
                    sums[channels, output] += energy
                    sums[channels + 1, output] += bend
                _correlate(blocks[index], outputs, first, sums)
            for first in range(0, width * crossed, _TILE):
                _correlate(squares[:width], bends[first:], first, sums[channels + 2 :])
        finish_part(queue)


@inline
def _project(block: Array, weights: Array, first: int, outputs: Array) -> None:
    zero = filled(0)
    for time in range(0, BLOCK, (4 if _DEEP else 2) * WIDTH):
        a = b = c = d = (zero, zero, zero, zero)
        for channel in range(len(block)):
            four = (
                weights[channel, first],
                weights[channel, first + 1],
                weights[channel, first + 2],
                weights[channel, first + 3],
            )
            a = _add_products(a, four, load(block, channel * ROW + time))
            b = _add_products(b, four, load(block, channel * ROW + time + WIDTH))
            if _DEEP:
                c = _add_products(c, four, load(block, channel * ROW + time + 2 * WIDTH))
                d = _add_products(d, four, load(block, channel * ROW + time + 3 * WIDTH))
        for output in range(_TILE):
            store(outputs, output * ROW + time, a[output])
            store(outputs, output * ROW + time + WIDTH, b[output])
            if _DEEP:
                store(outputs, output * ROW + time + 2 * WIDTH, c[output])
                store(outputs, output * ROW + time + 3 * WIDTH, d[output])


@inline
def _correlate(block: Array, scores: Array, first: int, sums: Array) -> None:
    in_fours = len(block) // 4 * 4 * _DEEP
    for channel in range(0, in_fours, 4):
        _correlate_tile(block[channel:], scores, first, sums[channel:], 4)
    for channel in range(in_fours, len(block), 2):
        _correlate_tile(block[channel:], scores, first, sums[channel:], 2)


@inline
def _correlate_tile(block: Array, scores: Array, first: int, sums: Array, channels: int) -> None:
    """The first two or four channels, with four scores."""
    zero = filled(0)
    a = b = c = d = (zero, zero, zero, zero)
    for time in range(0, BLOCK, WIDTH):
        four = (
            load(scores, time),
            load(scores, ROW + time),
            load(scores, 2 * ROW + time),
            load(scores, 3 * ROW + time),
        )
        a = _add_products(a, four, load(block, time))
        b = _add_products(b, four, load(block, ROW + time))
        if channels == 4:
            c = _add_products(c, four, load(block, 2 * ROW + time))
            d = _add_products(d, four, load(block, 3 * ROW + time))
    add_totals(sums[0], first, a)
    add_totals(sums[1], first, b)
    if channels == 4:
        add_totals(sums[2], first, c)
        add_totals(sums[3], first, d)


@inline
def _add_products(sums: Four, four: Four, vector: Vector) -> Four:
    return (
        sums[0] + four[0] * vector,
        sums[1] + four[1] * vector,
        sums[2] + four[2] * vector,
        sums[3] + four[3] * vector,
    )
