"""Sorts a table's columns into channels, an axis and the rest, alike for a file and a DataFrame."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.axis import date_steps, is_axis, is_time, rate_of_steps, rate_of_times
from unbraid.data.channels import Axis, Channel, distinct, is_marker
from unbraid.data.findings import Finding

_DATES_TRIED = 200


@dataclass(frozen=True)
class Table:
    title: str
    names: list[str]
    units: list[str]
    is_text: list[bool]
    numbers: Array
    """Rows x the columns that are not text."""
    texts: Sequence[list[str]]
    labels: Mapping[int, Array | None] = field(default_factory=dict)
    """The columns that are known to label the rows; for a clock, with the seconds from each row to the next."""

    def mixture_fields(self, unnamed: str = "Channel") -> dict[str, Any]:
        numbers, findings, is_number = self.numbers, [], [not text for text in self.is_text]
        names, units = list(compress(self.names, is_number)), list(compress(self.units, is_number))
        numeric, textual = (list(compress(range(len(is_number)), kind)) for kind in (is_number, self.is_text))
        filled = np.flatnonzero(np.isfinite(numbers).any(axis=0) | np.array(names, dtype=bool)).tolist()
        free = [column for column in filled if numeric[column] not in self.labels]
        axes = [
            column
            for column in filled
            if numeric[column] in self.labels
            or is_axis(names[column], numbers[:, column], column == filled[0] and is_number[0], len(free) - 1)
        ]
        channels = [column for column in free if column not in axes and not is_marker(names[column])] or free

        # Best first: dates, a time, any other axis, and then a label.
        choices: list[tuple[int, Axis, float | None]] = []
        for place, texts in zip(textual, self.texts, strict=True):
            if (steps := self.labels.get(place)) is None:
                steps = date_steps(texts[:_DATES_TRIED])
            axis = Axis(self.names[place], np.array(texts, dtype=object), self.units[place], place)
            choices.append((3, axis, None) if steps is None else (0, axis, rate_of_steps(steps)))
            if steps is not None and len(steps) and np.mean(steps < 0) > 0.9:
                message = f"{self.title} has its newest row first, and was read that way."
                findings.append(Finding("order", message))
        for column in axes:
            name, values = names[column], numbers[:, column].copy()
            axis = Axis(name, values, units[column], numeric[column])
            if (steps := self.labels.get(axis.place)) is None:
                choices.append((1 if is_time(name) else 2, axis, rate_of_times(name, axis.unit, values)))
            else:
                choices.append((1, axis, rate_of_steps(steps)))
        choices.sort(key=lambda choice: (choice[0], -(choice[2] or 0)))

        left_out = [axis for _, axis, _ in choices[1:]] + [
            Axis(names[column], numbers[:, column].copy(), units[column], numeric[column])
            for column in set(filled).difference(axes, channels)
        ]
        if listed := ", ".join(each.name for each in left_out if each.name):
            findings.append(Finding("columns", f"These columns of {self.title} are not channels: {listed}."))
        _, chosen, rate = choices[0] if choices else (0, None, None)
        kept = sorted([numeric[column] for column in channels] + [each.place for each in left_out])
        return {
            "data": numbers if len(channels) == len(names) else numbers.take(channels, axis=1),
            "rate": rate,
            "names": distinct(
                [names[each] or f"{unnamed} {place}" for place, each in enumerate(channels, 1)]
            ),
            "units": [units[column] for column in channels],
            "findings": findings,
            "axis": chosen and replace(chosen, place=bisect_left(kept, chosen.place)),
            "aside": [
                Channel(each.name, each.unit, rate, each.values, bisect_left(kept, each.place))
                for each in left_out
            ],
        }
