"""Everything that a user can choose about which files a batch takes, and how many at once."""

from dataclasses import dataclass
from typing import Literal

from unbraid.data.settings import SettingsRecord, setting

Subfolders = Literal["skip", "search", "join"]


@dataclass(frozen=True)
class BatchSettings(SettingsRecord):
    pattern: str = setting(
        "*",
        label="Names",
        help="Take only the files whose names match, such as *.edf or night-*. Letter case does not matter.",
    )
    subfolders: Subfolders = setting(
        "skip",
        help="search also takes the files in subfolders. join takes each subfolder as one mixture instead, such "
        "as the pictures of one scene or one file for each microphone.",
    )
    at_once: int | None = setting(
        None,
        limits=(1, 1024),
        help="How many files to work on at a time. By default one for each core, and fewer if they are huge.",
    )
