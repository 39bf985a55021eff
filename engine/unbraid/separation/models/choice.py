"""Which source model suits each output, and how firmly the data then fixes it."""

from functools import cached_property

import numpy as np
from scipy import fft

from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.separation.models.density import FittedDensity
from unbraid.separation.models.likelihood import SourceModel
from unbraid.separation.models.local_variance import LocalVariance, in_bands, in_time_and_frequency
from unbraid.separation.whitening.blocks import BLOCK, Blocks

_LOWEST_SOUND_RATE = 4000
_MOST_SOUNDS = 32
_MOST_COLOURED = 128
_FEWEST_SOUND_SAMPLES = 4096
_SOUND_DIVERSITY = 100  # typical of speech and music, and far above what sensors show
_ABOVE_CHANCE = 2.0
_CORRELATION_LAGS = 64
_STRETCH_SAMPLES = 1 << 14


class OutputStatistics:
    """What the outputs of one frame are like. Each fact is worked out when it is first needed."""

    def __init__(self, blocks: Blocks, frame: Array) -> None:
        self._blocks = blocks
        self._frame = frame
        self._count = frame.shape[1]

    def models(self, model: str, mixture: Mixture) -> list[SourceModel]:
        """One model for each output."""
        if model != "auto":
            name = "density" if model == "differences" else model
            return [getattr(self, name)] * self._count
        if mixture.picture_shape:
            return [self.density] * self._count
        sounds = self._sounds(mixture.rate)
        if sounds.all():
            return [self.variance] * self._count
        coloured = self.gaussian & ~sounds
        if self._count > _MOST_COLOURED or not self._differ_in_colour(np.flatnonzero(coloured)):
            coloured[:] = False
        return [
            self.variance if sound else self.spectrum if colour else self.density
            for sound, colour in zip(sounds, coloured, strict=True)
        ]

    def leaks(self, models: list[SourceModel]) -> Array:
        """The expected share of output i's power in output j, from sampling error; 1 where nothing parts them."""
        curvature = np.empty((self._count, self._count))
        told_apart = np.zeros_like(curvature, bool)
        samples = np.empty(self._count)
        for model in dict.fromkeys(models):
            own = np.array([each is model for each in models])
            if isinstance(model, LocalVariance):
                curvature[:, own] = model.terms(self._frame).curvature[:, own]
                told_apart[:, own] = self._distinct(model, self._frame)[:, own]
                samples[own] = model.samples
            else:
                curvature[:, own] = self.density.information[own]
                told_apart[:, own] = ~self.gaussian[own]
                samples[own] = self._blocks.samples / self._correlation_time[own]
        excess = np.maximum(curvature * curvature.T - 1, 1e-9)
        leaks = np.where(told_apart | told_apart.T, np.minimum(curvature.T / excess / samples, 1), 1)
        np.fill_diagonal(leaks, 0)
        return leaks

    @cached_property
    def density(self) -> FittedDensity:
        return FittedDensity(self._blocks, self._frame)

    @cached_property
    def variance(self) -> LocalVariance:
        return in_time_and_frequency(self._blocks)

    @cached_property
    def spectrum(self) -> LocalVariance:
        return in_bands(self._blocks)

    @cached_property
    def gaussian(self) -> Array:
        """Whether each output is no further from Gaussian than a fit to Gaussian noise would leave it."""
        samples = np.minimum(self.density.fitted_samples, self._blocks.samples / self._correlation_time)
        # Slow outputs have few independent values, but what is new in each sample must be Gaussian as well.
        # The fit has not sought departures there, so they count for more.
        weight = np.where(self._correlation_time > 1.5, 3, 1)
        of_innovations = weight * _innovation_departure(self._stretches)
        departure = np.maximum(samples * self.density.departure, of_innovations)
        # The more Gaussian outputs there are, the further from Gaussian the fit can blend each by chance.
        gaussian = np.ones(self._count, bool)
        for _ in range(self._count):
            gaussian = departure < 35 + 4 * gaussian.sum()
        return gaussian

    @cached_property
    def _stretches(self) -> Array:
        """Stretches x outputs x consecutive samples."""
        frames = self._blocks.frames(1, _STRETCH_SAMPLES)[:, :, : self._blocks.samples]
        return np.asarray(self._frame.T.astype(np.float32) @ frames)

    @cached_property
    def _correlation_time(self) -> Array:
        return _correlation_time(self._stretches)

    def _distinct(self, model: LocalVariance, frame: Array) -> Array:
        return np.asarray(model.diversity(frame) - 1 > _ABOVE_CHANCE * (model.chance - 1))

    def _differ_in_colour(self, outputs: Array) -> bool:
        """Even blends of such sources have one colour, so their sums and differences are tried too."""
        if len(outputs) < 2:
            return False
        own = self._frame[:, outputs]
        trials = np.hstack([own, own + np.roll(own, 1, axis=1), own - np.roll(own, 1, axis=1)])
        return bool(self._distinct(self.spectrum, trials).any())

    def _sounds(self, rate: float | None) -> Array:
        """Whether each output is told from every other by when and where it is loud."""
        none = np.zeros(self._count, bool)
        small = self._count < 2 or self._blocks.samples < _FEWEST_SOUND_SAMPLES
        if small or self._count > _MOST_SOUNDS or (rate and rate < _LOWEST_SOUND_RATE):
            return none
        diversity = self.variance.diversity(self._frame)
        np.fill_diagonal(diversity, np.inf)
        weakest = diversity.min(axis=0)
        if not rate and np.median(weakest) < _SOUND_DIVERSITY:
            return none
        if weakest.min() > _SOUND_DIVERSITY:
            return ~none
        by_density = np.outer(self.density.information, self.density.information)
        return np.asarray(
            (diversity > _ABOVE_CHANCE * np.maximum(by_density, self.variance.chance)).all(axis=0)
        )


def _correlation_time(stretches: Array) -> Array:
    """How many neighbouring samples tell as much about each output's distribution as one on its own."""
    lags = fft.irfft((np.abs(fft.rfft(stretches, BLOCK)) ** 2).sum(axis=0))[:, :_CORRELATION_LAGS]
    return np.asarray(2 * (np.abs(lags / (lags[:, :1] + 1e-30)) ** 3).sum(axis=1) - 1).clip(1)


def _innovation_departure(stretches: Array) -> Array:
    """A chi-square test of the kurtosis of what each sample adds to the one before it."""
    earlier, later = stretches[:, :, :-1], stretches[:, :, 1:]
    carried = np.vecdot(earlier, later).sum(axis=0) / (np.vecdot(earlier, earlier).sum(axis=0) + 1e-30)
    innovations = later - carried[:, np.newaxis] * earlier
    squares, samples = innovations**2, innovations[:, 0].size
    kurtosis = samples * np.vecdot(squares, squares).sum(axis=0) / (squares.sum(axis=(0, 2)) ** 2 + 1e-30) - 3
    return np.asarray(samples / _correlation_time(innovations) * kurtosis**2 / 24)
