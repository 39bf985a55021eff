"""The cleaning view's work, as generators for its workers. They import Numba, so only once they run."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.files.saving import Saved, check_destination, write_recording

if TYPE_CHECKING:
    from unbraid.cleaning.model import Applied
    from unbraid.cleaning.properties import ComponentProperties
    from unbraid.cleaning.suggestions import Suggestion
    from unbraid.separation.removal import Decomposition


def apply_model(path: Path, mixture: Mixture) -> Job[Applied]:
    yield Progress("Applying the model", 0)
    from unbraid.cleaning.model import applying_model

    return (yield from applying_model(path, mixture))


def examine(
    parts: Decomposition, properties: ComponentProperties | None, reference: str | None
) -> Job[tuple[ComponentProperties, list[Suggestion]]]:
    """`properties` are made unless they are given."""
    yield Progress("Examining the components", 0)
    from unbraid.cleaning.properties import ComponentProperties
    from unbraid.cleaning.suggestions import suggesting

    properties = properties or (yield from ComponentProperties.of(parts))
    return properties, (yield from suggesting(parts, properties.segments, reference))


def save_cleaned(parts: Decomposition, removed: Collection[int], path: Path, overwrite: bool) -> Job[Saved]:
    from unbraid.separation.removal import remove

    check_destination(parts.mixture, path, overwrite)
    return (yield from write_recording((yield from remove(parts, removed)), path, overwrite))
