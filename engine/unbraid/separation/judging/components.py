"""What is known about each component, for the report and as a table for people."""

from collections.abc import Mapping
from typing import Any

ComponentFacts = dict[str, list[Any]]
"""Under each of the keys of `COLUMNS` that applies, one value for each component."""

COLUMNS = {
    "explained_variance": ("Variance", ".1%", "Its share of the variance of all the channels."),
    "kurtosis": ("Kurtosis", "z.2f", "0 for Gaussian noise, more if it is peaky, less if it is flat."),
    "reliability": (
        "Reliability",
        ".3f",
        "The share of its power that sampling error should leave its own. In a room, 1 less its overlap with "
        "the source most like it.",
    ),
    "model": ("Model", "", "The source model that it was fitted with."),
    "stability": ("Stability", "z.2f", "Near 1 if it comes back from other starts on resampled data."),
    "sir_db": ("SIR (dB)", "z.1f", "Its true source's power over that of the other true sources."),
    "sdr_db": ("SDR (dB)", "z.1f", "Its true source's power over that of all else, noise included."),
    "true_source": ("True source", "", "The true source that is strongest in it."),
}
"""The title, the number format and the meaning."""


def as_words(facts: ComponentFacts, names: Mapping[int, str] = {}) -> list[list[str]]:
    """A row of titles, then a row for each component, which starts with its number."""
    columns = [
        ["Source", *(f"{index + 1} {names.get(index, '')}".strip() for index in range(len(facts["model"])))]
    ]
    for key, values in facts.items():
        title, style, _ = COLUMNS[key]
        columns.append([title, *(format(value, style) for value in values)])
    return [list(row) for row in zip(*columns, strict=True)]
