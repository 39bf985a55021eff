"""What a recording holds beside its signals, and what channels' names say."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from unbraid.data.arrays import Array

_MARKER = re.compile(r"((trig|trigger|status|stim|sti|marker|event)s? ?)+(channel|code)? ?\d*")


@dataclass(frozen=True, eq=False)
class Axis:
    """The column of a table that says which row is which: a time, an index, a wavelength or a label."""

    name: str
    values: Array
    """Numbers, or dates and labels as the text that the file holds."""
    unit: str = ""
    place: int = 0
    """Among the table's columns, from 0."""


class Annotation(NamedTuple):
    onset: float
    """Seconds from the first sample."""
    duration: float | None
    text: str


@dataclass(frozen=True, eq=False)
class Channel:
    """One channel on its own, such as a trigger that is carried along but never mixed in."""

    name: str
    unit: str
    rate: float | None
    values: Array
    place: int
    """Among all the recording's channels, from 0."""


def numbered_names(count: int) -> list[str]:
    """For channels that have no names of their own."""
    return [f"Channel {number + 1}" for number in range(count)]


def distinct(names: Sequence[str]) -> list[str]:
    """Names that are used twice get their place added."""
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({place})" for place, name in enumerate(names, 1)]


def words_of(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def is_marker(name: str) -> bool:
    """Whether a channel so named marks events, and so holds no signal."""
    return bool(_MARKER.fullmatch(words_of(name)))
