"""Shares a folder's mixtures among workers, and gathers what becomes of them."""

import os
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from unbraid.batches.items import BatchItem, find_items
from unbraid.batches.pools import pool_for
from unbraid.batches.settings import BatchSettings
from unbraid.batches.summary import SUMMARY, BatchRow, BatchSummary, is_summary, write_summary
from unbraid.batches.work import failure, work_on
from unbraid.compute import threads
from unbraid.data.errors import InputError
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Progress, finish
from unbraid.data.settings import takes_settings
from unbraid.data.state import state_of
from unbraid.files.atomic import ResultsExist
from unbraid.files.results.folder import ResultsFolder
from unbraid.files.settings import ReadingSettings
from unbraid.tasks.destination import Destination
from unbraid.tasks.listing import task_named
from unbraid.tasks.recipe import Recipe

_MOST_BYTES_AT_ONCE = 1 << 29
"""Of input files. A fit takes several times its file's size in memory."""
_SECONDS_BETWEEN_REPORTS = 0.05


@takes_settings(BatchSettings, ReadingSettings, rest=True)
def batch(
    folder: PathName,
    output: PathName,
    *,
    task: str = "separate",
    executor: Executor | None = None,
    progress: Callable[[BatchRow], object] | None = None,
    format: str | None = None,
    overwrite: bool = False,
    report: bool = False,
    **settings: Any,
) -> BatchSummary:
    """Run a task on each recording in a folder, unless that was done before.

    Parameters
    ----------
    folder, output : path
        Each recording in `folder` gets a folder of results in `output`, and a row in its summary.csv.
    task : str, default="separate"
        The name of any subcommand that reads files, such as "clean", "track" or "regress".
    executor : concurrent.futures.Executor, optional
        Such as a Dask client's. Its workers must see both folders under the same paths. By default, threads.
    progress : callable, optional
        It is given each row as that is settled.
    format : str, optional
        How to save the results.
    overwrite : bool, default=False
        Replace outdated results.
    report : bool, default=False
        Also write a report.html for each.
    {settings}
    **settings
        Those of the task's own function, and of its result's `save`. True sources are given as paths, and
        `remove` and `matrix` as text.

    Returns
    -------
    BatchSummary
        Its `rows` give each recording's `name`, `status`, `message` and folder of `results`.

    Examples
    --------
    >>> import os, numpy as np, unbraid
    >>> os.mkdir("study")
    >>> np.save("study/ann.npy", np.random.default_rng(0).laplace(size=(2000, 2)) @ [[1, 0.5], [0.3, 1]])
    >>> unbraid.batch("study", "results")
    <BatchSummary: 1 done.>
    """
    declared = task_named(task)
    options, chosen = declared.options.taken_from(settings), declared.settings.taken_from(settings)
    reading, choice = ReadingSettings.taken_from(settings), BatchSettings.taken_from(settings)
    if settings:
        raise InputError(f"A batch of {task} has no setting {min(settings)!r}.")
    chosen.check_use()
    recipe = Recipe(task, chosen, options.from_values(state_of(options)), reading=reading)
    job = run_batch(
        as_path(folder), Destination(as_path(output), format, overwrite, report), recipe, choice, executor
    )
    return finish(job, lambda row: progress(row) if progress and isinstance(row, BatchRow) else None)


def run_batch(
    folder: Path,
    destination: Destination,
    recipe: Recipe,
    settings: BatchSettings,
    executor: Executor | None = None,
    *,
    may_spawn: bool = False,
) -> Generator[Progress | BatchRow, None, BatchSummary]:
    """`batch`, as a job. If it is dropped, the finished results and their rows of the table stay."""
    yield Progress("Looking for recordings", 0)
    task, output = task_named(recipe.task), destination.path.resolve()
    if not task.files:
        raise InputError(f"{recipe.task} reads no files, so it has no batch.")
    task.check_recipe(recipe, is_saved=True)
    recipe.settings.check_use()
    task.check_recipe(recipe, is_saved=True)
    format = destination.format and destination.format_among(task.formats)
    destination, recipe = replace(destination, format=format), recipe.with_paths(Path.resolve)
    endings = {ending for kind in task.endings().values() for ending in kind}
    items, table = find_items(folder.resolve(), output, settings, endings), output / SUMMARY
    for model in recipe.models.values():
        if any(model.is_relative_to(item.results) for item in items):
            raise InputError(
                f"{model}: this batch would replace its own model; choose another folder for the results."
            )
    if os.path.lexists(table) and not (destination.overwrite or is_summary(table)):
        raise ResultsExist(f"{output}: results already exist there ({SUMMARY}, edited or not from a batch).")
    sizes = {item: item.size for item in items}
    affordable = max(1, _MOST_BYTES_AT_ONCE // max(1, *sizes.values()))
    workers = min(len(items), settings.at_once or min(threads.CORES, affordable))
    cores = 1 if executor else max(1, threads.CORES // workers)
    untouched = [size for item, size in sizes.items() if not os.path.lexists(item.results)]
    home = ResultsFolder(output, [SUMMARY], [], overwrite=True)
    home.check()
    rows: dict[BatchItem, BatchRow] = {}
    started: dict[Future[BatchRow], BatchItem] = {}
    ended: SimpleQueue[Future[BatchRow]] = SimpleQueue()

    def record() -> None:
        for future, item in started.items():
            if item not in rows and future.done() and not future.cancelled():
                with suppress(Exception):
                    rows.update({item: row} if (row := future.result()).ok else {})
        if rows:
            write_summary(table, [rows[item] for item in items if item in rows])

    with ExitStack() as ending:  # In reverse: cancel what waits, stop what runs, wait for that, and record.
        ending.callback(record)
        executor = executor or ending.enter_context(pool_for(untouched, workers, may_spawn))
        lease = ending.enter_context(home.scratch_folder())
        ending.callback(lambda: [future.cancel() for future in started])
        for item in sorted(items, key=sizes.__getitem__, reverse=True):  # No large one is left to the end.
            started[future := executor.submit(work_on, item, recipe, destination, cores, lease)] = item
            future.add_done_callback(ended.put)
        while len(rows) < len(items):
            yield Progress(f"{len(rows):,} of {len(items):,} done", len(rows) / len(items))
            with suppress(Empty):
                item = started[future := ended.get(timeout=_SECONDS_BETWEEN_REPORTS)]
                rows[item] = _row_of(future, item)
                yield rows[item]
    return BatchSummary([rows[item] for item in items], table)


def _row_of(future: Future[BatchRow], item: BatchItem) -> BatchRow:
    try:
        return future.result()
    except Exception as error:  # The worker itself was lost.
        return failure(item, error)
