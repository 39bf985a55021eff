"""A run as a command line and as a Python script. All that a user has typed goes in quoted."""

import inspect
import re
import shlex
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import unbraid
from unbraid.data.errors import InputError
from unbraid.data.state import plain
from unbraid.projects.entry import Entry
from unbraid.tasks.flags import typed_places, words_for
from unbraid.tasks.listing import task_named
from unbraid.tasks.recipe import Recipe

_LINE = 100


def as_command(entry: Entry, powershell: bool = sys.platform == "win32") -> str:
    """One line for the run, and one for its removals."""
    quote, lines = _for_powershell if powershell else shlex.quote, []
    for recipe, output in _runs(entry):
        flags = (
            words_for(recipe.reading) + words_for(recipe.options) + words_for(recipe.settings, recipe.options)
        )
        lines.append(
            ["unbraid", recipe.task, *map(str, recipe.files), *flags, *["-o", str(output)] * bool(output)]
        )
    return "\n".join(" ".join(map(quote, words)) for words in lines)


def as_python(entry: Entry) -> str:
    """Each option goes to the task's loader or its function if that takes it, and otherwise to `save`."""
    (recipe, output), *removals = _runs(entry)
    loader, options = task_named(recipe.task).loader, recipe.options.changed
    load, perform = (inspect.signature(getattr(unbraid, name)) for name in (loader, recipe.task))

    def taken_by(signature: inspect.Signature) -> dict[str, Any]:
        return {name: options.pop(name) for name in list(options) if name in signature.parameters}

    lines, data = [], []
    if recipe.files:
        lines.append(_call(f"data = unbraid.{loader}", recipe.files, taken_by(load) | recipe.reading.changed))
        data.append(_Code("*data" if str(load.return_annotation).startswith("tuple[") else "data"))
    for role, paths in recipe.further_files.items():
        lines.append(_call(f"{role} = unbraid.load", paths, recipe.reading.of_time.changed))
        options[role] = _Code(role)
    lines.append(_call(f"result = unbraid.{recipe.task}", data, taken_by(perform) | recipe.settings.changed))
    lines += [_call("result.save", [output], options)] * bool(output)
    for _, cleaned in removals:  # From the result at hand, with no second fit.
        lines.append(
            _call("unbraid.save", [_Code(f"result.without({sorted(entry.edits.removed)})"), cleaned], {})
        )
    return "\n".join(["import unbraid", "", *lines, ""])


def _runs(entry: Entry) -> list[tuple[Recipe, Path | None]]:
    """The run with its edits and, if any component is removed, a cleaning; each with where it is to be saved."""
    recipe, edits, clean = entry.recipe, entry.edits, task_named("clean")
    if not entry.can_repeat:
        raise InputError(f"{entry.title}: its data is in no file, so there is nothing for a command to read.")
    first = recipe.files[0] if recipe.files else Path(recipe.task)

    def unused(word: str, suffix: str = "") -> Path:
        endings = chain([""], (f" {number}" for number in count(2)))
        paths = (first.parent / f"{first.stem} {word}{ending}{suffix}" for ending in endings)
        return next(path for path in paths if not path.exists())

    def edited(recipe: Recipe) -> Recipe:
        choices = {"flips": edits.flips, "names": edits.names, "remove": typed_places(edits.removed)}
        return recipe.with_options(
            **{name: each for name, each in choices.items() if each and hasattr(recipe.options, name)}
        )

    recipe, cleaned = edited(recipe), unused("cleaned", entry.cleaned_suffix)
    if recipe.task == "clean":
        return [(recipe, cleaned if recipe.options.remove else None)]
    is_one_file = task_named(recipe.task).saves_one_file
    runs: list[tuple[Recipe, Path | None]] = [(recipe, unused("results", entry.cleaned_suffix * is_one_file))]
    return runs + [(edited(replace(recipe, task="clean", options=clean.options)), cleaned)] * bool(
        edits.removed
    )


class _Code(str):
    """Goes into a script as it is."""


def _for_powershell(word: str) -> str:
    """It takes curly quotes for straight ones."""
    if re.fullmatch(r"[A-Za-z0-9=-]+", word):
        return word
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def _call(start: str, values: Iterable[Any], keywords: Mapping[str, Any]) -> str:
    parts = [*map(_literal, values), *(f"{name}={_literal(value)}" for name, value in keywords.items())]
    line = f"{start}({', '.join(parts)})"
    return line if len(line) <= _LINE else "\n".join([f"{start}(", *(f"    {part}," for part in parts), ")"])


def _literal(value: Any) -> str:
    return value if isinstance(value, _Code) else repr(plain(value))
