"""A recording of several channels, with what is known about it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from datetime import datetime
from numbers import Real
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from unbraid.data.arrays import Array, as_table
from unbraid.data.channels import Annotation, Axis, Channel, numbered_names
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding, listing
from unbraid.data.state import Whole
from unbraid.data.storage import Storage, stamp_of

__all__ = ["Annotation", "Axis", "Channel", "Data", "Kind", "Mixture", "as_mixture", "is_pandas"]

Kind = Literal["sound", "pictures", "signals"]


@dataclass(eq=False)
class Mixture(Whole):
    """A recording of several channels, with what is known about it. `load` makes one from files.

    Parameters
    ----------
    data : array, DataFrame, Raw or Epochs of shape (samples, channels)
        Kept as an array of floats, with NaN for gaps and masked values. A DataFrame is read as its CSV would
        be, and Epochs are joined end to end; what they know of themselves fills the parameters not given.
        For pictures a sample is one pixel value, row by row.
    rate : float, optional
        Samples a second.
    names, units : list of str, optional
        One for each channel.
    kind : {'signals', 'sound', 'pictures'}, default='signals'
    picture_shape : tuple of int, optional
        What one channel reshapes to: (height, width), or (height, width, 3) for colour pictures.
    resolution : list of float, optional
        For each channel, the gap between neighbouring values in its file; 0 for floating point.
    paths : list of Path, optional
        The files that it was read from. No export replaces them.
    findings : list of Finding, optional
        What was done while reading, such as cropping files to one length.
    axis : Axis, optional
        The column that says which row is which, such as a time.
    aside : list of Channel, optional
        The file's other channels. They take no part in a fit, and are written back as they were.
    annotations : list of Annotation, optional
        Each an onset and a duration in seconds, and a text.
    start : datetime, optional
        When the recording began.
    positions : ndarray of shape (channels, 2), optional
        On the map of `unbraid.data.electrodes`. NaN where a channel has none.
    storage : Storage, optional
        How its file held it, so that a copy can be held in the same way.

    Attributes
    ----------
    samples, channels : int

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> unbraid.Mixture(np.zeros((1000, 2)), rate=250, names=["Fz", "Cz"])
    <Mixture: 1,000 samples x 2 channels (Fz and Cz) at 250 Hz>
    """

    data: Array
    rate: float | None = None
    names: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    kind: Kind = "signals"
    picture_shape: tuple[int, ...] | None = None
    resolution: list[float] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    axis: Axis | None = None
    aside: list[Channel] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    start: datetime | None = None
    positions: Array | None = None
    storage: Storage = field(default_factory=Storage)

    def __post_init__(self) -> None:
        if type(self.data) is not np.ndarray:
            for name, value in _fields_of(self.data).items():
                given = getattr(self, name)
                if name == "data" or given is None or (isinstance(given, list) and not given):
                    setattr(self, name, value)
        self.data = as_table(self.data)
        self.names = self.names or numbered_names(self.channels)
        self.units = self.units or [""] * self.channels
        self.resolution = self.resolution or [0.0] * self.channels
        if {len(self.names), len(self.units)} != {self.channels}:
            raise InputError(f"{self.channels:,} channels need as many names and units, if they have any.")
        if not (self.rate is None or (isinstance(self.rate, Real) and 0 < self.rate < math.inf)):
            raise InputError(f"rate must be a number above 0, not {self.rate!r}.")
        if self.kind not in (kinds := ("sound", "pictures", "signals")):
            raise InputError(f"kind must be one of {', '.join(kinds)}, not {self.kind!r}.")

    def __repr__(self) -> str:
        rate = f" at {self.rate:g} Hz" if self.rate else ""
        return f"<Mixture: {self.samples:,} samples x {self.channels:,} channels ({listing(self.names, 4)}){rate}>"

    @property
    def samples(self) -> int:
        return int(self.data.shape[0])

    @property
    def channels(self) -> int:
        return int(self.data.shape[1])

    @property
    def row_labels(self) -> Axis:
        """The axis, or else the rows' numbers from 1."""
        return self.axis or Axis("Row", np.arange(1, self.samples + 1))

    @property
    def title(self) -> str:
        """How messages name this mixture."""
        if not self.paths:
            return "The data"
        others = f" and {len(self.paths) - 3} more" if len(self.paths) > 3 else ""
        return ", ".join(path.name for path in self.paths[:3]) + others

    def every_channel(self) -> list[Channel]:
        """Those in `data` and those set aside, in the file's order."""
        taken = {channel.place for channel in self.aside}
        places = (place for place in range(self.channels + len(taken)) if place not in taken)
        own = zip(self.names, self.units, self.data.T, places, strict=True)
        channels = [Channel(name, unit, self.rate, values, place) for name, unit, values, place in own]
        return sorted(channels + self.aside, key=lambda channel: channel.place)

    def every_column(self) -> Array:
        """`every_channel` as one table, for channels that are all numbers at one rate."""
        return np.column_stack([each.values for each in self.every_channel()]) if self.aside else self.data

    @property
    def is_as_stored(self) -> bool:
        """Whether its files are still as they were when it was read."""
        stamps = zip(self.paths, self.storage.stamps, strict=False)
        return all(stamp_of(path) == stamp for path, stamp in stamps)

    def original(self, *suffixes: str) -> Path | None:
        """The input, if it has one of those endings and still matches this mixture sample for sample."""
        is_same = self.paths and self.storage.stamp and self.storage.stamp == stamp_of(self.paths[0])
        return self.paths[0] if is_same and self.paths[0].suffix.lower() in suffixes else None


class MneRecording(Protocol):
    def get_data(self) -> Any: ...


Data = Mixture | ArrayLike | MneRecording
"""An array, a masked array, a pandas DataFrame or Series, an MNE Raw or Epochs, or a `Mixture`."""


def as_mixture(data: Data) -> Mixture:
    """The one intake for users' data. Whatever is not `Data` raises `InputError`."""
    return data if isinstance(data, Mixture) else Mixture(data)  # type: ignore[arg-type]


def is_pandas(data: object) -> bool:
    return _derives_from(data, "pandas", "DataFrame", "Series")


def _derives_from(data: object, library: str, *names: str) -> bool:
    """By name, so that the library need not be imported."""
    return any(each.__name__ in names and each.__module__.startswith(library) for each in type(data).__mro__)


def _fields_of(data: object) -> dict[str, Any]:
    """What an object knows of itself."""
    if is_pandas(data):
        from unbraid.data.data_frames import frame_fields

        return frame_fields(data)
    if _derives_from(data, "mne", "BaseRaw", "BaseEpochs"):
        from unbraid.data.mne_objects import epochs_fields, raw_fields

        return raw_fields(data) if _derives_from(data, "mne", "BaseRaw") else epochs_fields(data)
    return vars(data) if isinstance(data, Mixture) else {}
