"""What a method of separation declares, and what a run needs of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from unbraid.separation.methods.settings import SharedSettings

if TYPE_CHECKING:
    from unbraid.data.arrays import Array
    from unbraid.data.findings import Finding
    from unbraid.data.progress import Progress
    from unbraid.dynamics.driver import Stage
    from unbraid.dynamics.snapshot import Snapshot
    from unbraid.separation.screening.outcome import Screening
    from unbraid.separation.separator import Separator
    from unbraid.views.signals import Signals


class Assessment(NamedTuple):
    """A method's answer. The fields mean what they do in a `Result`."""

    separator: Separator
    models: list[str]
    reliability: Array
    eigenvalues: Array
    suggested_components: int
    findings: list[Finding]
    scale: int | None = None


class Method(ABC):
    """The class declares a method, and an instance is one fit by it."""

    name: ClassVar[str]
    summary: ClassVar[str]
    """What it does, to follow its name in the help."""
    record: ClassVar[type[SharedSettings]] = SharedSettings
    """The shared settings and its own."""
    ignores: ClassVar[frozenset[str]] = frozenset()
    """The shared settings that do not apply to it."""
    implied_by: ClassVar[frozenset[str]] = frozenset()
    """Under `auto`, to change one of these is to ask for this method."""

    noun: ClassVar[str] = "source"
    models: ClassVar[Mapping[str, str]] = {}
    """What each of its source models means. `{scale}` stands for the result's."""
    warnings: ClassVar[frozenset[str]] = frozenset()
    """The codes of the findings that make its result untrusted."""
    least_reliability: ClassVar[float] = 0.9
    """The verdict advises a stability check on components below this."""
    eigenvalue_note: ClassVar[str]
    export_note: ClassVar[str]
    chosen_for_sound: ClassVar[str] = ""
    """Why `auto` took it for a sound, unless a finding says so."""
    most_judged: ClassVar[int] = 150
    """How many steps of a fit are worth the time to score."""

    def __init__(self, screening: Screening) -> None:
        self.screening, self.mixture = screening, screening.mixture
        self.settings: Any = screening.settings

    @classmethod
    def uses(cls, setting: str) -> bool:
        return setting not in cls.ignores and any(each.name == setting for each in cls.record.declared())

    @classmethod
    def suits(cls, screening: Screening) -> bool:
        """Whether `auto` may take it."""
        return False

    @abstractmethod
    def stages(self) -> Iterator[Progress | Stage]:
        """For the driver. What follows may be asked once the first stage has begun."""

    @abstractmethod
    def fraction_done(self, trace: Sequence[Snapshot]) -> float: ...

    @abstractmethod
    def separator_at(self, snapshot: Snapshot) -> Separator:
        """As it was at that step, in the order and with the signs of the latest assessment."""

    def signals_at(self, snapshot: Snapshot) -> Signals:
        """That separator's sources. It is quick enough to ask for on every frame."""
        return self.separator_at(snapshot).signals()

    @abstractmethod
    def assess(self, latest: Snapshot) -> Assessment:
        """Put the components in order, and judge them."""
