import json

import numpy as np
import pytest
import soundfile

from unbraid import load
from unbraid_app.main import main


def command(*arguments):
    return main([str(each) for each in arguments])


def write(path, rows, header="Date;=a;b;Sales"):
    path.write_text("\n".join([header, *rows]))
    return path


@pytest.fixture
def rows():
    X = np.random.default_rng(0).normal(size=(60, 2)).round(4)
    days = np.datetime64("2020-01-01") + np.arange(60)
    lines = [
        f"{day};{a};{b};{0.3 * a + 0.7 * b:.4f}".replace(".", ",")
        for day, (a, b) in zip(days, X, strict=True)
    ]
    lines[5] = lines[5].rpartition(";")[0] + ";"
    return lines


def test_a_saved_model_carries_on_as_if_it_had_never_stopped(tmp_path, rows, capsys):
    whole, first, rest = (tmp_path / name for name in ("whole", "first", "rest"))
    assert (
        command("regress", write(tmp_path / "a.csv", rows), "--target", "sales", "-o", whole, "--compare")
        == 0
    )
    assert "Nothing was learned from 1 of 60 rows" in capsys.readouterr().out
    assert command("regress", write(tmp_path / "b.csv", rows[:40]), "--target", "Sales", "-o", first) == 0
    assert (
        command("regress", write(tmp_path / "c.csv", rows[40:]), "--model", first / "model.npz", "-o", rest)
        == 0
    )
    lines = (whole / "predictions.csv").read_text().splitlines()
    assert lines[0] == "Date,target,prediction,residual"
    assert (rest / "predictions.csv").read_text().splitlines()[1:] == lines[41:]
    assert (whole / "weights.csv").read_text().startswith("Date,'=a,b")
    assert json.loads((whole / "report.json").read_text())["weights"]["b"] == pytest.approx(0.7, abs=0.01)
    assert len((whole / "comparison.csv").read_text().splitlines()) == 8


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--target", "Sale"], "no column of numbers is named 'Sale'; there is Sales"),
        (["--target", "Date"], "labels the rows"),
        (["--target", "b", "--method", "lms", "--step", "50"], "a.csv: lms diverged"),
        (["--model", "absent.npz"], "absent.npz"),
        ([], "--target is required"),
    ],
)
def test_bad_input_gets_one_line_and_no_folder(tmp_path, rows, capsys, flags, words):
    assert command("regress", write(tmp_path / "a.csv", rows), "-o", tmp_path / "out", *flags) == 2
    assert words in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_proportions_and_cancel(tmp_path, rows):
    assert command("proportions", write(tmp_path / "a.csv", rows), "-o", tmp_path / "shares") == 0
    np.testing.assert_allclose(
        load(tmp_path / "shares" / "proportions.csv").data[0, :2], [0.3, 0.7], atol=1e-3
    )
    sent = np.random.default_rng(0).normal(size=16_000) / 10
    soundfile.write(tmp_path / "pair.wav", np.column_stack([sent, np.pad(sent, (40, 0))[:-40] / 2]), 8000)
    assert command("cancel", tmp_path / "pair.wav", "-o", tmp_path / "clean") == 0
    assert load(tmp_path / "clean" / "cleaned.wav").data.std() < 0.002


def test_the_race_needs_no_files(tmp_path, capsys):
    assert command("race", "--excess", "0.3", "-o", tmp_path) == 0
    assert "Samples needed" in capsys.readouterr().out
    curves = load(tmp_path / "curves.csv")
    assert curves.names == ["gg", "eg", "sg"]
    assert curves.data[4000:].mean(axis=0) == pytest.approx([0.3] * 3, rel=0.1)
