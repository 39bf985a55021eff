"""An MNE `Raw` or `Epochs` as a mixture's fields, in MNE's own units. MNE itself is never imported."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.channels import Annotation, Channel
from unbraid.data.electrodes import from_cartesian, standard_positions
from unbraid.data.errors import InputError

_UNITS = {107: "V", 112: "T", 201: "T/m", 6: "M"}
"""By their codes in the FIF format."""
_NOT_MEASURED = ("stim", "syst", "chpi", "ias", "exci")


def raw_fields(raw: Any) -> dict[str, Any]:
    date = raw.info["meas_date"]
    return _channel_fields(raw, lambda places: raw.get_data(picks=places)) | {
        "paths": [Path(path) for path in raw.filenames if path],
        "annotations": [
            Annotation(
                float(each["onset"] - raw.first_time), float(each["duration"]), str(each["description"])
            )
            for each in raw.annotations
        ],
        "start": date and date.replace(tzinfo=None) + timedelta(seconds=raw.first_time),
    }


def epochs_fields(epochs: Any) -> dict[str, Any]:
    """End to end, with each join marked as MNE marks one."""
    values = epochs.copy().get_data(copy=False, verbose="error")  # Reading drops the rejected ones in place.
    if not len(values):
        raise InputError("The Epochs hold no epoch.")
    seconds = values.shape[2] / float(epochs.info["sfreq"])
    return _channel_fields(epochs, lambda places: np.hstack(values[:, places])) | {
        "paths": [Path(epochs.filename)] if epochs.filename else [],
        "annotations": [Annotation(join * seconds, 0.0, "EDGE boundary") for join in range(1, len(values))],
    }


def _channel_fields(recording: Any, read: Callable[[list[int]], Array]) -> dict[str, Any]:
    """Stimulus channels and those marked bad are set aside. `read` gives channels x samples."""
    info, names = recording.info, list(recording.ch_names)
    rate, units = float(info["sfreq"]), [_UNITS.get(int(channel["unit"]), "") for channel in info["chs"]]
    is_aside = np.isin(recording.get_channel_types(), _NOT_MEASURED) | np.isin(names, info["bads"])
    if not (main := np.flatnonzero(~is_aside).tolist()):
        raise InputError("The recording has only stimulus channels and channels that are marked bad.")
    points = np.array([info["chs"][place]["loc"][:3] for place in main])
    points[~points.any(axis=1)] = np.nan
    main_names = [names[place] for place in main]
    return {
        "data": np.ascontiguousarray(read(main).T),
        "rate": rate,
        "names": main_names,
        "units": [units[place] for place in main],
        "aside": [
            Channel(names[place], units[place], rate, read([place])[0], place)
            for place in np.flatnonzero(is_aside).tolist()
        ],
        "positions": from_cartesian(points) if np.isfinite(points).any() else standard_positions(main_names),
    }
