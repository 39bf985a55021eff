from dataclasses import replace

import numpy as np
import pytest

import unbraid
from signals import laplace_sources
from unbraid import InputError, Mixture
from unbraid.cleaning.task import CleanTask
from unbraid.data.channels import Annotation
from unbraid.data.progress import finish
from unbraid.files.formats import RECORDING_FORMATS
from unbraid.files.saving import WRITERS
from unbraid.tasks.destination import Destination

RATE = 250
WANTED = laplace_sources(3, 10_000) @ np.random.default_rng(1).normal(size=(3, 4))
HUM = np.outer(np.sin(np.arange(10_000) * 2 * np.pi * 50 / RATE), [9, 7, -8, 6])


@pytest.fixture
def recording():
    return Mixture(WANTED + HUM, RATE)


@pytest.mark.parametrize("remove", ["hum", "1", 0, np.int64(0), [0], ["eye", "Hum"], ["hum", 0]])
def test_the_hum_goes_however_it_is_named_and_the_callers_data_stays(recording, tmp_path, remove):
    result = unbraid.clean(recording, remove)
    assert (result.removed, result.verdict.trusted) == ([0], True)
    assert (result.cleaned.data - WANTED).std() < 0.02 * HUM.std()
    assert result.save(tmp_path / "clean.npy") == list(tmp_path.iterdir())
    np.testing.assert_allclose(np.load(tmp_path / "clean.npy"), result.cleaned.data)
    np.testing.assert_array_equal(recording.data, WANTED + HUM)


def test_nothing_is_removed_unasked(recording):
    result = unbraid.clean(recording)
    assert result.suggestions == unbraid.suggest(recording)
    assert [each.kind for each in result.suggestions] == ["hum"]
    np.testing.assert_array_equal(result.cleaned.data, recording.data)


@pytest.mark.parametrize(("remove", "words"), [([4], "from 0 to 3"), ([0.5], "0.5"), ("5", "from 1 to 4")])
def test_a_component_that_is_not_there_is_refused(recording, remove, words):
    with pytest.raises(InputError, match=words):
        unbraid.clean(recording, remove)


def test_an_unsettled_fit_is_not_trusted(recording):
    verdict = unbraid.clean(recording, 0, max_steps=1).verdict
    assert not verdict.trusted
    assert "Not converged" in str(verdict)


@pytest.mark.parametrize("report", [False, True])
def test_a_run_that_is_saved_at_once_cleans_in_place_unless_its_page_shows_the_input(
    recording, tmp_path, report
):
    run = CleanTask({"mixture": recording}, CleanTask.settings, replace(CleanTask.options, remove="1"))
    with run.saving_to(to := Destination(tmp_path / "clean.npy", report=report, is_file=True)):
        paths = finish(finish(run.steps()).export(to))
    assert [path.name for path in paths] == ["clean.npy", *["clean.html"] * report]
    assert sorted(tmp_path.iterdir()) == sorted(paths)
    np.testing.assert_array_equal(recording.data, WANTED + HUM if report else np.load(paths[0]))


def test_a_page_in_the_way_stops_the_whole_save(recording, tmp_path):
    (tmp_path / "clean.html").write_text("mine")
    with pytest.raises(InputError, match="already exist"):
        unbraid.clean(recording, 0).save(tmp_path / "clean.npy", report=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_what_a_format_cannot_keep_is_a_warning(recording, tmp_path):
    result = unbraid.clean(replace(recording, annotations=[Annotation(1, None, "start")]), 0)
    with pytest.warns(UserWarning, match="1 annotations"):
        result.save(tmp_path / "clean.npy")


def test_a_saved_model_is_never_replaced_and_its_result_comes_back_from_its_state(recording, tmp_path):
    unbraid.separate(recording).save(tmp_path / "fit", "npy")
    result = unbraid.clean(recording, "hum", saved_model=tmp_path / "fit")
    with pytest.raises(InputError, match="is an input"):
        result.save(tmp_path / "fit/model.npz", overwrite=True)
    with pytest.raises(InputError, match="is an input"):
        unbraid.save(result.without([1]), tmp_path / "fit/model.npz", overwrite=True)

    state = result.state()
    assert state["separator"]["mixture"] is state["separator"]["aligned"] is recording
    again = type(result).from_state(state)
    first, second = (each.save(tmp_path / name, "csv") for name, each in (("a", result), ("b", again)))
    assert [path.name for path in first] == ["cleaned.csv", "report.json"]
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]


def test_the_formats_on_offer_are_those_of_the_writers():
    offered = {ending[1:] for each in WRITERS for ending in each.suffixes.split(";")[0].split()}
    assert set(RECORDING_FORMATS) == offered


@pytest.mark.parametrize("remove", [None, "hum"])
def test_no_all_clear_is_given_without_a_rate(remove):
    random = np.random.default_rng(0)
    hum = 9 * np.sin(2 * np.pi * 50 * np.arange(5000) / 500)
    data = np.column_stack([hum, random.laplace(size=(5000, 2))]) @ random.normal(size=(3, 3))
    blind, told = (unbraid.clean(data, remove, rate=rate) for rate in (None, 500))
    assert (blind.verdict.trusted, told.verdict.trusted) == (False, True)
    assert "Set the rate" in str(blind.verdict)
    assert [each.kind for each in told.suggestions] == ["hum"]
