"""The saved project, which is a ZIP file, and its unpacked twin, the working folder."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from unbraid.data.errors import InputError
from unbraid.data.progress import Job, Progress
from unbraid.files.atomic import replacing
from unbraid.files.failures import check_readable, reading, writing
from unbraid.files.format_1 import projects as format_1
from unbraid.files.limits import check_limit
from unbraid.projects.entry import Entry
from unbraid.projects.packing import FORMAT_VERSION

MANIFEST = "project.json"
_MEMBER = re.compile(r"packs/[0-9a-f]{64}\.zip|inputs/[0-9a-f]{64}(/[^/.][^/]*)?")
_MOST_MANIFEST_BYTES = 1 << 28
_BLOCK_BYTES = 1 << 22


class Contents(NamedTuple):
    entries: list[Entry]
    shown: str
    embeds: bool


def pack_name(sha256: str) -> str:
    return f"packs/{sha256}.zip"


def input_name(sha256: str) -> str:
    return f"inputs/{sha256}"


def write(path: Path, contents: Contents, folder: Path) -> Job[None]:
    """Inputs are named relative to the folder that `path` is in."""
    members = [folder / pack_name(name) for entry in contents.entries for name in entry.packs]
    for file in (file for entry in contents.entries for file in entry.files if contents.embeds):
        copy = folder / input_name(file.sha256)
        members += [each for each in (copy, *sorted(copy.glob("*"))) if each.is_file()]
    entries = [entry.with_paths(lambda each: _relative(each, path.parent)) for entry in contents.entries]
    with ZipFile(path, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(_manifest(contents._replace(entries=entries)), indent=1))
        for done, member in enumerate(unique := dict.fromkeys(members)):
            name = member.relative_to(folder).as_posix()
            with member.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
                yield from _copy(source, target, Progress("Saving the project", done / len(unique)))


def read(path: Path, folder: Path) -> Job[Contents]:
    check_readable(path)
    with reading(path, "a project"), ZipFile(path) as archive:
        check_limit(path, archive.getinfo(MANIFEST).file_size, _MOST_MANIFEST_BYTES, "bytes in its list")
        contents = _contents(json.loads(archive.read(MANIFEST)), path)
        for name in (name for entry in contents.entries for name in entry.packs):
            archive.getinfo(pack_name(name))
        members = [each for each in archive.infolist() if _MEMBER.fullmatch(each.filename)]
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        if sum(each.file_size for each in members) > shutil.disk_usage(folder).free:
            raise InputError(f"{path}: there is not enough room in {folder.parent} to open it.")
        for done, member in enumerate(members):
            yield Progress("Opening the project", done / len(members))
            archive.extract(member, folder)
    entries = [
        entry.with_paths(lambda each: Path(os.path.normpath(path.parent / each)))
        for entry in contents.entries
    ]
    return contents._replace(entries=entries)


def write_working(folder: Path, contents: Contents, state: Mapping[str, Any]) -> None:
    """Packs that no run needs any longer are removed."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / MANIFEST) as temporary:
        temporary.write_text(json.dumps(_manifest(contents) | {"state": state}))
    needed = {folder / pack_name(name) for entry in contents.entries for name in entry.packs}
    for stale in set(folder.glob(pack_name("*"))) - needed:
        with suppress(OSError):
            stale.unlink()


def read_working(folder: Path) -> tuple[Contents, dict[str, Any]]:
    with reading(folder, "unsaved work"):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return _contents(manifest, folder), manifest["state"]


def _manifest(contents: Contents) -> dict[str, Any]:
    return {
        "program": "unbraid",
        "format_version": FORMAT_VERSION,
        "shown": contents.shown,
        "embeds": contents.embeds,
        "runs": [entry.as_json() for entry in contents.entries],
    }


def _contents(manifest: Mapping[str, Any], path: Path) -> Contents:
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path}: a later version of Unbraid saved this project.")
    runs = map(format_1.run, manifest["runs"]) if manifest["format_version"] == 1 else manifest["runs"]
    entries = [Entry.from_json(each) for each in runs]
    return Contents(entries, str(manifest["shown"]), bool(manifest["embeds"]))


def _relative(path: Path, folder: Path) -> Path:
    try:
        return Path(os.path.relpath(path, folder))
    except ValueError:  # On Windows, another drive.
        return path


def _copy(source: IO[bytes], target: IO[bytes], progress: Progress) -> Job[None]:
    while block := source.read(_BLOCK_BYTES):
        yield progress
        target.write(block)
