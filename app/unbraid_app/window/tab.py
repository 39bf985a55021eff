"""What a tab gives the shell."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from unbraid.data.progress import Job
from unbraid_app.window.widgets.status import Status

if TYPE_CHECKING:
    from unbraid.files.settings import ReadingSettings
    from unbraid.projects.work import Work


class FileKind(Enum):
    """What some files are, as far as the choice of a task goes."""

    SIGNALS = "sound, tables or arrays"
    RECORDING = "an EEG, or a video with sound"
    STILLS = "a few pictures"
    FRAMES = "many pictures, or a folder or stack of them"
    SILENT_VIDEO = "a video without sound"
    SCENE = "the bands of a scene, with known spectra"
    SEPARATION_MODEL = "a saved separation, with or without a recording"
    UNKNOWN = "nothing that is read"


class Offer(Protocol):
    """A demo, as far as its button goes."""

    @property
    def title(self) -> str: ...

    @property
    def description(self) -> str: ...


@dataclass(frozen=True)
class Opener:
    """A way into a task besides files and demos, such as a live input."""

    title: str
    icon: str = ""


class Page(QWidget):
    """A tab's working area. The shell shows the tab's welcome until the page emits `opened`."""

    opened = Signal(str)
    """Something was loaded; the text names it for the title bar."""
    finished = Signal(object)
    """With a job that gives the `Work` to keep."""
    edited = Signal(str, object)
    """The id of a kept run, and its new `Edits`."""
    file_kinds: Mapping[str, Sequence[str]]
    """For the Open dialog, such as {"Sound": (".wav", ".flac")}."""

    def __init__(self, status: Status) -> None:
        super().__init__()
        self.status = status

    @classmethod
    def of(cls, tab: Tab, status: Status) -> Page:
        return cls(status)

    def open_files(self, paths: Sequence[Path], reading: ReadingSettings | None = None) -> None:
        raise NotImplementedError

    def open_demo(self, demo: Any) -> None:
        """Open one of the task's `demos` and run it."""
        raise NotImplementedError

    def open_with(self, opener: Opener) -> None:
        """Act on one of the task's `openers`."""
        raise NotImplementedError

    def keep_again(self, id: str) -> None:
        """A run was edited that is no longer in the list: it was removed, or another project was opened."""

    def reopen(self, work: Work) -> None:
        """Show a kept run, with its input and its settings."""
        raise NotImplementedError

    def menu_actions(self) -> Mapping[str, Sequence[QAction]]:
        """Entries for the "File", "Edit", "Run" and "View" menus while this page is in front."""
        return {}

    def shut_down(self) -> None:
        """The window is closing: finish whatever must not be lost. The shell then stops every worker."""


@dataclass(frozen=True)
class Tab:
    """All that is needed before the first show, so the module that declares one must import quickly."""

    title: str
    invitation: str
    hint: str
    page: str
    """Where its `Page` is. That is imported off the interface thread, after the window has shown."""
    demos: Sequence[Offer] = ()
    openers: Sequence[Opener] = ()
    claims: Callable[[Sequence[Path]], Job[bool]] | None = None
    """Whether files are plainly for this task. If so they come here, unless the user has picked a task."""
    declines: Collection[FileKind] = ()
    """Files of these kinds go on to a task that can use them."""
    icon: str = ""
    tasks: Sequence[str] = ()
    """Those that its page runs and reopens."""
