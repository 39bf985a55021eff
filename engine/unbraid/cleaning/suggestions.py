"""Which components look unwanted, and why. Nothing here removes any."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from unbraid.cleaning import artefacts
from unbraid.cleaning.segments import Segments, detrended
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Channel, Data, Mixture
from unbraid.data.progress import Job, Progress, finish
from unbraid.data.selection import parse_channels
from unbraid.separation.separator import Separator
from unbraid.separation.task import separate

# In the order in which they are listed.
TESTS = {"eye": artefacts.eyes, "heart": artefacts.hearts, "hum": artefacts.hum, "muscle": artefacts.muscles}

_BY_CERTAINTY = ("muscle", "eye", "heart", "hum")  # rising; a component keeps only its surest kind
_ALIKE = 0.3
_MOST_ALIKE = 3


@dataclass(frozen=True)
class Suggestion:
    component: int
    """From 0."""
    kind: str
    reason: str


@runtime_checkable
class HasSeparator(Protocol):
    @property
    def separator(self) -> Separator: ...


def suggest(result: HasSeparator | Data, reference: str | None = None) -> list[Suggestion]:
    """Find the components that look like eyes, a heart, mains hum or muscles. None is removed.

    Parameters
    ----------
    result : Result or CleaningResult
        From `separate`, `clean` or `apply_model`. Data, as samples x channels, is separated first.
    reference : str, optional
        Channels that recorded the unwanted signal itself. What is like them is suggested too.

    Returns
    -------
    list of Suggestion
        Each has a `component` from 0, a `kind` and a `reason`. The eyes come first.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> random = np.random.default_rng(0)
    >>> hum = 9 * np.sin(2 * np.pi * 50 * np.arange(5000) / 500)
    >>> data = np.column_stack([hum, random.laplace(size=(5000, 2))]) @ random.normal(size=(3, 3))
    >>> [(each.component, each.kind) for each in unbraid.suggest(unbraid.separate(data, rate=500))]
    [(0, 'hum')]
    """
    separator = (result if isinstance(result, HasSeparator) else separate(result)).separator
    return finish(suggesting(separator, finish(Segments.of(separator)), reference))


def suggesting(separator: Separator, segments: Segments, reference: str | None) -> Job[list[Suggestion]]:
    mixture, suggestions = separator.mixture, []
    slowest, fastest = artefacts.BODY_RATES
    may_be_body = segments.rate <= fastest and mixture.kind == "signals" and separator.can("patterns")
    for done, (kind, test) in enumerate(TESTS.items()):
        yield Progress("Looking for artefacts", done / len(TESTS))
        if segments.rate >= slowest and (kind == "hum" or may_be_body):
            suggestions += [
                Suggestion(int(component), kind, reason) for component, reason in test(separator, segments)
            ]
    surest = {each.component: each for kind in _BY_CERTAINTY for each in suggestions if each.kind == kind}
    suggestions = [each for each in suggestions if surest[each.component] is each]
    channels = references(mixture)
    for place in parse_channels(reference or "", [each.name for each in channels], mixture.title):
        suggestions += _alike(segments, channels[place], mixture.kind == "signals")
    return suggestions


def references(mixture: Mixture) -> list[Channel]:
    """The channels that a component can be compared with."""
    return [
        each
        for each in mixture.every_channel()
        if each.rate == mixture.rate and each.values.dtype.kind == "f"
    ]


def _alike(segments: Segments, channel: Channel, may_drift: bool) -> list[Suggestion]:
    def prepared(stretches: Array) -> Array:
        length = stretches.shape[1]
        values = segments.filtered(stretches, 4 * segments.rate / length, np.inf) if may_drift else stretches
        return np.asarray(values.ravel() / (np.linalg.norm(values) or 1))

    if not (reference := prepared(detrended(channel.values[segments.rows]))).any():
        raise InputError(f"{channel.name} never changes, so no component can be like it.")
    likeness = np.abs([prepared(activation) @ reference for activation in segments.activations])
    return [
        Suggestion(
            int(component), "reference", f"Its correlation with {channel.name} is {likeness[component]:.2f}."
        )
        for component in np.argsort(-likeness)[:_MOST_ALIKE]
        if likeness[component] > max(_ALIKE, likeness.max() / 2)
    ]
