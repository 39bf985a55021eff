import time
from dataclasses import replace

import numpy as np
import pytest
import tifffile

from moving import observed, turning
from unbraid import SubspaceTracker
from unbraid.data.progress import finish
from unbraid.demos.catalogue import MOVING_DEMOS
from unbraid.files.sound.live import LiveFeed
from unbraid_app.window.widgets.export_dialog import ExportChoice

COMPILE_MS = 180_000


@pytest.fixture
def page(qtbot, shell):
    titles = [shell.tabs.tabText(index) for index in range(shell.tabs.count())]
    shell.tabs.setCurrentIndex(titles.index("Track"))
    qtbot.waitUntil(
        lambda: shell.host.page is not None and not shell.host.page.warmer.busy, timeout=COMPILE_MS
    )
    return shell.host.page


@pytest.fixture
def opened(qtbot, page, tmp_path):
    data = observed(turning(5000, 8, 2))
    np.save(tmp_path / "in.npy", data)
    page.open_files([tmp_path / "in.npy"])
    qtbot.waitUntil(lambda: hasattr(page, "work"))
    return data


def wait_for_result(qtbot, page):
    qtbot.waitUntil(lambda: not page.runner.busy and page.result is not None, timeout=COMPILE_MS)
    assert not page.status.problem.text()


def export(page, folder, format):
    page.exporter.export(*page._exported(), ExportChoice(folder, format, "png", report=True))
    page.exporter.worker.wait()
    assert page.result.verdict.headline in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize("demo", MOVING_DEMOS, ids=lambda demo: demo.title)
def test_a_demo_scrolls_then_shows_how_near_it_came_to_the_truth(qtbot, shell, page, demo):
    shell.open_demo(demo)
    plots = page.views.traces.plots
    qtbot.waitUntil(lambda: len(plots["speed"].curves.x) > 3, timeout=COMPILE_MS)
    assert plots["speed"].curves.span
    page.real_time.setChecked(False)
    wait_for_result(qtbot, page)
    if demo.settings.get("method") == "ica":
        assert np.median(plots["sir"].curves.ys) > 25
    else:
        assert 10 ** np.median(plots["angle"].curves.ys) < 3
        assert list(plots["residual"].marks) == [pytest.approx(12, abs=0.01)]
        assert "1 abrupt change" in page.verdict.headline.text()


def test_marks_leave_a_scrolling_plot_with_their_points(page):
    plot = page.views.traces.plots["residual"]
    plot.curves.span = 10
    for second in range(100):
        plot.extend([second], [1.0], marks={second: "a change"})
    assert list(plot.marks) == list(range(88, 100))


def test_real_time_keeps_pace_and_stop_keeps_what_was_tracked(qtbot, page, opened, tmp_path):
    page.real_time.setChecked(True)
    started = time.monotonic()
    page.controls.run.trigger()
    qtbot.waitUntil(lambda: page.views.panels.outputs.view.signals is not None)
    page.controls.stop.trigger()
    wait_for_result(qtbot, page)
    assert page.verdict.headline.text().startswith("Stopped.")
    export(page, tmp_path / "out", "npy")
    outputs = np.load(tmp_path / "out" / "outputs.npy")
    assert 0 < len(outputs) < 1000 * (time.monotonic() - started) + 100
    np.testing.assert_array_equal(outputs, SubspaceTracker(4).track(opened)[: len(outputs)])
    assert (tmp_path / "out" / "plots" / "eigenvalues.png").exists()


def test_a_bad_setting_is_explained_and_keeps_the_earlier_result(qtbot, page, opened):
    page.controls.run.trigger()
    wait_for_result(qtbot, page)
    earlier = page.result
    page.form.editors["n_components"].setText("9")
    page.controls.run.trigger()
    qtbot.waitUntil(lambda: "only 8 channels" in page.status.problem.text())
    assert page.result is earlier
    assert page.export.isEnabled()


def test_frames_show_and_export_their_background_and_foreground(qtbot, page, tmp_path):
    frames = np.random.default_rng(0).integers(90, 94, (40, 20, 30), np.uint8)
    frames[-1, 5:9, 5:9] = 250
    tifffile.imwrite(tmp_path / "in.tif", frames)
    page.open_files([tmp_path / "in.tif"])
    qtbot.waitUntil(lambda: hasattr(page, "work"))
    page.real_time.setChecked(False)
    page.controls.run.trigger()
    wait_for_result(qtbot, page)
    _, background, foreground = (each.image for each in page.views.frames.images)
    assert background.max() < 20
    np.testing.assert_array_equal(foreground > 128, frames[-1] > 128)
    export(page, tmp_path / "out", "csv")
    assert tifffile.imread(tmp_path / "out" / "foreground.tif").shape == frames.shape


def test_of_a_live_input_that_was_not_recorded_the_end_is_kept(qtbot, page, monkeypatch):
    monkeypatch.setattr("unbraid_app.window.track.jobs.KEPT_VALUES", 2000)
    feed, sound = LiveFeed(8000, 2, None), np.random.default_rng(0).random((4000, 2), np.float32)
    page.live.capture, page.live.stop = lambda: feed.stream, feed.close
    page.open_feed(feed.stream)
    page.controls.run.trigger()
    feed.push(sound.tobytes())
    page.controls.stop.trigger()
    wait_for_result(qtbot, page)
    assert (len(page.result.outputs), page.result.is_complete) == (4000, True)
    outputs, kept = page.result.outputs[:], finish(page._kept(page.work))
    restored = type(kept.result).from_state(kept.result.state())
    page.reopen(replace(kept, result=restored))
    qtbot.waitUntil(lambda: page.result is restored)
    heard, made = (panel.view.signals for panel in (page.views.panels.inputs, page.views.panels.outputs))
    assert 2500 < heard.start == made.start <= 3000
    np.testing.assert_array_equal(heard.mixture.data, sound[heard.start :])
    np.testing.assert_array_equal(made.mixture.data, outputs[heard.start :])
