"""The Separate page's work as a project keeps it, where a saved model that was applied counts as a cleaning."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from unbraid.data.progress import Job, Progress
from unbraid.projects.work import Work
from unbraid.tasks.listing import recipe_for

if TYPE_CHECKING:
    from unbraid.cleaning.result import CleaningResult
    from unbraid.separation.run import Separation


def kept(work: Work, separation: Separation | None, applied: CleaningResult | None) -> Job[Work]:
    """`separation` gave its result, unless that was reopened and so has a replay already."""
    yield Progress("Keeping the run", 0)
    if applied:
        recipe = recipe_for("clean", *work.recipe.files, reading=work.recipe.reading)
        recipe = recipe.with_options(saved_model=applied.saved_model)
        return replace(work, recipe=recipe, inputs={"mixture": work.mixture}, result=applied)
    if not work.result:
        return work
    result = yield from work.result.adding(work.inputs.get("truth"))
    result = replace(result, replay=separation.replay(result.trace)) if separation else result
    return replace(work, recipe=work.recipe.with_options(stability=bool(result.stability)), result=result)


def before_model(work: Work) -> Work:
    """A kept cleaning's input, ready to be separated."""
    recipe = recipe_for("separate", *work.recipe.files, reading=work.recipe.reading)
    is_split = work.result.separator.mixture.channels > work.mixture.channels
    return replace(
        work, recipe=replace(recipe, settings=replace(recipe.settings, mosaic=is_split)), result=None
    )
