"""How many sources stand above the sensors' noise."""

import numpy as np

from unbraid.data.mixture import Mixture
from unbraid.data.sampling import spread
from unbraid.separation.whitening.spectrum import Spectrum

_MOST_SAMPLES = 8192
_WHITE = 0.15  # the most correlation between neighbouring samples
_LEAST_STEP = 2.0
_FAINT_IN_A_PICTURE = 0.02


def count_sources(mixture: Mixture, spectrum: Spectrum) -> int:
    """The number of directions above a floor of white noise. One Gaussian direction may as well be a source."""
    eigenvalues, turn = spectrum.strengths()
    rank = spectrum.rank
    neighbour = mixture.picture_shape[2] if mixture.picture_shape and len(mixture.picture_shape) > 2 else 1
    rows = spread(range(mixture.samples - neighbour), _MOST_SAMPLES)
    axes = turn @ spectrum.whitened().axes
    values, next_values = (axes @ (mixture.data[at] - spectrum.mean).T for at in (rows, rows + neighbour))
    squares = values**2
    power, error = squares.mean(axis=1) + 1e-12, len(rows) ** -0.5
    white = np.abs((values * next_values).mean(axis=1)) < (_WHITE + 3 * error) * power
    if mixture.picture_shape:  # no scene is white
        noise = white & (eigenvalues < _FAINT_IN_A_PICTURE * eigenvalues[0])
        return int(np.flatnonzero(~noise)[-1]) + 1
    noise = white & (np.abs((squares**2).mean(axis=1) / power**2 - 3) < 4 * 24**0.5 * error)
    if noise.all():
        return rank
    for count in range(int(np.flatnonzero(~noise)[-1]) + 1, rank - 1):
        step, unevenness = eigenvalues[count - 1] / eigenvalues[count], eigenvalues[count] / eigenvalues[-1]
        if step > _LEAST_STEP * unevenness and unevenness < 2 * (rank - count - 1):
            return count
    return rank
