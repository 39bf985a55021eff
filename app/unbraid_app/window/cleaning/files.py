"""The cleaning view's two dealings with files: a model that comes in, and the cleaned recording that goes out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.files.saving import Saved, suffixes_for
from unbraid_app.window.exporter import Exporter
from unbraid_app.window.tab import Page


def ask_for_model(page: QWidget, mixture: Mixture, then: Callable[[Path], None]) -> None:
    if name := QFileDialog.getOpenFileName(
        page, "Apply a saved model", str(_folder(mixture)), "Models (*.npz)"
    )[0]:
        then(Path(name))


def ask_to_save(
    page: Page, exporter: Exporter, mixture: Mixture, save: Callable[[Path, bool], Job[Saved]]
) -> None:
    """`save` takes the file, and whether to overwrite it."""

    def report(saved: Saved) -> None:
        done = f"Saved {saved.paths[0]}" + (f" and {len(saved.paths) - 1} more" if saved.paths[1:] else "")
        page.status.say(done)
        if saved.notes:
            page.status.show_problem(" ".join([f"{done}.", *saved.notes]))

    suffixes = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in suffixes_for(mixture)}
    own = next(iter(suffixes.values()))
    dialog = QFileDialog(page, "Save the cleaned recording", str(_folder(mixture)))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The exporter asks instead: it knows of every file that a format writes, and which are inputs.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(own)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(f"{mixture.paths[0].stem if mixture.paths else 'recording'} cleaned{own}")
    dialog.fileSelected.connect(lambda name: exporter.write(partial(save, Path(name)), report))
    dialog.open()


def _folder(mixture: Mixture) -> Path:
    return mixture.paths[0].parent if mixture.paths else Path.home()
