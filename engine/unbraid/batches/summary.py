"""What became of each mixture of a batch, and the table of them all."""

import csv
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from unbraid.data.findings import listing
from unbraid.files.atomic import replacing
from unbraid.files.failures import writing
from unbraid.files.naming import as_text
from unbraid.files.tables.csv_output import Cell, line_of, write_rows

SUMMARY = "summary.csv"
TITLES = ("File", "Status", "Channels", "Sources", "Method", "Converged", "Seconds", "Findings", "Message")
_HEADER = (*TITLES, "Results")

RowStatus = Literal["done", "kept", "outdated", "failed"]
_COUNTED = {"done": "done", "kept": "already done", "outdated": "outdated", "failed": "failed"}


@dataclass(frozen=True)
class BatchRow:
    name: str
    results: Path
    status: RowStatus
    """Done now; kept from before; left with results of another input or other settings; or failed."""
    message: str
    """The verdict's headline, or what went wrong."""
    channels: int | None = None
    sources: int | None = None
    method: str = ""
    converged: bool | None = None
    seconds: float | None = None
    findings: tuple[str, ...] = ()
    """Their codes, after "untrusted" if the verdict is."""

    @property
    def ok(self) -> bool:
        return self.status in ("done", "kept")

    @property
    def trusted(self) -> bool:
        return self.ok and "untrusted" not in self.findings

    @property
    def cells(self) -> list[Cell]:
        """Under `TITLES`."""
        converged = {True: "yes", False: "no", None: ""}[self.converged]
        figures = (self.channels, self.sources, self.method, converged, self.seconds)
        known = ("" if figure is None else figure for figure in figures)
        return [self.name, self.status, *known, " ".join(self.findings), self.message]


@dataclass(frozen=True)
class BatchSummary:
    rows: list[BatchRow]
    path: Path
    """Of the table, as CSV."""

    @property
    def ok(self) -> bool:
        return all(row.ok for row in self.rows)

    @property
    def caution(self) -> str:
        """A sentence on the results that are not to be trusted, with a space before it; or nothing."""
        names = [row.name for row in self.rows if row.ok and not row.trusted]
        return f" Do not rely on {listing(names)}: see each report." * bool(names)

    def __repr__(self) -> str:
        return f"<BatchSummary: {self}>"

    def __str__(self) -> str:
        counts: Counter[str] = Counter(row.status for row in self.rows)
        return listing(f"{counts[key]:,} {words}" for key, words in _COUNTED.items() if counts[key]) + "."


def is_summary(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.readline(1024).removeprefix(BOM_UTF8).rstrip() == line_of(_HEADER)
    return False


def write_summary(path: Path, rows: Sequence[BatchRow]) -> None:
    """The rows of earlier batches into the same folder stay, unless they are for the same results."""
    lines: list[Sequence[Cell]] = []
    if is_summary(path):
        lines += filter(None, list(csv.reader(path.read_text("utf-8", "replace").splitlines(True)))[1:])
    lines += ([*row.cells, as_text(row.results.relative_to(path.parent).as_posix())] for row in rows)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)  # There is none yet if every file has failed.
    with replacing(path) as temporary:
        write_rows(temporary, _HEADER, {line_of(line[-1:]): line for line in lines}.values())
