"""Which components look unwanted, and why. Nothing here removes any."""

from dataclasses import dataclass

import numpy as np

from unbraid.cleaning import artefacts
from unbraid.cleaning.segments import Segments, detrended
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Channel, Mixture
from unbraid.data.progress import Job, Progress, finish
from unbraid.data.selection import parse_channels
from unbraid.separation.removal import Decomposition, Filtered

# In the order in which they are listed.
TESTS = {"eye": artefacts.eyes, "heart": artefacts.hearts, "hum": artefacts.hum, "muscle": artefacts.muscles}
KINDS = (*TESTS, "reference")

_BY_CERTAINTY = ("muscle", "eye", "heart", "hum")  # rising; a component keeps only its surest kind
_ALIKE = 0.3
_MOST_ALIKE = 3


@dataclass(frozen=True)
class Suggestion:
    component: int
    """From 0."""
    kind: str
    reason: str


def suggest(result: Decomposition, reference: str | None = None) -> list[Suggestion]:
    """The eyes come first. `reference` names channels that recorded the unwanted signal itself."""
    return finish(suggesting(result, finish(Segments.of(result)), reference))


def suggesting(parts: Decomposition, segments: Segments, reference: str | None) -> Job[list[Suggestion]]:
    mixture, suggestions = parts.mixture, []
    slowest, fastest = artefacts.BODY_RATES
    may_be_body = segments.rate <= fastest and mixture.kind == "signals" and not isinstance(parts, Filtered)
    for done, (kind, test) in enumerate(TESTS.items()):
        yield Progress("Looking for artefacts", done / len(TESTS))
        if segments.rate >= slowest and (kind == "hum" or may_be_body):
            suggestions += [
                Suggestion(int(component), kind, reason) for component, reason in test(parts, segments)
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
