"""The real window: it shows, runs every demo, and saves a plot, a project and a report."""

import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QFontDatabase, QImage
from PySide6.QtWidgets import QApplication

import unbraid
from unbraid.demos.catalogue import DEMOS
from unbraid_app.self_test import Checks, expect
from unbraid_app.window.launch import open_window
from unbraid_app.window.shell import Shell
from unbraid_app.window.tab import Offer
from unbraid_app.window.tabs import TABS
from unbraid_app.window.worker import Worker

_PATIENCE_SECONDS = 180
_WATCH_SECONDS = 1.5
"""For how long a demo that plays at its own pace is watched."""
_DRAWING_SECONDS = 0.2


def checks() -> Checks:
    shell = open_window()
    yield f"window shows ({QApplication.platformName()})", partial(_show, shell)
    for index, task in enumerate(TABS):
        for demo in task.demos:
            yield f"demo: {demo.title}", partial(_play, shell, index, demo)
    yield "plot export", partial(_export_plot, shell)
    yield "project", partial(_save_and_open_project, shell)
    yield "HTML report", _write_report
    yield "sound devices", _list_sound_devices
    yield "window closes", partial(_close, shell)


def _show(shell: Shell) -> None:
    painted: list[bool] = []
    shell.first_painted.connect(lambda: painted.append(True))
    _wait(shell, lambda: painted)
    expect(not shell.windowIcon().pixmap(32).isNull(), "the icon cannot be drawn")
    expect(QFontDatabase.families(), "there is no font")


def _play(shell: Shell, index: int, demo: Offer) -> None:
    shell.status.dismiss()
    shell.tabs.setCurrentIndex(index)
    shell.host.title = ""
    shell.open_demo(demo)
    _wait(shell, lambda: shell.host.page)
    workers = shell.host.findChildren(Worker)
    steps: list[float] = []
    for worker in workers:
        worker.stepped.connect(lambda _: steps.append(time.monotonic()))

    def has_played() -> bool:
        """The first task's demos are followed to their end."""
        return index > 0 and bool(steps) and steps[-1] - steps[0] > _WATCH_SECONDS

    _wait(shell, lambda: _are_idle(workers) or has_played())
    for worker in workers:
        worker.stop()
    expect(shell.host.title and (steps or index > 0), "the demo did not run")


def _export_plot(shell: Shell) -> None:
    from unbraid_app.window.plots.canvas import Canvas
    from unbraid_app.window.plots.saving import PLOT_FORMATS, save_plot

    shell.tabs.setCurrentIndex(0)
    drawn = time.monotonic() + _DRAWING_SECONDS
    _wait(shell, lambda: time.monotonic() > drawn)
    plot = next(each for each in shell.host.findChildren(Canvas) if each.isVisible())
    for kind in PLOT_FORMATS:
        save_plot(plot, path := Path(f"plot.{kind}"))
        if kind == "pdf":
            expect(path.read_bytes().rstrip().endswith(b"%%EOF"), "the PDF is unfinished")
        else:
            expect(not QImage(str(path)).allGray(), f"the {kind} shows no curve")


def _save_and_open_project(shell: Shell) -> None:
    projects, path = shell.projects, Path("demos.unbraid").absolute()
    projects.save_to(path)
    _wait(shell, lambda: projects.path == path)
    saved = projects.queue.project
    projects.open(path)
    _wait(shell, lambda: projects.queue.project is not saved and _are_idle(shell.findChildren(Worker)))
    opened = projects.queue.project
    expect(
        saved and opened and opened.entries and opened.entries.keys() == saved.entries.keys(),
        "runs were lost",
    )


def _write_report() -> None:
    from unbraid_app.report import save_report

    save_report(unbraid.separate(DEMOS[0].make()[0]), path := Path("report.html"))
    page = path.read_text("utf-8")
    expect("<audio" in page and "data:image" in page, "the report lacks its sound or its figures")


def _list_sound_devices() -> None:
    """There need be none, but asking loads all that playing does."""
    from PySide6.QtMultimedia import QMediaDevices

    names = [device.description() for device in QMediaDevices.audioOutputs()]
    print(f"        sound outputs: {', '.join(names) or 'none'}")


def _close(shell: Shell) -> None:
    expect(shell.close(), "it stayed open")
    expect(Worker.wait_for_threads(_PATIENCE_SECONDS), "a job is still running")


def _are_idle(workers: Iterable[Worker]) -> bool:
    return not any(worker.busy for worker in workers)


def _wait(shell: Shell, condition: Callable[[], object]) -> None:
    """Run the event loop until `condition` holds. Any problem that a user would be shown is a failure."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    sys.excepthook = lambda _kind, error, _traceback: shell.status.show_error(error)
    loop = QEventLoop()
    while not (condition() or shell.status.problem.text()):
        expect(time.monotonic() < deadline, "the window did not get there in time")
        QTimer.singleShot(10, loop.quit)
        loop.exec()
    expect(not shell.status.problem.text(), shell.status.problem.text())
