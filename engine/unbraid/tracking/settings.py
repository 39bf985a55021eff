"""Everything that a user can choose about tracking."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from unbraid.data.settings import SettingsRecord, setting

Method = Literal["rigid", "ica", "svd", "oja", "opast", "fapi", "grouse"]

MOST_COMPONENTS = 256
ICA_MEMORY = 4000


@dataclass(frozen=True)
class TrackingSettings(SettingsRecord):
    method: Method = setting(
        "rigid",
        help="rigid follows the strongest directions and tunes itself; ica follows independent sources; svd "
        "follows what two groups of channels share. oja, opast, fapi and grouse are classic subspace trackers.",
    )
    n_components: int | None = setting(
        None,
        label="Components",
        flag="--components",
        limits=(1, MOST_COMPONENTS),
        help="How many directions or sources to follow. By default half the channels, and at most 4; for "
        "ica one for each channel, and at most 16.",
    )
    minor: bool = setting(
        False,
        label="Weakest",
        advanced=True,
        help="Follow the weakest directions instead of the strongest (rigid and oja only).",
    )
    memory: int | None = setting(
        None,
        advanced=True,
        limits=(2, 1_000_000_000),
        help="How many samples the tracker remembers: the forgetting factor is 1 - 1/memory. By default "
        "rigid adapts it to the data.",
    )
    split: int | None = setting(
        None,
        label="First group",
        advanced=True,
        limits=(1, 1_000_000),
        help="For svd: this many channels form the first group and the rest the second. By default half.",
    )


@dataclass(frozen=True)
class TrackingOptions(SettingsRecord):
    resume: Path | None = setting(
        None, metavar="MODEL", help="Carry on from an earlier run's model.npz, with its settings."
    )
