import json
import shutil

import numpy as np
import pandas as pd
import pytest
import tifffile
from numpy.testing import assert_array_equal

import unbraid
from moving import jumping, observed, turning
from unbraid.data.progress import finish
from unbraid.files.stream import stream_of
from unbraid.tasks.destination import Destination
from unbraid.tracking.result import TrackingResult
from unbraid.tracking.run import TrackingSnapshot
from unbraid.tracking.task import TrackTask

DATA = observed(jumping(turning(3000, 8, 2), at=2000))


def started(data=DATA):
    return TrackTask({"stream": stream_of(unbraid.Mixture(data))}, TrackTask.settings, TrackTask.options)


def frames(folder):
    tifffile.imwrite(folder / "in.tif", np.random.default_rng(0).integers(90, 99, (40, 6, 5), np.uint8))
    return unbraid.stream(folder / "in.tif")


def test_a_data_frame_is_tracked_at_the_rate_given(tmp_path):
    result = unbraid.track(pd.DataFrame(DATA, columns=list("abcdefgh")), rate=100, n_components=2)
    assert_array_equal(np.asarray(result.outputs), unbraid.SubspaceTracker(2).track(DATA))
    assert result.verdict.details[0] == f"At {result.changes[0] / 100:.2f} s."
    assert result.save(tmp_path)[0].name == "outputs.csv"
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["input"]["channels"][0], report["input"]["rate"], report["trusted"]) == ("a", 100, True)
    with pytest.raises(unbraid.InputError, match="rate must be"):
        unbraid.track(DATA, rate=0)


def test_sound_is_saved_as_csv_though_the_window_suggests_wav():
    result = unbraid.track(unbraid.Mixture(DATA[:100], 8000, kind="sound"))
    assert (result.formats[0], result.offered_formats[0]) == ("csv", "wav")


def test_a_resumed_run_counts_its_changes_from_its_own_start(tmp_path):
    whole = unbraid.track(DATA, n_components=2)
    unbraid.track(DATA[:1500], n_components=2).save(tmp_path)
    rest = unbraid.track(DATA[1500:], resume=str(tmp_path / "model.npz"))
    assert_array_equal(rest.outputs[:], whole.outputs[1500:])
    assert TrackingResult.from_state(rest.state()).changes == rest.changes == (whole.changes[0] - 1500,)
    with pytest.raises(unbraid.InputError, match="another n_components"):
        unbraid.track(DATA, resume=tmp_path / "model.npz", n_components=3)


@pytest.mark.parametrize("make", [lambda _: DATA.astype(np.float32), frames])
def test_its_state_gives_the_same_files_and_figures(tmp_path, make):
    first = unbraid.track(make(tmp_path))
    again = TrackingResult.from_state(first.state())
    for one, other in zip(first.save(tmp_path / "a", "npy"), again.save(tmp_path / "b", "npy"), strict=True):
        if one.suffix == ".npz":  # An archive carries the time of writing, and the report its checksum.
            np.testing.assert_equal(dict(np.load(one)), dict(np.load(other)))
        elif one.suffix != ".json":
            assert one.read_bytes() == other.read_bytes()
    assert (again.record(), len(again.figures())) == (first.record(), 7)
    assert_array_equal(*(each.figures()[0].signals.mixture.data for each in (first, again)))


def test_the_figures_of_a_long_stream_show_only_its_end():
    result = unbraid.track(np.tile(DATA, (30, 1)))
    shown = result.figures()[0].signals
    assert shown.start > 0
    assert_array_equal(shown.mixture.data, result.outputs[shown.start :])


def test_a_stopped_run_is_not_trusted_and_its_files_go_with_it():
    task = started()
    next(each for each in task.steps() if task.can_conclude and isinstance(each, TrackingSnapshot))
    result = finish(task.conclude())
    assert result.verdict.headline.startswith("Stopped. ")
    assert not result.verdict.trusted
    path = result.outputs.path
    assert len(np.load(path)) == len(result.outputs) < 100
    del task, result
    assert not path.parent.exists()


def test_the_outputs_gather_at_the_destination_and_an_interrupt_leaves_nothing(tmp_path):
    task = started()

    def interrupt(_):
        if task.can_conclude:
            assert list((tmp_path / "new" / "out").rglob("outputs.npy"))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), task.saving_to(Destination(tmp_path / "new" / "out")):
        finish(task.steps(), interrupt)
    assert not (tmp_path / "new").exists()


def test_a_batch_takes_videos_and_folders_of_frames(shared_data, tmp_path):
    (tmp_path / "in" / "frames").mkdir(parents=True)
    for number, pixels in enumerate(np.random.default_rng(0).integers(90, 99, (12, 6, 5), np.uint8)):
        tifffile.imwrite(tmp_path / "in" / "frames" / f"{number}.tif", pixels)
    shutil.copy(shared_data / "video" / "escalator.avi", tmp_path / "in")
    (video,) = unbraid.batch(tmp_path / "in", tmp_path / "a", task="track", span="0-1").rows
    (folder,) = unbraid.batch(tmp_path / "in", tmp_path / "b", task="track", subfolders="join").rows
    assert unbraid.stream(video.results / "foreground.mp4").samples == 15
    assert tifffile.imread(folder.results / "background.tif").shape == (12, 6, 5)
    assert not list(tmp_path.glob("[ab]/**/.*"))
