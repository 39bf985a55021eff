"""A cleaned recording to look at or listen to, where the separator has no quicker way to give one."""

from collections.abc import Collection
from dataclasses import dataclass

from unbraid.data.arrays import Array
from unbraid.data.progress import Job
from unbraid.separation.separator import Separator
from unbraid.views.signals import Signals


@dataclass(frozen=True, eq=False, kw_only=True)
class _Whole(Signals):
    cleaned: Signals

    def read(self, rows: slice | Array, channels: range) -> Array:
        return self.cleaned.read(rows, channels)


def preview_of_whole(separator: Separator, removed: Collection[int]) -> Job[Signals]:
    original, cleaned = Signals.of(separator.mixture), (yield from separator.removing(removed))
    return _Whole(separator.mixture, original.names, behind=original, cleaned=Signals.of(cleaned))
