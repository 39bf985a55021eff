"""Reads a table's rows into columns of numbers and columns of text."""

import re
from collections.abc import Iterator
from itertools import chain, compress, cycle, islice
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.storage import Storage
from unbraid.data.table import Table
from unbraid.files.joining import has_channels_in_rows, transposing
from unbraid.files.limits import MAX_CHANNELS, check_limit, check_values
from unbraid.files.tables.cells import Row, cells_of
from unbraid.files.tables.layout import Layout, fitted, layout_of
from unbraid.files.tables.numbers import NumberReader, kind_of

_HEAD_ROWS = 257
_HEAD_CELLS = 50_000
_BLOCK_CELLS = 1 << 16
SUMMARY = re.compile(r"\s*((grand )?totals?|sum|summe|mean|average)\W*", re.I)


def read_table(path: Path, unnamed: str) -> Job[Mixture]:
    """Columns without a name are called `unnamed`, and numbered."""
    cells = cells_of(path)
    rows: Iterator[Row] = (
        row for row in cells.rows if any(row[1]) and (row[1][0].strip() or "".join(row[1]).strip())
    )
    head = list(islice(rows, _HEAD_ROWS))
    if not head:
        raise InputError(f"{path}: the table is empty.")
    findings: list[Finding] = []
    width = len(head[-1][1])
    check_limit(path, width, MAX_CHANNELS * 10, "columns")
    if has_channels_in_rows(len(head), width) and not _has_names(long := _long_rows(head, width)):
        findings.append(transposing(path, len(long), width))
        turned = enumerate(map(list, zip(*long, strict=True)), 1)
        rows = (row for row in turned if any(row[1]))
        head = list(islice(rows, _HEAD_ROWS))
    layout = layout_of([row for _, row in head[: max(8, _HEAD_CELLS // len(head[-1][1]))]])
    check_limit(path, layout.width, MAX_CHANNELS, "columns")

    transposed, reader = bool(findings), NumberReader(cells.separator)
    body = _Body(path, layout, reader, "column" if transposed else "line")
    rows = _without_footer(chain(head[layout.start :], rows), layout, path, findings)
    while block := list(islice(rows, max(1, _BLOCK_CELLS // layout.width))):
        yield Progress(f"Reading {path.name}", min(1.0, block[0][0] / cells.lines))
        body.add(block)
    if not any(np.isfinite(part).any() for part in body.numbers):
        raise InputError(f"{path}: the table has no column of numbers.")
    title_rows = head[: layout.start - any(layout.names) - any(layout.units)]
    storage = Storage(
        transposed=transposed,
        title_rows=tuple(row for _, row in title_rows),
        has_header=any(layout.names),
        separator=cells.separator,
        decimal_mark=reader.mark or ("," if cells.separator == ";" else "."),
    )
    numbers, body.numbers = np.concatenate(body.numbers), []  # The parts would outlast further copies.
    table = Table(path.name, layout.names, layout.units, layout.is_text, numbers, body.texts)
    mixture = Mixture(**table.mixture_fields(unnamed), storage=storage)
    mixture.findings[:0] = findings
    return mixture


def _long_rows(head: list[Row], width: int) -> list[list[str]]:
    return [fitted(row, width) for _, row in head if 2 * sum(map(bool, row)) > width]


def _has_names(rows: list[list[str]]) -> bool:
    return not rows or all(kind_of(cell) == "text" for cell in rows[0][1:4])


def _without_footer(
    rows: Iterator[Row], layout: Layout, path: Path, findings: list[Finding]
) -> Iterator[Row]:
    """Notes and totals are known by their place, so the last few rows are held back."""
    last: list[Row] = []
    while block := list(islice(rows, 256)):
        last += block
        yield from last[:-8]
        del last[:-8]
    footer = []
    while len(last) > 1 and _is_footer(last[-1][1], layout):
        footer.append(last.pop())
    yield from last
    if footer:
        line, cells = footer[-1]
        message = f"{path.name} was read up to line {line - 1}; what follows ({cells[0][:40]!r}) is not data."
        findings.append(Finding("footer", message))


def _is_footer(row: list[str], layout: Layout) -> bool:
    is_note = layout.width > 1 and kind_of(row[0]) == "text" and not re.match(r"\s*\d", row[0])
    return bool(SUMMARY.fullmatch(row[0])) or (is_note and all(kind_of(cell) != "number" for cell in row))


class _Body:
    def __init__(self, path: Path, layout: Layout, reader: NumberReader, line: str) -> None:
        self._path, self._layout, self._reader, self._line = path, layout, reader, line
        self._is_number = [not text for text in layout.is_text]
        self._numeric = list(compress(range(layout.width), self._is_number))
        self._textual = list(compress(range(layout.width), layout.is_text))
        self._values = 0
        self.numbers: list[Array] = []
        self.texts: list[list[str]] = [[] for _ in self._textual]

    def add(self, block: list[Row]) -> None:
        width, first_name = self._layout.width, self._layout.names[0] or None
        if any(row[0] == first_name or row[0][:1] == "#" for _, row in block):
            block = [row for row in block if not self._is_aside(row[1])]
        rows = [row if len(row) == width else self._mend(line, row) for line, row in block]
        cells = list(chain.from_iterable(rows))
        for column, texts in zip(self._textual, self.texts, strict=True):
            texts += cells[column::width]
        if self._textual:
            cells = list(compress(cells, cycle(self._is_number)))

        def place(index: int) -> str:
            row, column = divmod(index, len(self._numeric))
            name = self._layout.names[self._numeric[column]] or f"cell {self._numeric[column] + 1}"
            return f"{self._path}, {self._line} {block[row][0]}, {name}"

        self._values += len(cells)
        check_values(self._path, self._values)
        self.numbers.append(self._reader.read(cells, place).reshape(len(block), len(self._numeric)))

    def _is_aside(self, row: list[str]) -> bool:
        """A comment, or the header again, as where two exports were joined."""
        is_comment = row[0].startswith("#") and kind_of(row[0]) == "text" and not self._layout.is_text[0]
        return is_comment or row[0].startswith("# ") or [cell.strip() for cell in row] == self._layout.names

    def _mend(self, line: int, row: list[str]) -> list[str]:
        width = self._layout.width
        if "".join(row[width:]).strip():
            raise InputError(
                f"{self._path}, line {line}: it has {len(row)} cells, but the table has {width} columns."
            )
        return fitted(row, width)
