import csv
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
from PIL import Image

import unbraid
from signals import laplace_sources, mix, worst_match
from unbraid.batches import pools
from unbraid.compute import threads
from unbraid.files import loading
from unbraid_app.main import main


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "study").mkdir()
    for number in (1, 2, 10):
        np.save(made / f"s{number}.npy", mix(laplace_sources(3, 4000, number), seed=number))
    return made


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out"


def statuses(summary):
    return {row.name: row.status for row in summary.rows}


def table(output):
    with (output / "summary.csv").open(encoding="utf-8") as file:
        return {row["File"]: row for row in csv.DictReader(file)}


def contents(output):
    return {path: path.read_bytes() for path in output.glob("*/*")}


def test_each_file_gets_what_separate_gives_and_a_bad_one_stops_nothing(folder, output):
    (folder / "=broken.wav").write_bytes(b"RIFF and no more")
    (folder / "notes.docx").write_bytes(b"not a recording")
    seen = []
    summary = unbraid.batch(folder, output, format="npy", progress=seen.append)
    assert list(statuses(summary).items()) == [
        ("=broken.wav", "failed"),
        *((f"s{number}.npy", "done") for number in (1, 2, 10)),
    ]
    assert set(seen) == set(summary.rows)
    assert str(summary) == "3 done and 1 failed."
    for number in (1, 2, 10):
        saved = np.load(output / f"s{number}_npy" / "sources.npy")
        assert worst_match(laplace_sources(3, 4000, number), saved) > 0.99
        np.testing.assert_allclose(saved, unbraid.separate(unbraid.load(folder / f"s{number}.npy")).sources)
    assert "cannot be read" in table(output)["'=broken.wav"]["Message"]
    assert table(output)["s2.npy"]["Sources"] == "3"
    assert {path.name for path in output.iterdir()} == {"s1_npy", "s2_npy", "s10_npy", "summary.csv"}


def test_a_batch_in_which_every_file_fails_still_says_why(folder, output):
    assert str(unbraid.batch(folder, output, channels="9")) == "3 failed."
    assert "no channel 9" in table(output)["s1.npy"]["Message"]


def test_a_fault_of_the_program_in_one_file_stops_nothing(folder, output, monkeypatch):
    def read(paths, reading, read_files=loading.read_files):
        return 1 / 0 if paths[0].name == "s2.npy" else read_files(paths, reading)

    monkeypatch.setattr(loading, "read_files", read)
    assert statuses(unbraid.batch(folder, output)) == {
        "s1.npy": "done",
        "s2.npy": "failed",
        "s10.npy": "done",
    }


def test_changes_are_noticed_and_results_replaced_only_when_asked(folder, output):
    unbraid.batch(folder, output)
    stamp = (folder / "s1.npy").stat()
    np.save(folder / "s1.npy", mix(laplace_sources(3, 4000, 7)))
    os.utime(folder / "s1.npy", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))  # The same size and date.
    os.utime(folder / "s2.npy")  # Another date, and no change.
    (output / "s10_npy" / "mixing.csv").unlink()
    before = contents(output)

    again = unbraid.batch(folder, output)
    assert statuses(again) == {"s1.npy": "outdated", "s2.npy": "kept", "s10.npy": "outdated"}
    assert "input has changed" in again.rows[0].message
    assert "mixing.csv" in again.rows[2].message
    for name, value in {"n_components": 2, "span": "0-3000", "format": "npy"}.items():
        assert f"({name})" in unbraid.batch(folder, output, **{name: value}).rows[1].message
    assert contents(output) == before

    replaced = unbraid.batch(folder, output, overwrite=True)
    assert statuses(replaced) == {"s1.npy": "done", "s2.npy": "kept", "s10.npy": "done"}


def test_files_that_no_batch_made_are_kept(folder, output):
    unbraid.separate(unbraid.load(folder / "s2.npy")).save(output / "s1_npy")
    before = contents(output)
    assert unbraid.batch(folder, output).rows[0].status == "outdated"
    assert before.items() <= contents(output).items()
    (output / "summary.csv").write_text("my own notes")
    with pytest.raises(unbraid.InputError, match=r"summary\.csv"):
        unbraid.batch(folder, output)
    assert (output / "summary.csv").read_text() == "my own notes"


def test_a_stopped_batch_leaves_whole_results_and_carries_on(folder, output, monkeypatch):
    second_is_running = threading.Event()

    def read(paths, reading, read_files=loading.read_files):
        while paths[0].name == "s2.npy":
            second_is_running.set()
            yield
        return (yield from read_files(paths, reading))

    def interrupt(_):
        second_is_running.wait(10)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loading, "read_files", read)
        with pytest.raises(KeyboardInterrupt):
            unbraid.batch(folder, output, at_once=1, progress=interrupt)
    assert {path.name for path in output.iterdir()} == {"s1_npy", "summary.csv"}
    assert list(table(output)) == ["s1.npy"]
    assert statuses(unbraid.batch(folder, output)) == {"s1.npy": "kept", "s2.npy": "done", "s10.npy": "done"}


def test_the_table_keeps_the_rows_of_other_batches(folder, output):
    unbraid.batch(folder, output, pattern="S1*")
    saved = output / "summary.csv"
    saved.write_text(saved.read_text(), "utf-8-sig", newline="\r\n")  # As a spreadsheet saves it again.
    unbraid.batch(folder, output, pattern="s2.*")
    assert set(table(output)) == {"s1.npy", "s10.npy", "s2.npy"}


def test_subfolders_are_searched_or_joined_but_results_never_are(folder):
    (scene := folder / "scene").mkdir()
    sources = np.random.default_rng(0).random((40, 40, 2))
    for number, weights in enumerate(([0.7, 0.3], [0.2, 0.8])):
        Image.fromarray((255 * sources @ weights).astype(np.uint8)).save(scene / f"{number}.png")
    joined = unbraid.batch(folder, folder / "first", subfolders="join")
    assert [(row.name, row.status, row.channels) for row in joined.rows] == [("scene", "done", 2)]
    searched = unbraid.batch(folder, folder / "second", subfolders="search")
    assert set(statuses(searched)) == {"s1.npy", "s2.npy", "s10.npy", "scene/0.png", "scene/1.png"}


def test_the_room_method_and_names_that_differ_only_in_their_ending(tmp_path, output):
    loudness = np.repeat(np.random.default_rng(0).random((40, 2)) ** 3, 400, axis=0)
    sources = 0.1 * laplace_sources(2, 16_000) * loudness
    (folder := tmp_path / "rooms").mkdir()
    for name in ("talk.wav", "talk.flac"):
        soundfile.write(folder / name, sources + 0.6 * np.roll(sources[:, ::-1], 8, axis=0), 8000)
    summary = unbraid.batch(folder, output, method="room", quick=True, n_components=2)
    assert [(row.status, row.method) for row in summary.rows] == [("done", "room")] * 2
    assert len(list(output.glob("*/residual.wav"))) == 2


def test_files_at_once_share_the_cores(folder, output, monkeypatch):
    def read(*arguments, read_files=loading.read_files):
        shares.append(threads.cores())
        return read_files(*arguments)

    shares = []
    monkeypatch.setattr(loading, "read_files", read)
    monkeypatch.setattr(threads, "CORES", 2)
    unbraid.batch(folder, output / "a")
    unbraid.batch(folder, output / "b", at_once=1)
    with ThreadPoolExecutor(1) as executor:
        unbraid.batch(folder, output / "c", executor=executor)
        assert executor.submit(threads.cores).result() == 2
    assert shares == [1] * 3 + [2] * 3 + [1] * 3


def test_many_small_files_get_processes_unless_in_a_users_script():
    def process_of(*arguments):
        with pools.pool_for(*arguments) as pool:
            return pool.submit(os.getpid).result()

    many = [1000] * pools.MANY
    assert process_of(many, 2, True) != os.getpid()
    assert process_of(many[1:], 2, True) == process_of(many, 2, False) == os.getpid()


@pytest.mark.parametrize(
    ("places", "settings", "cause"),
    [
        (("study/s1.npy", "out"), {}, "not a folder"),
        (("study", "study"), {}, "choose another"),
        (("study", "out"), {"pattern": "*.edf"}, "no file named"),
        (("study", "out"), {"format": "doc"}, "cannot be saved as doc"),
    ],
)
def test_a_batch_that_makes_no_sense_is_refused(folder, output, places, settings, cause):
    with pytest.raises(unbraid.InputError, match=cause):
        unbraid.batch(*(folder.parent / place for place in places), **settings)
    assert not output.exists()


def test_the_command_says_what_is_not_done(folder, output, capsys):
    command = ["batch", str(folder), "-o", str(output)]
    assert main(command) == 0
    assert "3 done." in capsys.readouterr().out
    assert main([*command, "--components", "2"]) == 2
    assert "s1.npy: The settings have changed (n_components)" in capsys.readouterr().err
    assert main([*command, "--components", "2", "--overwrite"]) == 0
    assert table(output)["s1.npy"]["Sources"] == "2"


def test_a_saved_model_cleans_a_folder_and_a_change_to_it_is_noticed(folder, output, tmp_path):
    fit = unbraid.separate(unbraid.load(folder / "s1.npy"))
    fit.save(tmp_path / "fit")
    choices = {"task": "clean", "saved_model": str(tmp_path / "fit"), "remove": "1"}
    assert str(unbraid.batch(folder, output, **choices)) == "3 done."
    np.testing.assert_allclose(np.load(output / "s1_npy" / "cleaned.npy"), fit.without([0]).data, atol=1e-9)
    assert str(unbraid.batch(folder, output, **choices)) == "3 already done."
    assert "report.html is missing" in unbraid.batch(folder, output, report=True, **choices).rows[0].message
    fit.flipped(1).save(tmp_path / "fit", overwrite=True)
    assert str(unbraid.batch(folder, output, **choices)) == "3 outdated."


def test_the_table_says_which_results_are_not_to_be_trusted(folder, output):
    np.save(folder / "noise.npy", np.random.default_rng(0).normal(size=(4000, 3)))
    assert "rely on noise.npy:" in unbraid.batch(folder, output, task="regress", target="3").caution
    assert [name for name, row in table(output).items() if "untrusted" in row["Findings"]] == ["noise.npy"]


def test_a_batch_never_replaces_the_model_that_it_starts_from(folder, output):
    unbraid.batch(folder, output, task="regress", target="3")
    before = contents(output)
    with pytest.raises(unbraid.InputError, match="replace its own model"):
        unbraid.batch(folder, output, task="regress", model=output / "s1_npy" / "model.npz", overwrite=True)
    assert contents(output) == before


def test_trial_mixtures_are_recordings_and_settings_may_be_numpys(folder, output):
    unbraid.mix(laplace_sources(3, 2000)).save(folder / "trial")
    choices = {"subfolders": "search", "pattern": "mixtures*", "n_components": np.int64(2)}
    assert statuses(unbraid.batch(folder, output, **choices)) == {"trial/mixtures.csv": "done"}
    assert str(unbraid.batch(folder, output, **choices)) == "1 already done."
