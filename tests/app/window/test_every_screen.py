"""Walks the screens and their dialogs, looking for what a keyboard or a screen reader would trip on."""

import re
from collections import Counter

import numpy as np
import pytest
import soundfile
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QGraphicsView,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSlider,
    QTabBar,
    QWidget,
)

from unbraid_app.window.help import KeysDialog
from unbraid_app.window.plots.canvas import FigureDialog

SETTINGS = (QCheckBox, QComboBox, QLineEdit, QAbstractSpinBox, QSlider, QListWidget)
CONTROLS = (*SETTINGS, QPushButton, QAbstractItemView, QGraphicsView, QTabBar)


def controls(window):
    """Without the parts that Qt builds its own controls from."""
    for widget in window.findChildren(QWidget):
        owners = widget.parent(), widget.parent().parent()
        is_part = any(isinstance(each, (QComboBox, QAbstractSpinBox, QAbstractItemView)) for each in owners)
        if isinstance(widget, CONTROLS) and not is_part:
            yield widget


def name_of(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


def reached_by_tab(qtbot, window):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    reached = []
    while True:
        qtbot.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
        if QApplication.focusWidget() in reached:
            return reached
        reached.append(QApplication.focusWidget())


def faults_of(qtbot, window):
    reached = reached_by_tab(qtbot, window)
    for each in controls(window):
        called, is_shown = f"{type(each).__name__} {name_of(each)!r}", each.isVisible()
        if not name_of(each) and (is_shown or not isinstance(each, QPushButton)):
            yield f"{called} in {type(each.parent()).__name__} has no name"
        if isinstance(each, SETTINGS) and not each.toolTip():
            yield f"{called} has no tooltip"
        if is_shown and each.isEnabled() and each.window() is window and each not in reached:
            yield f"{called} cannot be reached by Tab"
        if is_shown and isinstance(each, QAbstractButton) and each.icon() and not each.text():
            yield f"{called} is an icon without a label"


def clashes_in(shell):
    keys = Counter(each.shortcut().toString() for each in shell.menus.entries())
    yield from (f"{key} is used twice" for key, uses in keys.items() if key and uses > 1)
    for title, menu in shell.menus.top.items():
        marked = [each.text() for each in menu.actions() if each.isVisible() and "&" in each.text()]
        letters = Counter(QKeySequence.mnemonic(text).toString() for text in marked)
        clashing = [text for text in marked if letters[QKeySequence.mnemonic(text).toString()] > 1]
        if clashing:
            yield f"in {title}, letters clash: {clashing}"


@pytest.fixture
def files(tmp_path, recording, truth):
    rng = np.random.default_rng(0)
    for number in range(2):
        Image.fromarray(rng.integers(256, size=(32, 32), dtype=np.uint8)).save(tmp_path / f"{number}.png")
    soundfile.write(tmp_path / "call.wav", 0.05 * truth[:, :2], 8000)
    for name, header in (("table", "a,b,c,target"), ("spectra", "wavelength,a,b,mix")):
        cells = np.column_stack([np.arange(40), rng.random((40, 3))])
        np.savetxt(tmp_path / f"{name}.csv", cells, delimiter=",", header=header, comments="")
    return tmp_path


@pytest.mark.parametrize(
    ("task", "openings"),
    [
        (0, ["?.png", "mix.wav"]),
        (1, ["mix.wav"]),
        (2, ["table.csv", "spectra.csv", "call.wav"]),
        (3, ["mix.wav"]),
    ],
)
def test_each_page_can_be_used_by_keyboard_and_screen_reader(qtbot, shell, idle, files, task, openings):
    shell.tabs.setCurrentIndex(task)
    faults = [*faults_of(qtbot, shell), *clashes_in(shell)]
    for pattern in openings:
        shell.open_files(sorted(files.glob(pattern)))
        idle()
        assert (shell.tabs.currentIndex(), shell.status.problem.text()) == (task, "")
        faults += [*faults_of(qtbot, shell), *clashes_in(shell)]
        assert shell.minimumSizeHint().width() <= 1280
        assert shell.minimumSizeHint().height() <= 660  # Leaves room for a title bar and a task bar.
    assert not faults, "\n".join(faults)


def test_so_can_a_result_and_its_cleaning(qtbot, shell, separated, idle):
    faults = []
    for tab in range(separated.details.tabs.count()):
        separated.details.tabs.setCurrentIndex(tab)
        faults += faults_of(qtbot, shell)
    separated.cleaning.set_open(True)
    idle()
    faults += [*faults_of(qtbot, shell), *clashes_in(shell)]
    assert not faults, "\n".join(faults)


def test_so_can_the_dialogs(qtbot, shell, separated, recording):
    faults = []
    for show in (
        separated.export.trigger,
        separated.summary.options.click,
        separated.input_tools.mix.trigger,
        lambda: shell.opening.open_with(shell.host.tab.openers[0]),
        lambda: shell.opening.ask_how_to_read([recording]),
        lambda: FigureDialog(shell).open(),
        lambda: KeysDialog(shell, shell.menus.entries()).open(),
    ):
        show()
        (dialog,) = (each for each in shell.findChildren(QDialog) if each.isVisible())
        faults += (f"{dialog.windowTitle()}: {fault}" for fault in faults_of(qtbot, dialog))
        qtbot.keyClick(dialog, Qt.Key.Key_Escape)
        assert not dialog.isVisible()
    assert not faults, "\n".join(faults)


def test_the_walk_finds_faults(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    QLineEdit(window, focusPolicy=Qt.FocusPolicy.ClickFocus)
    QPushButton("Fine", window)
    window.show()
    found = [re.search("no name|no tooltip|by Tab", each)[0] for each in faults_of(qtbot, window)]
    assert found == ["no name", "no tooltip", "by Tab"]
