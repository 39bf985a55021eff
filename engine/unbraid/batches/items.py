"""Finds the mixtures in a folder."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from unbraid.batches.settings import BatchSettings
from unbraid.batches.summary import SUMMARY, is_summary
from unbraid.data.errors import InputError
from unbraid.files.failures import cause_of
from unbraid.files.naming import as_text, natural_order
from unbraid.files.results.records import MODEL, REPORT, read_report, task_of_model


@dataclass(frozen=True)
class BatchItem:
    """One mixture of a batch."""

    name: str
    """Its place in the batch's folder."""
    paths: tuple[Path, ...]
    results: Path
    """The folder that its results go in."""

    @property
    def size(self) -> int:
        with suppress(OSError):
            return sum(path.stat().st_size for path in self.paths)
        return 0


def find_items(
    folder: Path, output: Path, settings: BatchSettings, endings: Collection[str]
) -> list[BatchItem]:
    if not folder.is_dir():
        raise InputError(f"{folder}: this is not a folder. A batch takes a folder of recordings.")
    if folder.is_relative_to(output) and (folder == output or settings.subfolders != "skip"):
        raise InputError(f"{output}: the recordings are in this folder; choose another for the results.")
    items = []
    for place, paths in _listings(folder, output, settings, endings):
        within = place.relative_to(folder)
        if settings.subfolders != "join":
            # The ending stays in the name, so that a.wav and a.flac never share results.
            items += [
                BatchItem(
                    _name(within / path.name), (path,), output / within / f"{path.stem}_{path.suffix[1:]}"
                )
                for path in paths
            ]
        elif paths and place != folder:
            items.append(BatchItem(_name(within), tuple(paths), output / within))
    if not items:
        where = "its subfolders hold" if settings.subfolders == "join" else "it holds"
        named = "" if settings.pattern == "*" else f" named {settings.pattern}"
        hint = " To look in its subfolders, choose search or join." * (settings.subfolders == "skip")
        raise InputError(f"{folder}: {where} no file{named} that Unbraid reads.{hint}")
    return sorted(items, key=lambda item: natural_order(Path(item.name)))


def _listings(
    folder: Path, output: Path, settings: BatchSettings, endings: Collection[str]
) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder to take, with its recordings. Hidden things and Unbraid's own results are passed over."""

    def refuse(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise InputError(f"{folder}: cannot be opened ({cause_of(error)}).") from error
        unopened.append(Path(error.filename))

    def is_wanted(name: str) -> bool:
        is_read = Path(name).suffix.lower() in endings and not name.startswith((".", "~$"))
        return is_read and fnmatchcase(name.casefold(), settings.pattern.casefold())

    unopened: list[Path] = []
    for top, folders, names in os.walk(folder, onerror=refuse):
        place = Path(top)
        folders[:] = [
            name
            for name in folders
            if settings.subfolders != "skip" and not (name.startswith(".") or _is_ours(place / name, output))
        ]
        yield place, sorted((place / name for name in filter(is_wanted, names)), key=natural_order)
    for place in unopened:  # Taken as items, they fail with their cause and are not missed in silence.
        yield place if settings.subfolders == "join" else place.parent, [place]


def _is_ours(folder: Path, output: Path) -> bool:
    """Other results, such as trial mixtures, may well be recordings."""
    is_made = "batch" in read_report(folder / REPORT) or task_of_model(folder / MODEL) is not None
    return is_made or folder == output or is_summary(folder / SUMMARY)


def _name(path: Path) -> str:
    return as_text(path.as_posix())
