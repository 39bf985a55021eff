"""What the rules of a comparison have in common: a potential made from the data, and a measure of success."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from unbraid.comparison.settings import ComparisonSettings
from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.dsp.sir import ratio_db
from unbraid.dynamics.potential import Landscape
from unbraid.separation.judging.measures import SignalToInterference, check_truth
from unbraid.separation.methods.settings import SharedSettings
from unbraid.separation.potentials.kurtosis import Kurtosis, SignedKurtosis
from unbraid.separation.potentials.log_cosh import LogCosh
from unbraid.separation.potentials.variance import OrderedVariance
from unbraid.separation.screening.outcome import Screening
from unbraid.separation.whitening.blocks import Blocks
from unbraid.separation.whitening.spectrum import Spectrum

_CONTRASTS: dict[str, Callable[[Blocks], Landscape]] = {
    "ica": LogCosh,
    "kurtosis": Kurtosis,
    "most": partial(SignedKurtosis, sign=1.0),
    "least": partial(SignedKurtosis, sign=-1.0),
}
_SKETCH_SAMPLES = 1 << 16


@dataclass(frozen=True, eq=False)
class SharedProblem:
    mixture: Mixture
    """With any shifts between its channels undone."""
    mean: Array
    space: Spectrum
    """The p directions that W turns in."""
    outputs: int
    landscape: Callable[[], Landscape]
    """Makes a new one for each rule, since a potential may learn as it goes."""
    sketch: Landscape
    """The potential of one column, from few enough samples to be drawn."""
    sir: Callable[[Array], float] | None
    """Of a frame, where the true sources are known."""
    findings: list[Finding]


def pose(mixture: Mixture, settings: ComparisonSettings, truth: Mixture | None) -> Job[SharedProblem]:
    """The data is screened as for a separation."""
    if truth:
        check_truth(mixture, truth)
    if settings.potential in _CONTRASTS:
        return (yield from _independent(mixture, settings, truth))
    return (yield from _principal(mixture, settings, truth))


def _independent(mixture: Mixture, settings: ComparisonSettings, truth: Mixture | None) -> Job[SharedProblem]:
    extracts = settings.potential in ("most", "least")
    screening = Screening(mixture, SharedSettings(n_components=settings.n_components))
    copy = yield from screening.whitened(keep_all=extracts)
    contrast, few = _CONTRASTS[settings.potential], copy.blocks
    while few.samples > _SKETCH_SAMPLES:
        few = few.every(2)
    return SharedProblem(
        mixture=copy.aligned,
        mean=copy.mean,
        space=copy.space,
        outputs=(settings.n_components or 1) if extracts else copy.space.rank,
        landscape=partial(contrast, copy.blocks),
        sketch=contrast(few),
        sir=_against_truth(copy.aligned, truth, copy.space) if truth else None,
        findings=mixture.findings + copy.findings,
    )


def _principal(mixture: Mixture, settings: ComparisonSettings, truth: Mixture | None) -> Job[SharedProblem]:
    outputs, minor = settings.n_components or 1, settings.potential == "mca"
    axes = yield from Screening(mixture, SharedSettings(n_components=outputs)).principal_axes()
    space = axes.space
    return SharedProblem(
        mixture=mixture,
        mean=axes.mean,
        space=space,
        outputs=outputs,
        landscape=partial(OrderedVariance, space.variances, outputs, minor),
        sketch=OrderedVariance(space.variances, 1, minor),
        sir=_against_truth(mixture, truth, space)
        if truth
        else partial(_against_axes, space.variances, minor),
        findings=mixture.findings + axes.findings,
    )


def _against_truth(mixture: Mixture, truth: Mixture, space: Spectrum) -> Callable[[Array], float]:
    measure = SignalToInterference(mixture, truth.data, np.asarray(space.axes.any(axis=0)))
    return lambda frame: measure(frame.T @ space.axes)


def _against_axes(variances: Array, minor: bool, frame: Array) -> float:
    """The mean SIR when the true sources are the exact components, each wanted in its own output."""
    powers = (variances[:, np.newaxis] * frame**2)[:: -1 if minor else 1]
    wanted = powers.diagonal().copy()
    np.fill_diagonal(powers, 0)
    return float(ratio_db(wanted, powers.sum(axis=0)).sum()) / len(wanted)
