import json

import numpy as np
import soundfile
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from unbraid_app.window.plots.saving import render_plot
from unbraid_app.window.theme import DARK, THEME
from unbraid_app.window.widgets.input_tools import MixDialog


def titles(page):
    cells = page.details.table
    return [cells.horizontalHeaderItem(place).text() for place in range(cells.columnCount())]


def test_truth_and_stability_reach_the_table(shell, separated, settle, tmp_path, truth):
    for name, length in (("short.wav", 100), ("truth.wav", None)):
        soundfile.write(tmp_path / name, truth[:length] / 20, 8000)
        separated.input_tools.open_truth([tmp_path / name])
        settle()
        assert ("short.wav" in shell.status.problem.text()) == bool(length)
    assert separated.traces.separation.curves.ys[:, -1].min() > 25
    stability = separated.details.stability
    stability.button.click()
    stability.button.click()
    settle()
    assert stability.found is None
    stability.button.click()
    settle()
    assert {"SIR (dB)", "SDR (dB)", "Stability"} <= set(titles(separated))
    assert [plot.name for plot in separated.details.plots_to_save()[-2:]] == ["Stability", "Clusters"]


def test_truth_that_is_loaded_during_a_run_scores_it(qtbot, separated, settle, tmp_path, truth):
    page = separated
    soundfile.write(tmp_path / "truth.wav", truth / 20, 8000)
    page.controls.step.trigger()
    page.input_tools.open_truth([tmp_path / "truth.wav"])
    qtbot.waitUntil(lambda: "truth" in page.work.inputs)
    page.controls.pause.trigger()
    settle()
    assert page.result.scores.sir.min() > 25
    assert "SIR" in page.verdict.details.text()
    assert page.work.recipe.options.truth == (tmp_path / "truth.wav",)


def test_the_refinement_is_marked_and_the_count_can_be_overruled(separated, settle):
    start = next(each.step for each in separated.edited_result.trace if each.stage == "refinement")
    assert [plot.divider.x for plot in separated.traces.plots] == [start] * 3
    separated.details.eigenvalues.plot.clicked.emit(2.2)
    separated.details.eigenvalues.again.click()
    settle()
    assert separated.details.table.rowCount() == 2


def test_mixing_makes_the_truth_known(separated, settle):
    loaded = separated.mixture
    separated.input_tools.mix.trigger()
    dialog = separated.findChild(MixDialog)
    for matrix in ("1 2", "1 0 0; 1 1 0"):
        dialog.form.fill("matrix", matrix)
        dialog.accept()
    settle()
    assert separated.work.inputs["truth"] is loaded
    np.testing.assert_allclose(separated.mixture.data[:, 1], loaded.data[:, :2].sum(axis=1), atol=1e-6)


def test_a_mosaic_is_split_and_fitted_on_a_region(shell, page, settle, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (80, 120), np.uint8)).save(tmp_path / "raw.png")
    shell.open_files([tmp_path / "raw.png"])
    settle()
    page.picture_tools.split.click()
    settle()
    page.picture_tools.select.click()
    page.panels.inputs.pictures.cells[3].dragged.emit(QRectF(10, 5, 90, 30), True)
    page.controls.run.trigger()
    settle()
    assert page.edited_result.settings.region == "10, 5, 50, 30"
    assert page.panels.outputs.view.signals.mixture.picture_shape == (40, 60)

    shell.projects.runs.go_back(page.work.id)
    settle()
    assert page.finished_run is None
    assert (page.mixture.channels, page.form.settings().region) == (4, "10, 5, 50, 30")


def test_gaps_and_dead_channels_draw_and_export(shell, page, settle, tmp_path, truth):
    data = np.column_stack([truth @ (np.eye(3) + 0.5), np.zeros(len(truth)), np.full(len(truth), np.nan)])
    data[5:10, 0], data[10:15, 1] = np.nan, np.inf
    np.save(tmp_path / "gaps.npy", data)
    shell.open_files([tmp_path / "gaps.npy"])
    settle()
    page.controls.run.trigger()
    settle()
    drawn = page.panels.outputs.view.signals.read(slice(None), range(3))
    assert (~np.isfinite(drawn)).sum(axis=1).tolist() == [10] * 3
    assert np.isfinite(page.traces.separation.curves.ys[0]).all()
    page.edited_result.mixture.rate = 8000
    for kind in ("npy", "wav"):
        page.result.save(tmp_path / kind, kind)
    assert not np.isfinite(np.load(tmp_path / "npy/sources.npy")[5:15]).any()
    assert json.loads((tmp_path / "wav/report.json").read_text())["sources"][0]["gaps_filled"] == 10


def test_continue_keeps_a_flip(separated, settle):
    whole = separated.edited_result
    separated.form.fill("max_steps", str(len(whole.trace) - 3))
    separated.controls.run.trigger()
    settle()
    separated.panels.outputs.lanes.captions[1].buttons["Flip"].click()
    separated.controls.pause.trigger()
    settle()
    np.testing.assert_allclose(separated.edited_result.unmixing, whole.flipped(1).unmixing, atol=1e-6)


def test_a_dark_window_saves_white_plots(separated, monkeypatch):
    plot = separated.traces.energy
    monkeypatch.setattr(THEME, "colours", DARK)
    plot.restyle()
    assert QImage.fromData(render_plot(plot, "png")).pixelColor(0, 0).name() == "#ffffff"
    assert plot.backgroundBrush().color().name() == DARK.surface
