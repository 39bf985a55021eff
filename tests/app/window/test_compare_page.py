import pytest
from PySide6.QtCore import Qt

from unbraid.comparison.lessons import LESSONS
from unbraid_app.window.compare import COMPARE
from unbraid_app.window.exporter import ExportChoice


@pytest.fixture
def pane(shell, idle, recording):
    shell.tabs.setCurrentIndex(TABS.index(COMPARE))
    shell.open_files([recording])
    idle()
    return shell.host.page.pane


def outcomes(pane):
    return {
        pane.table.item(row, 1).text(): pane.table.item(row, 2).text() for row in range(pane.table.rowCount())
    }


def test_divergence_is_shown_and_exported(shell, pane, idle, tmp_path):
    pane.rules.tick(["auto", "taylor", "euler"])
    pane.form.fill("step", "50")
    pane.controls.run.trigger()
    idle()
    assert outcomes(pane) == {"auto": "settled", "taylor": "diverged", "euler": "diverged"}
    pane.table.selectRow(2)
    assert pane.outputs.view.signals.names[0] == "euler 1"
    pane.curves.against.setCurrentText("seconds")
    pane.curves.log_x.setChecked(False)
    assert pane.curves.plots[1].overlay.curves["auto"].x[-1] == pane.outcome.comparison.table[0].seconds
    pane.exporter.export(pane._exportable(pane.outcome), ExportChoice(tmp_path / "out", "csv", "svg"))
    idle()
    saved = {path.name for path in (tmp_path / "out").rglob("*.*")}
    assert saved >= {"table.csv", "curves.csv", "energy.svg", "orthonormality.svg", "path.svg"}
    assert not shell.status.problem.text()


def test_friction_is_changed_during_a_run(qtbot, shell, pane, idle):
    pane.rules.tick(["splitting"])
    pane.form.fill("friction", "0")
    for _ in range(4):
        pane.controls.step.trigger()
    qtbot.waitUntil(lambda: bool(pane.shown) and pane.shown.comparison.table[0].steps == 3, timeout=180_000)
    for typed, complaint in (("-1", "Friction must be"), ("0.8", "")):
        pane.form.fill("friction", typed)
        qtbot.keyClick(pane.form.editors["friction"], Qt.Key.Key_Return)
        assert shell.status.problem.text()[:16] == complaint
    pane.controls.pause.trigger()
    idle()
    assert outcomes(pane) == {"splitting": "settled"}
    assert list(pane.curves.plots[0].marks.values()) == ["mass 1, friction 0.8, step 0.4"]


def test_no_rule_is_no_run(shell, pane):
    pane.rules.tick([])
    pane.controls.run.trigger()
    assert "at least one rule" in shell.status.problem.text()


def test_a_demo_runs_by_itself_and_leaves_no_settings_behind(qtbot, shell, pane, idle, recording):
    shell.open_demo(LESSONS[2])
    qtbot.waitUntil(lambda: pane.shown is not None, timeout=180_000)
    assert pane.guide.words.text() == LESSONS[2].guide
    pane.controls.stop.trigger()
    assert pane.export.isEnabled()
    pane.slow.setChecked(False)
    pane.guide.buttons[1].click()
    idle()
    assert outcomes(pane)["euler"] == "settled"
    shell.open_files([recording])
    idle()
    assert (pane.form.settings().potential, pane.guide.isVisible(), outcomes(pane)) == ("ica", False, {})
