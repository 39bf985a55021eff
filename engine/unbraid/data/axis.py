"""Tells a table's time or index column from its channels, and gets the rate from it."""

import re
import warnings
from datetime import datetime

import numpy as np
from dateutil import parser

from unbraid.data.arrays import Array
from unbraid.data.channels import words_of

_SECONDS = {"ms": 1e-3, "msec": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0}
_TIME = re.compile(r"(elapsed )?(t|ts|times?|time ?stamps?|secs?|seconds|zeit|temps|tiempo)( \w+)?")
_INDEX = re.compile(
    r"index|idx|id|row|no|nr|samples?( (index|number|no))?|frame|step|date|unnamed 0"
    r"|(wave ?(length|number)s?|raman shift|frequency|nm)( .*)?"
)
_EPOCH = datetime(2000, 1, 1)


def is_time(name: str) -> bool:
    return bool(_TIME.fullmatch(words_of(name)))


def is_axis(name: str, values: Array, is_first: bool, others: int) -> bool:
    """Whether a column of numbers only says which row is which."""
    is_named = is_time(name) or bool(_INDEX.fullmatch(words_of(name)))
    if not others or not (is_named or is_first):
        return False
    steps = np.diff(values[np.isfinite(values)])
    if not steps.any():
        return is_named and len(values) == 1
    steps = steps * np.sign(steps.sum())
    if is_named:
        return bool(np.mean(steps >= 0) > 0.95)
    usual = np.median(steps)
    if not name:  # Times that were printed with few digits step unevenly.
        return bool(len(steps) > 3 and steps.min() > 0 and np.mean(abs(steps - usual) <= usual) > 0.99)
    return bool(len(steps) > 3 and others > 1 and usual > 0 and np.allclose(steps, usual, rtol=0.01, atol=0))


def rate_of_times(name: str, unit: str, values: Array) -> float | None:
    """Samples a second, if the column is a time. One without a name is, unless it only counts."""
    if not (is_time(name) or (not name and np.nanmax(values % 1) > 0)):
        return None
    return rate_of_steps(np.diff(values) * _SECONDS.get(unit or words_of(name).rpartition(" ")[2], 1.0))


def date_steps(texts: list[str]) -> Array | None:
    """The seconds from each date to the next, or None if these are no dates.

    Day and month are taken in the order that steps more evenly. If both do, the steps are NaN.
    """
    texts = [text for text in texts if text.strip()]
    if not texts or not all(re.search(r"\d", text) for text in texts):
        return None
    try:
        readings = [np.diff([_seconds(text, day_first) for text in texts]) for day_first in (False, True)]
    except (ValueError, ArithmeticError):
        return None
    if len(texts) < 2 or np.array_equal(readings[0], readings[1]):
        return readings[0]
    uneven = [np.mean(abs(steps - np.median(steps)) > 0.15 * abs(np.median(steps))) for steps in readings]
    return readings[0] * np.nan if uneven[0] == uneven[1] else readings[int(np.argmin(uneven))]


def _seconds(text: str, day_first: bool) -> float:
    day_first = day_first and not re.match(r"\s*\d{4}", text)
    with warnings.catch_warnings(action="ignore"):
        moment = parser.parse(text, default=_EPOCH, dayfirst=day_first, ignoretz=True)
    return (moment - _EPOCH).total_seconds()


def rate_of_steps(steps: Array) -> float | None:
    """From the mean of the ordinary steps, which evens out rounded times and leaves out pauses."""
    steps = abs(steps[np.isfinite(steps)])
    if not steps.any():
        return None
    ordinary = steps[steps <= 1.75 * np.median(steps[steps > 0])]
    return float(f"{1 / ordinary.mean():.7g}")
