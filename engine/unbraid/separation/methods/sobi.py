"""Second-order blind identification (Belouchrani, Abed-Meraim, Cardoso and Moulines, 1997).

Independent sources are uncorrelated at every lag. After whitening, the frame that makes all the lagged
covariances diagonal at once therefore separates them, provided that their spectra differ.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.progress import Job, Progress
from unbraid.data.settings import setting
from unbraid.dynamics.potential import Evaluation, Potential
from unbraid.separation.methods.frame import FrameMethod
from unbraid.separation.methods.settings import SharedSettings

if TYPE_CHECKING:
    from unbraid.data.arrays import Array
    from unbraid.dynamics.driver import Stage
    from unbraid.separation.screening.training_data import Whitened

_CHUNK_SAMPLES = 4096
_MOST_VALUES = 1 << 26  # in all the lagged covariances
_SPECTRUM_SAMPLES = 1 << 16
_LEAST_STIFFNESS = 1e-12


@dataclass(frozen=True)
class SobiSettings(SharedSettings):
    lags: int = setting(
        50,
        advanced=True,
        limits=(1, 1000),
        help="For SOBI: compare the channels at every lag from 1 to this many samples. Slow sources need more.",
    )


class Sobi(FrameMethod):
    name = "sobi"
    summary = "finds sources whose spectra differ, even Gaussian ones"
    record = SobiSettings
    ignores = frozenset({"region", "mosaic"})
    warnings = frozenset({"alike", "short", "more-sources", "delayed"})
    alike = Finding(
        "alike",
        "Sources {} have spectra too alike for SOBI to tell apart, as white ones do: each may be a blend of them. "
        "Try the ica method, or more lags for slow sources and fewer for a short recording.",
    )
    models: ClassVar[Mapping[str, str]] = {"autocorrelation": "how each one follows from its own past"}

    settings: SobiSettings
    subspace: Whitened

    def stages(self) -> Iterator[Progress | Stage]:
        title, lags = self.mixture.title, self.settings.lags
        if self.mixture.picture_shape:
            raise InputError(f"{title}: the sobi method is for signals in time. For pictures, use ica.")
        self.subspace = yield from self.screening.whitened()
        size, samples = self.subspace.space.rank, self.subspace.samples
        if lags > (most := max(1, min(samples // 2, _MOST_VALUES // size**2))):
            raise InputError(f"{title}: {size} sources in {samples:,} samples allow {most} lags, not {lags}.")
        self._covariances = yield from lagged_covariances(self.subspace, lags)
        yield self.settling(OffDiagonal(self._covariances), size)

    def leaks(self, frame: Array) -> tuple[list[str], Array]:
        """By Bartlett's formulae, which give the sampling error of correlations from the outputs' spectra."""
        import numpy as np

        spectra, samples, count = self._spectra(frame), self.subspace.samples, len(frame)
        own = ((self._covariances @ frame) * frame).sum(axis=1).T
        waves = np.cos(np.outer(np.arange(own.shape[1]) + 1, np.linspace(0, np.pi, spectra.shape[1])))
        distances, leaks = np.empty((2, count, count))
        for each, differences in enumerate(row - own for row in own):
            # The error in a pair's angle is a filtered product of the two outputs. Whitening adds its own.
            distances[each] = np.vecdot(differences, differences)
            gains = differences @ waves - np.vecdot(differences, own[each] + own)[:, np.newaxis] / 2
            gains /= distances[each, :, np.newaxis] + _LEAST_STIFFNESS
            leaks[each] = (spectra[each] * spectra * (gains**2 + 0.25)).mean(axis=1) / samples
        leaks = np.where(_alike(distances, spectra, own, waves, samples), 1, np.minimum(leaks, 1))
        np.fill_diagonal(leaks, 0)
        return ["autocorrelation"] * count, leaks

    def _spectra(self, frame: Array) -> Array:
        """Outputs x frequencies, each with a mean of 1."""
        from unbraid.dsp.stft import frame_spectra, power
        from unbraid.separation.whitening.blocks import BLOCK

        stretches = self.subspace.blocks.frames(1 + 4 * self.settings.lags // BLOCK, _SPECTRUM_SAMPLES)
        spectra = power(frame_spectra(frame.T @ stretches[:, :, : self.subspace.samples])).mean(axis=0)
        scaled: Array = spectra / (spectra.mean(axis=1, keepdims=True) + 1e-30)
        return scaled


class OffDiagonal(Potential):
    """U is the sum, over the lags and the pairs of outputs, of their squared covariance."""

    def __init__(self, covariances: Array) -> None:
        self._covariances = covariances

    def evaluate(self, frame: Array) -> Evaluation:
        import numpy as np

        from unbraid.geometry.stiefel import body_torque

        pulls = self._covariances @ frame
        turned = frame.T @ pulls
        own, squares = turned.diagonal(axis1=1, axis2=2), np.einsum("lij,lij->ij", turned, turned)
        torque = body_torque(frame, 2 * np.einsum("lci,li->ci", pulls, own))
        # In each plane U is a sinusoid: the stiffness given is the one at its minimum.
        products, slopes = own.T @ own, np.einsum("lij,li->ij", turned, own)
        distances = products.diagonal() + products.diagonal()[:, np.newaxis] - 2 * products
        stiffness = 2 * np.hypot(distances - 4 * squares, 4 * (slopes - slopes.T)) + _LEAST_STIFFNESS
        angle = 2**0.5 * float(np.abs(torque / stiffness).max())
        return Evaluation(float(np.triu(squares, 1).sum()), torque, stiffness, angle)


def lagged_covariances(data: Whitened, lags: int) -> Job[Array]:
    """Lags x directions x directions, made symmetric. Only samples that truly lay so far apart are paired."""
    import numpy as np

    from unbraid.compute.threads import spans, sum_on_cores

    size = data.blocks.channels

    def products_and_counts(chunk: slice) -> Array:
        rows = np.arange(chunk.start, min(chunk.stop + lags, data.samples))
        times = rows if data.rows is None else data.rows[rows]
        places = np.minimum(np.diff(times, prepend=times[0]), lags + 1).cumsum()  # No lag spans a longer gap.
        length = places[chunk.stop - chunk.start - 1] + 1
        # Gaps hold zeros, and a last row of ones counts the pairs.
        values = np.zeros((places[-1] + lags + 1, size + 1), np.float32)
        values[places, :size], values[places, size] = data.blocks.at(rows).T, 1
        return np.array([values[:length].T @ values[lag:][:length] for lag in range(1, lags + 1)], np.float64)

    sums = yield from sum_on_cores(products_and_counts, spans(data.samples, _CHUNK_SAMPLES), "Comparing lags")
    means: Array = sums[:, :size, :size] / np.maximum(sums[:, size:, size:], 1)
    return np.asarray((means + means.mT) / 2)


def _alike(distances: Array, spectra: Array, own: Array, waves: Array, samples: int) -> Array:
    """Which pairs' autocorrelations are no further apart than a fit would make them by chance."""
    import numpy as np

    squares = spectra**2
    sums = (waves**2).sum(axis=0) - 2 * own @ waves + np.vecdot(own, own)[:, np.newaxis]
    errors = 2 * (squares * sums).mean(axis=1) / samples
    # The errors at all the lags of a narrow spectrum are as one.
    freedom = np.maximum(len(waves) * squares.mean(axis=1) ** 2 / (squares**2).mean(axis=1), 1)
    chance, freedom = np.add.outer(errors, errors), np.minimum.outer(freedom, freedom)
    # The more outputs are alike, the further apart the fit can turn them.
    alike = np.ones(distances.shape, bool)
    for _ in distances:
        group, earlier = alike.sum(axis=0), alike
        margin = np.sqrt(2 * (np.minimum.outer(group, group) + 4) / freedom)
        alike = distances <= chance * (1 + margin) ** 2
        if (alike == earlier).all():
            break
    return alike
