"""A recording as one small mixture for each frequency, and the outputs that a solver makes of them."""

from dataclasses import dataclass

import numpy as np

from unbraid.compute.jit import inline, kernel
from unbraid.compute.simd import WIDTH, filled, load, store, total
from unbraid.compute.threads import spans
from unbraid.data.arrays import Array
from unbraid.dsp.stft import power
from unbraid.geometry.stiefel import adjoint
from unbraid.separation.room.spectra import analyse, reader, whole_vectors

_LOADING = 1e-10
_FAINT = 1e-5  # of the mean bin's power
_VALUES_A_BAND = 1 << 16
_FEWEST_BINS_A_BAND = 32


@dataclass(frozen=True, eq=False)
class Basis:
    """Each bin's principal axes, as columns with the strongest first, and the deviation along each."""

    axes: Array
    deviations: Array

    @property
    def whitening(self) -> Array:
        return adjoint(self.axes / self.deviations[:, np.newaxis])


class Bins:
    """Each bin's channels, whitened. `voiced` is the share of the bins, from below, where sources are loud."""

    def __init__(self, sound: Array, window: int, overlap: float, voiced: float = 1.0) -> None:
        samples, channels = sound.shape
        count = whole_vectors(overlap * samples / window + channels)
        self.window = window
        self.share = window / samples
        """Of the recording, in one frame."""
        self.times = np.linspace(0, 1, count - channels)
        """The middles of the frames, as shares of the recording. One made-up frame a channel follows them."""
        starts = (self.times * samples).astype(np.intp) - window // 2
        spectra = analyse(reader(sound), window, np.pad(starts, (0, channels), "edge"))
        energies = power(spectra[:, :, :-channels]).sum(axis=(1, 2))
        # The made-up frames are faint clicks, so that no direction of any bin is quite empty.
        clicks = np.sqrt(_LOADING * (energies + _FAINT * energies.mean()))
        spectra[:, :, -channels:] = clicks[:, np.newaxis, np.newaxis] * np.eye(channels)

        precise = (spectra[band].astype(np.complex128) for band in spans(len(spectra), 128))
        variances, axes = np.linalg.eigh(np.concatenate([part @ adjoint(part) for part in precise]) / count)
        self.basis = Basis(axes[:, :, ::-1], np.sqrt(variances[:, ::-1]))
        self.white = self.basis.whitening.astype(np.complex64) @ spectra
        bin_weights = energies / (energies + _FAINT * energies.mean())
        bin_weights[round(voiced * len(bin_weights)) :] = 0
        self.bin_weights = (bin_weights / bin_weights.sum()).astype(np.float32)
        """How much each bin counts in a source's envelope. They add up to 1, and are 0 in empty bins."""

    def first_frames(self, sources: int) -> Array:
        """Where to start: outputs nearest to the microphones, or, for fewer sources, the strongest axes."""
        axes = self.basis.axes
        channels = axes.shape[1]
        return adjoint(axes) if sources == channels else np.broadcast_to(np.eye(channels) + 0j, axes.shape)


class Outputs:
    """y = W^H z in every bin, kept in step with W. Bands of bins can be worked on side by side."""

    def __init__(self, bins: Bins, frames: Array) -> None:
        self.bins = bins
        self.rows = np.ascontiguousarray(adjoint(frames), np.complex64)
        """W^H."""
        values = self.rows @ bins.white
        self.power = power(values)
        self._parts = np.stack([values.real, values.imag], axis=2)
        self._log_volumes = 2 * np.linalg.slogdet(self.rows)[1].astype(float)
        self.bands = spans(len(values), max(_VALUES_A_BAND // values[0].size, _FEWEST_BINS_A_BAND))

    @property
    def frames(self) -> Array:
        """A copy of W, with columns of unit length."""
        return adjoint(self.rows / np.linalg.norm(self.rows, axis=2, keepdims=True))

    @property
    def image_gains(self) -> Array:
        """Bins x outputs: the power at the microphones that a unit of each output's power stands for."""
        patterns = self.bins.basis.deviations[:, :, np.newaxis] * np.linalg.inv(self.rows)
        return np.asarray(power(patterns).sum(axis=1))

    @property
    def log_volume(self) -> float:
        """The mean of log |det W|^2."""
        return float(self._log_volumes.mean())

    def steer(self, band: slice, weights: Array) -> None:
        """Lower mean(weights |y|^2) - log |det W|^2, moving only the leading outputs that have weights.

        Weights are bins (or 1, for all of them) x outputs x frames.
        """
        _steer(self._parts[band], weights, self.rows[band], self.power[band], self._log_volumes[band])

    def reorder(self, orders: Array) -> None:
        """Put each bin's leading outputs in the order given for it."""
        count = orders.shape[1]
        moved = np.flatnonzero((orders != np.arange(count)).any(axis=1))
        for values in (self.rows, self.power, self._parts):
            values[moved, :count] = values[moved[:, np.newaxis], orders[moved]]


@kernel
def _steer(parts: Array, weights: Array, rows: Array, power: Array, log_volumes: Array) -> None:
    """Iterative source steering (Scheibler and Ono, 2020): take each output out of the others, then scale it."""
    bins, channels, frames = power.shape
    outputs = weights.shape[1]
    for bin in range(bins):
        first, first_weight = bin * channels, bin % len(weights) * outputs
        for source in range(outputs):
            at = (first + source) * 2 * frames
            for turn in range(1, outputs + 1):
                target = (source + turn) % outputs
                to = (first + target) * 2 * frames
                real, imaginary, size = _moments(parts, to, at, weights, (first_weight + target) * frames)
                if target == source:
                    scale = (frames / size) ** 0.5
                    log_volumes[bin] += 2 * np.log(scale)
                    real, imaginary = 1 - scale, 0.0
                else:
                    real, imaginary = real / size, imaginary / size
                _subtract(parts, to, at, real, imaginary, power, (first + target) * frames)
                for column in range(channels):
                    rows[bin, target, column] -= complex(real, imaginary) * rows[bin, source, column]


@inline
def _moments(
    parts: Array, target: int, source: int, weights: Array, weight: int
) -> tuple[float, float, float]:
    """The weighted sums of target times conjugate source, real and imaginary, and of |source|^2."""
    frames = parts.shape[3]
    real = imaginary = size = filled(0)
    for time in range(0, frames, WIDTH):
        a, b = load(parts, source + time), load(parts, source + frames + time)
        c, d = load(parts, target + time), load(parts, target + frames + time)
        w = load(weights, weight + time)
        real = real + w * (a * c + b * d)
        imaginary = imaginary + w * (a * d - b * c)
        size = size + w * (a * a + b * b)
    return total(real), total(imaginary), total(size) + 1e-20


@inline
def _subtract(
    parts: Array, target: int, source: int, real: float, imaginary: float, power: Array, at: int
) -> None:
    frames = parts.shape[3]
    for time in range(0, frames, WIDTH):
        a, b = load(parts, source + time), load(parts, source + frames + time)
        c = load(parts, target + time) - (real * a - imaginary * b)
        d = load(parts, target + frames + time) - (real * b + imaginary * a)
        store(parts, target + time, c)
        store(parts, target + frames + time, d)
        store(power, at + time, c * c + d * d)
