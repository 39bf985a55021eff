"""What every separation leaves behind, whether it works by a matrix or by filters."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, finish
from unbraid.data.state import State, Stateful, fields_of, from_fields
from unbraid.dsp.sir import Scores
from unbraid.files.results.signals import Scaling, SignalFiles
from unbraid.views.signals import Signals

Ability = Literal["flip", "stability", "patterns"]
"""To reverse a source's sign; to be checked for stability; and to give each source one signed weight in each
channel, which holds at every frequency and moment."""

_KINDS = {
    "matrix": "unbraid.separation.matrix:MatrixSeparator",
    "filters": "unbraid.separation.room.separator:FilterSeparator",
}


def source_names(count: int, given: Mapping[int, str] = {}) -> list[str]:
    """As lanes are labelled. `given` holds the user's own, by place."""
    return [
        f"{each + 1}: {given[each]}" if given.get(each) else f"Source {each + 1}" for each in range(count)
    ]


class Separator(Stateful, ABC):
    """Gives the sources of one recording. Each kind is a frozen dataclass, and components count from 0.

    Attributes
    ----------
    mixture : Mixture
    aligned : Mixture
        What the sources are drawn from: `mixture` itself, unless its pictures were shifted into line.
    shifts : ndarray of shape (channels, 2) or None
        In that case, how far each picture lay down and to the right of the first.
    mean : ndarray of shape (channels,)
        The level of each channel that belongs to no source. It may be zero.
    unmixing : ndarray of shape (..., components, channels)
    mixing : ndarray of shape (..., channels, components)
        The linear part. For filters both are complex, with a first axis for the frequency bin.
    patterns : ndarray of shape (channels, components)
        How strongly each source reaches each channel. These have signs only if it `can("patterns")`.
    explained_variance, kurtosis : ndarray of shape (components,)
        Each source's share of the recording's variance, and its excess kurtosis. In the middle of a fit they
        may be NaN.
    """

    kind: ClassVar[str]
    refusals: ClassVar[Mapping[Ability, str]] = {}
    """What it cannot do, and why."""

    shifts: Array | None
    explained_variance: Array

    if TYPE_CHECKING:  # Each may be a field or a property.

        @property
        def mixture(self) -> Mixture: ...
        @property
        def aligned(self) -> Mixture: ...
        @property
        def mean(self) -> Array: ...
        @property
        def unmixing(self) -> Array: ...
        @property
        def mixing(self) -> Array: ...
        @property
        def patterns(self) -> Array: ...
        @property
        def kurtosis(self) -> Array: ...

    @abstractmethod
    def sources_at(self, rows: slice | Array) -> Array:
        """Rows x components. Rows scattered over a long recording may get a likeness, good only for drawing."""

    @abstractmethod
    def signals(self, names: Mapping[int, str] = {}) -> Signals:
        """The sources, to draw or play. They are worked out only where they are looked at."""

    @abstractmethod
    def imaging(self) -> Job[Array]:
        """`images`, with progress."""

    @abstractmethod
    def _subtracting(self, components: list[int], spend: bool) -> Job[Mixture]: ...

    @abstractmethod
    def scorer(self, truth: Mixture) -> Callable[[Self], Scores]:
        """Scores against the true sources. It is set up once, for this and the other steps of the same fit."""

    @abstractmethod
    def blind_scorer(self) -> Callable[[Self], float]:
        """The same without the truth: the dependence that is left between the sources, from 0 to 1."""

    @abstractmethod
    def file_names(self, sources: SignalFiles) -> list[str]:
        """Of the files that `write` makes."""

    @abstractmethod
    def write(self, folder: Path, sources: SignalFiles) -> Job[list[Scaling]]:
        """Save the sources and what belongs beside them. Returns how each was scaled to fit its file."""

    def facts(self) -> dict[str, Any]:
        """Plain values of its own, for both report.json and model.npz."""
        return {}

    def model_arrays(self) -> dict[str, Any]:
        return {"mean": self.mean, "unmixing": self.unmixing, "mixing": self.mixing} | self.facts()

    def preview_without(self, components: Collection[int]) -> Signals | None:
        """The cleaned recording, worked out only where it is looked at. None if that takes `removing`."""
        return None

    def flipped(self, components: Collection[int]) -> Self:
        """With those sources' signs reversed."""
        if components:
            self.require("flip")
        return self

    def can(self, ability: Ability) -> bool:
        return ability not in self.refusals

    def require(self, ability: Ability) -> None:
        if not self.can(ability):
            raise InputError(self.refusals[ability])

    @property
    def count(self) -> int:
        """Of the components, which may outnumber the channels."""
        return len(self.explained_variance)

    @property
    def window(self) -> int | None:
        """The length of a frame in samples, if it works frame by frame."""
        return None

    @property
    def offsets(self) -> list[int]:
        """For each channel, how many samples later than in the first the same sound comes."""
        return [0] * self.mixture.channels

    @cached_property
    def sources(self) -> Array:
        """Samples x components."""
        return self.sources_at(slice(None))

    @cached_property
    def images(self) -> Array:
        """Samples x components x channels: each source as every channel received it."""
        return finish(self.imaging())

    @cached_property
    def residual(self) -> Array:
        """Samples x channels: the recording minus all the sources."""
        return self.without(range(self.count)).data

    def without(self, components: Iterable[int]) -> Mixture:
        """The mixture minus those components. Whatever the fit did not model stays in."""
        return finish(self.removing(components))

    def removing(self, components: Iterable[int], *, spend: bool = False) -> Job[Mixture]:
        """`without`, with progress. With `spend`, the mixture's own array may be written over."""
        return (yield from self._subtracting(self.checked(components), spend))

    def checked(self, components: Iterable[int]) -> list[int]:
        """Rising, and each once."""
        chosen = list(components) if isinstance(components, Iterable) else [components]
        for component in chosen:
            if component not in range(self.count):
                raise InputError(f"There is no component {component}: they count from 0 to {self.count - 1}.")
        return sorted(set(map(int, chosen)))

    def state(self) -> State:
        return {"kind": self.kind} | fields_of(self)

    @classmethod
    def from_state(cls, state: State) -> Self:
        made: Self = from_fields(resolve_name(_KINDS[state["kind"]]), state)
        return made
