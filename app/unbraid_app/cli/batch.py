"""`unbraid batch`: the same task for every recording in a folder."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from unbraid.batches.settings import BatchSettings
from unbraid.tasks.destination import Destination
from unbraid.tasks.listing import TASKS
from unbraid_app.cli import flags
from unbraid_app.cli.task_command import aligned

SUMMARY = "Run a task on every recording in a folder, or carry on with that."
SOME_NOT_DONE = 2


def add_arguments(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    """The task is picked out first, since the other flags are its own."""
    picker = type(parser)(prog=parser.prog, add_help=False, allow_abbrev=False)
    for each in (picker, parser):
        each.add_argument(
            "--task",
            type=str.lower,
            choices=TASKS,
            default="separate",
            help="What to do with each. The flags below are those of this task. Default: separate.",
        )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="The folder of recordings.")
    flags.add_settings(parser, BatchSettings(), "choice of files")
    flags.add_task(parser, picker.parse_known_args(arguments)[0].task)


def run(typed: Namespace) -> int:
    from unbraid.batches.run import run_batch
    from unbraid.batches.summary import TITLES
    from unbraid_app.cli.progress_bar import watch

    recipe, choice = flags.recipe_from(typed, typed.task), flags.settings_from(typed, BatchSettings())
    destination = Destination(typed.output, typed.format, typed.overwrite, typed.report)
    summary = watch(run_batch(typed.folder, destination, recipe, choice, may_spawn=True))
    table = [TITLES[:-1], *([str(cell) for cell in row.cells[:-1]] for row in summary.rows)]
    filled = [column for column in zip(*table, strict=True) if any(column[1:])]
    print(
        *aligned(list(zip(*filled, strict=True)), summary.path.name),
        "",
        f"{summary}{summary.caution} The table is in {summary.path}",
        sep="\n",
    )
    for row in summary.rows:
        if not row.ok:
            advice = " Add --overwrite to replace them." * (row.status == "outdated")
            named = row.message if row.message.startswith(row.name) else f"{row.name}: {row.message}"
            print(f"unbraid: {named}{advice}", file=sys.stderr)
    return 0 if summary.ok else SOME_NOT_DONE
