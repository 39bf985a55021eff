"""Independent components: the rigid body finds them, and a source model refines them."""

import math
from collections.abc import Iterator

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding, listing
from unbraid.data.progress import Job, Progress
from unbraid.dynamics.driver import Stage
from unbraid.dynamics.settling_body import SettlingBody
from unbraid.geometry.stiefel import random_frame
from unbraid.separation.fitting.courses import CONTRASTS, coarse_to_fine, refinement
from unbraid.separation.fitting.fit_copy import FitCopy
from unbraid.separation.fitting.method import DEFAULT_TOLERANCE, Method
from unbraid.separation.fitting.untangling import untangled
from unbraid.separation.models.choice import OutputStatistics
from unbraid.separation.models.likelihood import Likelihood, SourceModel
from unbraid.separation.models.local_variance import LocalVariance
from unbraid.separation.potentials.kurtosis import output_kurtosis
from unbraid.separation.screening.delays import MOST_MICROPHONES, is_delayed
from unbraid.separation.whitening.moments import excess_kurtosis

_SAMPLES_A_COMPONENT = 100


class IndependentSources(Method):
    name = "ica"
    _models: list[SourceModel] | None = None

    def stages(self) -> Iterator[Progress | Stage]:
        settings = self.settings
        yield from self._prepare()
        size, contrast = self.space.rank, CONTRASTS[settings.contrast]
        count = (settings.n_components or 1) if settings.extract else size
        self.columns, self.ranked = np.arange(count), bool(settings.extract)
        start = random_frame(size, size, np.random.default_rng(settings.random_state))
        tolerance = settings.tol or DEFAULT_TOLERANCE
        fixed = settings.model == "fixed"
        body = yield from coarse_to_fine(self._blocks, contrast, start, tolerance if fixed else None)
        if not fixed:
            yield Progress("Choosing the source model", 0)
            frame = untangled(self._blocks, body.estimate)
            self._models = OutputStatistics(self._blocks, frame).models(settings.model, self.mixture)
            yield refinement(body, frame, Likelihood(self._models, free=settings.refine), settings.tol)
        if settings.extract:
            # A lone unit settles on whichever source is nearest, so the whole frame has found them all first.
            kurtosis = yield from self._kurtosis(body.estimate)
            heights = kurtosis if settings.extract == "most" else -kurtosis
            self.columns = np.argsort(-heights, kind="stable")[:count]
            # Alone, a unit would leave a source that is not clearly on the side of a Gaussian that was asked for.
            distinct = heights[self.columns].min() > 5 * math.sqrt(24 / self._blocks.samples)
            if fixed and distinct and count < size:
                units = SettlingBody(contrast(self._blocks), body.estimate[:, self.columns])
                yield Stage(f"the {settings.extract} kurtotic alone", units, tolerance)

    def assess(self, frame: Array) -> tuple[list[str], Array]:
        outputs = OutputStatistics(self._blocks, frame)
        models = self._models or [outputs.density] * frame.shape[1]
        plain = "fixed" if self._models is None else "differences" if self.scale else "density"
        names = [model.name if isinstance(model, LocalVariance) else plain for model in models]
        return names, outputs.leaks(models)

    def doubts(self, leaks: Array) -> list[Finding]:
        findings = []
        if self._blocks.samples < (needed := _SAMPLES_A_COMPONENT * self.space.rank):
            message = (
                f"{self._blocks.samples:,} samples are few for {self.space.rank} sources, so expect leaks."
            )
            findings.append(
                Finding("short", f"{message} Record {needed:,} or more, or ask for fewer sources.")
            )
        if (alike := np.flatnonzero((leaks == 1).any(axis=0))).size:
            message = (
                f"Sources {listing(alike + 1)} look like Gaussian noise of one colour, so they cannot be told "
                "apart: each may be any blend of them. Only a longer or a different recording can help."
            )
            findings.append(Finding("gaussian", message))
        return findings

    def _kurtosis(self, frame: Array) -> Job[Array]:
        """Of the sources themselves, even where the fit saw only their differences."""
        if not self.scale:
            return output_kurtosis(self._blocks, frame)
        return (yield from excess_kurtosis(self.aligned.data, self.mean, frame.T @ self.space.axes))

    def _prepare(self) -> Iterator[Progress]:
        copy = FitCopy(self.mixture, self.settings, self.findings)
        yield from copy.prepare()
        self.mean, self.spectrum, self.space, self._blocks = copy.mean, copy.spectrum, copy.space, copy.blocks
        self.aligned, self.shifts, self.scale = copy.aligned, copy.shifts, copy.scale
        self.suggested_count = copy.suggested_count
        if self.settings.screen and not self.mixture.picture_shape:
            self._note_delays()

    def _note_delays(self) -> None:
        mixture, settings = self.mixture, self.settings
        if mixture.channels <= MOST_MICROPHONES:
            is_ruled_out = settings.leaves_method_open  # or this would be a room
            remedy = "The room method can."
        else:
            is_ruled_out = mixture.kind != "sound"
            remedy = f"The room method can, from at most {MOST_MICROPHONES} of the microphones."
        if not is_ruled_out and is_delayed(mixture.data[:, :MOST_MICROPHONES], mixture.rate):
            message = (
                "The sources reach the channels at different times, as in a room, and this method cannot undo "
                f"that: expect them still to be mixed. {remedy}"
            )
            self.findings.append(Finding("delayed", message))
