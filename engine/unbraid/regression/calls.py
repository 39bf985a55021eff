"""Proportions and echo cancelling, as plain calls for the library's users."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from unbraid.data.progress import finish
from unbraid.files.naming import PathName
from unbraid.files.settings import ReadingSettings
from unbraid.regression.settings import ProportionSettings
from unbraid.regression.shares.ingredients import Materials, read_materials
from unbraid.regression.shares.proportions import Proportions, find_proportions


def load_materials(*paths: PathName, **settings: Any) -> Materials:
    """Tables of spectra, or a scene and its ingredients. `settings` are those of `ReadingSettings`."""
    return finish(read_materials(list(map(Path, paths)), ReadingSettings(**settings)))


def proportions(materials: Materials, ingredients: Sequence[str] = (), **settings: Any) -> Proportions:
    """`ingredients` names the known columns. `settings` are those of `ProportionSettings`."""
    return finish(find_proportions(materials, materials.columns(ingredients), ProportionSettings(**settings)))
