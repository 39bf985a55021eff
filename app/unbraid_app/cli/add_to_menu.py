"""`unbraid add-to-menu`: installs the desktop entry and its icon for this user."""

import os
import re
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from unbraid.data.errors import InputError

SUMMARY = "Add Unbraid to the applications menu, on Linux."


def add_arguments(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    parser.epilog = "The entry starts the program from where it is now: run this again after moving it."


def run(options: Namespace) -> int:
    import platformdirs

    from unbraid.files.atomic import replacing
    from unbraid_app.window.resources import APP_ICON, DESKTOP_ENTRY

    if sys.platform in ("win32", "darwin"):
        raise InputError("add-to-menu is for Linux. Here, pin the program to the Start menu or the Dock.")
    entry = platformdirs.user_data_path("applications", ensure_exists=True) / DESKTOP_ENTRY.name
    shutil.copy(APP_ICON, platformdirs.user_data_path("icons/hicolor/scalable/apps", ensure_exists=True))
    text = DESKTOP_ENTRY.read_text("utf-8").replace(
        "Exec=unbraid", f"Exec={' '.join(map(_quoted, _command()))}"
    )
    with replacing(entry) as temporary:
        temporary.write_bytes(os.fsencode(text))
    print(f"Saved {entry}")
    return 0


def _command() -> list[str]:
    """The download is named, not its unpacked copy, which goes when the cache is cleared."""
    if getattr(sys, "frozen", False):
        return [str(Path(os.environ.get("UNBRAID_DOWNLOAD", sys.executable)).absolute())]
    return [sys.executable, "-P", "-m", "unbraid_app"]


def _quoted(argument: str) -> str:
    """A desktop entry escapes twice: as an argument, and then as a string."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument).replace("%", "%%")
    return '"' + escaped.replace("\\", "\\\\").replace("\n", "\\n") + '"'
