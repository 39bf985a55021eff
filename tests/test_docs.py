"""Runs the manual's examples, each page in a folder of made-up files with the names that the manual uses."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from PIL import Image
from scipy.io import savemat

import unbraid
from unbraid.separation.settings import SeparationSettings
from unbraid_app.cli.parsing import commands
from unbraid_app.main import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SCRIPT = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^    unbraid ((?!self-test|add-to-menu)[a-z]+ .*?)(?:  .*)?$", re.MULTILINE)


def pages_with(pattern):
    found = [page for page in PAGES if pattern.search(page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def table(name, header, values):
    np.savetxt(name, values, delimiter=",", header=header, comments="")


@pytest.fixture
def example_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    sources = random.laplace(size=(24_000, 4)) * np.repeat(random.uniform(size=(30, 4)), 800, axis=0) / 30
    mixed = sources @ (np.eye(4) + 0.5)
    pair = sources[:, :2] @ [[1, 0.5], [0.6, 1]]
    sounds = {"left": pair[:, 0], "right": pair[:, 1], "voice": sources[:, 0], "guitar": sources[:, 1]}
    sounds |= {"mix": pair, "talkers": pair, "array": mixed, "speaker": sources[:, 0], "mic": pair[:, 0]}
    for name, values in sounds.items():
        soundfile.write(f"{name}.wav", values, 8000)
    for name in ("sensors", "more"):
        np.save(name, np.hstack([mixed, random.normal(size=mixed.shape) / 100]))
    table("sensors.csv", "a,b,c,d", mixed[:3000])
    table("load.csv", "a,b,Load", np.c_[pair, pair.mean(axis=1)][:300])

    spectra = random.uniform(size=(40, 3))
    table(
        "spectra.csv",
        "fructose,lactose,ribose,sample",
        np.c_[spectra, spectra.mean(axis=1) + random.random(40) / 9],
    )
    savemat("scene.mat", {"cube": random.dirichlet(np.ones(3), (12, 10)) @ spectra.T})

    layers = np.kron(random.uniform(size=(3, 16, 16)), np.ones((4, 4))).T @ (np.eye(3) + 0.5)
    Path("scenes/one").mkdir(parents=True)
    for number in range(3):
        for folder in (".", "scenes/one"):
            Image.fromarray(np.uint8(100 * layers[..., number])).save(f"{folder}/shot{number + 1}.png")
    return random


@pytest.fixture
def example_recordings(example_files):
    """Those that take longer to make, and that only commands use."""
    eeg = unbraid.Mixture(example_files.laplace(size=(4000, 20)) @ example_files.normal(size=(20, 20)), 250)
    eeg.data += np.outer(np.sin(np.arange(4000) * 2 * np.pi / 5), example_files.normal(size=20))
    eeg.names[0] = "T7"
    Path("study").mkdir()
    for name in ("eeg.edf", "day2.edf", "study/night.edf"):
        unbraid.save(eeg, name)
    unbraid.separate(unbraid.load("eeg.edf")).save("day1")
    with av.open("corridor.avi", "w") as film:
        track = film.add_stream("mpeg4", 25, width=32, height=32)
        for frame in example_files.integers(256, size=(60, 32, 32), dtype=np.uint8):
            film.mux(track.encode(av.VideoFrame.from_ndarray(frame, "gray")))
        film.mux(track.encode())


@pages_with(SCRIPT)
@pytest.mark.usefixtures("example_files", "qapp")
def test_python_examples_run(page):
    for script in SCRIPT.findall(page.read_text("utf-8")):
        exec(compile(script, page.name, "exec"), {})


@pages_with(COMMAND)
@pytest.mark.usefixtures("example_recordings", "qapp")
def test_commands_run(page):
    for command in COMMAND.findall(page.read_text("utf-8")):
        assert main([*shlex.split(command), "--overwrite"]) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if section:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert section in [re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings]


def test_the_reference_pages_are_complete():
    library, listed = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("library.md", "command-line.md")
    )
    names = [*unbraid.__all__, *(field.name for field in fields(SeparationSettings))]
    assert [name for name in names if name != "Result" and not re.search(rf"[`.]{name}\b", library)] == []
    assert [name for name in commands() if f"`unbraid {name}" not in listed] == []
