"""The tasks. A line here gives one its subcommand, its batches, its place in projects and its page."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from unbraid.data.errors import InputError
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Task


class Listed(NamedTuple):
    declaration: str
    """Where its `Task` is. That is imported on first use, so that `--help` and the window wait for none."""
    summary: str


TASKS = {
    "separate": Listed(
        "unbraid.separation.task:SeparateTask", "Separate mixed files and save their sources."
    ),
    "mix": Listed(
        "unbraid.separation.trials.task:MixTask",
        "Mix your own sources, to try a separation whose answer is known.",
    ),
    "clean": Listed(
        "unbraid.cleaning.task:CleanTask",
        "Remove components from a recording, or list those that look unwanted.",
    ),
    "track": Listed(
        "unbraid.tracking.task:TrackTask",
        "Follow a subspace or sources as they change, or split a video's background from its foreground.",
    ),
    "regress": Listed(
        "unbraid.regression.task:RegressTask",
        "Predict a table's column from the others, row by row, or blend forecasts.",
    ),
    "proportions": Listed(
        "unbraid.regression.shares.task:ProportionsTask",
        "Find the shares of known ingredients in mixtures, or map them over a multi-band image.",
    ),
    "cancel": Listed(
        "unbraid.regression.echo.task:CancelTask",
        "Remove the echo of a reference, or a noise, from a recording.",
    ),
    "race": Listed(
        "unbraid.regression.race_task:RaceTask",
        "Race GG, EG and SG on made-up data, held to the same steady error.",
    ),
    "compare": Listed(
        "unbraid.comparison.task:CompareTask",
        "Race learning rules from the same start, and save their curves and a table.",
    ),
}


def task_named(name: str) -> type[Task[Any]]:
    if name not in TASKS:
        raise InputError(f"There is no task {name!r}; there are {', '.join(TASKS)}.")
    task: type[Task[Any]] = resolve_name(TASKS[name].declaration)
    return task


def recipe_for(name: str, *files: Path, **more: Any) -> Recipe:
    """With the task's defaults for whatever is not given, and with every path in full."""
    task = task_named(name)
    recipe = Recipe(name, **{"settings": task.settings, "options": task.options, "files": files} | more)
    return recipe.with_paths(lambda path: path.expanduser().absolute())
