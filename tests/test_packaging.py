"""The Linux download's launcher around a small program, and the licence audit."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest

import notices
import single_file
from unbraid_app.self_test import modules

needs_zstd = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("zstd"), reason="needs Linux and zstd"
)


@pytest.fixture
def pack(tmp_path):
    def packed(version):
        program = tmp_path / "unbraid" / "unbraid"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f'#!/bin/sh\necho "{version} $1"\nread -r _\nexit 7\n')
        program.chmod(0o755)
        single_file.pack(program.parent, version, download := tmp_path / f"é {version}.run")
        return download

    return packed


@pytest.fixture
def programs(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my cache, été"))
    return Path(os.environ["XDG_CACHE_HOME"], "unbraid", "programs")


def start(download):
    return subprocess.run([download, "a b"], input="", capture_output=True, text=True)


@needs_zstd
def test_first_starts_at_once_share_one_copy_and_get_their_arguments_and_status(pack, programs):
    with ThreadPoolExecutor() as threads:
        ends = list(threads.map(start, [pack("1")] * 4))
    assert {(end.returncode, end.stdout, end.stderr) for end in ends} == {(7, "1 a b\n", "")}
    assert len(list(programs.iterdir())) == 1


@needs_zstd
def test_an_earlier_version_is_removed_unless_it_is_running(pack, programs):
    with subprocess.Popen([pack("1")], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        start(pack("2"))
        assert sorted(path.name[0] for path in programs.iterdir()) == ["1", "2"]
    start(pack("3"))
    assert [path.name[0] for path in programs.iterdir()] == ["3"]


@needs_zstd
@pytest.mark.parametrize(("ending", "words"), [(b"", "incomplete"), (b"\1\2\3\4", "damaged")])
def test_a_bad_download_is_refused_and_leaves_nothing(pack, programs, ending, words):
    download = pack("1")
    download.write_bytes(download.read_bytes()[:-4] + ending)
    end = start(download)
    assert (end.returncode, end.stdout) == (1, "")
    assert words in end.stderr
    assert not list(programs.iterdir())


def test_the_audit_finds_gpl_parts_and_names_what_it_does_not_know():
    files = [
        "av.libs/libx264-3d1f.so.165",
        "Qt/lib/libQt6Charts.so.6",
        "av.libs/libfdk-aac.so.2",
        "av/_core.so",
    ]
    rows, unknown = notices.audited_libraries(map(Path, files))
    assert rows["x264"][1].startswith("GPL")
    assert unknown == {"libQt6Charts.so.6", "libfdk-aac.so.2"}


@pytest.mark.parametrize(
    ("absent", "frozen", "fails"), [("pandas", 0, 0), ("sklearn", 1, 0), ("sklearn", 0, 1)]
)
def test_the_self_test_asks_only_for_libraries_that_should_be_there(absent, frozen, fails, monkeypatch):
    def import_module(name):
        if name == "unbraid.data.estimator":
            raise ModuleNotFoundError(name=absent)

    monkeypatch.setattr(modules, "import_module", import_module)
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    ((_, check),) = modules.checks()
    with pytest.raises(ModuleNotFoundError) if fails else nullcontext():
        check()
