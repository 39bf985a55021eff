"""How a long job says where it is. Each report is also a point where the job can be paused or dropped."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, slots=True)
class Progress:
    label: str
    fraction: float


Job = Generator[Progress, None, Outcome]


def at_once(outcome: Outcome) -> Job[Outcome]:
    """A job with nothing to do."""
    yield from ()
    return outcome


def finish(job: Generator[Any, None, Outcome], watch: Callable[[Any], object] = lambda _: None) -> Outcome:
    """Run a job to its end, and return what it returns. `watch` sees each report, and drops the job by raising."""
    with closing(job):
        while True:
            try:
                report = next(job)
            except StopIteration as end:
                outcome: Outcome = end.value
                return outcome
            watch(report)
