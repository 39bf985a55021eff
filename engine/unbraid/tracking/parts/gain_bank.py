"""How the body chooses its memory and friction: it copies the best predictor in a bank of alpha-beta filters.

Each filter is a linearised twin of one component, with its own gain (alpha), kick (beta) and friction. It is
held as an offset from the body, on a count sketch of at most 32 channels, so all of them together cost little
and never see the samples. A filter's score is how much lower its residual would have been than the body's.
"""

from typing import NamedTuple

import numpy as np

from unbraid.compute.blas import clear, dot
from unbraid.compute.jit import inline, subroutine
from unbraid.data.arrays import Array

_TUNING = np.dtype([("gain", np.float32), ("kick", np.float32), ("friction", np.float32)])
_GAINS = 0.7 / 1.55 ** np.arange(16)
_SKETCH = 32
_SCORE_MEMORIES = 8.0
"""Scores fade over this many of the body's memories."""
_ACTIVE_RANGE = 3.0
"""A filter whose gain differs from the body's by this factor is idle, at no cost, until it is needed."""
_KEPT_ACTIVE = (0, 3, 6, 9)
"""Except that these damped ones stay active beside a slower body, in case the data suddenly quickens."""
_HANDICAP, _HYSTERESIS = 0.4, 0.1
"""In mean squared pulls: how far behind a filter starts, and the lead it needs, so that none wins by chance."""


class GainBank(NamedTuple):
    tunings: Array
    """A record of `gain`, `kick` and `friction` for each filter."""
    chosen: Array
    """For each component, the filter whose tuning it has."""
    active: Array
    scores: Array
    noise: Array
    offsets: Array
    """Components x (filters x sketch): each filter's position less the body's."""
    velocity_offsets: Array
    signs: Array
    sketches: Array


def new_gain_bank(frame: Array, gain: float | None) -> GainBank:
    """Given a `gain`, they differ only in friction."""
    count, channels = frame.shape
    gains = _GAINS if gain is None else np.array([min(gain, _GAINS[0])])
    damped = [gains, gains**2 / 4, np.minimum(1, 3 * gains)]
    lightly_damped = [gains, gains**2 / 4, gains / 16]
    undamped = [gains, gains**2 / (1.1 + gains), np.zeros_like(gains)]
    tunings = np.hstack([damped, lightly_damped, undamped]).ravel("F").astype(np.float32).view(_TUNING)
    sketch, filters = min(channels, _SKETCH), len(tunings)
    single = np.complex64 if np.iscomplexobj(frame) else np.float32
    return GainBank(
        tunings=tunings,
        chosen=np.zeros(count, np.int64),
        active=np.zeros((count, filters), bool),
        scores=np.zeros((count, filters)),
        noise=np.zeros(count),
        offsets=np.zeros((count, sketch * filters), single),
        velocity_offsets=np.zeros((count, sketch * filters), single),
        signs=np.random.default_rng(0).choice([-1.0, 1.0], channels),
        sketches=np.zeros((2, sketch), single),
    )


@subroutine
def step_gain_bank(bank: GainBank, j: int, pull: Array, velocity: Array, stiffness: float) -> None:
    """Step the filters of component j as the body is about to step, and choose its next tuning.

    A filter at offset e feels the pull less `stiffness` x e.
    """
    tunings, firm = bank.tunings, np.float32(stiffness)
    own, scores, active = bank.chosen[j], bank.scores[j], bank.active[j]
    gain, kick, friction = tunings[own].gain, tunings[own].kick, tunings[own].friction
    pulls, speeds = bank.sketches[0], bank.sketches[1]
    _sketch(pulls, pull, bank.signs)
    _sketch(speeds, velocity, bank.signs)
    bank.noise[j] += max(gain, 1 / 32) * (dot(pulls, pulls).real - bank.noise[j])
    noise, kept = bank.noise[j], 1 - gain / _SCORE_MEMORIES
    for s in range(len(tunings)):
        its_gain = tunings[s].gain
        is_near = its_gain < gain * _ACTIVE_RANGE or s in _KEPT_ACTIVE
        was_active, active[s] = active[s], is_near and its_gain * _ACTIVE_RANGE > gain
        if not active[s]:
            continue
        offsets, drifts = bank.offsets[j, s * len(pulls) :], bank.velocity_offsets[j, s * len(pulls) :]
        if not was_active:
            scores[s] = 0.0 if s == own else _HANDICAP * noise
            clear(offsets[: len(pulls)])
            clear(drifts[: len(pulls)])
        its_kick, its_friction, loss = tunings[s].kick, tunings[s].friction, np.float32(0)
        for i in range(len(pulls)):
            offset, drift, felt, speed = offsets[i], drifts[i], pulls[i], speeds[i]
            its_pull = felt - firm * offset
            loss -= (np.conj(offset) * (felt + its_pull)).real
            drift += its_kick * its_pull - its_friction * (speed + drift) - (kick * felt - friction * speed)
            offsets[i], drifts[i] = offset + drift + its_gain * its_pull - gain * felt, drift
        scores[s] = kept * scores[s] + loss
    bank.chosen[j] = _winner(scores, active, own, _HYSTERESIS * noise)


@inline
def _winner(scores: Array, active: Array, own: int, lead: float) -> int:
    """Also sets the winner's score to zero, and the others' to match."""
    best, to_beat = own, scores[own] - lead
    for s in range(len(scores)):
        if active[s] & (scores[s] < to_beat):
            best, to_beat = s, scores[s]
    least = scores[best]
    for s in range(len(scores)):
        scores[s] -= least if active[s] else 0.0
    return best


@subroutine
def reset_gain_bank(bank: GainBank, gain: float) -> None:
    """Make every filter idle, and give the body a damped tuning with at most this gain."""
    choice = 0
    while choice + 1 < len(bank.tunings) // 3 and bank.tunings[choice].gain > gain:
        choice += 1
    for j in range(len(bank.chosen)):
        bank.chosen[j] = choice
        clear(bank.active[j])


@inline
def _sketch(sketch: Array, values: Array, signs: Array) -> None:
    """Fold the channels with random signs, which keeps inner products on average."""
    clear(sketch)
    for start in range(0, len(values), len(sketch)):
        part, flips = values[start:], signs[start:]
        for i in range(min(len(sketch), len(part))):
            sketch[i] += flips[i] * part[i]
