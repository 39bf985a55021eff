"""CSV files in UTF-8, whose numbers read back exactly and whose text stays text in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import orjson

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress

_BLOCK_VALUES = 1 << 18
_FORMULA_STARTS = ("=", "+", "-", "@")

Cell = str | float


class Sliceable(Protocol):
    """A table in memory or on disk."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: slice, /) -> Array: ...


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """For small tables that mix numbers and text."""
    path.write_bytes(b"".join(line_of(row) + b"\n" for row in (header, *rows)))


def write_numbers(
    path: Path, header: Sequence[str], table: Sliceable, row_names: Sequence[str] = ()
) -> Job[None]:
    """For tables of any size. `row_names`, if given, fill a first column, which `header` must include."""
    block = max(1, _BLOCK_VALUES // len(header))
    with path.open("wb") as file:
        file.write(line_of(header) + b"\n")
        for start in range(0, len(table), block):
            yield Progress(f"Writing {path.name}", start / len(table))
            lines = _number_lines(table[start : start + block])
            if row_names:
                named = zip(row_names[start : start + block], lines.splitlines(), strict=True)
                lines = b"\n".join(line_of([name]) + b"," + line for name, line in named)
            file.write(lines + b"\n")


def _number_lines(table: Array) -> bytes:
    """A JSON table is CSV but for its brackets, and orjson prints numbers far faster than NumPy does."""
    text = orjson.dumps(np.ascontiguousarray(table), option=orjson.OPT_SERIALIZE_NUMPY)
    lines = text[2:-2].replace(b"],[", b"\n")
    return lines if np.isfinite(table).all() else lines.replace(b"null", b"nan")


def line_of(cells: Iterable[Cell], separator: str = ",") -> bytes:
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(
        _as_text(cell) if isinstance(cell, str) else cell for cell in cells
    )
    return line.getvalue().removesuffix("\r\n").encode(errors="replace")


def _as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
