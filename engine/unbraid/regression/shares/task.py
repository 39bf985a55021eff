"""The task of finding proportions, and its calls in the library."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, finish
from unbraid.data.settings import SettingsRecord, setting, takes_settings
from unbraid.files.formats import PICTURE_FORMATS, TABLE_FORMATS
from unbraid.files.settings import ReadingSettings
from unbraid.regression.settings import ProportionSettings
from unbraid.tasks.flags import Names
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Inputs, Steps, Task

if TYPE_CHECKING:
    from unbraid.data.mixture import Data
    from unbraid.regression.shares.ingredients import Materials
    from unbraid.regression.shares.proportions import ProportionsResult


@dataclass(frozen=True)
class ProportionsOptions(SettingsRecord):
    ingredients: Names = setting(
        (), help="The known columns. Default: those not named like mixtures, or else all but the last."
    )


class ProportionsTask(Task["ProportionsResult"]):
    result = "unbraid.regression.shares.proportions:ProportionsResult"
    settings, options = ProportionSettings(), ProportionsOptions()
    files = "Tables of spectra, or an image and its ingredients."
    loader = "load_materials"
    formats, usual_format = PICTURE_FORMATS + TABLE_FORMATS, "png for maps, and csv otherwise"

    @classmethod
    def read(cls, recipe: Recipe) -> Job[Inputs]:
        from unbraid.regression.shares.ingredients import read_materials

        return (yield from read_materials(recipe.files, recipe.reading)).by_role

    def steps(self) -> Steps[ProportionsResult]:
        from unbraid.regression.shares.ingredients import Materials
        from unbraid.regression.shares.proportions import find_proportions

        materials = Materials(**self.inputs)
        return (
            yield from find_proportions(materials, materials.columns(self.options.ingredients), self.settings)
        )


@takes_settings(ReadingSettings)
def load_materials(*paths: PathName, **settings: Any) -> Materials:
    """Read known spectra together with what was measured, for `proportions`.

    Parameters
    ----------
    *paths : path
        Tables of spectra, or the bands of a scene and one such table. The settings are then the scene's.
    {settings}

    Returns
    -------
    Materials
        Its `table` has data of shape (n_bands, n_columns), and any `scene` of shape (n_pixels, n_bands).

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> spectra = np.random.default_rng(0).random((20, 3))
    >>> np.savetxt("spectra.csv", spectra, delimiter=",", header="salt,sugar,mix", comments="")
    >>> unbraid.load_materials("spectra.csv").table.names
    ['salt', 'sugar', 'mix']
    """
    from unbraid.regression.shares.ingredients import read_materials

    return finish(read_materials(list(map(as_path, paths)), ReadingSettings(**settings)))


@takes_settings(ProportionSettings)
def proportions(
    materials: Materials | Data, ingredients: Sequence[str] = (), **settings: Any
) -> ProportionsResult:
    """Find the share of each known ingredient in measured mixtures, or in each pixel of a scene.

    Parameters
    ----------
    materials : array-like, DataFrame or Mixture of shape (n_bands, n_columns), or Materials
        Spectra as columns, or what `load_materials` gives.
    ingredients : sequence of str, optional
        The known columns, by name or by number from 1. The others are the measurements.
        By default, those not named like mixtures, or else all but the last.
    {settings}

    Returns
    -------
    ProportionsResult
        With `shares` of shape (n_measurements, n_ingredients), `verdict` and `save`.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> known = np.random.default_rng(0).random((50, 2))
    >>> unbraid.proportions(np.c_[known, known @ [0.25, 0.75]]).shares.round(2).tolist()
    [[0.25, 0.75]]
    """
    from unbraid.data.mixture import as_mixture
    from unbraid.regression.shares.ingredients import Materials

    inputs = materials.by_role if isinstance(materials, Materials) else {"table": as_mixture(materials)}
    return ProportionsTask.call(
        inputs,
        {"ingredients": (ingredients,) if isinstance(ingredients, str) else tuple(ingredients)} | settings,
    )
