"""Filters, for microphones that hear the sources with delays and echoes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, ClassVar

from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.progress import Progress
from unbraid.data.settings import setting
from unbraid.separation.methods.method import Assessment, Method
from unbraid.separation.methods.settings import SharedSettings

if TYPE_CHECKING:
    from unbraid.dynamics.driver import Stage
    from unbraid.dynamics.snapshot import Snapshot
    from unbraid.separation.room.filters import Filters
    from unbraid.separation.room.separator import FilterSeparator
    from unbraid.separation.screening.outcome import Screening
    from unbraid.views.signals import Signals

_USUAL_STEPS = 50


@dataclass(frozen=True)
class RoomSettings(SharedSettings):
    quick: bool = setting(
        False,
        label="Quick room",
        advanced=True,
        help="For rooms: a rougher separation in a fraction of the time.",
    )
    window: float | None = setting(
        None,
        label="Window (ms)",
        advanced=True,
        limits=(1, 2000),
        help="For rooms: the length of a frame in milliseconds. By default, it is chosen from the data.",
    )
    microphone: int | None = setting(
        None,
        advanced=True,
        limits=(1, 8),
        help="For rooms: give the sources as this microphone heard them, counting from 1. By default, the first.",
    )
    all_microphones: bool = setting(
        False, advanced=True, help="For rooms: save each source with a channel for every microphone."
    )


class Room(Method):
    name = "room"
    summary = "finds independent sources despite delays and echoes"
    record = RoomSettings
    ignores = frozenset({"region", "mosaic"})
    warnings = frozenset({"poor", "more-sources"})
    least_reliability = 0.0
    most_judged = 30
    eigenvalue_note = (
        "Echoes fill every direction, so these do not count a room's sources. If you know, set their number."
    )
    export_note = "The residual, the traces (CSV), the model and a report are saved beside the sources."
    models: ClassVar[Mapping[str, str]] = {
        "envelope": "when each is loud",
        "low-rank": "a few spectra for each, and its echoes",
    }

    settings: RoomSettings
    _assessed: tuple[Snapshot, FilterSeparator] | None = None

    @classmethod
    def suits(cls, screening: Screening) -> bool:
        return screening.is_room

    def stages(self) -> Iterator[Progress | Stage]:
        from unbraid.separation.room.schedule import Schedule

        settings, mixture = self.settings, self.mixture
        yield Progress("Listening to the recording", 0)
        recording = self._recording = self.screening.microphones.recording
        if (settings.n_components or 0) > (usable := len(recording.channels)):
            raise InputError(
                f"{mixture.title} has {usable} independent channels, too few for {settings.n_components} "
                "sources. Record with a microphone for each."
            )
        self._microphone = recording.channels[0] if settings.microphone is None else settings.microphone - 1
        if self._microphone >= mixture.channels:
            raise InputError(
                f"{mixture.title} has {mixture.channels} channels, so no microphone {settings.microphone}."
            )
        if self._microphone in self.screening.microphones.silent:
            raise InputError(
                f"{mixture.title}: microphone {settings.microphone} is silent or skipped; choose another."
            )
        yield Progress("Listening to the recording", 0.05)
        excerpt = recording.excerpt(self.screening.exclusions.wanted)
        self._schedule = Schedule(recording, excerpt, settings, settings.quick, settings.window)
        yield from self._schedule.stages()

    def fraction_done(self, trace: Sequence[Snapshot]) -> float:
        return 1 - math.exp(-len(trace) / _USUAL_STEPS)

    def separator_at(self, snapshot: Snapshot) -> FilterSeparator:
        """At any step but the one that was assessed, it has the linear filters alone."""
        step, latest = self._assessed or (None, None)
        if latest and step is snapshot:
            return latest
        return self._separator(self._schedule.filters_at(snapshot), like=latest)

    def signals_at(self, snapshot: Snapshot) -> Signals:
        """The filters are left for whoever draws them to work out."""
        from unbraid.separation.room.separator import filtered_signals
        from unbraid.separation.separator import source_names

        separator = cache(partial(self.separator_at, snapshot))
        names = source_names(self._schedule.count_at(snapshot))
        return filtered_signals(self.mixture, names, lambda rows: separator().sources_at(rows))

    def assess(self, latest: Snapshot) -> Assessment:
        from unbraid.separation.room.assessment import assess_room

        schedule, microphones = self._schedule, self.screening.microphones
        separator = self._separator(schedule.filters_now(latest))
        separator, found = assess_room(separator, microphones, schedule.excerpt, self.settings.quick)
        self._assessed = latest, separator
        return found._replace(findings=self._account(separator) + found.findings)

    def _separator(self, filters: Filters, like: FilterSeparator | None = None) -> FilterSeparator:
        import numpy as np

        from unbraid.separation.room.separator import FilterSeparator

        order = like.order if like and like.count == filters.sources else np.arange(filters.sources)
        heard_at, unknown = (self._microphone, self.settings.all_microphones), np.full(len(order), np.nan)
        return FilterSeparator(self._recording, filters, *heard_at, order, unknown, unknown)

    def _account(self, separator: FilterSeparator) -> list[Finding]:
        mixture, window = self.mixture, separator.filters.window
        length = f"{1000 * window / mixture.rate:,.0f} ms" if mixture.rate else f"{window:,} samples"
        done = f"the room method was used, with a window of {length}."
        if self.settings.method == "auto":
            findings = [Finding("delayed", f"The sources reach the channels at different times, so {done}")]
        else:
            findings = [Finding("room", f"As asked, {done}")]
        if not self.settings.n_components and separator.count < len(self._recording.channels):
            message = (
                f"The microphones hold {separator.count} sources and their echoes, and all were used to separate "
                "them. If there are more sources, set their number."
            )
            findings.append(Finding("count", message))
        return findings
