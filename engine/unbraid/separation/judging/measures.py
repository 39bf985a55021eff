"""How well an unmixing matrix separates. Each measure is set up once and is then cheap to ask."""

from typing import NamedTuple

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.sampling import spread
from unbraid.dsp.sir import Scores
from unbraid.separation.screening.delays import is_delayed
from unbraid.separation.separator import Separator

_LEAST_EXPLAINED = 0.01


def scores_of(separator: Separator, truth: Mixture) -> Scores:
    check_truth(separator.aligned, truth)
    return separator.scorer(truth)(separator)


def weighed_channels(unmixing: Array) -> Array:
    """Marks the channels that count in any output."""
    return np.asarray(unmixing.any(axis=0))


def check_truth(mixture: Mixture, truth: Mixture) -> None:
    """Raise `InputError` unless these can be the mixture's sources."""
    if problem := _mismatch(mixture, truth):
        name = f"{truth.title}: the" if truth.paths else "The"
        raise InputError(f"{name} true sources {problem}.")


def _mismatch(mixture: Mixture, truth: Mixture) -> str | None:
    reshaped = truth.picture_shape and truth.picture_shape != mixture.picture_shape
    if truth.rate and mixture.rate and not np.isclose(truth.rate, mixture.rate):
        return f"are sampled at {truth.rate:,g} Hz, but the mixture at {mixture.rate:,g} Hz"
    if reshaped or truth.samples != mixture.samples:
        return f"have {_extent(truth)}, but the mixture has {_extent(mixture)}"
    if truth.channels < 2:
        return "must be two or more, since interference is what the others leave in each"
    data, sources = _sampled(mixture, 1 << 20, truth=truth.data)
    if len(data) <= truth.channels + 1:
        return "and the mixture have too few samples without gaps in common"
    if flat := [name for name, span in zip(truth.names, np.ptp(sources, axis=0), strict=True) if not span]:
        return f"must vary, but {flat[0]} is flat"
    data, sources = _standardised(data), _standardised(sources)
    explained = (sources @ np.linalg.lstsq(sources, data)[0]).var(axis=0).max()
    by_chance = min(_LEAST_EXPLAINED + 3 * truth.channels / len(data), 0.5)
    if explained < by_chance and not is_delayed(mixture.data, mixture.rate):
        return "are not found in the mixture: they must be the same recordings, starting at the same moment"
    return None


def _extent(mixture: Mixture) -> str:
    if not mixture.picture_shape:
        return f"{mixture.samples:,} samples"
    height, width, *colours = mixture.picture_shape
    return f"{width} x {height} {'colour' if colours else 'grey'} pixels"


class Counterpart(NamedTuple):
    place: int
    is_opposed: bool
    is_sure: bool
    """Whether each is mostly made of the other."""


def counterparts(earlier: Separator, later: Separator) -> list[Counterpart]:
    """For each earlier component, the later one that is most like it. None are known without patterns."""
    if not (earlier.can("patterns") and later.can("patterns")):
        return []
    gains = earlier.unmixing @ later.mixing
    shares = np.abs(gains * (later.unmixing @ earlier.mixing).T)
    return [
        Counterpart(int(place), bool(gains[each, place] < 0), bool(shares[each, place] > 0.5))
        for each, place in enumerate(shares.argmax(axis=1))
    ]


class SignalToInterference:
    """The outputs' mean SIR in dB: the power of each one's strongest true source over that of the others."""

    def __init__(self, mixture: Mixture, truth: Array, used: Array | None = None) -> None:
        """`used` marks the channels that have any weight. Gaps in the others do not matter."""
        data, sources = _sampled(mixture, 1 << 22, used, truth)
        sources = _standardised(sources)
        self._mixing = np.linalg.lstsq(sources, data)[0].T
        noise = (data - sources @ self._mixing.T) / np.sqrt(len(data))
        self._noise = np.linalg.qr(noise, mode="r")  # The same powers, from fewer rows.

    def __call__(self, unmixing: Array) -> float:
        return float(self.scores(unmixing).sir.mean())

    def scores(self, unmixing: Array) -> Scores:
        noise = np.square(self._noise @ unmixing.T).sum(axis=0)
        return Scores.of(np.square(unmixing @ self._mixing), noise)


class Dependence:
    """A blind measure, from 0 to 1: how far pairs of outputs, and their magnitudes, still move together.

    It is the root mean square of those correlations, less what chance gives. One output has no pairs: NaN.
    """

    def __init__(self, mixture: Mixture, used: Array | None = None) -> None:
        self._data, _ = _sampled(mixture, 1 << 18, used)

    def __call__(self, unmixing: Array) -> float:
        count, samples = min(len(unmixing), 256), len(self._data)
        if count < 2 or samples < 2:
            return np.nan
        outputs = unmixing[:count] @ self._data.T
        products = outputs @ outputs.T
        sizes = np.abs(outputs, out=outputs)
        sizes -= sizes.mean(axis=1, keepdims=True)
        beyond_chance = 0.0
        for correlations in map(_pair_correlations, (products, sizes @ sizes.T)):
            beyond_chance += max(0.0, np.mean(np.square(correlations)) - 1 / samples)
        return float(np.sqrt(beyond_chance / 2))


def _sampled(
    mixture: Mixture, most_values: int, used: Array | None = None, truth: Array | None = None
) -> tuple[Array, Array]:
    """Centred rows without gaps, and the same rows of `truth`. Channels that are not `used` hold zeros."""
    rows = spread(range(mixture.samples), max(64, min(most_values // mixture.channels, most_values // 16)))
    data = mixture.data[rows].astype(np.float64)
    sources = np.empty((len(rows), 0)) if truth is None else truth[rows].astype(np.float64)
    data[:, ~(np.isfinite(data).mean(axis=0) > 0.5 if used is None else used)] = 0
    whole = np.isfinite(data).all(axis=1) & np.isfinite(sources).all(axis=1)
    data = data[whole]
    return data - data.sum(axis=0) / max(1, len(data)), sources[whole]


def _pair_correlations(products: Array) -> Array:
    """From the sums of products of centred signals."""
    lengths = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), 1))
    return np.asarray((products / np.outer(lengths, lengths))[np.triu_indices(len(products), 1)])


def _standardised(values: Array) -> Array:
    deviations = values.std(axis=0)
    standardised: Array = (values - values.mean(axis=0)) / np.where(deviations > 0, deviations, 1)
    return standardised
