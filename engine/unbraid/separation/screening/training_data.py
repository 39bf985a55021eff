"""The copy of a mixture that a matrix is learned from: screened, reduced to its sources and whitened."""

from dataclasses import dataclass, replace

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.separation.screening import differences, drift, rank
from unbraid.separation.screening.gaps import without_gaps
from unbraid.separation.screening.outliers import find_outliers
from unbraid.separation.whitening.blocks import Blocks
from unbraid.separation.whitening.spectrum import Spectrum, find_spectrum

_OUTLIER_ROUNDS = 3  # the largest glitches hide smaller ones


@dataclass(frozen=True, eq=False)
class TrainingData:
    """The samples to learn from. The input is never changed."""

    mixture: Mixture
    rows: Array | None
    """Where in the input each lay, if some have been left out."""
    mean: Array
    """Of the channels with their drift."""
    spectrum: Spectrum
    findings: list[Finding]
    blocks: Blocks | None = None
    """All its directions whitened, if that has been done on the way."""


@dataclass(frozen=True, eq=False)
class Subspace:
    """The directions that a frame turns in. The first three fields mean what they do in a `Separator`."""

    aligned: Mixture
    shifts: Array | None
    mean: Array
    spectrum: Spectrum
    """Of the screened channels, as they are before any differences are taken."""
    space: Spectrum
    samples: int
    suggested_count: int
    findings: list[Finding]
    scale: int | None = None
    """Of the pixel differences, if it was found from those."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Whitened(Subspace):
    """With the samples themselves, which `space` has whitened."""

    blocks: Blocks
    rows: Array | None
    """For signals, where in the input each lay, if some have been left out."""


def without_glitches_or_drift(data: TrainingData) -> Job[TrainingData]:
    samples, findings = data.mixture.samples, list(data.findings)
    data = yield from _without_outliers(data)
    mean, fast = data.spectrum.mean, None
    if data.blocks and data.blocks.channels == data.spectrum.rank > 1:
        fast = yield from drift.without_drift(data.mixture, data.rows, data.spectrum)
    if fast:
        data = replace(data, mixture=fast, blocks=None)
        data = replace(data, spectrum=(yield from find_spectrum(fast, standardise=True)))
        data = yield from _without_outliers(data)
        period = drift.cutoff_period(fast.rate)
        slow = f"below {fast.rate / period:.3g} Hz" if fast.rate else f"slower than {period} samples a cycle"
        message = f"The channels drift, so the fit ignored everything {slow}. The sources still contain it."
        findings.append(Finding("drift", message))
    if outliers := samples - data.mixture.samples:
        message = f"{outliers:,} extreme samples were left out of the fit, but not of the output."
        findings.append(Finding("outliers", message))
    return replace(data, mean=mean, findings=findings)


def _without_outliers(data: TrainingData) -> Job[TrainingData]:
    for _ in range(_OUTLIER_ROUNDS):
        if not 0 < data.spectrum.rank <= rank.MOST_COMPONENTS:
            break
        copy, space = data.mixture, data.spectrum.whitened()
        blocks = yield from Blocks.project(copy.data, space.mean, space.axes)
        outliers = find_outliers(blocks, space)
        if not outliers.size:
            return replace(data, blocks=blocks)
        rows = np.delete(np.arange(copy.samples) if data.rows is None else data.rows, outliers)
        copy = replace(copy, data=np.delete(copy.data, outliers, axis=0))
        spectrum = yield from find_spectrum(copy, standardise=True)
        data = replace(data, mixture=copy, rows=rows, spectrum=spectrum)
    return data


def whitened_differences(pictures: Mixture, space: Spectrum) -> Job[tuple[Mixture, Spectrum, int]]:
    """The differences at the clearest scale, what whitens them within `space`, and that scale."""
    scale = differences.clearest_scale(pictures, space.axes)
    copy, _ = yield from without_gaps(differences.differences(pictures, scale), [])
    within = yield from find_spectrum(Mixture(copy.data @ space.axes.T), standardise=False)
    rank.require_rank(pictures, within, space.rank)
    white = within.whitened()
    mean, patterns = space.patterns @ white.mean, space.patterns @ white.patterns
    return copy, replace(space, mean=mean, axes=white.axes @ space.axes, patterns=patterns), scale
