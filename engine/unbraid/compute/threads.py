"""Work shared among the cores, with results that do not depend on how many there are."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import OpenBLASController, ThreadpoolController

from unbraid.data.progress import Job, Progress

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_SECONDS_BETWEEN_REPORTS = 0.04
_share: ContextVar[int | None] = ContextVar("share", default=None)


def cores() -> int:
    """How many this thread's work may use."""
    return _share.get() or CORES


@contextmanager
def keeping_to(count: int) -> Iterator[None]:
    """Hold this thread's work to `count` cores, because other jobs run beside it."""
    token = _share.set(count)
    try:
        yield
    finally:
        _share.reset(token)


def map_on_cores(function: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    """Apply a function that releases the GIL to each item. Each thread takes the next item when it is free."""
    if len(items) == 1:
        return [function(items[0])]
    outcomes: list[Any] = [None] * len(items)
    waiting = iter(range(len(items)))

    def work() -> None:
        for index in waiting:
            outcomes[index] = function(items[index])

    helpers = [submit(work) for _ in range(min(cores(), len(items)) - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return outcomes


def sum_on_cores(function: Callable[[Item], Any], items: Sequence[Item], label: str) -> Job[Any]:
    """Add up `function` over the items, in their order, reporting progress. It may call BLAS."""
    total, done, batch = 0, 0, cores()
    while done < len(items):
        yield Progress(label, done / len(items))
        started = time.perf_counter()
        with single_threaded_blas:
            total = sum(map_on_cores(function, items[done : done + batch]), total)
        done += batch
        if time.perf_counter() - started < _SECONDS_BETWEEN_REPORTS / 4:
            batch *= 4
    return total


def run_on_cores(function: Callable[[Item], object], items: Sequence[Item], label: str) -> Job[None]:
    """`sum_on_cores`, for a function that returns nothing."""
    yield from sum_on_cores(lambda item: function(item) or 0, items, label)


def submit(function: Callable[..., Outcome], *arguments: Any) -> Future[Outcome]:
    return _pool(os.getpid()).submit(function, *arguments)


def spans(count: int, length: int) -> list[slice]:
    """Cut `range(count)` into slices of `length`; the last may be shorter."""
    return [slice(start, min(start + length, count)) for start in range(0, count, length)]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(CORES, thread_name_prefix="unbraid")


@cache
def _blas(has_scipy: bool) -> Any:
    """SciPy brings a BLAS of its own, and may be imported at any time."""
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _in_control_of_blas() -> Iterator[None]:
    """threadpoolctl silently ignores every thread but the first that set a limit, unless told to forget it."""
    OpenBLASController.clear_controlling_thread(force=True)
    yield
    OpenBLASController.clear_controlling_thread()


class _SingleThreadedBlas:
    """Keeps BLAS's threads, which spin after each call, off the cores that ours need.

    The limit holds for the whole process, so it is lifted only when the last of its holders leaves.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._holders = 0
        self._limits, self._limited = ExitStack(), None

    def __enter__(self) -> None:
        with self._lock:
            if (blas := _blas("scipy.linalg.lapack" in sys.modules)) is not self._limited:
                with _in_control_of_blas():
                    self._limits.enter_context(blas.limit(limits=1))
                self._limited = blas
            self._holders += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                with _in_control_of_blas():
                    self._limits.close()
                self._limited = None


single_threaded_blas = _SingleThreadedBlas()
