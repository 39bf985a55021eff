"""The cleaning view's work, as generators for its workers. They import Numba, so only once they run."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from unbraid.data.progress import Job, Progress
from unbraid.files.saving import Saved
from unbraid.tasks.destination import Destination

if TYPE_CHECKING:
    from unbraid.cleaning.properties import ComponentProperties
    from unbraid.cleaning.result import CleaningResult
    from unbraid.cleaning.suggestions import Suggestion
    from unbraid.data.mixture import Mixture
    from unbraid.separation.separator import Separator


def apply_model(path: Path, mixture: Mixture) -> Job[CleaningResult]:
    from unbraid.cleaning.model import applying_model

    return (yield from applying_model(path, mixture))


def examine(
    separator: Separator, properties: ComponentProperties | None, reference: str | None
) -> Job[tuple[ComponentProperties, list[Suggestion]]]:
    """`properties` are made unless they are given."""
    yield Progress("Examining the components", 0)
    from unbraid.cleaning.properties import ComponentProperties
    from unbraid.cleaning.suggestions import suggesting

    properties = properties or (yield from ComponentProperties.of(separator))
    return properties, (yield from suggesting(separator, properties.segments, reference))


def save_cleaned(
    separator: Separator, model: Path | None, removed: Collection[int], path: Path, overwrite: bool
) -> Job[Saved]:
    from unbraid.cleaning.result import CleaningResult

    result, notes = CleaningResult(separator, [], saved_model=model, removed=sorted(removed)), list[str]()
    paths = yield from result.export(Destination(path, overwrite=overwrite, is_file=True, warn=notes.append))
    return Saved(paths, notes)
