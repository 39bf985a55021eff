"""Makes the tracker that some settings ask for, and saves and resumes one."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import IO

import numpy as np
import orjson

from unbraid.data.errors import InputError
from unbraid.files.results.records import reading_model, write_model
from unbraid.tracking.settings import MOST_COMPONENTS, TrackingSettings
from unbraid.tracking.trackers.tracker import Tracker

TASK = "track"
# Each is imported on first use, along with its kernels.
_TRACKERS = {"rigid": "rigid:RigidTracker", "ica": "ica:IcaTracker", "svd": "svd:CrossTracker"}
_CLASSIC = "classic:ClassicTracker"
_USUAL_COMPONENTS = 4
_USUAL_SOURCES = 16


def new_tracker(settings: TrackingSettings, channels: int, kind: type = np.float64) -> Tracker:
    """`kind` is `np.float64` or `np.complex128`."""
    method, most = settings.method, channels
    tracker_type: type[Tracker] = resolve_name(f"{__package__}.trackers.{_TRACKERS.get(method, _CLASSIC)}")
    if settings.minor and method not in ("rigid", "oja"):
        raise InputError(f"{method} cannot follow the weakest directions; choose rigid or oja.")
    if kind is np.complex128 and not tracker_type.takes_complex:
        raise InputError(f"{method} needs real numbers, and these are complex.")
    if method == "svd":
        split = settings.split or channels // 2
        most = min(split, channels - split)
        if most < 1:
            raise InputError(
                f"{channels:,} channels cannot be split into two groups after channel {split:,}."
            )
    usual = min(most, _USUAL_SOURCES) if method == "ica" else min(most, channels // 2, _USUAL_COMPONENTS)
    count = settings.n_components or max(1, usual)
    if count > min(most, MOST_COMPONENTS):
        where = " in the smaller group" if method == "svd" else ""
        raise InputError(f"{count} components were asked for, but there are only {most} channels{where}.")
    return tracker_type(replace(settings, n_components=int(count)), channels, int(count), kind)


def write_tracker(path: Path | IO[bytes], tracker: Tracker, names: Sequence[str] = ()) -> None:
    """The present estimate, for anyone to read, and the whole state, for `read_tracker`."""
    now = tracker.read()
    estimate = {"components": now.components, "eigenvalues": now.eigenvalues, "mean": now.mean}
    settings = orjson.dumps(asdict(tracker.settings), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    write_model(
        path, TASK, {"settings": settings, "names": np.array(names, str), **estimate, **tracker.arrays()}
    )


def read_tracker(path: Path) -> tuple[Tracker, list[str]]:
    """With the names of its channels, if those were saved."""
    with reading_model(path, TASK) as saved:
        settings = TrackingSettings.from_values(orjson.loads(str(saved["settings"])))
        kind = np.complex128 if np.iscomplexobj(saved["held"]) else np.float64
        tracker = new_tracker(settings, len(saved["mean"]), kind)
        tracker.restore(saved)
        if not np.isfinite(tracker.read().components).all():
            raise ValueError("its components are not numbers")
        return tracker, [str(name) for name in saved.get("names", ())]
