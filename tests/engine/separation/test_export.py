import csv
import errno
import json
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import soundfile

from unbraid import InputError, Mixture, load, separate
from unbraid.data.progress import finish
from unbraid.files.atomic import ResultsExist
from unbraid.files.results.signals import formats_for
from unbraid.files.sound import sources as sound_sources
from unbraid.separation.task import SeparateTask
from unbraid.tasks.destination import Destination
from unbraid.views.energies import Energies

RECORDS = {"mixing.csv", "model.npz", "report.json", "traces.csv", "unmixing.csv"}
DATA = np.random.default_rng(0).laplace(size=(6000, 3)) @ [[1, 0.5, 0.2], [0.3, 1, 0.4], [0.6, 0.1, 1]]
SOUND = Mixture(DATA, rate=8000, kind="sound", names=["=A1", "b", "c"])
PICTURES = Mixture(DATA, kind="pictures", picture_shape=(40, 50, 3))


@pytest.fixture(scope="module")
def result():
    return separate(SOUND)


@pytest.fixture(scope="module")
def smaller():
    return separate(SOUND, n_components=2)


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


def test_the_default_format_follows_the_input():
    assert [formats_for(each)[0] for each in (SOUND, PICTURES, Mixture(DATA))] == ["wav", "png", "csv"]


@pytest.mark.parametrize(
    ("mixture", "format"), [(SOUND, "wav"), (SOUND, "flac"), (PICTURES, "png"), (PICTURES, "tiff")]
)
def test_sources_read_back_with_the_reported_scaling(tmp_path, mixture, format):
    result = separate(mixture)
    result.save(tmp_path, format)
    names = [f"source_0{number}.{format}" for number in (1, 2, 3)]
    assert set(contents(tmp_path)) == RECORDS | set(names)
    sources = json.loads((tmp_path / "report.json").read_text())["sources"]
    stored = load(*(tmp_path / name for name in names)).data
    restored = stored / [each["gain"] for each in sources] + [each.get("offset", 0) for each in sources]
    np.testing.assert_allclose(restored, result.sources, atol=1e-3)


def test_tables_hold_the_exact_sources(tmp_path, result):
    result.save(tmp_path / "npy", "npy")
    result.save(tmp_path / "csv", "csv")
    np.testing.assert_array_equal(np.load(tmp_path / "npy" / "sources.npy"), result.sources)
    text = np.loadtxt(tmp_path / "csv" / "sources.csv", result.sources.dtype, delimiter=",", skiprows=1)
    np.testing.assert_array_equal(text, result.sources)


def test_the_model_matrices_and_traces(tmp_path, smaller):
    smaller.save(tmp_path)
    with np.load(tmp_path / "model.npz", allow_pickle=False) as file:
        model = dict(file)
    assert (model["format_version"], list(model["names"])) == (2, SOUND.names)
    np.testing.assert_allclose((DATA - model["mean"]) @ model["unmixing"].T, smaller.sources, atol=1e-4)
    assert rows_of(tmp_path / "unmixing.csv")[0] == ["source", "'=A1", "b", "c"]
    for name in ("unmixing", "mixing"):
        numbers = [row[1:] for row in rows_of(tmp_path / f"{name}.csv")[1:]]
        np.testing.assert_array_equal(np.array(numbers, model[name].dtype), getattr(smaller, name))
    header, *steps = rows_of(tmp_path / "traces.csv")
    plotted = Energies()
    plotted.extend(smaller.trace)
    assert [float(row[header.index("total")]) for row in steps] == pytest.approx(
        plotted.curves()[1][2], abs=1e-12
    )


def test_a_format_that_does_not_suit_is_refused(tmp_path, result):
    with pytest.raises(InputError, match="cannot be saved as png; choose from wav"):
        result.save(tmp_path, "png")


def test_earlier_results_are_not_replaced_unasked(tmp_path, result, smaller):
    result.save(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(ResultsExist):
        smaller.save(tmp_path, "npy")
    assert contents(tmp_path) == before


def test_overwriting_removes_stale_sources_and_nothing_of_the_users(tmp_path, result, smaller):
    result.save(tmp_path)
    own = ["notes.txt", "source_02.wav", "source_09.wav"]
    for name in own:
        (tmp_path / name).write_text("mine")
    smaller.save(tmp_path, "flac", overwrite=True)
    assert set(contents(tmp_path)) == RECORDS | {"source_01.flac", "source_02.flac", *own}


def test_an_input_is_never_replaced_or_removed(tmp_path, result):
    result.save(tmp_path)
    before = contents(tmp_path)
    again = separate(load(*tmp_path.glob("*.wav")))
    with pytest.raises(InputError, match=r"source_01\.wav: this is an input"):
        again.save(tmp_path / ".." / tmp_path.name, overwrite=True)
    again.save(tmp_path, "npy", overwrite=True)
    assert all(contents(tmp_path)[name] == before[name] for name in before if name.endswith(".wav"))


def test_a_dropped_export_leaves_nothing(tmp_path, result):
    job = result.export(Destination(tmp_path / "new" / "folder"))
    next(progress for progress in job if "Writing" in progress.label)
    job.close()
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("failing_move", [0, 4, 8, 14])
def test_a_failure_while_moving_into_place_is_undone(tmp_path, monkeypatch, result, smaller, failing_move):
    result.save(tmp_path)
    before, moves, move = contents(tmp_path), count(), Path.replace

    def move_or_fail(source, target):
        if next(moves) == failing_move:
            raise PermissionError(errno.EACCES, "The file is in use")
        return move(source, target)

    monkeypatch.setattr(Path, "replace", move_or_fail)
    with pytest.raises(InputError, match="in use"):
        smaller.save(tmp_path, overwrite=True)
    assert contents(tmp_path) == before


def test_a_failure_of_the_sound_library_names_the_folder(tmp_path):
    too_fast = separate(replace(SOUND, rate=2_000_000))
    with pytest.raises(InputError, match="out: cannot write"):
        too_fast.save(tmp_path / "out", "flac")
    too_fast.save(tmp_path / "out", "wav")
    assert soundfile.info(tmp_path / "out" / "source_01.wav").samplerate == 2_000_000


def test_the_check_before_a_fit_finds_bad_folders_and_leaves_nothing(tmp_path):
    def check(destination):
        with SeparateTask({"mixture": SOUND}, SeparateTask.settings, SeparateTask.options).saving_to(
            destination
        ):
            pass

    check(Destination(tmp_path / "out"))
    assert contents(tmp_path) == {}
    (tmp_path / "file").touch()
    for folder, cause in [("file", "not a folder"), ("file/out", "cannot write")]:
        with pytest.raises(InputError, match=cause):
            check(Destination(tmp_path / folder, overwrite=True))


def test_sounds_written_in_blocks_and_groups_keep_their_own_gains_and_gaps(tmp_path, monkeypatch):
    monkeypatch.setattr(sound_sources, "_BLOCK_VALUES", 1000)
    monkeypatch.setattr(sound_sources, "_MOST_OPEN_FILES", 2)
    sounds = DATA * [0.01, 1, 50]
    sounds[[5, 4000], 2] = np.nan
    paths = [tmp_path / f"{number}.wav" for number in range(3)]
    scalings = finish(sound_sources.write_apart(paths, sounds.__getitem__, len(sounds), 8000))
    assert [each.get("gaps_filled") for each in scalings] == [None, None, 2]
    scaled = np.nan_to_num(sounds) * [each["gain"] for each in scalings]
    assert abs(scaled).max() < 1
    np.testing.assert_allclose(load(*paths).data, scaled, atol=2e-7)
