"""How each type of setting is typed on a command line: the one table behind both the parser and "Copy as"."""

import csv
import io
from argparse import ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from unbraid.data.errors import InputError
from unbraid.data.selection import items_of, numbers_in
from unbraid.data.settings import Setting, SettingsRecord
from unbraid.tasks.recipe import Files

Names = tuple[str, ...]
"""Typed with commas between them. A name that holds one is put in double quotes."""
Places = frozenset[int]
"""Of components, from 0. They are typed from 1, as in 1,4 or 5-8."""
Labels = Mapping[int, str] | None
"""The user's names for components, by their places. Each is typed as N=TEXT."""

_MOST_PLACES = 100_000


def _as_it_is(value: Any) -> Any:
    return value


class _Spelling(NamedTuple):
    reading: Mapping[str, Any]
    """For `ArgumentParser.add_argument`."""
    words: Callable[[str, Any], list[str]]
    """Given the flag and the value. A value follows an equals sign, so that none can be taken for a flag."""
    gather: Callable[[Any], Any] = _as_it_is


def reading_of(setting: Setting) -> dict[str, Any]:
    """The keywords with which argparse reads it."""
    return {**_spelling(setting).reading, **({"metavar": setting.metavar} if setting.metavar else {})}


def value_of(setting: Setting, read: Any) -> Any:
    """Checked under the flag's name, so that a complaint uses the word that was typed."""
    value = setting.default if read is None else _spelling(setting).gather(read)
    replace(setting, name=setting.flag).check(value)
    return value


def fits_a_line(setting: Setting) -> bool:
    """Whether `typed` and `parsed` serve for it, as a field of a form needs."""
    return _spelling(setting).gather is _as_it_is


def typed(setting: Setting, value: Any) -> str:
    return "" if value == setting.default else _spelling(setting).words("", value)[0].removeprefix("=")


def parsed(setting: Setting, text: str) -> Any:
    return _spelling(setting).reading.get("type", str)(text)


def words_for(record: SettingsRecord, beside: SettingsRecord | None = None) -> list[str]:
    """The flags of the values that are not the defaults."""
    given = (
        (each, record.changed[each.name]) for each in flags_of(record, beside) if each.name in record.changed
    )
    return [word for each, value in given for word in _spelling(each).words(each.flag, value)]


def flags_of(record: SettingsRecord, beside: SettingsRecord | None = None) -> list[Setting]:
    """Its settings. One whose flag is taken by the record `beside` it is called by its label."""
    taken = {each.flag for each in beside.declared()} if beside else set()
    return [
        replace(each, flag=f"--{each.label.lower().replace(' ', '-')}") if each.flag in taken else each
        for each in record.declared()
    ]


def _spelling(setting: Setting) -> _Spelling:
    if setting.choices:
        return _Spelling({"type": str.lower, "choices": setting.choices}, _joined)
    return _SPELLINGS[setting.type]


def _joined(flag: str, value: object) -> list[str]:
    return [f"{flag}={value}"]


def _names(text: str) -> Names:
    return tuple(name.strip() for name in next(csv.reader([text], skipinitialspace=True)) if name.strip())


def _typed_names(flag: str, names: Names) -> list[str]:
    csv.writer(text := io.StringIO()).writerow(names)
    return _joined(flag, text.getvalue().removesuffix("\r\n"))


def _places(text: str) -> Places:
    try:
        spans = [numbers_in(item, _MOST_PLACES, "source") for item in items_of(text)]
    except InputError as error:
        raise ArgumentTypeError(f"sources count from 1, so {text!r} names none") from error
    if not (spans and all(spans)):
        raise ArgumentTypeError(f"it needs a source's number, not {text!r}")
    return frozenset(place for span in spans for place in span or ())


def _labels(text: str) -> dict[int, str]:
    numbers, _, name = text.partition("=")
    return dict.fromkeys(_places(numbers), name)


def typed_places(places: Iterable[int]) -> str:
    return ",".join(str(place + 1) for place in sorted(places))


_SPELLINGS: Mapping[Any, _Spelling] = {
    bool: _Spelling({"action": BooleanOptionalAction}, lambda flag, on: [flag if on else f"--no-{flag[2:]}"]),
    int: _Spelling({"type": int, "metavar": "N"}, _joined),
    float: _Spelling({"type": float, "metavar": "N"}, _joined),
    str: _Spelling({"metavar": "TEXT"}, _joined),
    Path: _Spelling({"type": Path, "metavar": "FILE"}, _joined),
    Files: _Spelling(
        {"type": Path, "nargs": "+", "metavar": "FILE"}, lambda flag, paths: [flag, *map(str, paths)], tuple
    ),
    Names: _Spelling({"type": _names, "metavar": "A,B"}, _typed_names),
    Places: _Spelling(
        {"type": _places, "metavar": "LIST"}, lambda flag, places: _joined(flag, typed_places(places))
    ),
    Mapping[int, str]: _Spelling(
        {"type": _labels, "action": "append", "metavar": "N=TEXT"},
        lambda flag, names: [f"{flag}={place + 1}={name}" for place, name in sorted(names.items())],
        lambda read: {place: name for each in read for place, name in each.items()},
    ),
}
