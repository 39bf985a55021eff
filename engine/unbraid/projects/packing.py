"""A pack is one piece of named state in a ZIP file: a tree in JSON, with its arrays and files beside it."""

import json
import math
import shutil
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np

from unbraid.data.mixture import Mixture
from unbraid.data.state import Attachment, fields_of, from_fields
from unbraid.files.format_1 import projects as format_1

FORMAT_VERSION = 2
_TREE = "value.json"


def pack(state: Any, path: Path, inputs: Mapping[str, Any] = {}, files: Sequence[Path] = ()) -> None:
    """Where `state` holds one of `inputs` or `files`, only its role or its place is written."""
    with ZipFile(path, "w") as archive:
        packer = _Packer(archive, inputs, files)
        tree = {"format_version": FORMAT_VERSION, "value": packer.tree(state), "mixtures": packer.mixtures}
        archive.writestr(ZipInfo(_TREE), json.dumps(tree))  # Undated, so that equal values give equal files.


def unpack(path: Path, scratch: Path, inputs: Mapping[str, Any] = {}, files: Sequence[Path] = ()) -> Any:
    """Attachments are put in the folder `scratch`, which is not needed once the state has been restored."""
    with ZipFile(path) as archive:
        tree = json.loads(archive.read(_TREE))
        unpacker = _Unpacker(archive, scratch, inputs, files)
        if "format_version" not in tree:
            return format_1.pack(tree, unpacker.value, unpacker.records)
        for fields in tree["mixtures"]:
            unpacker.records.append(from_fields(Mixture, unpacker.value(fields)))
        return unpacker.value(tree["value"])


class _Packer:
    def __init__(self, archive: ZipFile, inputs: Mapping[str, Any], files: Sequence[Path]) -> None:
        self.mixtures: list[Any] = []
        self._archive, self._files = archive, list(files)
        self._known: dict[int, tuple[Any, Any]] = {
            id(each): (each, {"input": role}) for role, each in inputs.items()
        }
        """Each object is held beside its tree, so that no other can come to have its id."""

    def tree(self, value: Any) -> Any:
        match value:
            case np.generic():
                return self.tree(value.item())
            case float() if not math.isfinite(value):
                return {"float": str(value)}
            case None | bool() | int() | float() | str():
                return value
            case list():
                return [self.tree(each) for each in value]
            case dict() if all(isinstance(name, str) for name in value):
                return {"fields": {name: self.tree(each) for name, each in value.items()}}
            case dict():
                return {"pairs": [self.tree(list(pair)) for pair in value.items()]}
            case Path():
                return {"file": self._files.index(value)} if value in self._files else {"path": str(value)}
            case datetime():
                return {"time": value.isoformat()}
        if id(value) not in self._known:
            self._known[id(value)] = value, self._stored(value)
        return self._known[id(value)][1]

    def _stored(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Mixture):
            self.mixtures.append(self.tree(fields_of(value)))
            return {"record": len(self.mixtures) - 1}
        if isinstance(value, Attachment):
            with self._member("bin") as member:
                value.write(member)
            return {"attachment": self._archive.filelist[-1].filename}
        if value.dtype.hasobject:
            return {"labels": self.tree(value.tolist())}
        with self._member("npy") as member:
            np.lib.format.write_array(member, value, allow_pickle=False)
        return {"array": self._archive.filelist[-1].filename}

    def _member(self, ending: str) -> Any:
        return self._archive.open(ZipInfo(f"{len(self._archive.filelist)}.{ending}"), "w", force_zip64=True)


class _Unpacker:
    def __init__(self, archive: ZipFile, scratch: Path, inputs: Mapping[str, Any], files: Sequence[Path]):
        self.records: list[Any] = []
        self._archive, self._scratch, self._inputs, self._files = archive, scratch, inputs, files
        self._arrays: dict[str, Any] = {}
        self._attached = 0

    def value(self, tree: Any) -> Any:
        match tree:
            case list():
                return [self.value(each) for each in tree]
            case {"fields": fields}:
                return {name: self.value(each) for name, each in fields.items()}
            case {"record": place}:
                return self.records[place]
            case {"array": name}:
                if name not in self._arrays:
                    with self._archive.open(name) as member:
                        self._arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
                return self._arrays[name]
            case {"attachment": name}:
                self._attached += 1
                path = self._scratch / str(self._attached)
                with self._archive.open(name) as member, path.open("wb") as file:
                    shutil.copyfileobj(member, file)
                return path
            case {"input": role}:
                return self._inputs[role]
            case {"file": place}:
                return self._files[place]
            case {"path": text}:
                return Path(text)
            case {"float": text}:
                return float(text)
            case {"time": text}:
                return datetime.fromisoformat(text)
            case {"pairs": pairs}:
                return dict(self.value(pairs))
            case {"labels": items}:
                return np.array(self.value(items), object)
            case dict():
                raise ValueError("it holds a value of an unknown kind")
        return tree
