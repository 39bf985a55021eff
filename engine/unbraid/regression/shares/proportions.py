"""The share of each known ingredient in measured mixtures, or in each pixel of a scene.

All of a measurement is at hand at once, so this solves for the optimum that a blend's learner would approach.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.verdict import Verdict
from unbraid.files.results.signals import SignalFiles, formats_for
from unbraid.files.tables.csv_output import write_numbers
from unbraid.regression.fixed_weights import best_non_negative
from unbraid.regression.settings import ProportionSettings
from unbraid.regression.shares.ingredients import Materials
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views.figures import Channels, Chart, Figure
from unbraid.views.signals import Signals

_POOR_FIT = 0.3
_SHARES = "proportions.csv"
_BLOCK = 4096


@dataclass(frozen=True, eq=False, repr=False)
class ProportionsResult(TaskResult):
    """What `proportions` gives.

    Attributes
    ----------
    materials : Materials
    ingredients : sequence of int
        The known columns of its table, from 0.
    shares : ndarray of shape (n_measurements, n_ingredients)
        A row sums to 1, or is NaN where no ingredient was found. A scene's measurements are its pixels.
    totals : ndarray of shape (n_measurements,)
        The sum of the amounts, in units of the known spectra.
    misfits : ndarray of shape (n_measurements,)
        The length of what is left unexplained, as a share of the measurement's.
    """

    materials: Materials
    ingredients: Sequence[int]
    shares: Array
    totals: Array
    misfits: Array
    settings: ProportionSettings

    task = noun = "proportions"
    export_note = "A report is saved beside the shares."

    @property
    def origins(self) -> list[Mixture]:
        return list(self.materials.by_role.values())

    @property
    def names(self) -> list[str]:
        return [self.materials.table.names[column] for column in self.ingredients]

    @property
    def measurements(self) -> list[str]:
        """Their names. Empty for a scene."""
        return [self.materials.table.names[column] for column in self.materials.others(self.ingredients)]

    @property
    def mean_shares(self) -> Array:
        return np.asarray(np.nanmean(self.shares, axis=0))

    @property
    def misfit(self) -> float:
        return float(np.nanmedian(self.misfits))

    @property
    def findings(self) -> list[Finding]:
        found = [finding for each in self.origins for finding in each.findings]
        if empty := np.count_nonzero(~(self.totals > 0)):
            found.append(Finding("empty", f"No ingredient was found in {empty:,} of the measurements."))
        if poor := np.count_nonzero(self.misfits > _POOR_FIT):
            reason = "they are noisy, or hold something that is not listed"
            found.append(Finding("misfit", f"{poor:,} of the measurements fit poorly: {reason}."))
        return found

    @cached_property
    def verdict(self) -> Verdict:
        """It is trusted if most of the measurements fit."""
        noun = ("pixel" if self.materials.scene else "measurement") + "s" * (len(self.shares) > 1)
        means = zip(self.names, self.mean_shares, strict=True)
        shares = ", ".join(f"{name} {share:.1%}" for name, share in means)
        return Verdict(
            f"Found the shares of {len(self.names)} ingredients in {len(self.shares):,} {noun}.",
            [
                *(finding.message for finding in self.findings),
                f"Mean shares: {shares}. Typical misfit: {self.misfit:.1%}.",
            ],
            trusted=self.misfit <= _POOR_FIT,
        )

    def rows(self) -> list[list[str]]:
        if self.materials.scene:
            header, labels, table = ["Ingredient", "Mean share"], self.names, self.mean_shares[:, np.newaxis]
        else:
            header, labels, table = ["Measurement", *self.names], self.measurements, self.shares
        named = zip(labels, table.tolist(), strict=True)
        return [header, *([label, *(f"{share:.1%}" for share in shares)] for label, shares in named)]

    def figures(self) -> list[Figure]:
        spectra = self.materials.chart(self.ingredients)
        if maps := self.maps():
            return [Channels("Shares", maps), spectra]
        places = np.arange(1, len(self.shares) + 1)
        return [Chart("Shares", places, self.shares.T, self.names, "Measurement", "Share"), spectra]

    def maps(self) -> Signals | None:
        """For a scene, a picture of each ingredient's share."""
        if scene := self.materials.scene:
            shape = scene.picture_shape
            return Signals.of(Mixture(self.shares, names=self.names, kind="pictures", picture_shape=shape))
        return None

    @property
    def formats(self) -> tuple[str, ...]:
        return formats_for(self.materials.scene) if self.materials.scene else ("csv",)

    def file_names(self, format: str) -> list[str]:
        return list(files.names) if (files := self._map_files(format)) else [_SHARES]

    def write(self, folder: Path, format: str) -> Job[Facts]:
        details: list[dict[str, float]] = [{} for _ in self.names]
        if files := self._map_files(format):
            details = yield from files.write(folder, self.shares.__getitem__)
        else:
            table = np.column_stack([self.shares, self.totals, self.misfits])
            header = ["measurement", *self.names, "total amount", "misfit"]
            yield from write_numbers(folder / _SHARES, header, table, self.measurements)
        described = zip(self.names, self.mean_shares.tolist(), details, strict=True)
        return {
            "ingredients": [{"name": name, "mean_share": share, **more} for name, share, more in described]
        }

    def facts(self) -> Facts:
        return {"misfit": self.misfit}

    def _map_files(self, format: str) -> SignalFiles | None:
        scene = self.materials.scene
        return SignalFiles("share", len(self.ingredients), scene, format) if scene else None


def find_proportions(
    materials: Materials, ingredients: Sequence[int], settings: ProportionSettings
) -> Job[ProportionsResult]:
    table, scene = materials.table, materials.scene
    others = materials.others(ingredients)
    if len(ingredients) < 2 or not (scene or others):
        raise InputError(
            f"{table.title}: choose two or more ingredients, and leave a column as the measurement."
        )
    if table.kind != "sound" and any(finding.code in ("length", "axis") for finding in table.findings):
        raise InputError(f"{table.title}: the files do not have the same bands; resample them to one set.")
    usable = np.isfinite(table.data[:, list(ingredients)]).all(axis=1)
    known = table.data[:, list(ingredients)][usable].astype(np.float64)
    measured = scene.data if scene else table.data[:, others].T
    if scene and len(scene.picture_shape or ()) != 2:
        raise InputError(f"{scene.title}: each band must be a grey picture.")
    has_baseline = settings.baseline == "constant" or (
        settings.baseline == "auto" and not scene and len(known) > 2 * len(ingredients)
    )
    if not _are_distinct(known, has_baseline):
        advice = "set the baseline to none" if _are_distinct(known, False) else "leave one out"
        raise InputError(
            f"{table.title}: the ingredients cannot be told apart, as one is a mix of the others; {advice}."
        )

    fits = np.full((len(measured), len(ingredients) + 1), np.nan)
    for start in range(0, len(measured), _BLOCK):
        yield Progress("Finding the shares", start / len(measured))
        block = measured[start : start + _BLOCK, usable].astype(np.float64)
        is_whole = np.isfinite(block).all(axis=1)
        fits[start : start + _BLOCK][is_whole] = _fit(known, block[is_whole], has_baseline)
        for row in np.flatnonzero(~is_whole):
            if _are_distinct(known[bands := np.isfinite(block[row])], has_baseline):
                fits[start + row] = _fit(known[bands], block[row, bands][np.newaxis], has_baseline)[0]

    totals = fits[:, :-1].sum(axis=1)
    if not (totals > 0).any():
        raise InputError(f"{materials.title}: none of the ingredients is in the measurements.")
    shares = fits[:, :-1] / np.where(totals > 0, totals, np.nan)[:, np.newaxis]
    return ProportionsResult(materials, ingredients, shares, totals, fits[:, -1], settings)


def _are_distinct(known: Array, has_baseline: bool) -> bool:
    if len(known) < known.shape[1] + has_baseline:
        return False
    scaled = (known - has_baseline * known.mean(axis=0)) / (np.linalg.norm(known, axis=0) + 1e-300)
    return bool(np.linalg.matrix_rank(scaled, tol=1e-7) == known.shape[1])


def _fit(known: Array, measured: Array, has_baseline: bool) -> Array:
    """Each row's amounts, and then its misfit."""
    if has_baseline:
        known, measured = known - known.mean(axis=0), measured - measured.mean(axis=1, keepdims=True)
    amounts = best_non_negative(known, measured)
    left, whole = np.linalg.norm([measured - amounts @ known.T, measured], axis=2)
    return np.column_stack([amounts, left / np.where(whole > 0, whole, np.nan)])
