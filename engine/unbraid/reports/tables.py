"""Any task's report.json, as short tables for people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from unbraid.data.findings import listing

Columns = Mapping[str, tuple[str, ...]]
"""For some keys, the title and the number format."""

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
    left_out: int


def tables_of(record: Mapping[str, Any], columns: Columns) -> list[ReportTable]:
    """A table for each list of records, one for the loose values, one for each group, and the settings."""
    lists, groups, loose = [], [], {}
    for key, value in record.items():
        if key in _NOT_SHOWN or _is_empty(value):
            continue
        if isinstance(value, Mapping):
            groups.append(_named_values(key, value))
        elif isinstance(value, list) and isinstance(value[0], Mapping):
            lists.append(_records(key, value, columns))
        else:
            loose[key] = value
    return [*lists, *[_named_values("result", loose)] * bool(loose), *groups, _settings(record["settings"])]


def _records(key: str, records: Sequence[Mapping[str, Any]], columns: Columns) -> ReportTable:
    def cell(name: str, value: Any) -> str:
        return (
            format(value, columns[name][1]) if name in columns and isinstance(value, float) else _words(value)
        )

    shown = records[:MOST_ROWS]
    names = list(dict.fromkeys(name for record in shown for name in record))
    header = [columns[name][0] if name in columns else _title(name) for name in names]
    rows = [[cell(name, record.get(name)) for name in names] for record in shown]
    return ReportTable(_title(key), header, rows, len(records) - len(shown))


def _named_values(key: str, values: Mapping[str, Any]) -> ReportTable:
    title = _words if key == "weights" else _title  # Those are the user's own names.
    rows = [[title(name), _words(value)] for name, value in values.items() if not _is_empty(value)]
    return ReportTable(_title(key), [], rows[:MOST_ROWS], max(0, len(rows) - MOST_ROWS))


def _settings(values: Mapping[str, Any]) -> ReportTable:
    """Under the library's names and unrounded, so that the run can be repeated."""
    rows = [[name, "not set" if value is None else str(value)] for name, value in values.items()]
    return ReportTable("Settings", [], rows, 0)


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
