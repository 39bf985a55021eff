"""Values as named state: dictionaries and lists of numbers, text, arrays and mixtures, with no class in them.

A dataclass or a named tuple is its public fields, and comes back by their annotations. Those names are part of the
saved format: a new field needs a default, and any other change needs a migration.
"""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path, PurePath
from types import NoneType, UnionType
from typing import IO, Any, Self, Union, get_args, get_origin, get_type_hints

State = dict[str, Any]


class Stateful:
    """For a class that is saved as something other than its fields, or that has several kinds."""

    def state(self) -> State:
        """Its named state, from which `from_state` makes it again."""
        return fields_of(self)

    @classmethod
    def from_state(cls, state: State) -> Self:
        made: Self = from_fields(cls, state)
        return made


class Whole:
    """Marks what goes into state as it is, so that an input is saved as a reference to itself."""


@dataclass(frozen=True)
class Attachment(Whole):
    """Bytes that are saved without being held in memory. They come back as the path of a temporary file."""

    write: Callable[[IO[bytes]], object]

    @classmethod
    def of(cls, path: Path) -> Self:
        def copy(member: IO[bytes]) -> None:
            with path.open("rb") as file:
                shutil.copyfileobj(file, member, 1 << 20)

        return cls(copy)


def state_of(value: Any) -> Any:
    match value:
        case None | int() | float():  # Most are, and the tests below are slow.
            return value
        case Stateful():
            return state_of(value.state())
        case Enum():
            return value.value
        case Whole():
            return value
        case _ if is_dataclass(value) or hasattr(value, "_fields"):
            return fields_of(value)
        case Mapping():
            return {key: state_of(each) for key, each in value.items()}
        case list() | tuple():
            return [state_of(each) for each in value]
        case frozenset():
            return sorted(value)
    return value


def plain(value: Any, text: Callable[[str], str] = str) -> Any:
    """The state of some settings, for JSON or a script: with paths as text, and all text passed through `text`."""
    match state := state_of(value):
        case None:
            return None
        case PurePath() | str():
            return text(state if isinstance(state, str) else state.as_posix())
        case dict():
            return {key: plain(each, text) for key, each in state.items()}
        case list():
            return [plain(each, text) for each in state]
    return state.tolist() if hasattr(state, "tolist") else state


def fields_of(value: Any, *, but: str = "") -> State:
    """Without the private ones, and those named in `but`."""
    names = (name for name in _annotations(value.__class__) if name not in but.split())
    return {name: state_of(getattr(value, name)) for name in names}


def restored(kind: Any, state: Any) -> Any:
    """What `state_of` was given, if that was of this annotation. A union must be with None."""
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return restored(next(part for part in parts if part is not NoneType), state)
    if state is None or not isinstance(origin, type) or isinstance(state, Whole):
        return state
    if issubclass(origin, Enum | PurePath):
        return origin(state)
    if issubclass(origin, Stateful):
        return origin.from_state(state)
    if is_dataclass(origin) or hasattr(origin, "_fields"):
        return from_fields(origin, state)
    if issubclass(origin, Mapping) and parts:
        return {parts[0](key): restored(parts[1], each) for key, each in state.items()}
    if origin in (tuple, frozenset) and parts:
        return origin(restored(parts[0], each) for each in (state if isinstance(state, list) else [state]))
    return [restored(parts[0], each) for each in state] if isinstance(state, list) and parts else state


def from_fields(kind: Any, state: State, **given: Any) -> Any:
    """Unknown names are ignored, and missing ones take their defaults."""
    known = {name: hint for name, hint in _annotations(kind).items() if name in state and name not in given}
    return kind(**{name: restored(hint, state[name]) for name, hint in known.items()}, **given)


@cache
def _annotations(kind: Any) -> dict[str, Any]:
    names = [each.name for each in fields(kind)] if is_dataclass(kind) else kind._fields
    hints = get_type_hints(kind)
    return {name: hints[name] for name in names if not name.startswith("_")}
