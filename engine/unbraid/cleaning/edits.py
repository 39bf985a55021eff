"""All that a user has decided about one recording and its components."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from unbraid.separation.judging.measures import Counterpart
from unbraid.separation.separator import source_names
from unbraid.views.signals import Signals


@dataclass(frozen=True)
class Edits:
    """Plain values only. Components, channels and samples count from 0."""

    names: Mapping[int, str] = field(default_factory=dict)
    """Of the components that were given one."""
    flips: frozenset[int] = frozenset()
    removed: frozenset[int] = frozenset()
    skipped_channels: frozenset[int] = frozenset()
    skipped_spans: tuple[range, ...] = ()
    """Rising, and apart. With `skipped_channels`, these are the marks: what the next fit leaves out."""

    @property
    def marks(self) -> "Edits":
        """The part that does not depend on a fit."""
        return Edits(skipped_channels=self.skipped_channels, skipped_spans=self.skipped_spans)

    def with_marks(self, other: "Edits") -> "Edits":
        return replace(self, skipped_channels=other.skipped_channels, skipped_spans=other.skipped_spans)

    def label(self, component: int) -> str:
        return source_names(component + 1, self.names)[component]

    def shown_on(self, sources: Signals) -> Signals:
        return replace(sources.flipped(self.flips), names=source_names(sources.count, self.names))

    def renamed(self, component: int, name: str) -> "Edits":
        names = {**self.names, component: " ".join(name.split())}
        return replace(self, names={place: name for place, name in names.items() if name})

    def toggled(self, part: str, place: int) -> "Edits":
        """`part` is "flips", "removed" or "skipped_channels"."""
        return replace(self, **{part: getattr(self, part) ^ {place}})

    def with_spans(self, spans: Iterable[range]) -> "Edits":
        """In place of the marked ones. Those that touch become one."""
        joined: list[range] = []
        for span in sorted(filter(None, spans), key=lambda span: span.start):
            if joined and span.start <= joined[-1].stop:
                joined[-1] = range(joined[-1].start, max(joined[-1].stop, span.stop))
            else:
                joined.append(span)
        return replace(self, skipped_spans=tuple(joined))

    def carried(self, counterparts: Sequence[Counterpart]) -> "Edits":
        """For a later result. Only a component that is still recognisable keeps its name or stays removed."""
        sure = {each: later.place for each, later in enumerate(counterparts) if later.is_sure}
        turned = (later for each, later in enumerate(counterparts) if each in self.flips)
        return replace(
            self,
            names={sure[each]: name for each, name in self.names.items() if each in sure},
            flips=frozenset(later.place for later in turned if not later.is_opposed),
            removed=frozenset(sure[each] for each in self.removed if each in sure),
        )
