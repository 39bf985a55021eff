"""A list of runs, kept in a working folder that is laid out as a saved project is."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from unbraid.cleaning.edits import Edits
from unbraid.data.errors import InputError
from unbraid.data.progress import Job, Progress
from unbraid.data.state import state_of
from unbraid.data.storage import stamp_of
from unbraid.files.atomic import ResultsExist, replacing, scratch_path
from unbraid.files.checksums import sha256_of
from unbraid.files.failures import reading, writing
from unbraid.files.stream import Stream, stream_of
from unbraid.projects import archive
from unbraid.projects.entry import Entry
from unbraid.projects.input_files import InputFile, InputLost, copy_input
from unbraid.projects.packing import pack, unpack
from unbraid.projects.work import Work
from unbraid.tasks.listing import task_named
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Inputs


class Project:
    """Each change is on the disk when its call returns. One thread makes them; any may read `entries`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries: Mapping[str, Entry] = {}
        """By id, oldest first."""
        self.shown = ""
        """The id of the run that was last made or gone back to."""
        self.path: Path | None = None
        self.embeds = False
        """Whether the saved file carries copies of the inputs."""
        self.unsaved = False
        self._saved_ids: set[str] = set()
        self._stamp: tuple[int, int] | None = None
        self._last_read: tuple[object, Inputs] = None, {}

    @classmethod
    def opening(cls, path: Path, folder: Path) -> Job["Project"]:
        """Unpack a saved project into an empty working folder."""
        project = cls(folder)
        project.path, project._stamp = path.absolute(), stamp_of(path)
        project._take((yield from archive.read(project.path, folder)))
        project._saved_ids = set(project.entries)
        return project

    @classmethod
    def recovered(cls, folder: Path) -> "Project":
        """From the working folder of a program that has ended."""
        project = cls(folder)
        if not (folder / archive.MANIFEST).exists():
            return project
        contents, state = archive.read_working(folder)
        project._take(contents)
        project.path, project.unsaved = state["file"] and Path(state["file"]), state["unsaved"]
        return project

    def keeping(self, work: Work) -> Job[None]:
        yield Progress("Keeping the run", 0)
        work = work.true_to_its_files()
        recipe, mixtures = work.recipe, work.mixtures
        paths = [*recipe.paths, *work.companions]
        files = tuple(map(InputFile.at, dict.fromkeys(paths if recipe.files else ())))
        held = {} if recipe.files else {role: self._store(each) for role, each in mixtures.items()}
        yield Progress("Keeping the run", 0)
        shapes = {
            role: list(each.data.shape) for role, each in work.inputs.items() if not isinstance(each, Stream)
        }
        result = self._store(
            {"shapes": shapes, "result": state_of(work.result)}, work.inputs, _named_files(recipe)
        )
        entry = Entry(
            id=work.id,
            title=work.title,
            headline=work.headline,
            made=datetime.now().astimezone(),
            recipe=recipe,
            files=files,
            held=held,
            result=result,
            edits=work.edits,
            cleaned_suffix=work.cleaned_suffix,
            is_demo=work.is_demo,
        )
        self.shown = work.id
        if "stream" not in work.inputs:  # A live one can be read only once.
            self._last_read = _origin(entry), work.inputs
        self._put(entry)

    def edit(self, id: str, edits: Edits) -> bool:
        """False if there is no such run."""
        if id in self.entries and self.entries[id].edits != edits:
            self._put(replace(self.entries[id], edits=edits))
        return id in self.entries

    def forget(self, id: str) -> None:
        self.entries = {other: entry for other, entry in self.entries.items() if other != id}
        is_work_left = bool(self.path) or any(not entry.is_demo for entry in self.entries.values())
        self.unsaved = (self.unsaved or id in self._saved_ids) and is_work_left
        self._note()

    def set_embedding(self, embeds: bool) -> None:
        self.embeds, self.unsaved = embeds, self.unsaved or bool(self.path)
        self._note()

    def reopening(self, id: str) -> Job[Work]:
        """The run as it was kept: nothing is fitted again. Raises `InputLost` if an input must be located."""
        yield Progress("Checking the inputs", 0)
        entry = self.entries[id]
        entry = entry.moved({file.path: self._find(file) for file in entry.files})
        self.entries = {**self.entries, id: entry}
        task, (origin, inputs) = task_named(entry.recipe.task), self._last_read
        if origin != _origin(entry):
            inputs = (yield from task.read(entry.recipe)) if entry.files else self._held(entry)
        yield Progress("Opening the run", 0)
        with self._loading(entry.result, inputs, _named_files(entry.recipe)) as kept:
            if any(inputs[role].data.shape != tuple(shape) for role, shape in kept["shapes"].items()):
                raise InputError(f"{entry.title}: it is no longer read as it was for this run. Run it again.")
            result = kept["result"] and task.result_type().from_state(kept["result"])
        work = Work(entry.title, entry.recipe, inputs, result, entry.edits, entry.is_demo, id)
        for path in work.companions if entry.files else ():  # A reader takes whichever lies beside its file.
            if not any(file.is_at(path) for file in entry.files):
                raise InputError(
                    f"{path} has changed since this run; put the original back beside its dataset."
                )
        self.shown, self._last_read = id, (_origin(entry), inputs)
        return work

    def locate(self, file: InputFile, path: Path) -> None:
        """Other inputs that have moved along with it are found too."""
        if not file.is_at(path := path.absolute()):
            raise InputError(
                f"{path}: its contents are not those of {file.path.name} at the time of the run."
            )

        def place(other: InputFile) -> Path:
            beside = path if other.sha256 == file.sha256 else path.with_name(other.path.name)
            return beside if not other.is_at(other.path) and other.is_at(beside) else other.path

        self.entries = {
            id: entry.moved({each.path: place(each) for each in entry.files})
            for id, entry in self.entries.items()
        }
        self.unsaved = True
        self._note()

    def saving(self, path: Path, overwrite: bool = False) -> Job[list[InputFile]]:
        """Only the project's own file is replaced unasked. Returns the inputs that could not be embedded."""
        path = path.absolute()
        if path.exists() and not overwrite and (path, stamp_of(path)) != (self.path, self._stamp):
            reason = "has been saved from elsewhere meanwhile" if path == self.path else "exists already"
            raise ResultsExist(f"{path} {reason}.")
        files = {file.sha256: file for entry in self.entries.values() for file in entry.files}
        lost = []
        for file in files.values() if self.embeds else ():
            yield Progress(f"Embedding {file.path.name}", 0)
            try:
                self._embed(file)
            except InputLost:
                lost.append(file)
        with replacing(path) as temporary:
            yield from archive.write(temporary, self._contents, self.folder)
        self.path, self._stamp, self.unsaved, self._saved_ids = path, stamp_of(path), False, set(self.entries)
        self._note()
        return lost

    @property
    def _contents(self) -> archive.Contents:
        return archive.Contents(list(self.entries.values()), self.shown, self.embeds)

    def _take(self, contents: archive.Contents) -> None:
        self.entries, self.embeds = {entry.id: entry for entry in contents.entries}, contents.embeds
        self.shown = contents.shown if contents.shown in self.entries else next(reversed(self.entries), "")

    def _put(self, entry: Entry) -> None:
        """A demo is nobody's work until it has been saved."""
        self.entries = {**self.entries, entry.id: entry}
        self.unsaved |= not entry.is_demo or entry.id in self._saved_ids
        self._note()

    def _note(self) -> None:
        state = {"file": self.path and str(self.path), "unsaved": self.unsaved}
        archive.write_working(self.folder, self._contents, state)

    def _store(self, value: Any, *known: Any) -> str:
        with self._scratch() as scratch, writing(self.folder):
            pack(value, scratch / "pack", *known)
            name = sha256_of(scratch / "pack")
            (target := self.folder / archive.pack_name(name)).parent.mkdir(exist_ok=True)
            with replacing(target) as temporary:
                (scratch / "pack").replace(temporary)
        return name

    @contextmanager
    def _loading(self, name: str, *known: Any) -> Iterator[Any]:
        with self._scratch() as scratch, reading(self.path or self.folder, "a project"):
            yield unpack(self.folder / archive.pack_name(name), scratch, *known)

    def _held(self, entry: Entry) -> Inputs:
        inputs = {}
        for role, name in entry.held.items():
            with self._loading(name) as mixture:
                inputs[role] = stream_of(mixture) if role == "stream" else mixture
        return inputs

    def _find(self, file: InputFile) -> Path:
        """An embedded copy is put beside the project, where commands and exports can rely on it."""
        places, homes = [file.path, file.last_seen], []
        if self.path:
            unpacked = self.path.with_name(f"{self.path.stem} inputs")
            homes = [folder / file.path.name for folder in (unpacked, unpacked / file.sha256[:8])]
            places += [self.path.parent / file.path.name, *homes]
        if found := next(filter(file.is_at, places), None):
            return found
        copy = self.folder / archive.input_name(file.sha256)
        free = next((place for place in homes if not place.exists()), None)
        if not (free and file.is_at(copy)):
            raise InputLost(file)
        with writing(free):
            _copy_whole(copy, free)
        return free

    def _embed(self, file: InputFile) -> None:
        if not (copy := self.folder / archive.input_name(file.sha256)).exists():
            with writing(self.folder):
                _copy_whole(self._find(file), copy)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        scratch = scratch_path(self.folder)
        try:
            with writing(self.folder):
                scratch.mkdir(parents=True)
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _named_files(recipe: Recipe) -> list[Path]:
    """A pack refers to these by their places, so that they can move."""
    return [*recipe.paths, *recipe.models.values()]


def _origin(entry: Entry) -> object:
    """Equal for runs whose inputs are the same in memory."""
    return replace(entry.recipe, settings=None, caveat=""), entry.files, entry.held


def _copy_whole(source: Path, target: Path) -> None:
    temporary = scratch_path(target.parent)
    try:
        copy_input(source, temporary)
        temporary.rename(target)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        with suppress(OSError):
            temporary.unlink()
