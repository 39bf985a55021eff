"""A result's web page on its own, without its other files."""

from pathlib import Path
from typing import Any

from unbraid.data.paths import PathName
from unbraid.data.progress import finish
from unbraid.files.results.folder import ResultsFolder
from unbraid.tasks.result import TaskResult, input_paths


def save_report(result: TaskResult, path: PathName, *, overwrite: bool = False, **extras: Any) -> None:
    """Write one HTML file that needs no other. `extras`, such as `truth`, are those of the result's `save`."""
    result, path = finish(result.adding(**extras)), Path(path)
    with ResultsFolder(path.parent, [path.name], input_paths(result.origins), overwrite).staging() as staged:
        finish(result.write_page(staged / path.name, result.record()))
