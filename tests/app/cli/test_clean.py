import json
from pathlib import Path

import edfio
import numpy as np
import pytest

import unbraid
from signals import laplace_sources, mix
from unbraid_app.main import main


@pytest.fixture(autouse=True)
def recording(tmp_path, monkeypatch):
    sources = laplace_sources(samples=10_000)
    sources[:, 0] = 3 * np.sin(np.arange(10_000) * 2 * np.pi * 50 / 250)
    signals = [
        edfio.EdfSignal(row, 250, label=name) for name, row in zip("abcd", mix(sources).T, strict=True)
    ]
    edfio.Edf(signals).write(tmp_path / "in.edf")
    monkeypatch.chdir(tmp_path)


def test_it_suggests_and_saves_nothing_until_asked(tmp_path, capsys):
    assert main(["clean", "in.edf"]) == 0
    assert "Component 1, hum: " in capsys.readouterr().out
    assert [path.name for path in tmp_path.iterdir()] == ["in.edf"]


def test_numbers_kinds_and_a_model_agree_with_the_library():
    expected = unbraid.separate(unbraid.load("in.edf")).without([0, 3]).data
    assert main(["separate", "in.edf", "-o", "fit"]) == 0
    for choice in (
        ["--remove", "1,4"],
        ["--remove", "Hum, 4"],
        ["--model", "fit/model.npz", "--remove", "4 1"],
    ):
        assert main(["clean", "in.edf", *choice, "-o", "out.edf", "--overwrite"]) == 0
        cleaned = unbraid.load("out.edf")
        assert (abs(cleaned.data - expected) <= cleaned.resolution).all()


def test_a_batch_saves_each_recording_in_its_own_format(tmp_path):
    assert main(["batch", ".", "--task", "clean", "-o", "out"]) == 2
    assert main(["batch", ".", "--task", "clean", "--remove", "hum", "-o", "out"]) == 0
    assert main(["clean", "in.edf", "--remove", "1", "-o", "one.edf"]) == 0
    (folder,) = filter(Path.is_dir, (tmp_path / "out").iterdir())
    assert (folder / "cleaned.edf").read_bytes() == (tmp_path / "one.edf").read_bytes()
    assert json.loads((folder / "report.json").read_text())["removed"] == [1]


def test_what_the_format_cannot_keep_is_told(capsys):
    edf = edfio.read_edf("in.edf")
    edf.set_annotations([edfio.EdfAnnotation(1, None, "start")])
    edf.write("marked.edf")
    assert main(["clean", "marked.edf", "--remove", "1", "-o", "out.npy"]) == 0
    assert "out.npy cannot hold, and so lacks: 1 annotations." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--remove 0 -o out.edf", "count from 1 to 4"),
        ("--remove blink -o out.edf", "not 'blink'"),
        ("--remove 1", "go together"),
        ("-o out.edf", "go together"),
        ("--remove , -o out.edf", "names no component"),
        ("--remove reference -o out.edf", "needs --reference"),
        ("--model none.npz --seed 1", "cannot go with it"),
        ("--remove 1 -o in.edf --overwrite", "is an input"),
        ("--remove 1 -o out.png", "can be saved as .edf"),
        ("--channels a,z", "no channel 'z'"),
        ("--model none.npz", "does not exist"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, capsys, tmp_path):
    assert main(["clean", "in.edf", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["in.edf"]
