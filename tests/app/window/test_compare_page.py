import pytest
from PySide6.QtCore import Qt

from unbraid.comparison.lessons import LESSONS
from unbraid_app.window.compare import COMPARE
from unbraid_app.window.tabs import TABS
from unbraid_app.window.widgets.export_dialog import ExportChoice


@pytest.fixture
def page(shell, idle, recording):
    shell.tabs.setCurrentIndex(TABS.index(COMPARE))
    shell.open_files([recording])
    idle()
    return shell.host.page


def outcomes(page):
    return {
        page.table.item(row, 1).text(): page.table.item(row, 2).text() for row in range(page.table.rowCount())
    }


def test_divergence_is_shown_and_exported(shell, page, idle, tmp_path):
    page.rules.tick(["auto", "taylor", "euler"])
    page.form.fill("step", "50")
    page.controls.run.trigger()
    idle()
    assert outcomes(page) == {"auto": "settled", "taylor": "diverged", "euler": "diverged"}
    page.table.selectRow(2)
    assert page.outputs.view.signals.names[0] == "euler 1"
    page.curves.against.setCurrentText("seconds")
    page.curves.log_x.setChecked(False)
    assert page.curves.plots[1].overlay.curves["auto"].x[-1] == page.result.table[0].seconds
    page.exporter.export(*page._exported(), ExportChoice(tmp_path / "out", "csv", "svg"))
    idle()
    saved = {path.name for path in (tmp_path / "out").rglob("*.*")}
    assert saved >= {"table.csv", "curves.csv", "energy.svg", "orthonormality.svg", "path.svg"}
    assert not shell.status.problem.text()


def test_friction_is_changed_during_a_run(qtbot, shell, page, idle):
    page.rules.tick(["splitting"])
    page.form.fill("friction", "0")
    for _ in range(4):
        page.controls.step.trigger()
    qtbot.waitUntil(lambda: bool(page.shown) and page.shown.table[0].steps == 3, timeout=180_000)
    for typed, complaint in (("-1", "Friction must be"), ("0.8", "")):
        page.form.fill("friction", typed)
        qtbot.keyClick(page.form.editors["friction"], Qt.Key.Key_Return)
        assert shell.status.problem.text()[:16] == complaint
    page.controls.pause.trigger()
    idle()
    assert outcomes(page) == {"splitting": "settled"}
    assert list(page.curves.plots[0].marks.values()) == ["mass 1, friction 0.8, step 0.4"]


def test_no_rule_is_no_run(shell, page):
    page.rules.tick([])
    page.controls.run.trigger()
    assert "at least one rule" in shell.status.problem.text()


def test_a_demo_runs_by_itself_and_leaves_no_settings_behind(qtbot, shell, page, idle, recording):
    shell.open_demo(LESSONS[2])
    qtbot.waitUntil(lambda: page.shown is not None, timeout=180_000)
    assert page.guide.words.text() == LESSONS[2].guide
    page.controls.stop.trigger()
    idle()
    assert page.export.isEnabled()
    assert not page.result.is_complete
    page.slow.setChecked(False)
    page.guide.buttons[1].click()
    idle()
    assert outcomes(page)["euler"] == "settled"
    shell.open_files([recording])
    idle()
    assert (page.form.settings().potential, page.guide.isVisible(), outcomes(page)) == ("ica", False, {})
