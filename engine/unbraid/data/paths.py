"""Files and folders, as the library's users name them."""

from os import PathLike
from pathlib import Path

from unbraid.data.errors import InputTypeError

PathName = str | PathLike[str]


def as_path(name: PathName) -> Path:
    if not isinstance(name, str | PathLike):
        raise InputTypeError(f"A file or a folder is named by text or a path, not by {type(name).__name__}.")
    return Path(name)
