"""State for kernels: a tree of named tuples of arrays, which they change in place and which saves exactly."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from unbraid.data.arrays import Array


def scalars(**values: float) -> Array:
    """Named numbers, as an array of one record. A kernel reads and sets them as `array[0].name`."""
    layout = np.dtype([(name, type(value)) for name, value in values.items()], align=True)
    return np.array([tuple(values.values())], layout)


def named_arrays(state: Any, path: str = "state") -> Iterator[tuple[str, Array]]:
    """Each array in the tree and each field of its records, uncopied, with a dotted name."""
    if isinstance(state, tuple):
        for name, branch in state._asdict().items():  # type: ignore[attr-defined]
            yield from named_arrays(branch, f"{path}.{name}")
    elif state.dtype.names:
        yield from ((f"{path}.{name}", state[name]) for name in state.dtype.names)
    else:
        yield path, state


def restore(state: Any, saved: Mapping[str, Array]) -> None:
    """Fill a new state. Kernels check no bounds, so any other layout raises `KeyError` or `ValueError`."""
    for name, array in named_arrays(state):
        if (saved[name].shape, saved[name].dtype) != (array.shape, array.dtype):
            raise ValueError(f"{name} has the wrong shape or type")
        array[...] = saved[name]
