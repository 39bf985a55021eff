"""Runs the real program through one scenario, in a process of its own: drive.py SCENARIO [FILE]."""

import sys
import time
import traceback

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from unbraid_app.window.launch import launch
from unbraid_app.window.shell import Shell


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the wait timed out"
        yield


def compiling():
    stacks = (traceback.walk_stack(frame) for frame in sys._current_frames().values())
    return any(
        frame.f_globals.get("__name__") == "numba.core.compiler" and frame.f_code.co_name == "compile_extra"
        for stack in stacks
        for frame, _ in stack
    )


def separated(page):
    yield from until(lambda: hasattr(page, "work"))
    page.controls.run.trigger()
    yield from until(lambda: page.result and not page.traces.scorer.busy and page.panels.outputs.view.settled)


def close_while_compiling(shell, page):
    yield from until(lambda: compiling() or not page.warmer.busy)
    assert page.warmer.busy


def close_while_running(shell, page):
    yield from until(lambda: hasattr(page, "work"))
    page.form.editors["tol"].setText("1e-12")
    page.controls.run.trigger()
    yield from until(lambda: len(page.traces.energy.curves.x))
    assert page.runner.busy


def find_curve_on_screen(shell, page):
    """Prints the scale, and whether a level line lies on the very pixel row that its axis gives."""
    yield from until(lambda: hasattr(page, "work"))
    plot = page.traces.separation
    plot.clear_curves()
    plot.extend([0, 10], [0.7, 0.7], [0, 0])
    yield from range(10)
    screen = shell.screen().grabWindow(shell.winId()).toImage()
    in_view = plot.mapFromScene(plot.plot.vb.mapViewToScene(QPointF(5, 0.7)))
    at = plot.viewport().mapTo(shell, in_view) * shell.devicePixelRatioF()
    colours = [QColor(screen.pixel(at.x(), at.y() + offset)) for offset in range(-2, 3)]
    print(
        QApplication.platformName(), shell.devicePixelRatioF(), any(c.blue() - c.red() > 50 for c in colours)
    )


def listen(shell, page):
    """Prints the position before and after a switch from a mixture to a source, then plays to the end."""
    yield from separated(page)
    player = page.panels.player
    page.panels.inputs.lanes.captions[0].buttons["Play"].click()
    yield from until(lambda: player.position > 8000 or not player.playing)
    print(shell.status.problem.text() or player.position)
    if player.playing:
        page.panels.outputs.lanes.captions[1].buttons["Play"].click()
        yield from range(10)
        print(player.position if page.panels.outputs.lanes.playhead.isVisible() else 0)
        yield from until(lambda: not player.playing)
        assert not shell.status.problem.text()


def play_to_no_output(shell, page):
    yield from until(lambda: hasattr(page, "work"))
    page.panels.inputs.lanes.captions[0].buttons["Play"].click()
    yield from until(shell.status.problem.text, seconds=20)
    print(shell.status.problem.text())


def play_out(scenario):
    (shell,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, Shell)]
    try:
        yield from until(lambda: shell.host.page)
        yield from scenario(shell, shell.host.page)
        print("done", flush=True)
    finally:
        shell.close()


if __name__ == "__main__":
    application = QApplication([])
    script = play_out(globals()[sys.argv[1]])
    clock = QTimer(interval=20)
    clock.timeout.connect(lambda: next(script, None))
    clock.start()
    sys.exit(launch(sys.argv[2:]))
