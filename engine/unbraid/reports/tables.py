"""Any task's report.json, as short tables for people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from unbraid.data.findings import listing

MOST_ROWS = 128
_MOST_LISTED = 12
_MOST_LETTERS = 200
_NOT_SHOWN = {
    "program",
    "format_version",
    "task",
    "files",
    "verdict",
    "trusted",
    "batch",
    "summary",
    "findings",
    "stability",
    "settings",
}
_SPELLINGS = {"rmse": "RMSE", "sir": "SIR", "db": "(dB)", "ppm": "(ppm)"}
_TITLES = {"rate": "Rate (Hz)", "truth": "True sources"}


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: Sequence[str]
    """Empty where each row is a name and its value."""
    rows: Sequence[Sequence[str]]

    @property
    def left_out(self) -> int:
        return max(0, len(self.rows) - MOST_ROWS)


def tables_of(record: Mapping[str, Any], rows: Sequence[Sequence[str]]) -> list[ReportTable]:
    """The result's own `rows`, or else each list of records; then loose values, groups and the settings."""
    lists, groups, loose = [], [], {}
    for key, value in record.items():
        if key in _NOT_SHOWN or _is_empty(value):
            continue
        if isinstance(value, Mapping):
            groups.append(_named_values(key, value))
        elif isinstance(value, list) and isinstance(value[0], Mapping):
            lists.append(_records(key, value))
        else:
            loose[key] = value
    lists = [ReportTable("In numbers", rows[0], rows[1:])] if rows else lists
    return [*lists, *[_named_values("result", loose)] * bool(loose), *groups, _settings(record["settings"])]


def _records(key: str, records: Sequence[Mapping[str, Any]]) -> ReportTable:
    names = list(dict.fromkeys(name for record in records[:MOST_ROWS] for name in record))
    rows = [[_words(record.get(name)) for name in names] for record in records]
    return ReportTable(_title(key), [_title(name) for name in names], rows)


def _named_values(key: str, values: Mapping[str, Any]) -> ReportTable:
    title = _words if key == "weights" else _title  # Those are the user's own names.
    rows = [[title(name), _words(value)] for name, value in values.items() if not _is_empty(value)]
    return ReportTable(_title(key), [], rows)


def _settings(values: Mapping[str, Any]) -> ReportTable:
    """Under the library's names and unrounded, so that the run can be repeated."""
    rows = [[name, "not set" if value is None else str(value)] for name, value in values.items()]
    return ReportTable("Settings", [], rows)


def _words(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"
        case Mapping():
            return _words([f"{name}: {_words(each)}" for name, each in value.items()])
        case list() | tuple():
            return listing(map(_words, value), _MOST_LISTED)
    return str(value)[:_MOST_LETTERS]


def _title(key: str) -> str:
    words = (_SPELLINGS.get(word.lower(), word) for word in key.capitalize().split("_"))
    return _TITLES.get(key) or " ".join(words)


def _is_empty(value: Any) -> bool:
    is_blank = isinstance(value, list) and all(each == "" for each in value)
    return is_blank or value is None or value == {}
