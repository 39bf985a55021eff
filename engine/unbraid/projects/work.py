"""An input in memory, with any result of it, as a page shows it, hands it to the project and gets it back."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from unbraid.cleaning.edits import Edits
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.files.saving import suffixes_for
from unbraid.files.stream import Stream
from unbraid.tasks.listing import task_named
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.result import heads_of
from unbraid.tasks.task import Inputs


def new_id() -> str:
    return uuid.uuid4().hex


@dataclass(frozen=True, eq=False)
class Work:
    title: str
    recipe: Recipe
    inputs: Inputs
    result: Any = None
    """Of the recipe's task. None until it has been run."""
    edits: Edits = field(default_factory=Edits)
    is_demo: bool = False
    id: str = field(default_factory=new_id)
    """Work that is kept under the id of an earlier run takes its place."""

    @property
    def headline(self) -> str:
        return str(self.result.verdict.headline) if self.result else "Marked, and not yet run."

    @property
    def mixtures(self) -> dict[str, Mixture]:
        return heads_of(self.inputs)

    @property
    def mixture(self) -> Mixture:
        """The main input."""
        return next(iter(self.mixtures.values()))

    @property
    def companions(self) -> list[Path]:
        """The files that were read along with the named ones."""
        return [path.absolute() for each in self.mixtures.values() for path in each.storage.companions]

    @property
    def cleaned_suffix(self) -> str:
        return suffixes_for(self.inputs["mixture"])[0] if "mixture" in self.inputs else ""

    def true_to_its_files(self) -> "Work":
        """If a file has changed or gone since it was read, the data in memory is all that there is of it."""
        if self.recipe.files and all(each.is_as_stored for each in self.mixtures.values()):
            return self
        if any(isinstance(each, Stream) and each.frame_shape for each in self.inputs.values()):
            raise InputError(
                f"{self.title} has changed or gone, so this run is not listed. It can be exported."
            )
        return replace(self, recipe=self.recipe.without_files())


def reading_work(recipe: Recipe) -> Job[Work]:
    inputs = yield from task_named(recipe.task).read(recipe)
    return Work(
        next((each.title for each in heads_of(inputs).values()), recipe.task.capitalize()), recipe, inputs
    )
