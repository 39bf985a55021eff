"""The array type, and small things that every task does with arrays."""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unbraid.data.errors import InputError

Array = NDArray[Any]

FLOATS = np.dtype(np.float64), np.dtype(np.float32)
_NOT_REAL = {"c": "complex", "V": "records"} | dict.fromkeys("SUT", "text") | dict.fromkeys("Mm", "times")


def as_array(values: object) -> Array:
    """A plain array of any shape and type, in which masked values are NaN. The input is never changed."""
    if type(values) is np.ndarray:
        return values
    if isinstance(values, str | PathLike):
        raise InputError("The data is a text or a path; to read a file, use unbraid.load.")
    parts = values if isinstance(values, list | tuple) else [values]
    try:
        if any(map(np.ma.isMaskedArray, parts)):
            masked: Any = np.ma.asarray(values)
            array = np.where(masked.mask, np.nan, masked.data)
        else:
            array = np.asarray(values)
    except (TypeError, ValueError) as error:
        raise InputError(f"The data is not a table of real numbers: {error}.") from error
    if array.dtype.kind == "O" and not array.ndim:
        raise InputError(
            "The data must be an array (not a sparse one), a DataFrame, an MNE Raw or Epochs, or a Mixture, "
            f"not {type(values).__name__}."
        )
    return array


def as_table(values: object) -> Array:
    """Return `values` as samples x channels in float32 or float64, copying only if the type must change."""
    table = as_array(values)
    if table.dtype not in FLOATS:
        try:
            if what := _NOT_REAL.get(table.dtype.kind):
                raise ValueError(f"the values are {what}")
            table = table.astype(np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"The data is not a table of real numbers: {error}.") from error
    if table.ndim == 1:
        table = table[:, np.newaxis]
    if table.ndim != 2 or table.size == 0:
        raise InputError(
            f"The data must be samples x channels and not empty, but its shape is {table.shape}."
        )
    return table


def stretch(values: Array, span: slice, fill: float = 0.0) -> Array:
    """`values[span]`, where the span may reach beyond either end."""
    if span.start >= 0 and span.stop <= len(values):
        return values[span]
    padded = np.full((span.stop - span.start, *values.shape[1:]), fill, values.dtype, order="F")
    present = values[max(span.start, 0) : max(span.stop, 0)]
    padded[max(-span.start, 0) :][: len(present)] = present
    return padded
