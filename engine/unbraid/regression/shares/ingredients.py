"""Opens known ingredients together with what was measured."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.files.choosing import as_chosen
from unbraid.files.loading import FILE_KINDS, read_files
from unbraid.files.settings import ReadingSettings
from unbraid.regression.problem import find_column
from unbraid.views.figures import Chart
from unbraid.views.learning import MOST_BANDS

_MEASURED = re.compile(r"mix|sample|unknown|measur|blend|target", re.I)
_SPECTRAL = re.compile(r"wave|raman|shift|freq|\bnm\b|\bcm\b|\bppm\b", re.I)


@dataclass(frozen=True, eq=False)
class Materials:
    table: Mixture
    """Bands x columns. Without a scene, the columns that are not ingredients are the measurements."""
    scene: Mixture | None = None
    """A picture for each band."""

    @property
    def by_role(self) -> dict[str, Mixture]:
        """As a task's inputs, the main one first."""
        return {"scene": self.scene, "table": self.table} if self.scene else {"table": self.table}

    @property
    def title(self) -> str:
        return ", ".join(each.title for each in self.by_role.values())

    @property
    def looks_spectral(self) -> bool:
        return bool(self.scene or (self.table.axis and _SPECTRAL.search(self.table.axis.name)))

    @property
    def likely_ingredients(self) -> list[int]:
        """All but those named like mixtures, or else all but the last."""
        columns = list(range(self.table.channels))
        others = [column for column in columns if not _MEASURED.search(self.table.names[column])]
        return columns if self.scene else others if 0 < len(others) < len(columns) else columns[:-1]

    def columns(self, ingredients: Sequence[str]) -> list[int]:
        """Of those named, or else of the likely ones."""
        return [find_column(self.table, name) for name in ingredients] or self.likely_ingredients

    def others(self, ingredients: Sequence[int]) -> list[int]:
        """The columns that are measurements."""
        return [] if self.scene else [each for each in range(self.table.channels) if each not in ingredients]

    def chart(self, ingredients: Sequence[int]) -> Chart:
        table, shown = self.table, list(ingredients[:MOST_BANDS])
        names = [table.names[column] for column in shown]
        return Chart("Ingredients", np.arange(1, table.samples + 1), table.data[:, shown].T, names, "Band")


def read_materials(paths: Sequence[Path], reading: ReadingSettings | None = None) -> Job[Materials]:
    """Tables or sounds side by side, or the bands of a scene and one table of spectra.

    With a scene, `reading` is about the scene, and the table loses the bands that it leaves out.
    """
    reading = reading or ReadingSettings()
    pictures = [path for path in paths if path.suffix.lower() in FILE_KINDS["Pictures"] or path.is_dir()]
    matlab = [path for path in paths if path.suffix.lower() == ".mat"]
    scene = (yield from read_files(pictures, reading)) if pictures else None
    for path in () if scene else matlab:
        if (found := (yield from read_files([path], ReadingSettings(reading.variable)))).picture_shape:
            scene, pictures = as_chosen(found, reading), [path]
            break
    rest = [path for path in paths if path not in pictures]
    if scene is None:
        return Materials((yield from read_files(paths, reading)))
    if not rest:
        raise InputError(
            f"{scene.title}: open the known spectra together with it, as a table of bands x ingredients."
        )
    bands = scene.channels + len(scene.aside)
    table = (
        _variable_with(rest[0], bands)
        if len(rest) == 1 and rest[0] in matlab
        else (yield from read_files(rest))
    )
    if table.samples != bands:
        raise InputError(f"{table.title}: it has {table.samples} rows, but {scene.title} has {bands} bands.")
    if unused := [band.place for band in scene.aside]:
        axis = table.axis and replace(table.axis, values=np.delete(table.axis.values, unused))
        table = replace(table, data=np.delete(table.data, unused, axis=0), axis=axis, aside=[])
    return Materials(table, scene)


def _variable_with(path: Path, bands: int) -> Mixture:
    from unbraid.files.arrays.mat import variables

    tables = [each if len(each) == bands else each.T for each in variables(path).values() if each.ndim == 2]
    fitting = [table for table in tables if len(table) == bands and 1 < table.shape[1] <= bands]
    if len(fitting) != 1:
        raise InputError(
            f"{path}: exactly one variable must be {bands} bands x ingredients, but {len(fitting)} are."
        )
    names = [f"Ingredient {number + 1}" for number in range(fitting[0].shape[1])]
    return Mixture(fitting[0], names=names, paths=[path.absolute()])
