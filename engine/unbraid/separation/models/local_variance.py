"""Sources that are Gaussian within small groups of values, with a variance that differs from group to group.

The groups are patches of time and frequency, or whole bands of frequency.
A source that is quiet in a group shows exactly how much of the others has leaked into it.
"""

import itertools

import numpy as np

from unbraid.data.arrays import Array
from unbraid.dsp.stft import frame_spectra
from unbraid.separation.models.likelihood import SourceModel, Terms
from unbraid.separation.whitening.blocks import BLOCK, Blocks

_MOST_SAMPLES = 1 << 18
_BLOCKS_A_FRAME = 2
_BANDS = 40
_QUIET = 1e-7  # of the mean variance: keeps digital silence finite
_NOISE_MARGIN = 1000


class LocalVariance(SourceModel):
    def __init__(self, name: str, products: Array, sizes: Array, trust: Array | float = 1.0) -> None:
        """`products` is groups x channels x channels: the sums of z z^T over each group's `sizes` values."""
        self.name = name
        self.samples = int(sizes.sum())
        self._shares = sizes * trust / (sizes * trust).sum()
        self._covariances = products.reshape(len(products), -1) / sizes[:, np.newaxis]
        self._covariances += _QUIET * np.eye(products.shape[1]).ravel()
        freedom = np.maximum(sizes * 2 / 3, 3)  # the window makes neighbouring frequencies alike
        self.chance = float(self._shares @ (freedom / (freedom - 2))) ** 2
        """What `diversity` comes to for sources that this model cannot tell apart."""

    def terms(self, frame: Array) -> Terms:
        variances, size = self._variances(frame), len(frame)
        weights = self._shares[:, np.newaxis] / variances
        pull = frame.T @ np.matvec((weights.T @ self._covariances).reshape(-1, size, size), frame.T).T
        return Terms(self._shares @ np.log(variances) / 2, pull, variances.T @ weights)

    def diversity(self, frame: Array) -> Array:
        """For each pair of outputs: 1 if their variances rise and fall together, and more the less they do."""
        variances = self._variances(frame)
        ratios = variances.T @ (self._shares[:, np.newaxis] / variances)
        return np.asarray(ratios * ratios.T)

    def _variances(self, frame: Array) -> Array:
        """Groups x outputs."""
        return np.asarray(self._covariances @ (frame[:, np.newaxis] * frame).reshape(len(frame) ** 2, -1))


def in_time_and_frequency(blocks: Blocks) -> LocalVariance:
    spectra = _spectra(blocks).astype(np.float64)
    size = _group_size(blocks, 32)
    groups = spectra.reshape(*spectra.shape[:2], -1, size).swapaxes(1, 2)
    products = (groups @ groups.mT).reshape(-1, blocks.channels, blocks.channels)
    # Where only the sensors' noise is left, its correlations would be mistaken for leaks.
    powers = np.trace(products, axis1=1, axis2=2) + _QUIET
    trust = powers / (powers + _NOISE_MARGIN * np.quantile(powers, 0.1))
    return LocalVariance("variance", products, np.full(len(products), size), trust)


def in_bands(blocks: Blocks) -> LocalVariance:
    """Bands that are narrow at low frequencies, where sensors' spectra change fastest."""
    spectra = _spectra(blocks)
    frames, _, values = spectra.shape
    narrowest = min(-(-_group_size(blocks, 64) // frames), values)
    edges = [0]
    for edge in (values * np.linspace(0, 1, _BANDS + 1) ** 2).astype(int):
        if edge - edges[-1] >= narrowest:
            edges.append(edge)
    bands = [spectra[:, :, low:high].astype(np.float64) for low, high in itertools.pairwise(edges)]
    return LocalVariance(
        "spectrum", np.array([(b @ b.mT).sum(axis=0) for b in bands]), np.diff(edges) * frames
    )


def _group_size(blocks: Blocks, least: int) -> int:
    """A power of two, large enough that no mixture of the channels can vanish in a group by chance."""
    return min(max(least, 1 << (3 * blocks.channels - 1).bit_length()), BLOCK)


def _spectra(blocks: Blocks) -> Array:
    """Frames x channels x the real and imaginary parts of each frequency, scaled to keep the variance."""
    frames = blocks.frames(_BLOCKS_A_FRAME, _MOST_SAMPLES)
    length = frames.shape[2]
    taper = np.sin(np.linspace(0, np.pi, length, dtype=np.float32)) * np.float32(2 / length**0.5)
    return frame_spectra(frames, taper).view(np.float32)[:, :, 2:]
