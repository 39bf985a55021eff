"""The share of each known ingredient in measured mixtures, or in each pixel of a scene.

All of a measurement is at hand at once, so this solves for the optimum that a blend's learner would approach.
"""

from collections.abc import Sequence

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.progress import Job, Progress
from unbraid.regression.fixed_weights import best_non_negative
from unbraid.regression.settings import ProportionSettings
from unbraid.regression.shares.ingredients import Materials
from unbraid.regression.shares.result import ProportionsResult

_BLOCK = 4096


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
