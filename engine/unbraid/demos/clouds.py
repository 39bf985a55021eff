"""Clouds of points in two and three channels, whose potentials can be drawn. They have no true sources."""

import numpy as np

from unbraid.data.mixture import Mixture

_SAMPLES = 6000


def ellipsoid() -> tuple[Mixture, None]:
    """Gaussian, with principal variances near 1, 0.55 and 0.15."""
    random = np.random.default_rng(0)
    axes = np.linalg.qr(random.standard_normal((3, 3)))[0]
    return Mixture(random.standard_normal((_SAMPLES, 3)) * np.sqrt([1, 0.55, 0.15]) @ axes), None


def crossed_arms() -> tuple[Mixture, None]:
    """A long and a short arm that are not at right angles, in noise: the ridges between them differ in height."""
    random = np.random.default_rng(0)
    turns = np.radians([0, 68])
    arms = np.column_stack([np.cos(turns), np.sin(turns)]) * [[4.0], [3.5]]
    signs = random.choice([-1, 0, 1], (_SAMPLES, 2), p=[0.02, 0.96, 0.02])
    bursts = signs * random.uniform(0.7, 1.3, (_SAMPLES, 2))
    return Mixture(bursts @ arms + 0.7 * random.standard_normal((_SAMPLES, 2))), None
