import html

import numpy as np
import pytest
import soundfile

from unbraid import load, regress
from unbraid.data.progress import finish
from unbraid.files.settings import ReadingSettings
from unbraid_app.window.exporter import ExportChoice
from unbraid_app.window.regress import FORECASTS, RACE, REGRESS
from unbraid_app.window.tabs import TABS


@pytest.fixture
def opened(shell, idle):
    def open_and_run(*paths):
        shell.tabs.setCurrentIndex(TABS.index(REGRESS))
        shell.open_files(paths)
        idle()
        shell.host.page.pane.controls.run.trigger()
        idle()
        assert not shell.status.problem.text()
        return shell.host.page.pane

    return open_and_run


def table(path, header, data):
    np.savetxt(path, data, delimiter=",", header=header, comments="")
    return path


@pytest.fixture
def forecasts(tmp_path):
    X = np.random.default_rng(0).normal(size=(300, 3))
    return table(tmp_path / "forecasts.csv", "Actual,a,b,<b>c", np.column_stack([X @ [0.6, 0.3, 0.1], X]))


def export(pane, folder, idle, format="csv"):
    pane.exporter.export(*pane._exported(), ExportChoice(folder, format, "svg", report=True))
    idle()
    assert html.escape(pane.verdict.headline.text()[:20]) in (folder / "report.html").read_text("utf-8")
    return {path.name for path in folder.rglob("*.*")}


def test_a_table_with_a_target_finds_its_task_and_a_recording_does_not(shell, idle, forecasts, recording):
    shell.open_files([recording])
    idle()
    assert shell.host.tab.title == "Separate"
    shell.open_files([forecasts])
    idle()
    assert shell.host.tab is REGRESS
    shell.tabs.setCurrentIndex(0)
    shell.open_files([forecasts])
    idle()
    assert (shell.host.tab.title, shell.host.title) == ("Separate", "forecasts.csv")


def test_a_table_is_learned_compared_exported_and_resumed(opened, forecasts, idle, tmp_path):
    pane = opened(forecasts)
    np.testing.assert_allclose(pane.result.learner.weights, [0.6, 0.3, 0.1, 0], atol=1e-3)
    assert pane.triangle.isVisible()
    pane.try_gg.click()
    idle()
    assert pane.verdict.headline.text().startswith("gg predicts Actual")
    pane.compare.click()
    idle()
    assert pane.figures.rowCount() == 7
    assert {"predictions.csv", "comparison.csv", "weights.svg"} <= export(pane, tmp_path / "out", idle)
    assert opened(forecasts, tmp_path / "out" / "model.npz").result.learner.rows == 600


def test_a_stopped_run_keeps_its_rows(qtbot, opened, forecasts, idle):
    pane = opened(forecasts)
    pane.controls.step.trigger()
    qtbot.waitUntil(lambda: len(pane.prediction.curves.x) == 3)
    pane.controls.stop.trigger()
    idle()
    assert pane.result.learner.rows == 3
    assert "stopped after 3 rows" in pane.verdict.details.text()


def test_spectra_give_shares(opened, tmp_path, idle):
    known = np.random.default_rng(0).random((50, 2))
    data = np.column_stack([np.arange(400, 450), known, known @ [0.25, 0.75]])
    pane = opened(table(tmp_path / "spectra.csv", "Wavelength,salt,sugar,mix", data))
    assert pane.figures.item(0, 2).text() == "75.0%"
    assert "proportions.csv" in export(pane, tmp_path / "out", idle)


def test_the_sound_that_leads_is_the_reference(opened, tmp_path, idle):
    sent = np.random.default_rng(0).normal(size=24_000) / 10
    soundfile.write(tmp_path / "a.wav", np.roll(sent, 200) / 2, 8000)
    soundfile.write(tmp_path / "b.wav", sent, 8000)
    pane = opened(tmp_path / "a.wav", tmp_path / "b.wav")
    assert pane.result.removed_db(slice(1000, None)) > 30
    assert "cleaned.wav" in export(pane, tmp_path / "out", idle, "wav")


@pytest.mark.parametrize(("demo", "words"), [(FORECASTS, "auto predicts Demand"), (RACE, "samples")])
def test_the_demos_run(shell, idle, demo, words):
    shell.tabs.setCurrentIndex(TABS.index(REGRESS))
    shell.open_demo(demo)
    idle()
    assert words in shell.host.page.pane.verdict.headline.text()


def test_a_reopened_run_is_run_again_from_a_model_whose_file_has_gone(
    shell, opened, forecasts, idle, tmp_path
):
    regress(load(forecasts), "Actual", ["b", "a"], method="nlms", step=0.0123456789).save(tmp_path / "out")
    first = opened(forecasts, tmp_path / "out" / "model.npz").work
    (tmp_path / "out" / "model.npz").unlink()
    pane = opened(forecasts)
    assert pane.result.learner.rows == 300
    shell.host.page.reopen(finish(shell.projects.queue.project.reopening(first.id)))
    pane.controls.run.trigger()
    idle()
    assert pane.work.id != first.id
    assert pane.work.recipe == first.recipe
    np.testing.assert_array_equal(pane.result.predictions, first.result.predictions)


def test_a_table_goes_to_the_other_job_and_back(shell, opened, forecasts, idle):
    opened(forecasts).as_spectra.click()
    pane = shell.host.page.pane
    pane.ingredients.tick([1, 2, 3])
    pane.controls.run.trigger()
    idle()
    np.testing.assert_allclose(pane.result.shares, [[0.6, 0.3, 0.1]], atol=1e-6)
    assert pane.work.recipe.options.ingredients == ("a", "b", "<b>c")
    pane.as_table.click()
    assert shell.host.page.pane.target.currentText() == "Actual"


def test_the_roles_of_two_sounds_hold_through_swaps_and_choices_of_channels(opened, tmp_path, idle):
    sent = np.random.default_rng(0).normal(size=(4000, 2)) / 10
    for name in ("mic.wav", "speaker.wav"):
        soundfile.write(tmp_path / name, sent, 8000)
    pane = opened(tmp_path / "mic.wav", tmp_path / "speaker.wav")

    def roles(inputs):
        return {role: (sound.title, sound.channels) for role, sound in inputs.items()}

    for channels, reference, microphone in [
        ("2", ("speaker.wav", 2), ("mic.wav", 1)),
        (None, ("mic.wav", 1), ("speaker.wav", 2)),
        ("1", ("mic.wav", 2), ("speaker.wav", 1)),
    ]:
        if channels:
            pane.summary.reread.emit([], ReadingSettings(channels=channels))
        else:
            pane.swap.click()
        idle()
        for inputs in (pane.work.inputs, finish(pane.declared.read(pane.work.recipe))):
            assert roles(inputs) == {"reference": reference, "microphone": microphone}
