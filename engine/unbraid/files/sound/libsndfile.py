"""What it takes to open and write files through libsndfile safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import soundfile

from unbraid.data.arrays import Array
from unbraid.files.atomic import check_whole
from unbraid.files.failures import DISK_FULL, cause_of

LOUDEST_PEAK = 0.99
MOST_WAV_BYTES = 2**32 - 2**16
_SYSTEM_ERROR = 2
_UPDATE_HEADER_AUTO = 0x1061


def native(path: Path) -> str | bytes:
    """The form in which soundfile can open any name: text on Windows, and bytes elsewhere."""
    return str(path) if os.name == "nt" else os.fsencode(path)


class SoundWriter:
    """A file written a block at a time. A WAV not known to be `small` takes the form that may pass 4 GB."""

    def __init__(self, path: Path, rate: int, channels: int, subtype: str, small: bool = False) -> None:
        self.rate, self._path = rate, path
        with refusals_as_os_errors():
            kind = "FLAC" if path.suffix.lower() == ".flac" else "WAV" if small else "RF64"
            self._file = soundfile.SoundFile(native(path), "w", rate, channels, subtype, format=kind)
        if kind == "RF64":
            # Or a recording that is cut off would state no length. soundfile has no call for it.
            soundfile._snd.sf_command(self._file._file, _UPDATE_HEADER_AUTO, soundfile._ffi.NULL, 1)

    def write(self, samples: Array) -> None:
        with refusals_as_os_errors():
            self._file.write(samples)

    def close(self) -> None:
        with refusals_as_os_errors():
            self._file.close()
        check_whole(self._path)


@contextmanager
def refusals_as_os_errors() -> Iterator[None]:
    try:
        yield
    except soundfile.LibsndfileError as error:
        # libsndfile says no more than "System error" of a write that the system refused.
        cause = DISK_FULL if error.code == _SYSTEM_ERROR else cause_of(error)
        raise OSError(cause) from error
