"""What the rules of a comparison have in common: a potential made from the data, and a measure of success."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from unbraid.comparison.settings import ComparisonSettings
from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.dsp.sir import ratio_db
from unbraid.dynamics.potential import Landscape
from unbraid.separation.judging.measures import SignalToInterference, check_truth, weighed_channels
from unbraid.separation.methods.settings import SharedSettings
from unbraid.separation.potentials.kurtosis import Kurtosis, SignedKurtosis
from unbraid.separation.potentials.log_cosh import LogCosh
from unbraid.separation.potentials.variance import OrderedVariance
from unbraid.separation.screening.outcome import Screening
from unbraid.separation.screening.training_data import Subspace
from unbraid.separation.whitening.blocks import Blocks

_CONTRASTS: dict[str, Callable[[Blocks], Landscape]] = {
    "ica": LogCosh,
    "kurtosis": Kurtosis,
    "most": partial(SignedKurtosis, sign=1.0),
    "least": partial(SignedKurtosis, sign=-1.0),
}
_SKETCH_SAMPLES = 1 << 16


class SharedProblem(NamedTuple):
    subspace: Subspace
    outputs: int
    landscape: Callable[[], Landscape]
    """Makes a new one for each rule, since a potential may learn as it goes."""
    sketch: Landscape
    """The potential of one column, from few enough samples to be drawn."""
    sir: Callable[[Array], float] | None = None
    """Of a frame, where the true sources are known."""


def pose(mixture: Mixture, settings: ComparisonSettings, truth: Mixture | None) -> Job[SharedProblem]:
    """The data is screened as for a separation."""
    if truth:
        check_truth(mixture, truth)
    problem = yield from (_independent if settings.potential in _CONTRASTS else _principal)(mixture, settings)
    if not truth:
        return problem
    axes = problem.subspace.space.axes
    measure = SignalToInterference(problem.subspace.aligned, truth.data, weighed_channels(axes))
    return problem._replace(sir=lambda frame: measure(frame.T @ axes))


def _independent(mixture: Mixture, settings: ComparisonSettings) -> Job[SharedProblem]:
    extracts = settings.potential in ("most", "least")
    screening = Screening(mixture, SharedSettings(n_components=settings.n_components))
    white = yield from screening.whitened(keep_all=extracts)
    contrast, few = _CONTRASTS[settings.potential], white.blocks
    while few.samples > _SKETCH_SAMPLES:
        few = few.every(2)
    outputs = (settings.n_components or 1) if extracts else white.space.rank
    return SharedProblem(white, outputs, partial(contrast, white.blocks), contrast(few))


def _principal(mixture: Mixture, settings: ComparisonSettings) -> Job[SharedProblem]:
    outputs, minor = settings.n_components or 1, settings.potential == "mca"
    axes = yield from Screening(mixture, SharedSettings(n_components=outputs)).principal_axes()
    variances = axes.space.variances
    landscape, sketch = (
        partial(OrderedVariance, variances, outputs, minor),
        OrderedVariance(variances, 1, minor),
    )
    return SharedProblem(axes, outputs, landscape, sketch, partial(_against_axes, variances, minor))


def _against_axes(variances: Array, minor: bool, frame: Array) -> float:
    """The mean SIR when the true sources are the exact components, each wanted in its own output."""
    powers = (variances[:, np.newaxis] * frame**2)[:: -1 if minor else 1]
    wanted = powers.diagonal().copy()
    np.fill_diagonal(powers, 0)
    return float(ratio_db(wanted, powers.sum(axis=0)).sum()) / len(wanted)
