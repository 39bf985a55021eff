"""The flags that follow from a task's declaration, and the recipe that they spell."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from unbraid.data.settings import SettingsRecord
from unbraid.files.settings import ReadingSettings
from unbraid.tasks.flags import flags_of, reading_of, value_of
from unbraid.tasks.listing import task_named
from unbraid.tasks.recipe import Recipe

Record = TypeVar("Record", bound=SettingsRecord)


def add_task(parser: ArgumentParser, name: str, *, to_one_file: bool = False) -> None:
    """All but what is to be read."""
    task = task_named(name)
    if to_one_file:
        where, replaced = (
            "The file to save. Its ending decides the format.",
            "that file, unless it is an input",
        )
    else:
        where, replaced = "The folder to save in.", "earlier results in that folder"
        parser.add_argument(
            "--format",
            type=str.lower,
            choices=task.formats,
            help=f"How to save the results. Default: {task.usual_format}.",
        )
    metavar = "FILE" if to_one_file else "DIR"
    parser.add_argument("-o", "--output", required=not to_one_file, type=Path, metavar=metavar, help=where)
    parser.add_argument("--overwrite", action="store_true", help=f"Replace {replaced}.")
    parser.add_argument(
        "--report", action="store_true", help="Also save a web page, with figures and sounds."
    )
    add_settings(parser, task.options, "choices")
    if task.files:
        add_settings(parser, ReadingSettings(), "reading")
    add_settings(parser, task.settings, "settings", beside=task.options)


def add_settings(
    parser: ArgumentParser, defaults: SettingsRecord, title: str, beside: SettingsRecord | None = None
) -> None:
    usual, advanced = parser.add_argument_group(title), parser.add_argument_group(f"advanced {title}")
    for setting in flags_of(defaults, beside):
        shown = ("on" if setting.default else "off") if setting.type is bool else setting.default
        is_shown = isinstance(shown, str | int | float)
        (advanced if setting.advanced else usual).add_argument(
            setting.flag,
            dest=f"{type(defaults).__name__}.{setting.name}",
            help=(setting.help + f" Default: {shown}." * is_shown).replace("%", "%%"),
            **reading_of(setting),
        )


def settings_from(typed: Namespace, defaults: Record, beside: SettingsRecord | None = None) -> Record:
    values = {
        each.name: value_of(each, getattr(typed, f"{type(defaults).__name__}.{each.name}", None))
        for each in flags_of(defaults, beside)
    }
    record = replace(defaults, **values)
    record.check_use(lambda setting: setting.flag)
    return record


def recipe_from(typed: Namespace, name: str) -> Recipe:
    task = task_named(name)
    settings, options = settings_from(typed, task.settings, task.options), settings_from(typed, task.options)
    files = tuple(getattr(typed, "files", ()))
    return Recipe(name, settings, options, files, settings_from(typed, ReadingSettings()))
