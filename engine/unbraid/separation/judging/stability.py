"""Whether the same components come back from other starts on resampled data, in the manner of Icasso."""

from dataclasses import dataclass, replace

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.sampling import spread
from unbraid.separation.judging.measures import weighed_channels
from unbraid.separation.screening.marks import exclusions_of
from unbraid.separation.screening.regions import cropped
from unbraid.separation.separator import Separator
from unbraid.separation.settings import SeparationSettings

RUNS = 12
_STRETCHES = 24
_MOST_VALUES = 1 << 22
_COVARIANCE_SAMPLES = 20_000


@dataclass(frozen=True, eq=False)
class Stability:
    """Run 0 is the result itself. Each other run's estimates are matched one to one with its components."""

    index: Array
    """For each component, up to 1: the mean likeness within its cluster, less that to the other clusters."""
    likeness: Array
    """Runs x components: the size of the correlation between each estimate and the result's component."""
    places: Array
    """Runs x components x 2: a map on which estimates lie close together if they are alike."""


def analyse_stability(separator: Separator, settings: SeparationSettings, runs: int = RUNS) -> Job[Stability]:
    """`settings` name the method that gave `separator`."""
    from scipy.optimize import linear_sum_assignment  # Slow to import, as is the solver.

    from unbraid.separation.run import Separation

    if runs < 2:
        raise InputError(f"A stability analysis needs 2 runs or more, not {runs}.")
    separator.require("stability")
    count = separator.count
    mixture = cropped(separator.aligned, settings.region) if settings.region else separator.aligned
    if (wanted := exclusions_of(mixture, settings).wanted) is not None:  # Resampling moves every span.
        mixture = replace(mixture, data=mixture.data[wanted], annotations=[])
    used = weighed_channels(separator.unmixing)
    sample = mixture.data[spread(range(mixture.samples), _COVARIANCE_SAMPLES)][:, used]
    covariance = np.cov(sample[np.isfinite(sample).all(axis=1)], rowvar=False)

    def standardised(unmixing: Array) -> Array:
        rows = unmixing[:, used]
        return np.asarray(rows / np.sqrt(np.vecdot(rows @ covariance, rows))[:, np.newaxis])

    estimates = [standardised(separator.unmixing)]
    random = np.random.default_rng(settings.random_state)
    again = replace(settings, n_components=count, region=None, mosaic=False, skip_spans=None)
    for run in range(runs):
        separation = Separation(
            _resampled(mixture, random), replace(again, random_state=int(random.integers(2**31)))
        )
        for _ in separation.steps():
            yield Progress("Checking stability", run / runs)
        rows = standardised(separation.separator_at(separation.trace[-1]).unmixing)
        estimates.append(
            rows[linear_sum_assignment(np.abs(estimates[0] @ covariance @ rows.T), maximize=True)[1]]
        )
    every = np.vstack(estimates)
    return _summary(np.abs(every @ covariance @ every.T), count)


def _resampled(mixture: Mixture, random: np.random.Generator) -> Mixture:
    """Stretches drawn with replacement, since neighbouring samples are alike. Of pictures, bands of rows."""
    shape = mixture.picture_shape
    lines = mixture.data.reshape(shape[0] if shape else mixture.samples, -1)
    wanted = min(len(lines), max(_MOST_VALUES // lines.shape[1], 256 * (1 if shape else mixture.channels)))
    length = max(wanted // _STRETCHES, min(32, wanted // 4), 1)
    starts = random.integers(len(lines) - length + 1, size=wanted // length)
    drawn = lines[(starts[:, np.newaxis] + np.arange(length)).ravel()]
    return replace(
        mixture, data=drawn.reshape(-1, mixture.channels), picture_shape=shape and (len(drawn), *shape[1:])
    )


def _summary(likeness: Array, count: int) -> Stability:
    runs = len(likeness) // count
    between = likeness.reshape(runs, count, runs, count).mean(axis=(0, 2))
    within = (between.diagonal() * runs - 1) / (runs - 1)
    outside = (between.sum(axis=0) - between.diagonal()) / max(count - 1, 1)
    # Classical scaling, of distances sqrt(1 - likeness).
    centred = likeness - likeness.mean(axis=0)
    values, vectors = np.linalg.eigh(centred - centred.mean(axis=1, keepdims=True))
    places = (vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))).reshape(runs, count, 2)
    return Stability(
        within - outside, likeness[:count].reshape(count, runs, count).diagonal(axis1=0, axis2=2), places
    )
