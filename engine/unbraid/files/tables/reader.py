"""Tables as spreadsheets and instruments save them: CSV, TSV, text with spaces, and workbooks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from unbraid.data.channels import Axis, distinct
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.files.failures import reading
from unbraid.files.joining import cropping, side_by_side
from unbraid.files.naming import as_text
from unbraid.files.tables.columns import read_table


def read(paths: Sequence[Path]) -> Job[Mixture]:
    tables = []
    for path in paths:
        with reading(path, "a table"):
            tables.append((yield from read_table(path, as_text(path.stem) if len(paths) > 1 else "Channel")))
    if len(tables) == 1:
        return tables[0]
    data = yield from side_by_side([table.data for table in tables])
    timed = next((table for table in tables if table.axis), tables[0])
    return Mixture(
        data,
        rate=timed.rate,
        names=distinct([name for table in tables for name in table.names]),
        units=[unit for table in tables for unit in table.units],
        findings=[finding for table in tables for finding in table.findings]
        + cropping(paths, [table.samples for table in tables])
        + _disagreement(paths, tables, len(data)),
        axis=timed.axis and Axis(timed.axis.name, timed.axis.values[: len(data)]),
    )


def _disagreement(paths: Sequence[Path], tables: Sequence[Mixture], rows: int) -> list[Finding]:
    axes = [(path, table.axis.values[:rows]) for path, table in zip(paths, tables, strict=True) if table.axis]
    return [
        Finding("axis", f"The rows of {path.name} and {axes[0][0].name} have other labels, but were paired.")
        for path, values in axes[1:]
        if not np.array_equal(values, axes[0][1])
    ]
