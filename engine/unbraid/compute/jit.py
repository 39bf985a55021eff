"""How Unbraid's inner loops are compiled. None holds the GIL, and none can make an array: callers bring them.

Python can call a `kernel`. The other three are for kernels to call:
- `inline` for short work, which becomes part of its caller;
- `subroutine` for work that is long beside the cost of a call, and so is compiled only once;
- `template` for work that is handed other compiled functions. Its source is pasted into each caller.
  It also suits long work with one caller, which as `inline` would be compiled twice: alone, and in the caller.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from unbraid.compute.kernel_cache import Cache, Locator

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc"},  # Sums may be regrouped, but NaN and infinity keep their meaning.
    "_nrt": False,  # Counting references to arrays would cost more than a short row's sums.
    "no_cfunc_wrapper": True,
}
_entry_points: dict[object, Callable[..., Any]] = {}


def kernel(function: Function) -> Function:
    """Compile `function` at its first call, and cache it in the user's cache folder."""
    compiled = numba.njit(function, **_OPTIONS)
    chosen = numba.config.CACHE_LOCATOR_CLASSES
    # Numba reads this as it makes a cache. It is put back for the sake of other code in the process.
    numba.config.CACHE_LOCATOR_CLASSES = f"{Locator.__module__}.{Locator.__name__},InTreeCacheLocator"
    try:
        with suppress(RuntimeError):  # No folder can be written to.
            compiled._cache = Cache(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = chosen
    return cast(Function, compiled)


def entry_point(compiled: Any, *examples: object) -> Callable[..., Any]:
    """A kernel without Numba's dispatch, which takes far longer to look at a tree of arrays than to pass it.

    Nothing is checked: its arguments must always have the types, dimensions and layouts of `examples`.
    """
    if compiled not in _entry_points:
        _entry_points[compiled] = compiled.compile(tuple(map(numba.typeof, examples)))
    return _entry_points[compiled]


def inline(function: Function) -> Function:
    compiled: Function = numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return compiled


def subroutine(function: Function) -> Function:
    compiled: Function = numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)
    return compiled


def template(function: Function) -> Function:
    compiled: Function = numba.njit(function, inline="always")
    return compiled
