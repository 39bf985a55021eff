import numpy as np
import pytest
import soundfile
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

import studies
import unbraid
from signals import worst_match
from unbraid.demos.catalogue import DEMOS
from unbraid_app.window.widgets.export_dialog import ExportDialog


def drop(shell, *paths):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(shell.windowHandle(), event(QPointF(500, 200), *how))


def shown(page, kind):
    return next(each for each in page.findChildren(kind) if each.isVisible())


def export(page, folder=None):
    page.export.trigger()
    dialog = shown(page, ExportDialog)
    if folder:
        dialog.folder.line.setText(str(folder))
    dialog.accept()


def sources_on_screen(page):
    signals = page.panels.outputs.view.signals
    return signals.read(slice(None), range(signals.count)).T


def test_drop_run_export(shell, page, settle, recording, truth):
    drop(shell, recording)
    settle()
    page.controls.run.trigger()
    settle()
    assert page.verdict.headline.text().startswith("Converged")
    export(page)
    settle()
    folder = recording.parent / "mix sources"
    saved = np.column_stack([soundfile.read(path)[0] for path in sorted(folder.glob("*.wav"))])
    assert worst_match(truth, saved) > 0.99
    assert len(list(folder.glob("plots/*.png"))) == 6


def test_a_drop_over_a_plot_reaches_the_window(shell, separated, settle, recording):
    drop(shell, recording.rename(recording.with_name("other.wav")))
    settle()
    assert separated.work.title == "other.wav"
    assert separated.result is None
    assert not separated.export.isEnabled()


@pytest.mark.parametrize("index", range(len(DEMOS)))
def test_a_demo_is_one_click_and_ends_well_separated(shell, page, settle, index):
    shell.host.welcome.demo_buttons[index].click()
    settle()
    assert page.traces.separation.plot.getAxis("left").labelText == "Mean ratio (dB)"
    assert page.traces.separation.curves.ys[0, -1] > 20


def test_scrubbing_shows_earlier_sources_and_replay_ends_on_the_result(qtbot, separated, truth):
    separated.replay.slider.setValue(0)
    assert worst_match(truth, sources_on_screen(separated)) < 0.99
    separated.replay.slider.setValue(separated.replay.slider.maximum() - 1)
    separated.replay.replay.trigger()
    qtbot.waitUntil(lambda: separated.replay.slider.value() == separated.replay.slider.maximum())
    np.testing.assert_allclose(sources_on_screen(separated), separated.edited_result.sources, atol=1e-5)


def test_plots_hold_every_step_and_mark_every_event(separated):
    trace = separated.edited_result.trace
    np.testing.assert_allclose(separated.traces.energy.curves.ys[0], [each.kinetic for each in trace])
    for plot in separated.traces.plots:
        assert plot.marks == {each.step: each.event for each in trace if each.event}
    assert separated.traces.separation.plot.getAxis("left").labelText == "Dependence left"


def test_flip_turns_one_source_in_the_result_and_in_the_replay(separated):
    result = separated.edited_result.sources.copy()
    separated.replay.slider.setValue(1)
    early = sources_on_screen(separated)
    separated.panels.outputs.lanes.captions[1].buttons["Flip"].click()
    np.testing.assert_allclose(sources_on_screen(separated), early * [1, -1, 1], atol=1e-6)
    np.testing.assert_allclose(separated.edited_result.sources, result * [1, -1, 1], atol=1e-6)


def test_step_stop_and_continue_end_where_one_run_does(qtbot, separated, settle):
    page, whole = separated, separated.edited_result
    for steps in (1, 2):
        page.controls.step.trigger()
        qtbot.waitUntil(lambda steps=steps: len(page.traces.energy.curves.x) == steps)
    assert page.verdict.headline.text() == "Paused."
    page.controls.stop.trigger()
    settle()
    assert page.verdict.headline.text().startswith("Not converged")
    assert len(page.edited_result.trace) == 2
    page.controls.pause.trigger()
    settle()
    np.testing.assert_allclose(page.edited_result.unmixing, whole.unmixing, atol=1e-6)


@pytest.mark.parametrize("content", [None, b"", b"RIFF", b"not sound"])
def test_a_failed_load_names_the_file_and_loses_nothing(shell, separated, settle, tmp_path, content):
    outcome, bad = separated.result, tmp_path / "bad.wav"
    if content is not None:
        bad.write_bytes(content)
    shell.open_files([bad])
    settle()
    assert "bad.wav" in shell.status.problem.text()
    assert separated.result is outcome
    assert separated.export.isEnabled()


def test_a_failed_run_puts_the_earlier_result_back(shell, separated, settle, monkeypatch):
    from unbraid.separation.run import Separation

    def break_down(solver, steps=Separation.steps):
        yield next(steps(solver))
        raise RuntimeError("broken")

    outcome = separated.result
    monkeypatch.setattr(Separation, "steps", break_down)
    separated.controls.run.trigger()
    settle()
    assert "broken" in shell.status.problem.text()
    assert separated.result is outcome
    assert len(separated.traces.energy.curves.x) == len(outcome.trace)


def test_a_setting_that_the_method_lacks_is_refused_by_name(shell, separated):
    result = separated.result
    separated.form.editors["method"].setCurrentText("pca")
    separated.form.editors["model"].setCurrentText("density")
    separated.controls.run.trigger()
    assert "pca" in shell.status.problem.text()
    assert "model" in shell.status.problem.text().lower()
    assert (separated.result, separated.runner.busy) == (result, False)


def test_a_single_channel_gets_a_message(shell, page, settle, tmp_path, truth):
    soundfile.write(tmp_path / "mono.wav", truth[:, 0] / 20, 8000)
    shell.open_files([tmp_path / "mono.wav"])
    settle()
    page.controls.run.trigger()
    settle()
    assert "mono.wav" in shell.status.problem.text()
    assert page.controls.run.isEnabled()


@pytest.mark.parametrize(("answer", "kept"), [("Cancel", True), ("Replace", False)])
def test_export_asks_before_replacing(separated, settle, tmp_path, answer, kept):
    earlier = tmp_path / "source_01.wav"
    earlier.write_bytes(b"earlier")
    export(separated, tmp_path)
    settle()
    next(each for each in shown(separated, QMessageBox).buttons() if answer in each.text()).click()
    settle()
    assert (earlier.read_bytes() == b"earlier") is kept


def test_an_unwritable_folder_gets_a_message(shell, separated, settle, recording):
    export(separated, recording / "inside")
    settle()
    assert "inside" in shell.status.problem.text()
    assert separated.export.isEnabled()


def test_closing_lets_an_export_finish(shell, separated, tmp_path):
    export(separated, tmp_path / "out")
    shell.close()
    assert (tmp_path / "out" / "report.json").exists()


def test_zoom_is_shared_and_outlasts_a_run(separated, settle):
    separated.panels.outputs.lanes.zoom_to((1, 1.5))
    separated.controls.run.trigger()
    separated.panels.spectrograms.trigger()
    settle()
    assert separated.panels.inputs.lanes.zoom == separated.panels.outputs.lanes.zoom == (1, 1.5)


def test_pictures_zoom_together_and_their_names_stay_text(shell, page, settle, tmp_path):
    paths = [tmp_path / f"<img src=x>{number}.png" for number in range(2)]
    for seed, path in enumerate(paths):
        Image.fromarray(np.random.default_rng(seed).integers(0, 256, (40, 60), np.uint8)).save(path)
    shell.open_files(paths)
    settle()
    page.controls.run.trigger()
    settle()
    page.panels.outputs.pictures.zoom_by(0.5)
    for box in [*page.panels.inputs.pictures.cells, *page.panels.outputs.pictures.cells]:
        assert box.viewRange() == [[15, 45], [10, 30]]
    assert page.panels.inputs.pictures.captions[0].text.text().startswith("<img")
    naming = [each for each in shell.findChildren(QLabel) if "<img" in each.text()]
    assert {each.textFormat() for each in naming} == {Qt.TextFormat.PlainText}


def test_many_channels_scroll(shell, page, settle, tmp_path):
    np.save(tmp_path / "many.npy", np.random.default_rng(0).standard_normal((500, 40)))
    shell.open_files([tmp_path / "many.npy"])
    settle()
    panel = page.panels.inputs
    panel.scroll_bar.setValue(panel.scroll_bar.maximum())
    assert len(panel.lanes.lanes) < 40
    assert panel.lanes.captions[-1].text.text() == page.mixture.names[-1]


def test_a_format_is_suggested_again_only_for_the_same_kind_of_input(shell, separated, settle, tmp_path):
    def export(format):
        separated.export.trigger()
        dialog = next(each for each in separated.findChildren(ExportDialog) if each.isVisible())
        suggested = dialog.format.currentData()
        dialog.format.setCurrentText(format)
        dialog.folder.show_path(tmp_path / format)
        dialog.accept()
        settle()
        return suggested

    assert [export("FLAC"), export("WAV")] == ["wav", "flac"]
    unbraid.save(unbraid.Mixture(separated.mixture.data, 250), tmp_path / "eeg.edf")
    studies.opened(shell, 0, tmp_path / "eeg.edf")
    studies.run(shell)
    assert export("NPY") == "csv"
