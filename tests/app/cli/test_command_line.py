import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from unbraid import load
from unbraid.data.progress import Progress
from unbraid.files.sound.libsndfile import SoundWriter
from unbraid.separation.settings import SeparationSettings
from unbraid_app import __version__
from unbraid_app.cli import progress_bar
from unbraid_app.cli.parsing import commands
from unbraid_app.main import main

TRUTH = np.random.default_rng(0).laplace(size=(20_000, 2)) / 30


def unbraid(arguments):
    return main(arguments.split())


@pytest.fixture(autouse=True)
def recordings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("left.wav", TRUTH @ [1, 0.6], 8000)
    soundfile.write("right.wav", TRUTH @ [0.5, 1], 8000)


def test_separate_saves_the_sources_and_says_so(capsys):
    assert unbraid("separate left.wav -o out right.wav") == 0
    sources = load("out/source_01.wav", "out/source_02.wav").data
    assert np.abs(np.corrcoef(TRUTH.T, sources.T)[:2, 2:]).max(axis=1).min() > 0.99
    assert capsys.readouterr().out.startswith("Converged: 2 sources in 2 channels")


def test_a_trial_mixture_is_scored_against_its_sources(capsys):
    soundfile.write("truth.wav", TRUTH, 8000)
    assert main(["mix", "truth.wav", "-o", "mixed", "--matrix", "1 0; 0 1", "--snr", "20"]) == 0
    mixtures = "mixed/mixture_01.wav mixed/mixture_02.wav"
    assert unbraid(f"separate {mixtures} -o out --truth truth.wav --stability --no-refine") == 0
    report = json.loads(Path("out/report.json").read_text())
    assert report["settings"]["refine"] is False
    for source in report["sources"]:
        assert source["sdr_db"] == pytest.approx(20, abs=0.5)
        assert source["sir_db"] > 30
        assert source["stability"] > 0.9
    assert "SDR (dB)" in capsys.readouterr().out


def test_flags_reach_the_fit_and_the_export():
    assert unbraid("separate left.wav right.wav -o out --method PCA --components 1 --format npy") == 0
    assert np.load("out/sources.npy").shape == (len(TRUTH), 1)
    assert json.loads(Path("out/report.json").read_text())["method"] == "pca"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("separate left.wav gone.wav -o out", "gone.wav: the file does not exist"),
        ("separate left.wav -o out", "left.wav"),
        ("separate left.wav right.wav -o left.wav/out", "cannot write"),
        ("separate left.wav right.wav -o out --components 0", "--components must be"),
        ("separate left.wav right.wav -o out --format png", "cannot be saved as png"),
        ("separate left.wav right.wav -o out --method magic", "magic"),
        ("separate left.wav right.wav", "--output"),
        ("separate gone.wav -o out --method pca --quick", "--quick does not apply to the pca method"),
        ("separate left.wav right.wav -o out --flip 3", "no source 3: they count from 1 to 2"),
        ("separate left.wav right.wav -o out --components 1 --name 2=x", "no source 2"),
        ("separate left.wav right.wav -o out --truth left.wav", "left.wav: the true sources must be two"),
        ("mix left.wav right.wav -o out --matrix 1,2,3", "needs 2 numbers"),
        ("seperate left.wav -o out", "unbraid --help"),
    ],
)
def test_bad_input_gives_status_2_and_one_line(capsys, arguments, words):
    assert unbraid(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert not Path("out").exists()


def test_replacing_results_takes_overwrite_and_is_checked_before_the_fit(capsys, monkeypatch):
    arguments = "separate left.wav right.wav -o out"
    assert unbraid(arguments) == 0
    assert unbraid(f"{arguments} --overwrite") == 0
    monkeypatch.setattr("unbraid.separation.run.Separation", None)
    assert unbraid(arguments) == 2
    assert "--overwrite" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
def test_names_in_another_encoding():
    name = os.fsdecode(b"caf\xe9")
    soundfile.write("short.wav", TRUTH[:-5] @ [0.5, 1], 8000)
    Path("short.wav").rename(f"{name}.wav")
    assert unbraid(f"separate left.wav {name}.wav -o {name}") == 0
    assert json.loads(Path(name, "report.json").read_text())["input"]["channels"] == ["left", "caf?"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_or_a_kill_during_an_export_leaves_nothing(capsys, monkeypatch, stop):
    def interrupted(*_):
        signal.getsignal(stop)(stop, None)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background ignores it.
    monkeypatch.setattr(SoundWriter, "write", interrupted)
    assert unbraid("separate left.wav right.wav -o out") == 130
    assert capsys.readouterr().err == "unbraid: interrupted.\n"
    assert not Path("out").exists()


def test_files_without_a_command_go_to_the_window(monkeypatch):
    opened = []
    monkeypatch.setattr("unbraid_app.window.launch.launch", lambda paths: opened.append(paths) or 0)
    assert (main([]), main(["left.wav"])) == (0, 0)
    assert opened == [[], [Path("left.wav")]]


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        unbraid("--version")
    assert capsys.readouterr().out == f"unbraid {__version__}\n"


def test_help_lists_every_setting_without_importing_numpy_or_qt():
    command = [sys.executable, "-X", "importtime", "-m", "unbraid_app", "separate", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(setting.flag in done.stdout for setting in SeparationSettings.declared())
    assert "argparse" in done.stderr
    assert "numpy" not in done.stderr
    assert "PySide6" not in done.stderr


def test_a_long_job_shows_a_bar_on_standard_error(capsys, monkeypatch):
    def job():
        yield Progress("Working", 0.5)
        return "done"

    monkeypatch.setattr(progress_bar, "_TERMINAL_PACE", {"delay": 0, "mininterval": 0})
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert progress_bar.watch(job()) == "done"
    output = capsys.readouterr()
    assert (output.out, "Working  50%" in output.err) == ("", True)


@pytest.mark.parametrize("command", sorted(commands().keys() - {"self-test", "add-to-menu", "race"}))
def test_every_command_passes_the_reading_flags_on(command, capsys):
    given = {"batch": ".", "regress": "left.wav --target 1", "clean": "left.wav --remove 1"}
    assert unbraid(f"{command} {given.get(command, 'left.wav')} --span 50-60 -o out") == 2
    assert "the span 50-60 holds nothing" in capsys.readouterr().err
