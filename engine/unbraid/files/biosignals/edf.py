"""EDF, EDF+ and BDF recordings, in the units that they state."""

import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import edfio
import numpy as np

from unbraid.compute.threads import run_on_cores
from unbraid.data.arrays import Array
from unbraid.data.channels import distinct, is_marker
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Annotation, Channel, Mixture
from unbraid.data.progress import Job, Progress
from unbraid.files.biosignals.edf_records import PADDING, Records, calibration
from unbraid.files.choosing import cropped
from unbraid.files.failures import reading
from unbraid.files.joining import only_one
from unbraid.files.limits import check_values
from unbraid.files.stream import Blocks, Stream

_FLOAT32_STEPS = 1 << 20
"""float32 places a value well within one step, up to so many steps from zero."""


def read(paths: Sequence[Path]) -> Job[Mixture]:
    path = only_one(paths)
    yield Progress(f"Reading {path.name}", 0)
    with reading(path, "EDF or BDF"):
        records = Records.of(path)
        check_values(path, records.count * int(records.lengths.sum()))
        head, main = _described(records)
        data, *others = yield from _tables(records, [main, *([each.place] for each in head.aside)])
    aside = [replace(each, values=table[:, 0]) for each, table in zip(head.aside, others, strict=True)]
    length = _drop_padding(head, len(data))
    mixture = replace(head, data=data, aside=aside)
    return cropped(mixture, range(length)) if length < len(data) else mixture


def stream(paths: Sequence[Path]) -> Stream:
    path = only_one(paths)
    with reading(path, "EDF or BDF"):
        records = Records.of(path)
        head, main = _described(records)
    decoder, per_record = _Decoder(records, main), int(records.lengths[records.signals[main[0]]])
    length = _drop_padding(head, records.count * per_record)

    def blocks() -> Blocks:
        with reading(path, "EDF or BDF"):
            for block in records.blocks:
                table = decoder.room(block.stop - block.start)
                decoder.fill(table, records.read(block))
                yield table.reshape(-1, len(main))[: max(0, length - block.start * per_record)]

    return Stream(head, blocks, length)


def _described(records: Records) -> tuple[Mixture, list[int]]:
    """All but the samples, and which of the file's channels are those of the mixture."""
    if not len(records.signals):
        raise InputError(f"{records.path}: the file holds annotations, but no signals.")
    outline = records.outline()
    labels = [signal.label.strip() for signal in outline.signals]
    names = distinct([label or f"Channel {number}" for number, label in enumerate(labels, 1)])
    units = [signal.physical_dimension.strip() for signal in outline.signals]
    if not 1e-9 < outline.data_record_duration < 1e9:
        raise ValueError("its records have no duration")
    rates = [float(f"{n / outline.data_record_duration:.12g}") for n in records.lengths[records.signals]]
    main = _main_channels(labels, rates)
    others = sorted(set(range(len(names))).difference(main))
    head = Mixture(
        np.zeros((1, len(main))),
        rate=rates[main[0]],
        names=[names[channel] for channel in main],
        units=[units[channel] for channel in main],
        resolution=np.abs(calibration(records.header, records.signals[main])[0]).tolist(),
        aside=[Channel(names[place], units[place], rates[place], np.zeros(1), place) for place in others],
        start=_start(outline),
    )
    head.findings = _setting_aside(head)
    _annotate(head, outline, records.path)
    return head, main


def _drop_padding(head: Mixture, samples: int) -> int:
    """Remove the annotation on samples that only fill up the last record, and say how many come before."""
    assert head.rate
    for onset, duration, text in head.annotations:
        start, stop = round(onset * head.rate), round((onset + (duration or 0)) * head.rate)
        if text == PADDING and 0 < start < stop == samples:
            head.annotations = [each for each in head.annotations if each != (onset, duration, text)]
            return start
    return samples


def _main_channels(labels: list[str], rates: list[float]) -> list[int]:
    """Those at the rate that holds most of the data, unless a single channel has it. Never a trigger."""
    measured = [place for place, label in enumerate(labels) if not is_marker(label)] or range(len(labels))
    counts = Counter(rates[place] for place in measured)
    rate = max(counts, key=lambda rate: (counts[rate] > 1, counts[rate] * rate))
    return [place for place in measured if rates[place] == rate]


class _Decoder:
    """Turns stored records into the values of some channels of one rate, a record to a row."""

    def __init__(self, records: Records, channels: list[int]) -> None:
        gain, offset = calibration(records.header, records.signals[channels])
        is_fine = records.width == 3 or np.abs(offset / gain).max() > _FLOAT32_STEPS
        self._columns, self._dtype = records.columns(channels), np.float64 if is_fine else np.float32
        self._gain, self._offset = (np.resize(each, len(self._columns)) for each in (gain, offset))

    def room(self, count: int) -> Array:
        return np.empty((count, len(self._columns)), self._dtype)

    def fill(self, table: Array, stored: Array) -> None:
        np.add(stored.take(self._columns, axis=1) * self._gain, self._offset, out=table, casting="same_kind")


def _tables(records: Records, groups: list[list[int]]) -> Job[list[Array]]:
    """Samples x channels for each group of channels, in one pass over the file."""
    decoders = [_Decoder(records, channels) for channels in groups]
    tables = [decoder.room(records.count) for decoder in decoders]

    def fill(block: slice) -> None:
        stored = records.read(block)
        for decoder, table in zip(decoders, tables, strict=True):
            decoder.fill(table[block], stored)

    yield from run_on_cores(fill, records.blocks, f"Reading {records.path.name}")
    return [table.reshape(-1, len(channels)) for table, channels in zip(tables, groups, strict=True)]


def _start(outline: edfio.Edf | edfio.Bdf) -> datetime | None:
    """None where the date has been made anonymous, or is no date."""
    with suppress(ValueError, IndexError), warnings.catch_warnings(action="ignore"):
        return datetime.combine(outline.startdate, outline.starttime)
    return None


def _annotate(mixture: Mixture, outline: edfio.Edf | edfio.Bdf, path: Path) -> None:
    try:
        mixture.annotations = [Annotation(*each) for each in outline.annotations]
        has_pauses = outline.reserved[3:5] == "+D" and not outline.is_continuous
    except (ValueError, IndexError):
        message = f"The annotations of {path.name} are not valid, and are kept only in its own format."
        mixture.findings.append(Finding("annotations", message))
        return
    if has_pauses:
        message = f"{path.name} has pauses, and its stretches were read end to end."
        mixture.findings.append(Finding("pauses", message))


def _setting_aside(mixture: Mixture) -> list[Finding]:
    slow = [f"{each.name} ({each.rate:g} Hz)" for each in mixture.aside if each.rate != mixture.rate]
    markers = [each.name for each in mixture.aside if each.rate == mixture.rate]
    reasons = (("other-rates", f"are not at {mixture.rate:g} Hz", slow), ("markers", "mark events", markers))
    return [
        Finding(
            code, f"Channels that {reason} are left out of the fit and kept as they are: {', '.join(names)}."
        )
        for code, reason, names in reasons
        if names
    ]
