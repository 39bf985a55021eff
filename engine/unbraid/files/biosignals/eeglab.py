"""EEGLAB's .set files, with the samples inside or in an .fdt file beside them."""

import warnings
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from pymatreader import read_mat

from unbraid.data.arrays import Array
from unbraid.data.channels import distinct, is_marker
from unbraid.data.electrodes import from_polar
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Annotation, Channel, Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.storage import Storage
from unbraid.files.arrays import mat
from unbraid.files.failures import reading
from unbraid.files.joining import only_one
from unbraid.files.limits import check_values


def read(paths: Sequence[Path]) -> Job[Mixture]:
    path = only_one(paths)
    yield Progress(f"Reading {path.name}", 0)
    with reading(path, "an EEGLAB dataset"), warnings.catch_warnings(action="ignore"):
        mat.check_size(path)
        content = read_mat(path)
        eeg = content.get("EEG", content)
        count, trials, rate = int(eeg["nbchan"]), int(eeg.get("trials", 1)), float(eeg["srate"])
        shape = (int(eeg["pnts"]) * trials, count)
        check_values(path, shape[0] * count)
        companions = (_samples_file(path, eeg["data"], shape),) if isinstance(eeg["data"], str) else ()
        data = np.fromfile(companions[0], "<f4") if companions else np.asarray(eeg["data"]).T
        data = data.reshape(shape)
        labels = [_text(each) for each in _field(eeg, "chanlocs", "labels")] or [""] * count
        names = distinct([label or f"Channel {number}" for number, label in enumerate(labels, 1)])
        main = [place for place in range(count) if not is_marker(labels[place])] or list(range(count))
        positions = from_polar(*(_numbers(eeg, "chanlocs", name) for name in ("theta", "radius")))
        mixture = Mixture(
            np.ascontiguousarray(data if len(main) == count else data[:, main]),
            rate=rate,
            names=[names[place] for place in main],
            units=["uV"] * len(main),
            aside=[
                Channel(names[at], "", rate, data[:, at].copy(), at) for at in range(count) if at not in main
            ],
            annotations=_events(eeg, rate),
            positions=positions[main] if np.isfinite(positions).any() else None,
            storage=Storage(companions=companions, struct="EEG." if "EEG" in content else ""),
        )
    if trials > 1:
        mixture.findings.append(
            Finding("epochs", f"The {trials:,} epochs of {path.name} were read end to end.")
        )
    return mixture


def file_names(path: Path, mixture: Mixture) -> list[str]:
    return [path.name] + [path.with_suffix(".fdt").name] * bool(mixture.storage.companions)


def write(path: Path, mixture: Mixture) -> Job[None]:
    """A copy of the input, with all its other fields, that holds the mixture's samples."""
    yield Progress(f"Writing {path.name}", 0)
    original = mixture.original(".set")
    assert original
    data = mixture.every_column().astype("<f4", copy=False)
    changes: dict[str, Array | str] = {"filename": path.name}
    if mixture.storage.companions:
        data.tofile(samples := path.with_suffix(".fdt"))
        changes |= {"data": samples.name, "datfile": samples.name}
    else:
        changes["data"] = data.T
    mat.copy_with(original, path, {mixture.storage.struct + name: new for name, new in changes.items()})


def _samples_file(path: Path, stated: str, shape: tuple[int, int]) -> Path:
    """A pair that was renamed together still states the old name, which may now be another recording's."""
    name = PureWindowsPath(stated).name
    if not name.lower().endswith(".fdt"):
        raise InputError(f"{path}: its samples are in {name}, in an old layout; save it again with EEGLAB.")
    samples = next(filter(Path.is_file, (path.with_suffix(".fdt"), path.with_name(name))), None)
    if samples is None:
        raise InputError(f"{path}: its samples are in {name}, which is not in the same folder.")
    if (size := samples.stat().st_size) != 4 * shape[0] * shape[1]:
        raise InputError(
            f"{samples}: it holds {size // 4:,} values, but {path.name} states {shape[0]:,} x {shape[1]:,}; "
            "it is truncated or belongs to another recording."
        )
    return samples.absolute()


def _events(eeg: dict[str, Any], rate: float) -> list[Annotation]:
    onsets = (_numbers(eeg, "event", "latency") - 1) / rate
    lengths = np.nan_to_num(np.resize(_numbers(eeg, "event", "duration"), len(onsets))) / rate
    return [
        Annotation(float(onset), max(float(length), 0) or None, _text(kind))
        for onset, length, kind in zip(onsets, lengths, _field(eeg, "event", "type"), strict=False)
        if np.isfinite(onset)
    ]


def _field(eeg: dict[str, Any], table: str, name: str) -> list[Any]:
    """One field of an array of structs, which may be empty or have a single element."""
    values = eeg[table].get(name, []) if isinstance(eeg.get(table), dict) else []
    return values if isinstance(values, list) else [values]


def _numbers(eeg: dict[str, Any], table: str, name: str) -> Array:
    values = (np.ravel(value) for value in _field(eeg, table, name))
    return np.array(
        [each[0] if each.size == 1 and each.dtype.kind in "iuf" else np.nan for each in values], float
    )


def _text(value: Any) -> str:
    return (
        value.strip()
        if isinstance(value, str)
        else " ".join(f"{each:.15g}" for each in np.ravel(value) if each is not None)
    )
