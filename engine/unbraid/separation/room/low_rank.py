"""The full model: each source's spectrogram is a sum of a few spectra, and it leaks into every output.

The leak stands for echoes longer than the window. It makes each source's spatial covariance full in rank,
though W still diagonalises them all (FastMNMF; Sekiguchi and others, 2020).
"""

from dataclasses import dataclass

import numpy as np

from unbraid.compute.jit import kernel
from unbraid.compute.simd import WIDTH, filled, load, store, total
from unbraid.compute.threads import map_on_cores
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.dynamics.solver import Solver
from unbraid.separation.room.bins import Outputs
from unbraid.separation.room.descent import Descent

_LEAST_NOISE = 1e-6  # an output's mean power is near 1
_FIRST_NOISE = 0.3
_TINY = np.float32(1e-12)  # keeps factors clear of denormal numbers, which are slow
_SPECTRA = 32
_FIRST_LEAK = 0.02
_STEPS_BEFORE_STEERING = 5
_STEPS_TO_FIND_LEVELS = 8


@dataclass(frozen=True)
class LowRankModel:
    """With levels of sources x spectra x frames, the outputs' variances are gains @ spectra @ levels + noise."""

    spectra: Array
    """Sources x bins x spectra."""
    gains: Array
    """Outputs x sources."""
    noise: Array
    """Bins x outputs: steady variance that is no source's. It is learned only in outputs beyond the sources."""

    def copy(self) -> "LowRankModel":
        return LowRankModel(self.spectra.copy(), self.gains.copy(), self.noise.copy())

    def variances(self, power: Array) -> Array:
        """Sources x bins x frames, to explain outputs of this power. Each frame is fitted on its own."""
        sources, _, count = self.spectra.shape
        loudness = power[:, :sources].mean(axis=0) / self.spectra.mean(axis=1).sum(axis=1, keepdims=True)
        levels = np.repeat(loudness[:, np.newaxis] + _TINY, count, axis=1)
        for _ in range(_STEPS_TO_FIND_LEVELS):
            pulls = _Gradients(power, self.spectra @ levels, self.gains, self.noise).pulls
            _rescale(levels, self.spectra.mT @ pulls)
        return np.asarray(self.spectra @ levels)


class FastMnmf(Descent):
    """U = mean(|y|^2 / variance + log variance) - log |det W|^2, the negative log-likelihood."""

    def __init__(self, outputs: Outputs, sources: int, random: np.random.Generator, before: Solver) -> None:
        bins, channels, frames = outputs.power.shape
        self.outputs = outputs
        gains = np.where(np.eye(channels, sources), 1, _FIRST_LEAK).astype(np.float32)
        gains[sources:] = 1 / sources
        spectra = random.uniform(0.1, 1, (sources, bins, _SPECTRA)).astype(np.float32) / _SPECTRA
        noise = np.full((bins, channels), _LEAST_NOISE, np.float32)
        noise[:, sources:] = _FIRST_NOISE
        self.model = LowRankModel(spectra, gains, noise)
        envelopes = np.tensordot(outputs.bins.bin_weights, outputs.power[:, :sources], 1)[:, np.newaxis]
        self._levels = random.uniform(0.1, 1, (sources, _SPECTRA, frames)).astype(np.float32)
        self._levels *= np.sqrt(envelopes)
        self._steps = 0
        super().__init__(outputs, self._descend(), before)

    def _descend(self) -> float:
        self._steps += 1
        volume = self.outputs.log_volume
        parts = zip(*map_on_cores(self._refit, self.outputs.bands), strict=True)
        energy, on_levels, on_gains = (np.sum(part, axis=0) for part in parts)
        _rescale(self._levels, on_levels)
        if self._steps > _STEPS_BEFORE_STEERING:
            self.model.gains[:] *= np.sqrt(on_gains[0] / on_gains[1])
        return float(energy / self.outputs.power[:, 0].size - volume)

    def _refit(self, band: slice) -> tuple[float, Array, Array]:
        """Update a band's spectra and W. Return its energy, and its pulls on what all the bands share."""
        power, spectra, gains = self.outputs.power[band], self.model.spectra[:, band], self.model.gains
        noise, spare = self.model.noise[band], slice(len(spectra), None)
        _rescale(spectra, _Gradients(power, spectra @ self._levels, gains, noise).pulls @ self._levels.mT)
        gradients = _Gradients(power, spectra @ self._levels, gains, noise)
        raising, lowering = gradients.pulls_on_noise[:, :, spare]
        noise[:, spare] = np.maximum(noise[:, spare] * np.sqrt(raising / lowering), _LEAST_NOISE)
        energy = gradients.misfit - float(np.log(gradients.weights).sum())
        if self._steps > _STEPS_BEFORE_STEERING:
            self.outputs.steer(band, gradients.weights)
        return energy, spectra.mT @ gradients.pulls, gradients.pulls_on_gains


class _Gradients:
    """Outputs' power beside the sources' variances. A pull is a pair: the parts of -dU that raise and lower."""

    def __init__(self, power: Array, variances: Array, gains: Array, noise: Array) -> None:
        (bins, outputs, frames), sources = power.shape, len(variances)
        shapes = variances.shape, gains.shape, noise.shape, frames % WIDTH
        # The kernel checks no bounds, and the model may have come from a file.
        if shapes != ((sources, bins, frames), (outputs, sources), (bins, outputs), 0):
            raise InputError("The room's model is damaged: its parts do not fit together.")
        self.weights = np.empty_like(power)
        """1 over each output's variance."""
        self.pulls = np.empty((2, *variances.shape), np.float32)
        self.pulls_on_gains = np.zeros((2, *gains.shape))
        self.pulls_on_noise = np.empty((2, *noise.shape), np.float32)
        pulls = self.pulls, self.pulls_on_gains, self.pulls_on_noise
        self.misfit: float = _compare(power, variances, gains, noise, self.weights, pulls)


def _rescale(factor: Array, pulls: Array) -> None:
    """The multiplicative update, in place."""
    factor *= pulls[0] / (pulls[1] + _TINY)
    np.maximum(factor, _TINY, out=factor)


@kernel
def _compare(
    power: Array,
    variances: Array,
    gains: Array,
    noise: Array,
    weights: Array,
    pulls: tuple[Array, Array, Array],
) -> float:
    on_variances, on_gains, on_noise = pulls
    bins, outputs, frames = power.shape
    sources, second = len(variances), variances.size
    misfit = 0.0
    for bin in range(bins):
        for output in range(outputs):
            row = (bin * outputs + output) * frames
            ratios = raising = lowering = filled(0)
            for time in range(0, frames, WIDTH):
                variance = filled(noise[bin, output])
                for source in range(sources):
                    own = (source * bins + bin) * frames
                    variance = variance + gains[output, source] * load(variances, own + time)
                weight = 1 / variance
                store(weights, row + time, weight)
                ratio = weight * load(power, row + time)
                ratios, raising, lowering = ratios + ratio, raising + ratio * weight, lowering + weight
            misfit += total(ratios)
            on_noise[0, bin, output], on_noise[1, bin, output] = total(raising), total(lowering)
            for source in range(sources):
                own, gain = (source * bins + bin) * frames, gains[output, source]
                raising = lowering = filled(0)
                for time in range(0, frames, WIDTH):
                    down = load(weights, row + time)
                    up = down * down * load(power, row + time)
                    variance = load(variances, own + time)
                    raising, lowering = raising + up * variance, lowering + down * variance
                    up, down = gain * up, gain * down
                    if output:
                        up = up + load(on_variances, own + time)
                        down = down + load(on_variances, second + own + time)
                    store(on_variances, own + time, up)
                    store(on_variances, second + own + time, down)
                on_gains[0, output, source] += total(raising)
                on_gains[1, output, source] += total(lowering)
    return misfit
