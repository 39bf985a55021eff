"""How near a tracker is to a known truth, and how fast it moves. Frames are components x channels."""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.dsp.sir import Scores


def largest_angle(frame: Array, other: Array) -> float:
    """In degrees, between the narrower of two spans and the other. The rows must be orthonormal."""
    narrow, wide = sorted((frame, other), key=len)
    outside = narrow - (narrow @ wide.conj().T) @ wide
    sine = np.sqrt(max(0.0, np.linalg.eigvalsh(outside @ outside.conj().T)[-1]))
    return float(np.degrees(np.arcsin(min(1.0, sine))))


def largest_turn(directions: Array, other: Array) -> float:
    """In degrees, between each row of unit length and its namesake."""
    chord = np.linalg.norm(directions - other, axis=1).max()
    return float(np.degrees(2 * np.arcsin(min(1.0, chord / 2))))


def mean_sir(unmixing: Array, true_mixing: Array) -> float:
    """In dB, for true sources of equal power: each output's strongest source over its others."""
    return float(Scores.of(np.square(np.abs(unmixing.conj() @ true_mixing.T))).sir.mean())
