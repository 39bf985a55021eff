"""Where a result is to be saved, and how."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from unbraid.data.errors import InputError


@dataclass(frozen=True)
class Destination:
    path: Path
    """A folder, unless `is_file`."""
    format: str | None = None
    overwrite: bool = False
    report: bool = False
    """Whether to save a web page too."""
    is_file: bool = False
    """Only for a task that `saves_one_file`. In a batch, it gets a folder like any other."""
    warn: Callable[[str], object] = warnings.warn
    """Is told whatever that one file could not keep."""
    is_free: bool = False
    """Whether the folder is known to be absent from one that can be written, and so needs no early check."""

    def format_among(self, formats: Sequence[str]) -> str:
        """The one that was asked for, or else the first."""
        if (format := str(self.format or formats[0]).lower()) not in formats:
            raise InputError(f"These results cannot be saved as {format}; choose from {', '.join(formats)}.")
        return format
