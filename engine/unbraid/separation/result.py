"""What a separation found, and how it is saved."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Data, Mixture, as_mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.state import State, fields_of, from_fields
from unbraid.data.verdict import Verdict
from unbraid.dsp.sir import Scores
from unbraid.dynamics.snapshot import Snapshot
from unbraid.files.results.records import MODEL, describe_input, write_model
from unbraid.files.results.signals import SignalFiles, formats_for
from unbraid.files.results.traces import TRACES, write_traces
from unbraid.separation.judging.charts import charts_of
from unbraid.separation.judging.components import ComponentFacts, as_words
from unbraid.separation.judging.measures import scores_of
from unbraid.separation.judging.stability import Stability, analyse_stability
from unbraid.separation.judging.verdict import gap_note, verdict_on
from unbraid.separation.methods.method import Assessment
from unbraid.separation.methods.registry import METHODS
from unbraid.separation.replay import Replay
from unbraid.separation.separator import Separator
from unbraid.separation.settings import SeparationSettings
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views.figures import Channels, Figure
from unbraid.views.signals import Signals

Value = TypeVar("Value")


class _OfSeparator(Generic[Value]):
    """An attribute that a result takes from its separator."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: Any, owner: type) -> Value:
        value: Value = getattr(result.separator, self._name) if result else self  # type: ignore[assignment]
        return value


@dataclass(frozen=True, eq=False, repr=False)
class Result(TaskResult):
    """What `separate` found. Components count from 0 here, and from 1 in the window and in file names.

    Attributes
    ----------
    sources : ndarray of shape (samples, components)
        ``(data - mean) @ unmixing.T``, except for rooms and for pictures that were aligned.
    images : ndarray of shape (samples, components, channels)
        Each source as every channel received it.
    residual : ndarray of shape (samples, channels)
        The recording minus all the sources.
    unmixing : ndarray of shape (components, channels)
    mixing : ndarray of shape (channels, components)
        For a room both are complex, with a first axis for the frequency bin, and are only the linear part.
    mean : ndarray of shape (channels,)
    explained_variance, kurtosis : ndarray of shape (components,)
        Each source's share of the variance of all the channels, and its excess kurtosis.
    reliability : ndarray of shape (components,)
        The share of each source's power that sampling error should leave its own. In a room, 1 less its
        largest overlap with another.
    method : str
        The one that was used: never "auto".
    models : list of str
        Each component's source model.
    eigenvalues : ndarray of shape (rank,)
        Of the screened channels, in falling order.
    suggested_components : int
    converged : bool
    findings : list of Finding
        What was noticed or done, each with a `code` and a `message`.
    verdict : Verdict
    trace : list of Snapshot
        The solver's state at every step.
    window : int or None
        For a room, the length of a frame in samples.
    offsets : list of int
        For each channel, how many samples later than in the first the same sound comes.
    shifts : ndarray of shape (channels, 2) or None
        If pictures were aligned, how far each lay down and to the right of the first.
    scale : int or None
        For pictures, the width in pixels of the squares whose differences the fit saw.
    separator : Separator
        The matrix or the filters.
    settings : SeparationSettings
    replay : Replay or None
        The separator at some of the steps, if it is kept in a project.
    truth, scores, stability, names
        What `adding` has added.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> X = np.random.default_rng(0).laplace(size=(5000, 2)) @ [[1, 0.5], [0.4, 1]]
    >>> result = unbraid.separate(X)
    >>> result.sources.shape, result.images.shape
    ((5000, 2), (5000, 2, 2))
    >>> np.allclose(result.images.sum(axis=1) + result.residual, X)
    True
    """

    task = "separate"
    noun = "sources"

    settings: SeparationSettings
    method: str
    separator: Separator
    models: list[str]
    reliability: Array
    eigenvalues: Array
    suggested_components: int
    findings: list[Finding]
    scale: int | None
    converged: bool
    trace: list[Snapshot]
    truth: Mixture | None = None
    scores: Scores | None = None
    stability: Stability | None = None
    names: Mapping[int, str] = field(default_factory=dict)
    replay: Replay | None = None
    """Only a result that is kept in a project has one."""

    mixture = _OfSeparator[Mixture]()
    count = _OfSeparator[int]()
    sources = _OfSeparator[Array]()
    images = _OfSeparator[Array]()
    residual = _OfSeparator[Array]()
    mean = _OfSeparator[Array]()
    unmixing = _OfSeparator[Array]()
    mixing = _OfSeparator[Array]()
    explained_variance = _OfSeparator[Array]()
    kurtosis = _OfSeparator[Array]()
    shifts = _OfSeparator[Array | None]()
    window = _OfSeparator[int | None]()
    offsets = _OfSeparator[list[int]]()

    @property
    def model(self) -> str:
        """The source model that most components have."""
        return max(self.models, key=self.models.count)

    @cached_property
    def verdict(self) -> Verdict:
        found = Assessment(*(getattr(self, name) for name in Assessment._fields))
        return verdict_on(
            found, METHODS[self.method], self.converged, not self.settings.named_method, self.scores
        )

    def without(self, components: Iterable[int]) -> Mixture:
        """Remove components from the recording. Whatever the fit did not model stays in.

        Parameters
        ----------
        components : iterable of int

        Returns
        -------
        Mixture
            Its data is samples x channels.
        """
        return self.separator.without(components)

    def flipped(self, component: int) -> Self:
        """Reverse one component's sign. A room's sources cannot be flipped.

        Parameters
        ----------
        component : int

        Returns
        -------
        Result
        """
        return replace(self, separator=self.separator.flipped([component]))

    def adding(
        self,
        truth: Data | None = None,
        stability: bool = False,
        flips: Collection[int] = (),
        names: Mapping[int, str] | None = None,
    ) -> Job[Self]:
        """Give the same result with the extras that `save` takes, as a job.

        Parameters
        ----------
        truth : array, DataFrame, Raw, Epochs or Mixture of shape (samples, sources), optional
            The true sources, to score against.
        stability : bool, default=False
            Check that each source comes back from resampled data.
        flips : collection of int
            The components to turn upside down.
        names : dict of int to str, optional
            For components, in the tables and the report.
        """
        added: dict[str, Any] = {} if names is None else {"names": names}
        if len(flips):
            added["separator"] = self.separator.flipped(flips)
        if truth is not None and not (truth is self.truth and self.scores):
            yield Progress("Measuring the sources", 0)
            added["truth"] = as_mixture(truth)
            added["scores"] = scores_of(self.separator, added["truth"])
        if stability and not self.stability:
            settings = replace(self.settings, method=self.method)
            added["stability"] = yield from analyse_stability(self.separator, settings)
        return replace(self, **added) if added else self

    @property
    def origins(self) -> list[Mixture]:
        return list(filter(None, [self.mixture, self.truth]))

    @property
    def formats(self) -> tuple[str, ...]:
        return formats_for(self.mixture)

    @property
    def export_note(self) -> str:
        return " ".join([METHODS[self.method].export_note, *gap_note(self.mixture, self.findings)])

    @property
    def eigenvalue_note(self) -> str:
        return METHODS[self.method].eigenvalue_note

    def component_facts(self) -> ComponentFacts:
        """The first call may read the whole recording."""
        facts: ComponentFacts = {
            name: getattr(self, name).tolist() for name in ("explained_variance", "kurtosis", "reliability")
        }
        facts["model"] = self.models
        if self.stability:
            facts["stability"] = self.stability.index.tolist()
        if self.truth and self.scores:
            facts["sir_db"], facts["sdr_db"] = self.scores.sir.tolist(), self.scores.sdr.tolist()
            facts["true_source"] = [self.truth.names[index] for index in self.scores.source]
        return facts

    def rows(self) -> list[list[str]]:
        return as_words(self.component_facts(), self.names)

    def facts(self) -> Facts:
        facts = {"name": self._files(None).headings} | self.component_facts()
        return {
            "method": self.method,
            "model": self.model,
            "converged": bool(self.converged),
            "steps": self.trace[-1].step,
            "sources": [dict(zip(facts, each, strict=True)) for each in zip(*facts.values(), strict=True)],
            "eigenvalues": self.eigenvalues.tolist(),
            "suggested_components": self.suggested_components,
            "shifts": None if self.shifts is None else self.shifts.tolist(),
            **self.separator.facts(),
            "truth": self.truth and describe_input(self.truth),
            "stability": self.stability and {"likeness": self.stability.likeness[1:].tolist()},
        }

    def figures(self) -> list[Figure]:
        return [
            Channels("Sources", self.separator.signals(self.names)),
            Channels("Mixtures", Signals.of(self.mixture)),
            *charts_of(self.trace, self.eigenvalues),
        ]

    def file_names(self, format: str) -> list[str]:
        return [*self.separator.file_names(self._files(format)), TRACES, MODEL]

    def write(self, folder: Path, format: str) -> Job[Facts]:
        yield Progress("Computing the sources", 0)
        scalings = yield from self.separator.write(folder, self._files(format))
        write_traces(folder / TRACES, self.trace)
        mixture = self.mixture
        model: dict[str, Any] = {
            "method": self.method,
            "names": mixture.names,
            "units": mixture.units,
            "rate": mixture.rate or np.nan,
        }
        write_model(folder / MODEL, self.task, model | self.separator.model_arrays())
        return {
            "sources": [
                each | scaling for each, scaling in zip(self.facts()["sources"], scalings, strict=True)
            ]
        }

    def state(self) -> State:
        """Without the snapshots' estimates, which mean nothing but to the solver."""
        return fields_of(self, but="trace") | {
            "trace": [fields_of(each, but="estimate") for each in self.trace]
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        trace = [from_fields(Snapshot, each, estimate=np.empty((0, 0))) for each in state["trace"]]
        made: Self = from_fields(cls, state, trace=trace)
        return made

    def _files(self, format: str | None) -> SignalFiles:
        return SignalFiles("source", self.count, self.mixture, format, self.names)
