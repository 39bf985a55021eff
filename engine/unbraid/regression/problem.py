"""Which column of a table is predicted from which."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.selection import find_channel

_TARGET = re.compile(
    r"y|targets?|actuals?|observed|observations?|truth|outcome|response|load|demand|sales", re.I
)


@dataclass(frozen=True, eq=False)
class RegressionProblem:
    table: Mixture
    target: int
    inputs: Sequence[int]

    def __post_init__(self) -> None:
        if not self.inputs:
            raise InputError(f"{self.table.title}: there is no input to predict {self.target_name} from.")
        if self.target in self.inputs:
            raise InputError(
                f"{self.table.title}: {self.target_name} cannot be both the target and an input."
            )

    @classmethod
    def named(cls, table: Mixture, target: str, inputs: Sequence[str] | None = None) -> "RegressionProblem":
        """By default the inputs are all the other columns that hold any value."""
        column = find_column(table, target)
        if inputs is not None:
            return cls(table, column, [find_column(table, name) for name in inputs])
        return cls(table, column, [each for each in filled_columns(table) if each != column])

    @property
    def target_name(self) -> str:
        return self.table.names[self.target]

    @property
    def names(self) -> list[str]:
        return [self.table.names[column] for column in self.inputs]

    def rows(self, span: slice) -> tuple[Array, Array]:
        """The inputs and the targets, as the learners take them."""
        block = self.table.data[span]
        return (
            np.ascontiguousarray(block.take(self.inputs, axis=1), np.float64),
            np.ascontiguousarray(block[:, self.target], np.float64),
        )


def filled_columns(table: Mixture) -> list[int]:
    return [int(column) for column in np.flatnonzero(np.isfinite(table.data).any(axis=0))]


def named_target(table: Mixture) -> int | None:
    """The first column whose name says that it is to be predicted."""
    return next((column for column, name in enumerate(table.names) if _TARGET.fullmatch(name)), None)


def column_name(table: Mixture, column: int) -> str:
    """What `find_column` reads back: its name or, if an earlier column has that too, its number."""
    name = table.names[column]
    return name if name and table.names.index(name) == column else str(column + 1)


def find_column(table: Mixture, name: str) -> int:
    """By its name, in any letter case, or by its number from 1."""
    name = str(name)  # A DataFrame's columns may be labelled by numbers.
    if (column := find_channel(name, table.names)) is not None:
        return column
    wanted = " ".join(name.split()).casefold()
    if wanted.isdecimal() and 1 <= int(wanted) <= table.channels:
        return int(wanted) - 1
    if table.axis and wanted == table.axis.name.casefold():
        raise InputError(f"{table.title}: {name!r} labels the rows, and is not a column of values.")
    offered = difflib.get_close_matches(name, table.names) or table.names
    listed = ", ".join(offered[:8]) + (", ..." if len(offered) > 8 else "")
    raise InputError(f"{table.title}: no column of numbers is named {name!r}; there is {listed}.")
