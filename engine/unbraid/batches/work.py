"""One mixture of a batch, from its files to its results. This may run in another process or machine."""

import json
import logging
import os
import time
from collections.abc import Generator, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from unbraid.batches.items import BatchItem
from unbraid.batches.summary import BatchRow, RowStatus
from unbraid.compute.threads import keeping_to, single_threaded_blas
from unbraid.data.errors import InputError
from unbraid.data.progress import finish
from unbraid.data.state import plain
from unbraid.files.atomic import ResultsExist
from unbraid.files.checksums import quick_checksum
from unbraid.files.failures import cause_of, check_readable
from unbraid.files.format_1 import projects as format_1
from unbraid.files.naming import as_text
from unbraid.files.results.records import REPORT, WEB_PAGE, model_file, read_report
from unbraid.tasks.destination import Destination
from unbraid.tasks.listing import recipe_for, task_named
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.result import heads_of

_SECONDS_BETWEEN_LOOKS = 0.1


def work_on(item: BatchItem, recipe: Recipe, destination: Destination, cores: int, lease: Path) -> BatchRow:
    """Gives up, leaving nothing behind, once `lease` is gone: that is how any executor's worker is stopped."""
    looked = float("-inf")

    def check_lease(_: object = None) -> None:
        nonlocal looked
        if time.monotonic() - looked > _SECONDS_BETWEEN_LOOKS:
            looked = time.monotonic()
            if not lease.exists():
                raise InputError("The batch was stopped, or its worker cannot see the results folder.")

    try:
        check_lease()
        own = replace(destination, path=item.results, is_free=not os.path.lexists(item.results))
        job = _bring_up_to_date(item, replace(recipe, files=item.paths), own)
        with keeping_to(cores), single_threaded_blas:
            return finish(job, check_lease)
    except ResultsExist:
        return BatchRow(
            item.name, item.results, "outdated", "Its folder holds other results, which were kept."
        )
    except Exception as error:
        return failure(item, error)


def failure(item: BatchItem, error: BaseException) -> BatchRow:
    if isinstance(error, InputError):
        message = str(error).replace(f"{item.paths[0].parent}{os.sep}", "")
    elif isinstance(error, MemoryError):
        message = "There was not enough memory. Work on fewer files at once."
    else:
        logging.getLogger("unbraid").error("Unexpected error", exc_info=error)
        message = f"Something went wrong ({type(error).__name__}: {cause_of(Exception(error))})."
    return BatchRow(item.name, item.results, "failed", as_text(" ".join(message.split())))


def _bring_up_to_date(
    item: BatchItem, recipe: Recipe, destination: Destination
) -> Generator[object, None, BatchRow]:
    started = time.perf_counter()
    # Taken before reading, so that a file which is still being written is never recorded as done.
    models = map(model_file, recipe.models.values())
    origin: dict[str, Any] = {
        "inputs": _checksums([*recipe.paths, *models]),
        "choices": _choices(recipe) | {"format": destination.format},
    }
    if "batch" in (earlier := read_report(item.results / REPORT)):
        if not (change := _change(earlier, origin, recipe, destination)):
            return _row(item, "kept", earlier)
        if not destination.overwrite:
            return replace(
                _row(item, "outdated", earlier), message=f"{change} Its earlier results were kept."
            )

    task = task_named(recipe.task)
    run = task((yield from task.read(recipe)), recipe.settings, recipe.options)
    origin["companions"] = _checksums(
        path for each in heads_of(run.inputs).values() for path in each.storage.companions
    )
    with run.saving_to(destination):
        result = yield from run.steps()
        origin["seconds"] = round(time.perf_counter() - started, 3)
        yield from result.export(destination, {"batch": origin})
    return _row(item, "done", read_report(item.results / REPORT))


def _choices(recipe: Recipe) -> dict[str, Any]:
    """All that shapes the results, as report.json gives it back. Files count by their checksums instead."""
    own = plain(recipe.settings, as_text) | plain(recipe.without_files().options, as_text)
    reading = {
        name + " to read" * (name in own): each for name, each in plain(recipe.reading, as_text).items()
    }
    return dict(json.loads(json.dumps(own | reading | dict.fromkeys(recipe.models))))


def _checksums(paths: Iterable[Path]) -> dict[str, str]:
    checksums = {}
    for path in paths:
        check_readable(path)
        checksums[as_text(path.name)] = quick_checksum(path)
    return checksums


def _change(earlier: dict[str, Any], origin: dict[str, Any], recipe: Recipe, destination: Destination) -> str:
    """Why the earlier results are not those that would be made now, or nothing if they are."""
    if earlier["task"] != recipe.task:
        return f"The task has changed from {earlier['task']}."
    before = earlier["batch"]
    companions = _checksums(recipe.files[0].with_name(name) for name in before["companions"])
    if (origin["inputs"], companions) != (before["inputs"], before["companions"]):
        return "The input has changed."
    # A setting that is newer than those results had its default.
    choices = _choices(recipe_for(recipe.task)) | format_1.settings(before["choices"])
    if others := [name for name, value in origin["choices"].items() if choices[name] != value]:
        return f"The settings have changed ({', '.join(others)})."
    names = [*earlier["files"], *[WEB_PAGE] * destination.report]
    if missing := [name for name in names if not (destination.path / name).exists()]:
        return f"{missing[0]} is missing."
    return ""


def _row(item: BatchItem, status: RowStatus, report: dict[str, Any]) -> BatchRow:
    codes = ["untrusted"] * (not report.get("trusted", True)) + [each["code"] for each in report["findings"]]
    return BatchRow(
        item.name,
        item.results,
        status,
        message=report["verdict"].partition("\n")[0],
        channels=len(report["input"]["channels"] or ()) or None,
        sources=len(report.get("sources", ())) or None,
        method=report.get("method", ""),
        converged=report.get("converged"),
        seconds=report["batch"]["seconds"],
        findings=tuple(dict.fromkeys(codes)),
    )
