import numpy as np
import pytest
from PySide6.QtCore import Qt

from unbraid_app.window.tabs import TABS
from unbraid_app.window.widgets.inputs import InputSummary
from unbraid_app.window.widgets.reading_dialog import ReadingDialog


@pytest.fixture
def archive(tmp_path):
    random = np.random.default_rng(0)
    np.savez(tmp_path / "a.npz", long=random.laplace(size=(900, 4)), square=random.laplace(size=(30, 20)))
    return tmp_path / "a.npz"


@pytest.fixture(params=[task.title for task in TABS])
def summary(request, qtbot, shell, archive):
    shell.tabs.setCurrentIndex([task.title for task in TABS].index(request.param))
    shell.open_files([archive])
    qtbot.waitUntil(lambda: bool(shell.host.title), timeout=60_000)
    return next(each for each in shell.host.page.findChildren(InputSummary) if each.isVisible())


def dialog_of(summary):
    summary.options.click()
    return next(each for each in summary.findChildren(ReadingDialog) if each.isVisible())


def test_every_task_reads_again_as_chosen(qtbot, shell, summary):
    def shows(*lines):
        qtbot.waitUntil(lambda: summary.facts.text().splitlines() == list(lines), timeout=10_000)

    shows("4 channels", "900 samples", "No rate is known", "Variable: long")
    dialog = dialog_of(summary)
    dialog.channels.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    dialog.form.fill("span", "1-3")
    dialog.form.fill("rate", "fast")
    dialog.accept()
    assert "Rate (Hz) must be a number" in dialog.problem.text()
    dialog.form.fill("rate", "100")
    dialog.accept()
    chosen = ("3 channels", "200 samples", "2.0 s at 100 Hz", "Variable: long", "Set aside: Channel 2")
    shows(*chosen)

    dialog = dialog_of(summary)
    dialog.form.fill("span", "50-60")
    dialog.accept()
    qtbot.waitUntil(lambda: "holds nothing" in shell.status.problem.text())
    shows(*chosen)

    dialog = dialog_of(summary)
    dialog.form.editors["variable"].setCurrentText("square")
    dialog.form.editors["swap_axes"].setChecked(True)
    dialog.accept()
    shows("30 channels", "20 samples", "0.2 s at 100 Hz", "Variable: square")
