"""report.json and model.npz, which every task saves beside its results."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import orjson
from numpy.typing import ArrayLike

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.files.arrays import npz
from unbraid.files.atomic import ResultsExist, replacing
from unbraid.files.checksums import quick_checksum
from unbraid.files.failures import check_readable, reading
from unbraid.files.format_1.models import upgraded_model
from unbraid.files.naming import as_text

REPORT = "report.json"
WEB_PAGE = "report.html"
PLOTS = "plots"
MODEL = "model.npz"
MODEL_VERSION = 2
REPORT_VERSION = 1

_JSON = orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE


def write_model(path: Path | IO[bytes], task: str, arrays: Mapping[str, ArrayLike]) -> None:
    np.savez(path, allow_pickle=False, format_version=MODEL_VERSION, task=task, **arrays)


def save_model(path: Path, write: Callable[[IO[bytes]], None], overwrite: bool) -> None:
    """For a model on its own, outside a folder of results."""
    if path.exists() and not overwrite:
        raise ResultsExist(f"{path}: the file exists already; pass overwrite=True to replace it.")
    with replacing(path) as temporary, temporary.open("wb") as file:
        write(file)


def model_file(path: Path) -> Path:
    """The user may name the folder of results that holds it."""
    return path / MODEL if path.is_dir() else path


@contextmanager
def reading_model(path: Path, task: str) -> Iterator[dict[str, Array]]:
    """Give its arrays, up to date. Whatever the block raises, `InputError` aside, is put down to damage."""
    check_readable(path)
    saved = npz.variables(path)
    with reading(path, "a saved model"):
        if str(saved.get("task")) != task:
            raise InputError(f"{path}: this is not a model that `unbraid {task}` saved.")
        if saved["format_version"] > MODEL_VERSION:
            raise InputError(f"{path}: a later version of Unbraid saved this model.")
        yield upgraded_model(saved) if saved["format_version"] == 1 else saved


def task_of_model(path: Path) -> str | None:
    """The task that saved it. None for any other file, such as an archive of the user's own arrays."""
    if path.suffix.lower() != ".npz":
        return None
    try:
        with ZipFile(path) as archive:
            if "format_version.npy" not in archive.namelist() or archive.getinfo("task.npy").file_size > 1024:
                return None
            return str(np.lib.format.read_array(archive.open("task.npy")))
    except (OSError, BadZipFile, KeyError, ValueError, MemoryError):
        return None  # Reading it as data will say what is wrong.


def write_report(folder: Path, task: str, facts: Mapping[str, Any]) -> None:
    """The folder's files are listed with checksums, by which a later export knows them as its own."""
    report = {
        "program": "unbraid",
        "format_version": REPORT_VERSION,
        "task": task,
        **facts,
        "files": _listed(folder, sorted(folder.iterdir())),
    }
    (folder / REPORT).write_bytes(orjson.dumps(report, option=_JSON))


def add_to_report(folder: Path, files: Iterable[Path]) -> None:
    """List a page or plots that were made of the results, so that they do not outlast them."""
    report = read_report(folder / REPORT)
    report["files"] |= _listed(folder, files)
    with replacing(folder / REPORT) as temporary:
        temporary.write_bytes(orjson.dumps(report, option=_JSON))


def read_report(path: Path) -> dict[str, Any]:
    """Empty if there is no report to read there."""
    try:
        return dict(orjson.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def describe_input(mixture: Mixture) -> dict[str, Any]:
    return {
        "files": [as_text(path.name) for path in mixture.paths],
        "reading": {
            name: as_text(each) if isinstance(each, str) else each
            for name, each in mixture.storage.choices.items()
        },
        "kind": mixture.kind,
        "samples": mixture.samples,
        "rate": mixture.rate,
        "picture_shape": mixture.picture_shape,
        "channels": mixture.names,
        "units": mixture.units,
    }


def reported_files(folder: Path, other_than: set[str]) -> list[Path]:
    """The files that the folder's report lists, and that nobody has changed since."""
    try:
        listed = dict(read_report(folder / REPORT)["files"])
    except (ValueError, LookupError, TypeError):
        return []
    present = {_name_in(folder, path): path for path in (*folder.iterdir(), *folder.glob(f"{PLOTS}/*"))}
    return [
        path
        for name, path in present.items()
        if name in listed
        and name not in other_than
        and path.is_file()
        and quick_checksum(path) == listed[name]
    ]


def _listed(folder: Path, files: Iterable[Path]) -> dict[str, str]:
    return {_name_in(folder, file): quick_checksum(file) for file in files}


def _name_in(folder: Path, file: Path) -> str:
    return file.relative_to(folder).as_posix()
