"""State for kernels: a tree of named tuples of arrays, which they change in place and which saves exactly."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from unbraid.data.arrays import Array

_MARGIN = bytes(512)
_join: Any = bytearray().join


def scalars(**values: float) -> Array:
    """Named numbers, as an array of one record. A kernel reads and sets them as `array[0].name`."""
    numbers = tuple(values.values())
    return np.array([numbers], _record(tuple(values), tuple(map(type, numbers))))


@cache
def _record(names: tuple[str, ...], kinds: tuple[type, ...]) -> np.dtype:
    return np.dtype({"names": names, "formats": kinds}, align=True)


def named_arrays(state: Any, path: str = "state") -> Iterator[tuple[str, Array]]:
    """Each array in the tree and each field of its records, uncopied, with a dotted name."""
    if not isinstance(state, np.ndarray):
        for name, branch in state._asdict().items():
            if branch is not None:
                yield from named_arrays(branch, f"{path}.{name}")
    elif state.dtype.names:
        yield from ((f"{path}.{name}", state[name]) for name in state.dtype.names)
    else:
        yield path, state


def copied(state: Any) -> Any:
    """Each array gets a margin, so that results do not depend on where it happens to lie.

    A vectorised loop falls back on a scalar one, which rounds differently, if its arrays start close together.
    """
    branches = [
        np.ndarray(each.shape, each.dtype, _join((_MARGIN, each, _MARGIN)), len(_MARGIN))
        if isinstance(each, np.ndarray)
        else each and copied(each)
        for each in state
    ]
    return tuple.__new__(type(state), branches)


def restore(state: Any, saved: Mapping[str, Array]) -> None:
    """Fill a new state. Kernels check no bounds, so any other layout raises `KeyError` or `ValueError`."""
    for name, array in named_arrays(state):
        if (saved[name].shape, saved[name].dtype) != (array.shape, array.dtype):
            raise ValueError(f"{name} has the wrong shape or type")
        array[...] = saved[name]
