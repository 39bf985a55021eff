"""A pool of spin-waiting threads, to share a compiled job that comes round many times a millisecond.

Waking a thread takes as long as such a job. So workers stay inside the kernel between rounds, without the GIL,
polling a queue for parts to take. Each leaves once that has been empty for about a millisecond.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from unbraid.compute import threads
from unbraid.compute.jit import inline, kernel
from unbraid.compute.simd import intrinsic
from unbraid.data.arrays import Array

Kernel = Callable[[Any, Array, int, int], None]
"""Given the job, the queue, its worker's number and a count to `post`, it does and finishes each `next_part`."""

_WAITING, _UNFINISHED, _PRESENT = 0, 16, 32  # the queue's atomic counters, in cache lines of their own
_MOST_SPINS = 1 << 21
_NAP_SECONDS = 5e-5


class SpinPool:
    """Runs rounds of `parts` parts. `job` holds the arrays that they read and write, the same in each round."""

    def __init__(self, kernel: Kernel, job: Any, parts: int) -> None:
        self._kernel, self._job, self._parts = kernel, job, parts
        self._workers = range(1, self.size(parts))
        self._queue = np.zeros(_PRESENT + self._workers.stop, np.int64)

    def __del__(self) -> None:
        self._queue[_PRESENT:] = 0  # Sends the workers away at once: the next pool needs their cores.

    @staticmethod
    def size(parts: int) -> int:
        return min(threads.cores(), parts)

    def run(self) -> None:
        for worker in self._workers:
            # The queue knows that a worker has left before its future does, which waits for the GIL.
            if not self._queue[_PRESENT + worker]:
                self._queue[_PRESENT + worker] = 1
                threads.submit(self._kernel, self._job, self._queue, worker, 0)
        self._kernel(self._job, self._queue, 0, self._parts)
        while not _round_is_over(self._queue):
            time.sleep(_NAP_SECONDS)  # One has lost its core in the middle of a part: offer it this one.


@inline
def post(queue: Array, parts: int) -> None:
    _add(queue, _UNFINISHED, parts)
    _add(queue, _WAITING, parts)


@inline
def next_part(queue: Array, worker: int) -> int:
    """-1 after spinning in vain or, for worker 0, once the round is over."""
    for _ in range(_MOST_SPINS):
        waiting = _read(queue, _WAITING)
        if waiting and _compare_and_swap(queue, _WAITING, waiting, waiting - 1):
            return int(waiting - 1)
        if (_read(queue, _PRESENT + worker) == 0) if worker else _round_is_over(queue):
            return -1
    _compare_and_swap(queue, _PRESENT + worker, 1, 0)
    return -1


@inline
def finish_part(queue: Array) -> None:
    _add(queue, _UNFINISHED, -1)


@kernel
def _round_is_over(queue: Array) -> bool:
    return bool(_read(queue, _UNFINISHED) == 0)


def _atomic(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turn `emit(builder, address, *numbers)` into a Numba code generator."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        queue = context.make_array(signature.args[0])(context, builder, values[0])
        return emit(builder, builder.gep(queue.data, [values[1]]), *values[2:])

    return generate


@intrinsic
def _read(_: Any, queue: Any, place: Any) -> Any:
    return types.int64(queue, types.intp), _atomic(lambda build, at: build.load_atomic(at, "acquire", 8))


@intrinsic
def _add(_: Any, queue: Any, place: Any, amount: Any) -> Any:
    signature = types.int64(queue, types.intp, types.int64)
    return signature, _atomic(lambda build, at, amount: build.atomic_rmw("add", at, amount, "acq_rel"))


@intrinsic
def _compare_and_swap(_: Any, queue: Any, place: Any, old: Any, new: Any) -> Any:
    """Whether `old` was still there to be replaced."""

    def emit(build: Any, at: Any, old: Any, new: Any) -> Any:
        return build.extract_value(build.cmpxchg(at, old, new, "acq_rel", "acquire"), 1)

    return types.boolean(queue, types.intp, types.int64, types.int64), _atomic(emit)
