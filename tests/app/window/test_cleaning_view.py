import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

import unbraid
from unbraid.cleaning.edits import Edits
from unbraid_app.window.worker import Worker

RATE = 128
NAMES = ["Fp1", "Fp2", "F3", "F4", "C3", "C4", "O1", "O2"]
BLINK_WEIGHTS = np.array([1, 0.95, 0.3, 0.3, 0.1, 0.1, 0.02, 0.02])


@pytest.fixture
def blinks():
    starts = np.random.default_rng(1).random(60 * RATE) < 0.3 / RATE
    return 150 * np.convolve(starts, np.hanning(RATE // 3), "same")


@pytest.fixture
def eeg(tmp_path, blinks):
    random = np.random.default_rng(0)
    brain = random.laplace(size=(len(blinks), 7)) @ random.normal(0, 2, (7, 8))
    mixture = unbraid.Mixture(brain + np.outer(blinks, BLINK_WEIGHTS), RATE, NAMES, ["uV"] * 8)
    return unbraid.save(mixture, tmp_path / "eeg.edf").paths[0]


@pytest.fixture
def drawn(qtbot, shell, page):
    panels = page.cleaning.browser.panels

    def quiet():
        busy = any(worker.busy for worker in shell.findChildren(Worker))
        return not busy and panels.inputs.view.settled and panels.outputs.view.settled

    return lambda: qtbot.waitUntil(quiet, timeout=60_000)


@pytest.fixture
def clean(shell, page, drawn):
    def open_and_run(*paths):
        shell.open_files(paths)
        drawn()
        page.controls.run.trigger()
        drawn()
        page.cleaning.toggle.trigger()
        drawn()
        return page.cleaning

    return open_and_run


def on_screen(panel):
    signals = panel.view.signals
    return signals.read(slice(None), range(signals.count)).T


def save_as(page, path):
    page.cleaning.save.trigger()
    dialog = next(each for each in page.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def test_a_suggestion_is_ticked_seen_undone_and_saved(shell, page, clean, drawn, eeg, blinks):
    cleaning, original = clean(eeg), unbraid.load(eeg).data
    browser, eye = cleaning.browser, cleaning.suggestions.found[0]
    assert eye.kind == "eye"
    assert page.history.edits == Edits()
    assert not cleaning.save.isEnabled()
    assert cleaning.inspector.scalp.isVisible()

    cleaning.suggestions.list.item(0).setCheckState(Qt.CheckState.Checked)
    drawn()
    seen = on_screen(browser.panels.inputs)
    assert abs(np.corrcoef(seen[:, 0], blinks)[0, 1]) < 0.1
    assert browser.sources.captions[eye.component].buttons["Remove"].isChecked()
    browser.recording.captions[3].buttons["Skip"].click()  # A mark leaves the drawing whole.
    over, under = browser.recording.lanes[0].yData, browser.recording.originals[0].yData
    assert np.ptp(over) < 0.5 * np.ptp(under)

    browser.original.trigger()
    np.testing.assert_array_equal(on_screen(browser.panels.inputs), original)
    browser.original.trigger()
    for _ in range(2):
        page.history.undo.trigger()
    np.testing.assert_array_equal(on_screen(browser.panels.inputs), original)
    assert cleaning.suggestions.list.item(0).checkState() == Qt.CheckState.Unchecked
    page.history.redo.trigger()

    save_as(page, eeg.with_name("clean.edf"))
    drawn()
    saved = unbraid.load(eeg.with_name("clean.edf"))
    assert (saved.names, saved.units[0], saved.rate) == (NAMES, "uV", RATE)
    np.testing.assert_allclose(saved.data, seen, atol=0.01)

    save_as(page, eeg.with_name("clean.edf"))
    drawn()
    page.findChild(QMessageBox).reject()
    save_as(page, eeg)
    drawn()
    assert "never replaced" in shell.status.problem.text()
    np.testing.assert_array_equal(unbraid.load(eeg).data, original)


def test_marks_reach_the_next_fit_and_a_tick_follows_its_source(qtbot, page, clean, drawn, eeg):
    browser = clean(eeg).browser
    lanes = browser.recording

    def at(seconds):
        return QPoint(round(lanes.plot.vb.mapViewToScene(QPoint(seconds, 0)).x()), 40)

    browser.mark.trigger()
    for start, stop in ((2, 5), (12, 10), (11, 11)):  # The last is a click, which clears the second.
        qtbot.mousePress(lanes.viewport(), Qt.MouseButton.LeftButton, pos=at(start))
        qtbot.mouseRelease(lanes.viewport(), Qt.MouseButton.LeftButton, pos=at(stop))
    (span,) = page.history.edits.skipped_spans
    assert (span.start / RATE, span.stop / RATE) == pytest.approx((2, 5), abs=0.1)
    page.cleaning.suggestions.list.item(0).setCheckState(Qt.CheckState.Checked)
    assert "Run" in browser.panels.hint.text()

    page.form.fill("skip_channels", "f4")
    page.controls.run.trigger()
    drawn()
    assert page.history.edits.marks == Edits(skipped_channels=frozenset({3}), skipped_spans=(span,))
    assert page.history.edits.removed == {page.cleaning.suggestions.found[0].component}
    assert not page.edited_result.unmixing[:, 3].any()
    assert f"F4 and {len(span)} samples in marked spans" in page.verdict.details.text()
    assert "Run" not in browser.panels.hint.text()


def test_names_and_flips_are_shared_by_both_views(qtbot, page, clean, drawn, eeg):
    cleaning = clean(eeg)
    before = on_screen(cleaning.browser.panels.outputs)
    cleaning.choose(1)
    qtbot.keyClicks(cleaning.inspector.name, "<b>alpha")
    cleaning.choose(2)
    cleaning.inspector.flip.click()
    cleaning.toggle.trigger()
    assert page.panels.outputs.view.signals.names[:3] == ["Source 1", "2: <b>alpha", "Source 3"]
    np.testing.assert_array_equal(on_screen(page.panels.outputs)[:, 1:3], before[:, 1:3] * [1, -1])
    page.history.undo.trigger()
    np.testing.assert_array_equal(on_screen(page.panels.outputs), before)
    page.edited_result.save(eeg.parent / "out", "csv")
    assert unbraid.load(eeg.parent / "out/sources.csv").names[:2] == ["source_01", "source_02 <b>alpha"]


def test_a_dropped_model_is_applied_by_name_and_a_mismatch_is_named(shell, page, drawn, eeg, blinks):
    mixture = unbraid.load(eeg)
    unbraid.separate(mixture).save(eeg.parent / "fit", "npy")
    model, other, short = (eeg.parent / name for name in ("fit/model.npz", "other.edf", "short.edf"))
    unbraid.save(unbraid.Mixture(mixture.data[:, ::-1], RATE, NAMES[::-1]), other)
    unbraid.save(unbraid.Mixture(mixture.data[:, 1:], RATE, NAMES[1:]), short)

    shell.open_files([model, other])
    drawn()
    page.cleaning.suggestions.tick_all.click()
    assert abs(np.corrcoef(on_screen(page.cleaning.browser.panels.inputs)[:, -1], blinks)[0, 1]) < 0.1
    assert page.cleaning.save.isEnabled()

    for path in (short, model):
        shell.open_files([path])
        drawn()
    assert "needs: Fp1" in shell.status.problem.text()
    assert not page.cleaning.save.isEnabled()


def test_a_cleaned_picture_is_shown(page, clean, drawn, tmp_path):
    layers = np.random.default_rng(0).random((2, 16, 16)).repeat(4, axis=1).repeat(4, axis=2) ** 3
    paths = [tmp_path / "a.png", tmp_path / "b.png"]
    for path, weights in zip(paths, ([150, 100], [60, 190]), strict=True):
        Image.fromarray(np.tensordot(weights, layers, 1).astype(np.uint8)).save(path)
    panels = clean(*paths).browser.panels
    panels.outputs.pictures.captions[0].buttons["Remove"].click()
    drawn()
    shown = panels.inputs.pictures.cells[0].picture.image.ravel()
    assert max(np.corrcoef(shown, layer.ravel())[0, 1] for layer in layers) > 0.99
