"""Opens the user's files as one mixture."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, finish
from unbraid.data.settings import takes_settings
from unbraid.data.storage import stamp_of
from unbraid.files.choosing import as_chosen
from unbraid.files.failures import check_readable, check_unchanged, reading
from unbraid.files.formats import SOUND_FILES, SOUND_TRACKS
from unbraid.files.naming import as_text, natural_order
from unbraid.files.settings import ReadingSettings


@dataclass(frozen=True)
class Reader:
    title: str
    module: str
    """Has `read(paths) -> Job[Mixture]`. It is imported on first use, along with its libraries."""
    suffixes: str
    has_variables: bool = False
    """If so, `read` also takes the name of the one that is wanted, or None."""


READERS = (
    Reader("Sound", "sound.reader", " ".join(SOUND_FILES + SOUND_TRACKS)),
    Reader("Pictures", "pictures.reader", ".png .jpg .jpeg .jfif .tif .tiff .bmp .webp"),
    Reader("EDF and BDF recordings", "biosignals.edf", ".edf .bdf .rec"),
    Reader("EEGLAB datasets", "biosignals.eeglab", ".set"),
    Reader("Arrays", "arrays.npy", ".npy"),
    Reader("Archives of arrays", "arrays.npz", ".npz", has_variables=True),
    Reader("MATLAB files", "arrays.mat", ".mat", has_variables=True),
    Reader("Tables", "tables.reader", ".csv .tsv .tab .txt .dat .xlsx .xlsm .xls .ods"),
)
FILE_KINDS = {reader.title: tuple(reader.suffixes.split()) for reader in READERS}


@takes_settings(ReadingSettings)
def load(path: PathName, *more_paths: PathName, **settings: Any) -> Mixture:
    """Read sound, pictures, a biosignal recording, an array or a table.

    Parameters
    ----------
    path : str or path
        A file, or a folder of pictures.
    *more_paths : str or path
        Further files of the same kind, whose channels are put side by side.
    {settings}

    Returns
    -------
    Mixture
        Its `data` has the shape (samples, channels).

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> np.save("recording.npy", np.ones((100, 3)))
    >>> unbraid.load("recording.npy", rate=50, channels="1-2", span="0-1").data.shape
    (50, 2)
    """
    return finish(read_files([path, *more_paths], ReadingSettings(**settings)))


def read_files(paths: Iterable[PathName], settings: ReadingSettings | None = None) -> Job[Mixture]:
    """`load`, with progress."""
    files = [
        file for path in map(as_path, paths) for file in (pictures_in(path) if path.is_dir() else [path])
    ]
    settings = settings or ReadingSettings()
    if not files:
        raise InputError("No file was given.")
    reader, *others = (reader_for(path) for path in files)
    for path, other in zip(files[1:], others, strict=True):
        if other is not reader:
            raise InputError(
                f"{path}: {other.title.lower()} cannot be opened together with {reader.title.lower()} "
                f"({files[0].name}); choose files of one kind."
            )
    if settings.variable and not reader.has_variables:
        raise InputError(f"{files[0]}: only MAT and NPZ files have variables to choose from.")
    stamps = tuple(map(stamp_of, files))
    read = resolve_name(f"{__package__}.{reader.module}:read")
    try:
        mixture: Mixture = yield from read(files, settings.variable) if reader.has_variables else read(files)
    except MemoryError as error:
        raise InputError(f"{files[0]}: there is not enough memory to hold the mixture.") from error
    check_unchanged(files, stamps)
    mixture.paths = [path.absolute() for path in files]
    mixture.findings = [replace(each, message=as_text(each.message)) for each in mixture.findings]
    mixture.storage = replace(mixture.storage, stamp=stamps[0] if len(files) == 1 else None, stamps=stamps)
    return as_chosen(mixture, settings)


def reader_for(path: Path) -> Reader:
    check_readable(path)
    suffix = path.suffix.lower()
    for reader in READERS:
        if suffix in FILE_KINDS[reader.title]:
            return reader
    kind = f"{suffix} files" if suffix else "files without an ending"
    known = "; ".join(f"{reader.title.lower()} ({reader.suffixes})" for reader in READERS)
    raise InputError(f"{path}: {kind} are not read. Unbraid reads {known}.")


def pictures_in(folder: Path) -> list[Path]:
    with reading(folder, "a folder"):
        visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
    if pictures := [path for path in visible if path.suffix.lower() in FILE_KINDS["Pictures"]]:
        return sorted(pictures, key=natural_order)
    raise InputError(f"{folder}: this folder holds no pictures; to open other files, choose them in it.")
