"""The subcommand of any task: read, run, save, and say how it went."""

from argparse import ArgumentParser, Namespace
from collections.abc import Generator, Sequence
from contextlib import nullcontext
from pathlib import Path

from unbraid.tasks.destination import Destination
from unbraid.tasks.listing import TASKS, task_named
from unbraid_app.cli import flags

_MOST_ROWS = 32


class TaskCommand:
    def __init__(self, name: str) -> None:
        self._name, self.SUMMARY = name, TASKS[name].summary

    def add_arguments(self, parser: ArgumentParser, arguments: Sequence[str]) -> None:
        task = task_named(self._name)
        if task.files:
            parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=task.files)
        flags.add_task(parser, self._name, to_one_file=task.saves_one_file)

    def run(self, typed: Namespace) -> int:
        from unbraid_app.cli.progress_bar import watch

        print(*watch(self._perform(typed)), sep="\n")
        return 0

    def _perform(self, typed: Namespace) -> Generator[object, None, list[str]]:
        """Returns the lines to print. A task that saves one file may be given none, to see what it finds."""
        task, recipe = task_named(self._name), flags.recipe_from(typed, self._name)
        task.check_recipe(recipe, is_saved=bool(typed.output))
        format, notes = getattr(typed, "format", None), list[str]()
        to = typed.output and Destination(
            typed.output, format, typed.overwrite, typed.report, task.saves_one_file, notes.append
        )
        run = task((yield from task.read(recipe)), recipe.settings, recipe.options)
        with run.saving_to(to) if to else nullcontext():
            result = yield from run.steps()
            paths = (yield from result.export(to)) if to else []
        verdict, table = result.verdict, aligned(result.rows())
        lines = [
            verdict.headline,
            *(f"- {detail}" for detail in [*verdict.details, *notes]),
            *["", *table, ""] * bool(table),
        ]
        if not paths:
            return [*lines, "Nothing was saved: name a file with -o."]
        folder = paths[0].parent
        others = f" and {len(paths) - 1} more {'file' if len(paths) == 2 else 'files'}" * (len(paths) > 1)
        return [
            *lines,
            f"Saved {paths[0].name}{others} in {folder if folder.name else folder.absolute()}",
        ]


def aligned(rows: Sequence[Sequence[str]], whole_in: str = "report.json") -> list[str]:
    shown, rest = rows[: _MOST_ROWS + 1], len(rows) - _MOST_ROWS - 1
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in shown]
    return [*lines, f"... and {rest:,} more in {whole_in}"] if rest > 0 else lines
