"""What a task declares. Importing this must stay quick: NumPy waits until there is data."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from unbraid.data.progress import Job, finish
from unbraid.data.settings import SettingsRecord
from unbraid.tasks.destination import Destination
from unbraid.tasks.recipe import Recipe

if TYPE_CHECKING:
    from unbraid.tasks.result import TaskResult

AnyResult = TypeVar("AnyResult", bound="TaskResult")
Inputs = Mapping[str, Any]
"""Mixtures, or a stream, by the role that each plays. The main one comes first."""
Steps = Generator[Any, None, AnyResult]
"""Yields `Progress`, and snapshots: values that never change afterwards, each of which counts as a step."""


class Task(ABC, Generic[AnyResult]):
    """The class declares a job, and an instance is one run of it. Nothing slow happens but through `steps`."""

    result: ClassVar[str]
    """Where its `TaskResult` is."""
    settings: Any = SettingsRecord()
    """How the job is done. The class holds the defaults."""
    options: Any = SettingsRecord()
    """Choices that belong to one input, such as its columns, and so are not carried over to the next."""
    files: ClassVar[str] = "One file of several channels, or several files."
    """What it reads, in words. Empty if it makes its own data."""
    loader: ClassVar[str] = "load"
    """The public function that reads as `read` does."""
    formats: ClassVar[tuple[str, ...]] = ("csv",)
    """All that any of its results can be saved as."""
    usual_format: ClassVar[str] = "csv"
    """In words."""
    saves_one_file: ClassVar[bool] = False
    """Whether the user names a file to save, and not a folder."""

    is_watched = True
    """False where nobody looks at the snapshots, so that a task may spare itself any that cost time."""
    can_conclude = False
    """Whether a run that is dropped now has something for `conclude` to give."""
    can_continue = False
    """Whether `steps` would carry on, if it were called again."""

    def __init__(self, inputs: Inputs, settings: SettingsRecord, options: SettingsRecord) -> None:
        self.inputs, self.settings, self.options = inputs, settings, options

    @classmethod
    def result_type(cls) -> type[AnyResult]:
        kind: type[AnyResult] = resolve_name(cls.result)
        return kind

    @abstractmethod
    def steps(self) -> Steps[AnyResult]: ...

    def conclude(self) -> Job[AnyResult]:
        """The result of the steps taken so far."""
        raise NotImplementedError

    @classmethod
    def read(cls, recipe: Recipe) -> Job[Inputs]:
        """By default, the files as one mixture, and any further files in step with it."""
        from unbraid.files.loading import read_files

        inputs = {"mixture": (yield from read_files(recipe.files, recipe.reading))} if cls.files else {}
        for role, paths in recipe.further_files.items():
            inputs[role] = yield from read_files(paths, recipe.reading.of_time)
        return inputs

    @classmethod
    def endings(cls) -> Mapping[str, tuple[str, ...]]:
        """Of the files that it reads, under the title of each kind."""
        from unbraid.files.loading import FILE_KINDS

        return FILE_KINDS

    @classmethod
    def warm_up(cls) -> Job[None]:
        """Compile the kernels that a default run needs, or load them from the cache."""
        yield from ()

    @classmethod
    def call(cls, inputs: Inputs, keywords: dict[str, Any]) -> AnyResult:
        """A whole run, for the library. The keywords are options and settings."""
        options = cls.options.taken_from(keywords)
        run = cls(inputs, replace(cls.settings, **keywords), options)
        run.is_watched = False
        return finish(run.steps())

    @classmethod
    def check_recipe(cls, recipe: Recipe, is_saved: bool) -> None:
        """Raise, before anything is read, if the choices do not suit a run that is saved, or one that is not."""

    def check(self, destination: Destination) -> list[str]:
        """Raise what can be foreseen to go wrong in the run or in saving it, and name the files that can."""
        destination.format_among(self.formats)
        return []

    @contextmanager
    def saving_to(self, destination: Destination) -> Iterator[None]:
        """Around a run whose result is saved at once, so that no time is spent on one that cannot be."""
        from unbraid.tasks.result import folder_for, heads_of

        names = self.check(destination)
        if not destination.is_free:
            folder_for(destination, names, heads_of(self.inputs).values()).check()
        self.is_watched = False
        yield

    def repeating(self, recipe: Recipe, result: AnyResult) -> Recipe:
        """The recipe that gives this result again, or the nearest with a caveat."""
        caveat = "" if result.is_complete else "It was stopped early, and a repeat runs to the end."
        return replace(recipe, settings=self.settings, options=self.options, caveat=caveat)
