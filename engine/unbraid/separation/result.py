"""What a separation found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import finish
from unbraid.dsp.sir import Scores
from unbraid.dynamics.snapshot import Snapshot
from unbraid.files.naming import PathName
from unbraid.files.results.signals import SignalFiles
from unbraid.separation.export import ResultFiles, export_result
from unbraid.separation.judging.measures import SignalToInterference, weighed_channels
from unbraid.separation.judging.verdict import Verdict, verdict_on
from unbraid.separation.removal import checked, remove
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.whitening.moments import excess_kurtosis, project


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Components count from 0 here, and from 1 in the window, the command line and file names."""

    mixture: Mixture
    settings: SeparationSettings
    method: str
    """The method used: never "auto"."""
    mean: Array
    unmixing: Array
    """Components x channels."""
    mixing: Array
    """Channels x components."""
    explained_variance: Array
    """Each component's share of the variance of all the channels."""
    models: list[str]
    """Each component's source model."""
    reliability: Array
    """For each component, the share of its power, from 0 to 1, that sampling error should leave its own."""
    eigenvalues: Array
    """Of the screened channels, in falling order."""
    suggested_components: int
    aligned: Mixture
    """What the sources are drawn from: `mixture` itself, unless its pictures were shifted into line."""
    shifts: Array | None
    """In that case, how far each picture lay down and to the right of the first."""
    scale: int | None
    """For pictures, the width in pixels of the squares whose differences the fit saw."""
    converged: bool
    findings: list[Finding]
    trace: list[Snapshot]
    """The solver's state at every step."""

    @cached_property
    def sources(self) -> Array:
        """Samples x components: (data - mean) @ unmixing.T."""
        return self.sources_in(slice(None))

    def sources_in(self, span: slice) -> Array:
        """Those rows of `sources`, without making or keeping the rest."""
        return finish(project(self.aligned.data[span], self.mean, self.unmixing))

    @cached_property
    def kurtosis(self) -> Array:
        """Each source's excess kurtosis: 0 for a Gaussian, more if it is peaky, less if it is flat."""
        return finish(excess_kurtosis(self.aligned.data, self.mean, self.unmixing))

    @property
    def count(self) -> int:
        """Of the components."""
        return len(self.explained_variance)

    @property
    def model(self) -> str:
        """The source model that most components have."""
        return max(self.models, key=self.models.count)

    @property
    def verdict(self) -> Verdict:
        return verdict_on(self)

    def without(self, components: Iterable[int]) -> Mixture:
        """The mixture minus those components. Whatever the fit did not model stays in."""
        return finish(remove(self, components))

    def flipped(self, component: int) -> "Result":
        """The same result with one component's sign reversed."""
        signs = np.ones(self.count)
        signs[checked(self, component)] = -1
        return replace(self, unmixing=self.unmixing * signs[:, np.newaxis], mixing=self.mixing * signs)

    def save(
        self,
        folder: PathName,
        format: str | None = None,
        overwrite: bool = False,
        *,
        names: Mapping[int, str] = {},
        truth: Mixture | None = None,
        stability: bool = False,
    ) -> list[Path]:
        """Write the sources, the model and the report, and return their paths.

        The report also gives scores against any `truth` and, if asked, the outcome of a `stability` analysis.
        """
        from unbraid.separation.judging.stability import analyse_stability

        found = finish(analyse_stability(self)) if stability else None
        return finish(
            export_result(self, Path(folder), format, overwrite, truth=truth, stability=found, names=names)
        )

    def scores_against(self, truth: Array) -> Scores:
        measure = SignalToInterference(self.aligned, truth, weighed_channels(self.unmixing))
        return measure.scores(self.unmixing)

    def files(self, sources: SignalFiles) -> ResultFiles:
        return ResultFiles(self, sources)

    def __repr__(self) -> str:
        state = "converged" if self.converged else "not converged"
        return f"<Result: {self.count} components by {self.method}, {state}>"
