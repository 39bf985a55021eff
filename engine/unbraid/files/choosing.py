"""Applies the user's reading settings to what a reader understood."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from unbraid.data.channels import distinct
from unbraid.data.electrodes import standard_positions
from unbraid.data.errors import InputError
from unbraid.data.mixture import Annotation, Axis, Channel, Mixture
from unbraid.data.selection import parse_channels, parse_spans
from unbraid.files.limits import MAX_CHANNELS, check_limit
from unbraid.files.settings import ReadingSettings

_MOST_ELECTRODES = 1024


def as_chosen(mixture: Mixture, settings: ReadingSettings) -> Mixture:
    if mixture.picture_shape and (settings.swap_axes or settings.rate or settings.span):
        raise InputError(f"{mixture.title}: pictures have no rate or span, and their axes cannot be swapped.")
    if settings.swap_axes:
        mixture = _swapped(mixture)
    if settings.channels:
        mixture = _with_channels(mixture, settings.channels)
    if settings.rate and settings.rate != mixture.rate:
        mixture = at_rate(mixture, settings.rate)
    if settings.span:
        mixture = cropped(mixture, one_span(settings.span, mixture, mixture.samples))
    if settings.positions:
        from unbraid.files.biosignals.positions import read_positions

        mixture.positions = read_positions(Path(settings.positions).expanduser(), mixture)
    elif mixture.positions is None and mixture.kind == "signals" and mixture.channels <= _MOST_ELECTRODES:
        mixture.positions = standard_positions(mixture.names)
    mixture.storage = replace(mixture.storage, choices=settings.changed)
    return mixture


def _swapped(mixture: Mixture) -> Mixture:
    """The rows' labels become the channels' names, and the reverse."""
    check_limit(mixture.paths[0], mixture.samples, MAX_CHANNELS, "channels once its axes are swapped")
    storage, axis = mixture.storage, mixture.axis
    is_labelled = axis is not None and storage.has_header
    return Mixture(
        np.ascontiguousarray(mixture.data.T),
        names=distinct([str(label).removesuffix(".0") for label in axis.values]) if axis else [],
        resolution=[max(mixture.resolution)] * mixture.samples,
        paths=mixture.paths,
        findings=[finding for finding in mixture.findings if finding.code != "transposed"],
        axis=Axis(axis.name, np.array(mixture.names, dtype=object)) if axis and is_labelled else None,
        rate=mixture.rate if storage.variable else None,
        storage=replace(
            storage, transposed=not storage.transposed, stamp=storage.stamp if storage.variable else None
        ),
    )


def _with_channels(mixture: Mixture, text: str) -> Mixture:
    every = mixture.every_channel()
    chosen = [every[place] for place in parse_channels(text, [each.name for each in every], mixture.title)]
    if not chosen:
        return mixture
    for each in chosen:
        if each.values.dtype.kind != "f":
            raise InputError(f"{mixture.title}: {each.name} holds text, so it cannot be a channel.")
        if each.rate != chosen[0].rate:
            raise InputError(
                f"{mixture.title}: {chosen[0].name} is at {chosen[0].rate:g} Hz and {each.name} at "
                f"{each.rate:g} Hz; choose channels of one rate."
            )
    before = {name: column for column, name in enumerate(mixture.names)}
    columns = [before.get(each.name, -1) for each in chosen]  # -1 for those that had been set aside
    places, positions = {each.place for each in chosen}, mixture.positions
    return replace(
        mixture,
        data=np.column_stack([each.values for each in chosen]),
        rate=chosen[0].rate,
        names=[each.name for each in chosen],
        units=[each.unit for each in chosen],
        resolution=np.append(mixture.resolution, 0)[columns].tolist(),
        positions=None if positions is None else np.vstack([positions, [np.nan, np.nan]])[columns],
        aside=[replace(each, values=each.values.copy()) for each in every if each.place not in places],
        findings=[
            each for each in mixture.findings if each.code not in ("other-rates", "markers", "columns")
        ],
    )


def at_rate(mixture: Mixture, rate: float | None) -> Mixture:
    """With a rate that the user gave, if any, which is checked here. Annotations stay on their samples."""
    if rate is None:
        return mixture
    ReadingSettings(rate=rate)
    pace = rate / (mixture.rate or rate)
    return replace(
        mixture,
        rate=rate,
        aside=[
            replace(each, rate=each.rate * pace if each.rate != mixture.rate and each.rate else rate)
            for each in mixture.aside
        ],
        annotations=[
            Annotation(onset / pace, duration and duration / pace, text)
            for onset, duration, text in mixture.annotations
        ],
        storage=mixture.storage if mixture.rate is None else replace(mixture.storage, stamp=None),
    )


def one_span(text: str, mixture: Mixture, samples: int) -> range:
    spans = parse_spans(text, samples, mixture.rate, mixture.title)
    if len(spans) != 1:
        raise InputError(f"Give one span to read, such as 10-62.5, not {text!r}.")
    return spans[0]


def cropped(mixture: Mixture, span: range) -> Mixture:
    rows = slice(span.start, span.stop)
    begins, ends = (row / (mixture.rate or 1) for row in (rows.start, rows.stop))

    def cut(channel: Channel) -> Channel:
        start, stop = (-(-row * len(channel.values) // mixture.samples) for row in (rows.start, rows.stop))
        return replace(channel, values=channel.values[start:stop].copy())

    return replace(
        mixture,
        data=mixture.data[rows].copy(),
        axis=mixture.axis and replace(mixture.axis, values=mixture.axis.values[rows]),
        aside=[cut(channel) for channel in mixture.aside],
        annotations=[
            Annotation(
                max(onset - begins, 0), duration and min(onset + duration, ends) - max(onset, begins), text
            )
            for onset, duration, text in mixture.annotations
            if onset < ends and (onset >= begins or onset + (duration or 0) > begins)
        ],
        start=mixture.start and mixture.start + timedelta(seconds=begins),
        storage=replace(mixture.storage, stamp=None),
    )
