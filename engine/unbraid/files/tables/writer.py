"""Writes a recording as a table, with the columns, title and punctuation that it was read with."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from unbraid.compute.threads import spans
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Axis, Mixture
from unbraid.data.progress import Job, Progress
from unbraid.files.naming import as_first_named
from unbraid.files.tables.csv_output import line_of

_BLOCK_CELLS = 1 << 16
_SHEET_SHAPE = (1 << 20, 1 << 14)
_SEPARATORS = {".tsv": "\t", ".tab": "\t", ".txt": "\t", ".dat": " "}


def write(path: Path, mixture: Mixture) -> Job[None]:
    head, columns = _laid_out(mixture)
    storage, suffix = mixture.storage, path.suffix.lower()
    if suffix == ".xlsx":
        return _write_workbook(path, head, columns)
    if storage.separator and mixture.paths[0].suffix.lower() == suffix:
        return _write_text(path, head, columns, storage.separator, storage.decimal_mark)
    return _write_text(path, head, columns, _SEPARATORS.get(suffix, ","), ".")


def _blocks(columns: list[Array]) -> list[slice]:
    return spans(len(columns[0]), max(1, _BLOCK_CELLS // len(columns)))


def _laid_out(mixture: Mixture) -> tuple[list[list[str]], list[Array]]:
    """The rows above the values, and the columns."""
    storage, channels = mixture.storage, mixture.every_channel()
    names = as_first_named([each.name for each in channels])
    columns = [Axis(name, each.values, each.unit) for name, each in zip(names, channels, strict=True)]
    if mixture.axis:
        columns.insert(mixture.axis.place, mixture.axis)
    elif mixture.rate and not storage.separator and storage.has_header:
        columns.insert(0, Axis("time", np.arange(mixture.samples) / mixture.rate, "s" * any(mixture.units)))
    head = list(storage.title_rows)
    if storage.transposed and storage.separator:
        rows = np.array([each.values for each in columns], dtype=object).T
        labels = [np.array([each.name for each in columns], dtype=object)] if storage.has_header else []
        return head, labels + [_typed(row) for row in rows]
    if storage.has_header:
        head.append([each.name for each in columns])
    if any(each.unit for each in columns):
        head.append([each.unit for each in columns])
    return head, [_typed(each.values) for each in columns]


def _typed(values: Array) -> Array:
    """Whole numbers are written without a decimal mark."""
    if values.dtype.kind == "O" and not any(isinstance(value, str) for value in values):
        values = values.astype(np.float64)
    is_whole = values.dtype.kind == "f" and all(
        np.array_equal(part, np.rint(part)) and np.abs(part).max() < 2**53 for part in (values[:64], values)
    )
    return values.astype(np.int64) if is_whole else values


def _write_text(
    path: Path, head: list[list[str]], columns: list[Array], separator: str, mark: str
) -> Job[None]:
    punctuation = bytes.maketrans(b",.", b"\0" + mark.encode())

    def cells(values: Array) -> list[bytes]:
        if values.dtype.kind == "O":
            return list(map(mixed_cell, values))
        text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
        numbers = text.replace(b"null", b"nan").translate(punctuation).split(b"\0")
        return [b'"%s"' % each for each in numbers] if mark == separator else numbers

    def mixed_cell(value: str | float) -> bytes:
        if not isinstance(value, str):
            return cells(np.array([value]))[0]
        return line_of([value], separator) if value else b""

    with path.open("wb") as file:
        lines = b"".join(line_of(row, separator) + b"\n" for row in head)
        # Without a byte-order mark, spreadsheets take anything but ASCII for their local code page.
        file.write(lines if lines.isascii() else b"\xef\xbb\xbf" + lines)
        for block in _blocks(columns):
            yield Progress(f"Writing {path.name}", block.start / len(columns[0]))
            rows = zip(*(cells(column[block]) for column in columns), strict=True)
            file.write(b"\n".join(map(separator.encode().join, rows)) + b"\n")


def _write_workbook(path: Path, head: list[list[str]], columns: list[Array]) -> Job[None]:
    import xlsxwriter

    if len(head) + len(columns[0]) > _SHEET_SHAPE[0] or len(columns) > _SHEET_SHAPE[1]:
        raise InputError(f"{path.name}: the recording is too large for a worksheet; save it as CSV.")
    options = {
        "constant_memory": True,
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
        "remove_timezone": True,
    }
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else 0)
        for number, texts in enumerate(head):
            sheet.write_row(number, 0, texts)
        for block in _blocks(columns):
            yield Progress(f"Writing {path.name}", block.start / len(columns[0]))
            rows = zip(*(map(_as_cell, column[block].tolist()) for column in columns), strict=True)
            for number, row in enumerate(rows, len(head) + block.start):
                sheet.write_row(number, 0, row)


def _as_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value if np.isfinite(value) else None
    with suppress(ValueError):
        return datetime.fromisoformat(value) if value[4:5] == "-" else value
    return value
