import subprocess
import sys
from pathlib import Path

from unbraid_app.window.shell import Shell
from unbraid_app.window.tab import Page, Tab
from unbraid_app.window.tabs import TABS


class EchoPage(Page):
    def open_files(self, paths, reading=None):
        self.opened.emit(paths[0].name)


def test_a_second_task_brings_the_switch_and_gets_the_files(qtbot, monkeypatch):
    monkeypatch.setattr("builtins.EchoPage", EchoPage, raising=False)
    shell = Shell([*TABS, Tab("Echo", "Drop anything", "", "builtins:EchoPage")])
    qtbot.addWidget(shell)
    shell.tabs.setCurrentIndex(len(TABS))
    shell.show()
    shell.open_files([Path("table.csv")])
    qtbot.waitUntil(lambda: shell.windowTitle() == "table.csv - Unbraid")
    assert shell.tabs.tabBar().isVisible()


def test_it_fits_a_small_screen(shell, separated):
    assert shell.minimumSizeHint().width() <= 1024
    assert shell.minimumSizeHint().height() <= 600


def test_slow_libraries_are_not_imported_before_the_first_show():
    script = "import sys, unbraid_app.window.launch; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "pyqtgraph", "scipy", "PySide6.QtMultimedia"}.intersection(imported)
