"""A pandas DataFrame or Series as arrays and names. Imported only once the caller has given one."""

from typing import Any

import numpy as np
import pandas as pd

from unbraid.data.arrays import FLOATS, Array, as_table
from unbraid.data.channels import distinct
from unbraid.data.errors import InputError
from unbraid.data.table import Table


def frame_fields(data: Any) -> dict[str, Any]:
    """Read as its CSV would be. An index comes first and labels the rows, unless it only numbers them."""
    if isinstance(data, pd.Series):
        data = data.to_frame("Channel 1" if data.name is None else data.name)
    index = data.index
    only_numbers = index.name is None and index.dtype.kind in "iu"
    levels = [] if only_numbers else [index.get_level_values(level) for level in range(index.nlevels)]
    columns = [pd.Series(level) for level in levels] + [column for _, column in data.items()]
    names = ["" if column.name is None else str(column.name) for column in columns]
    numbers = [_numbers_in(column) for column in columns]
    if not len(data) or all(values is None for values in numbers[len(levels) :]):
        raise InputError("The DataFrame has no column of numbers.")
    labels: dict[int, Array | None] = dict.fromkeys(range(len(levels)))
    for place, column in enumerate(columns):
        if column.dtype.kind in "Mm":
            labels[place] = (column.diff() / pd.Timedelta(seconds=1)).to_numpy(float, na_value=np.nan)[1:]
    is_text = [values is None for values in numbers]
    texts = [
        column.astype(str).where(column.notna(), "").tolist()
        for column, text in zip(columns, is_text, strict=True)
        if text
    ]
    units = ["s" * (column.dtype.kind == "m") for column in columns]
    table = as_table(np.column_stack([values for values in numbers if values is not None]))
    return Table("the DataFrame", names, units, is_text, table, texts, labels).mixture_fields()


def frame_features(data: Any, series_is_row: bool) -> tuple[Array, list[str]]:
    """The columns of numbers, and their names if all of those are text."""
    if isinstance(data, pd.Series):
        data = data.to_frame().T.infer_objects() if series_is_row else data.to_frame()
    if all(dtype in FLOATS for dtype in data.dtypes):
        table, names = data.to_numpy(), list(data.columns)
    else:
        found = [(name, _numbers_in(column)) for name, column in data.items() if column.dtype.kind != "m"]
        if not (names := [name for name, values in found if values is not None]):
            raise InputError("The DataFrame has no column of numbers.")
        table = np.column_stack([values for _, values in found if values is not None])
    return table, distinct(names) if all(isinstance(name, str) for name in names) else []


def _numbers_in(column: Any) -> Array | None:
    """None for dates, and for a column that is mostly text."""
    if column.dtype.kind == "M":
        return None
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(seconds=1)
    if column.dtype.kind == "O":
        cells = column.astype(object).replace("", None)
        column = pd.to_numeric(cells, errors="coerce")
        words = cells[column.isna().to_numpy() & cells.notna().to_numpy()]
        if len(words) > column.count():
            return None
        if len(words):
            raise InputError(
                f"Column {column.name}, row {words.index[0]}: {words.iloc[0]!r} is not a number."
            )
    dtype = complex if column.dtype.kind == "c" else np.float32 if column.dtype == np.float32 else float
    return np.asarray(column.to_numpy(dtype, na_value=np.nan))
