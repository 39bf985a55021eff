"""traces.csv: a solver's energies and errors, one row for each step."""

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.dynamics.snapshot import Snapshot
from unbraid.files.tables.csv_output import write_rows

TRACES = "traces.csv"
_COLUMNS = (
    "step",
    "kinetic",
    "potential",
    "floor",
    "total",
    "heat",
    "work",
    "orthonormality",
    "gradient",
    "stage",
    "event",
)


def write_traces(path: Path, snapshots: Iterable[Snapshot]) -> None:
    steps = list(snapshots)
    changed = np.array([bool(each.event) for each in steps])
    floors = in_hindsight(np.array([each.floor for each in steps]), changed)
    steps = [replace(each, floor=floor) for each, floor in zip(steps, floors.tolist(), strict=True)]
    write_rows(path, _COLUMNS, map(attrgetter(*_COLUMNS), steps))


def in_hindsight(floors: Array, changed: Array) -> Array:
    """For each step, the last floor found before the potential next `changed`."""
    ends = np.flatnonzero(np.append(changed[1:], True))
    return floors[ends[np.searchsorted(ends, np.arange(len(floors)))]]
