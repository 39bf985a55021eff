"""Decides between the window and a subcommand, and reads its arguments."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from unbraid.data.errors import InputError
from unbraid.tasks.listing import TASKS
from unbraid_app import __version__
from unbraid_app.cli import add_to_menu, batch, self_test
from unbraid_app.cli.task_command import TaskCommand


def commands() -> dict[str, Any]:
    """Each has SUMMARY, add_arguments(parser, arguments) and run(typed) -> exit status."""
    others = {"batch": batch, "self-test": self_test, "add-to-menu": add_to_menu}
    return {name: TaskCommand(name) for name in TASKS} | others


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help).")


def parse(arguments: Sequence[str]) -> Namespace:
    """The options, among which `run` is the function to call with them."""
    if not (arguments and (command := commands().get(arguments[0]))):
        return _window_parser().parse_args(arguments)
    parser = _Parser(prog=f"unbraid {arguments[0]}", description=command.SUMMARY)
    command.add_arguments(parser, arguments[1:])
    parser.set_defaults(run=command.run)
    return parser.parse_intermixed_args(arguments[1:])


def _window_parser() -> ArgumentParser:
    listed = "\n".join(f"  {name:<11}  {command.SUMMARY}" for name, command in commands().items())
    parser = _Parser(
        prog="unbraid",
        usage="unbraid [FILE ...]\n       unbraid COMMAND ...",
        description="Separate mixed sound, pictures and recordings. Without a command, open the window.",
        epilog=f"commands (each has its own --help):\n{listed}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="files to open in the window")
    parser.add_argument("--version", action="version", version=f"unbraid {__version__}")
    parser.set_defaults(run=_open_window)
    return parser


def _open_window(options: Namespace) -> int:
    from unbraid_app.window.launch import launch

    return launch(options.files)
