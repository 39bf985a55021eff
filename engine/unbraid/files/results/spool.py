"""Results that grow on disk while a stream runs, so that memory stays flat however long it lasts."""

import shutil
import time
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import platformdirs

from unbraid.data.arrays import Array
from unbraid.data.state import Attachment
from unbraid.files.atomic import scratch_path
from unbraid.files.failures import writing

_ABANDONED_SECONDS = 14 * 24 * 3600


class ScratchFolder:
    """A hidden folder, by default in the user's cache. It goes when it is discarded, or no longer referred to."""

    def __init__(self, parent: Path | None = None) -> None:
        self.path = scratch_path(parent or _cache_folder())
        self.open_files = ExitStack()
        self.discard = weakref.finalize(self, _remove, self.open_files, self.path)
        with writing(self.path.parent):
            self.path.mkdir(parents=True)

    def adopt(self, name: str, content: Attachment | Path) -> Path:
        """Take in an attachment of some state. If that is a temporary file already, it is moved."""
        with writing(self.path.parent):
            if isinstance(content, Path):
                shutil.move(content, self.path / name)
            else:
                with (self.path / name).open("wb") as file:
                    content.write(file)
        return self.path / name


class StoredTable:
    """An NPY file in a scratch folder, which it keeps in being. Indexing it reads those rows as an array."""

    def __init__(self, folder: ScratchFolder, path: Path, columns: Sequence[str]) -> None:
        self.folder, self.path, self.columns = folder, path, tuple(columns)
        self._rows, width = np.load(path, mmap_mode="r").shape
        if width != len(columns):
            raise ValueError(f"{path.name} has {width} columns for {len(columns)} names")

    def __len__(self) -> int:
        return int(self._rows)

    def __getitem__(self, rows: int | slice) -> Array:
        """The file is mapped anew each time, so that pages that have been read do not pile up."""
        return np.array(np.load(self.path, mmap_mode="r")[rows])

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self[:], dtype)

    def overview(self, most: int) -> dict[str, Array]:
        """The columns by name, thinned to at most so many rows."""
        return dict(zip(self.columns, self[:: -(-len(self) // most)].T, strict=True))


class TableSpool:
    """Writes a `StoredTable`. An NPY header has room for any number of rows, so it is put right at the end."""

    def __init__(self, folder: ScratchFolder, name: str, columns: Sequence[str]) -> None:
        self.rows = 0
        self._folder, self._path, self._columns = folder, folder.path / name, columns
        self._file = folder.open_files.enter_context(self._path.open("wb"))
        self._kind = np.dtype(np.float64)
        self._write_header()

    def write(self, rows: Array) -> None:
        """The first rows decide the type."""
        self._kind = self._kind if self.rows else rows.dtype
        self._file.write(np.ascontiguousarray(rows, self._kind).data)
        self.rows += len(rows)

    def close(self) -> StoredTable:
        if not self._file.closed:
            with self._file:
                self._write_header()
        return StoredTable(self._folder, self._path, self._columns)

    def _write_header(self) -> None:
        header = {"descr": self._kind.str, "fortran_order": False, "shape": (self.rows, len(self._columns))}
        self._file.seek(0)
        np.lib.format.write_array_header_1_0(self._file, header)


def _cache_folder() -> Path:
    """What a killed program left there long ago is removed."""
    cache = platformdirs.user_cache_path("unbraid") / "runs"
    for outputs in cache.glob("*/outputs*"):
        with suppress(OSError):
            if outputs.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(outputs.parent)
    return cache


def _remove(files: ExitStack, folder: Path) -> None:
    with suppress(OSError):
        files.close()
    shutil.rmtree(folder, ignore_errors=True)
