"""Decides which task gets the files that were dropped."""

from collections.abc import Sequence
from pathlib import Path

from unbraid.data.progress import Job, Progress
from unbraid_app.window.tab import FileKind, Tab

FEWEST_FRAMES = 10
"""Fewer pictures than this are views of one scene, and no film."""


def route(
    tasks: Sequence[Tab], front: int, is_picked: bool, paths: Sequence[Path]
) -> Job[tuple[int, FileKind]]:
    """The task in front keeps them if it can use them, unless another claims them and the user picked none."""
    kind = yield from _kind_of(paths)
    willing = [place for place, task in enumerate(tasks) if kind not in task.declines]
    if not (is_picked and front in willing):
        for place in willing:
            if (claims := tasks[place].claims) and (yield from claims(paths)):
                return place, kind
    return (front if front in willing or not willing else willing[0]), kind


def _kind_of(paths: Sequence[Path]) -> Job[FileKind]:
    yield Progress("Opening", 0)
    from unbraid.files.loading import FILE_KINDS
    from unbraid.files.results.records import task_of_model
    from unbraid.files.streaming import VIDEO_SUFFIXES, are_footage

    endings = {path.suffix.lower() for path in paths}
    pictures = endings.intersection(FILE_KINDS["Pictures"])
    if "separate" in map(task_of_model, paths):
        return FileKind.SEPARATION_MODEL
    if endings == pictures or all(path.is_dir() for path in paths):
        is_stack = len(paths) == 1 and not endings.isdisjoint({".tif", ".tiff"})
        return FileKind.FRAMES if is_stack or not pictures or len(paths) >= FEWEST_FRAMES else FileKind.STILLS
    if (yield from are_footage(paths)):
        return FileKind.SILENT_VIDEO
    if endings <= {*VIDEO_SUFFIXES, *FILE_KINDS["EDF and BDF recordings"], *FILE_KINDS["EEGLAB datasets"]}:
        return FileKind.RECORDING
    if len(paths) > 1 and (pictures or ".mat" in endings):
        from unbraid.regression.purpose import are_for_regression

        if (yield from are_for_regression(paths)):
            return FileKind.SCENE
    is_read = all(any(ending in known for known in FILE_KINDS.values()) for ending in endings)
    return FileKind.SIGNALS if is_read else FileKind.UNKNOWN
