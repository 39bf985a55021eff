"""`unbraid self-test`: shows whether this installation works, by using it."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import chdir
from importlib import import_module
from tempfile import TemporaryDirectory

from unbraid.data.errors import InputError
from unbraid_app import error_log
from unbraid_app.self_test import PARTS, Check

SUMMARY = "Check this installation: run each job, each file format and the window."


def add_arguments(parser: ArgumentParser, arguments: Sequence[str]) -> None:
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of {', '.join(PARTS)}. Default: all.")


def run(options: Namespace) -> int:
    if unknown := [part for part in options.parts if part not in PARTS]:
        raise InputError(f"the self-test has no part {unknown[0]!r}; it has {', '.join(PARTS)}.")
    outcomes = [
        _passes(name, check)
        for part in PARTS
        if part in (options.parts or PARTS)
        for name, check in import_module(f"unbraid_app.self_test.{part}").checks()
    ]
    print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
    return int(not all(outcomes))


def _passes(name: str, check: Check) -> bool:
    started = time.perf_counter()
    with TemporaryDirectory(prefix="unbraid self-test ", ignore_cleanup_errors=True) as folder, chdir(folder):
        try:
            check()
        except Exception as error:
            print(f"FAILED  {name}\n{error_log.record(error)}", flush=True)
            return False
    print(f"ok      {name} ({time.perf_counter() - started:.1f} s)", flush=True)
    return True
