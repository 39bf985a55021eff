"""Independent components: the rigid body finds them, and a source model refines them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from unbraid.data.findings import Finding
from unbraid.data.progress import Job, Progress
from unbraid.data.settings import setting
from unbraid.separation.methods.frame import FrameMethod
from unbraid.separation.methods.settings import SharedSettings

if TYPE_CHECKING:
    from unbraid.data.arrays import Array
    from unbraid.dynamics.driver import Stage
    from unbraid.separation.models.likelihood import SourceModel
    from unbraid.separation.screening.outcome import Screening
    from unbraid.separation.screening.training_data import Whitened

ContrastName = Literal["auto", "logcosh", "kurtosis"]
ModelName = Literal["auto", "variance", "differences", "density", "spectrum", "fixed"]
Extract = Literal["most", "least"]


@dataclass(frozen=True)
class IcaSettings(SharedSettings):
    model: ModelName = setting(
        "auto",
        label="Source model",
        advanced=True,
        help="What the sources are like: variance for speech and music, differences for pictures, density for "
        "sensors, spectrum for coloured Gaussian noise, or fixed for classical ICA with the contrast alone.",
    )
    refine: bool = setting(
        True,
        advanced=True,
        help="Finish without forcing the sources to be exactly uncorrelated, which makes them cleaner.",
    )
    contrast: ContrastName = setting(
        "auto",
        advanced=True,
        help="How ICA measures being unlike noise: logcosh is robust, kurtosis is drawn to rare peaks.",
    )
    extract: Extract | None = setting(
        None,
        advanced=True,
        help="Pick out only the most or the least kurtotic (peaky) sources, from all the channels.",
    )


class Ica(FrameMethod):
    name = "ica"
    summary = "finds independent sources"
    record = IcaSettings
    implied_by = frozenset({"model", "refine", "contrast", "extract"})
    warnings = frozenset({"gaussian", "short", "more-sources", "delayed"})
    chosen_for_sound = "No delays or echoes were found between the channels, so ICA was used."
    alike = Finding(
        "gaussian",
        "Sources {} look like Gaussian noise of one colour, so they cannot be told apart: each may be any blend "
        "of them. Only a longer or a different recording can help.",
    )
    models: ClassVar[Mapping[str, str]] = {
        "variance": "when and at what pitch each is loud",
        "differences": "between neighbouring squares of {scale} x {scale} pixels",
        "density": "each one's own spread of values",
        "spectrum": "each one's own colour",
        "fixed": "the contrast alone",
    }

    settings: IcaSettings
    subspace: Whitened
    _fitted: list[SourceModel] | None = None

    @classmethod
    def suits(cls, screening: Screening) -> bool:
        return True

    def stages(self) -> Iterator[Progress | Stage]:
        import numpy as np

        from unbraid.dynamics.driver import Stage
        from unbraid.dynamics.settling_body import SettlingBody
        from unbraid.geometry.stiefel import random_frame
        from unbraid.separation.fitting.pair_rotations import rotate_pairs
        from unbraid.separation.fitting.stages import CONTRASTS, coarse_to_fine, refinement
        from unbraid.separation.models.choice import OutputStatistics
        from unbraid.separation.models.likelihood import Likelihood

        settings, contrast = self.settings, CONTRASTS[self.settings.contrast]
        of_differences = {"auto": None, "differences": True}.get(settings.model, False)
        self.subspace = yield from self.screening.whitened(bool(settings.extract), of_differences)
        blocks, size = self.subspace.blocks, self.subspace.space.rank
        count, fixed = settings.n_components or 1, settings.model == "fixed"
        self.ranking = np.arange(count) if settings.extract else None
        start = random_frame(size, size, settings.random_state)
        body = yield from coarse_to_fine(blocks, contrast, start, self.tolerance if fixed else None)
        if not fixed:
            yield Progress("Choosing the source model", 0)
            frame = rotate_pairs(blocks, body.estimate)
            self._fitted = OutputStatistics(blocks, frame).models(settings.model, self.mixture)
            yield refinement(body, frame, Likelihood(self._fitted, free=settings.refine), settings.tol)
        if settings.extract:
            # A lone unit settles on whichever source is nearest, so the whole frame has found them all first.
            kurtosis = yield from self._kurtosis(body.estimate)
            heights = kurtosis if settings.extract == "most" else -kurtosis
            self.ranking = np.argsort(-heights, kind="stable")[:count]
            # Alone, a unit would leave a source that is not clearly on the side of a Gaussian that was asked for.
            distinct = heights[self.ranking].min() > 5 * math.sqrt(24 / blocks.samples)
            if fixed and distinct and count < size:
                units = SettlingBody(contrast(blocks), body.estimate[:, self.ranking])
                yield Stage(f"the {settings.extract} kurtotic alone", units, self.tolerance)

    def leaks(self, frame: Array) -> tuple[list[str], Array]:
        from unbraid.separation.models.choice import OutputStatistics
        from unbraid.separation.models.local_variance import LocalVariance

        outputs = OutputStatistics(self.subspace.blocks, frame)
        models = self._fitted or [outputs.density] * frame.shape[1]
        plain = "fixed" if self._fitted is None else "differences" if self.subspace.scale else "density"
        names = [model.name if isinstance(model, LocalVariance) else plain for model in models]
        return names, outputs.leaks(models)

    def _kurtosis(self, frame: Array) -> Job[Array]:
        """Of the sources themselves, even where the fit saw only their differences."""
        from unbraid.separation.potentials.kurtosis import output_kurtosis
        from unbraid.separation.whitening.moments import excess_kurtosis

        data = self.subspace
        if not data.scale:
            return output_kurtosis(data.blocks, frame)
        return (yield from excess_kurtosis(data.aligned.data, data.mean, frame.T @ data.space.axes))
