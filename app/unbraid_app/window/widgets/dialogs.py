"""Questions and Save dialogs. None of them holds up the event loop."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def confirm(parent: QWidget, question: str, verb: str, on_yes: Callable[[], object]) -> None:
    """Ask before something that cannot be undone. Enter and Escape both decline."""
    ask(parent, question, {verb: on_yes}, default=False)


def ask(
    parent: QWidget, question: str, answers: Mapping[str, Callable[[], object]], default: bool = True
) -> None:
    """Cancel is always among the answers. With `default`, Enter gives the first of the others."""
    box = QMessageBox(
        QMessageBox.Icon.Question, "Unbraid", question, QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    for place, (verb, answer) in enumerate(answers.items()):
        is_default = default and not place
        role = QMessageBox.ButtonRole.AcceptRole if is_default else QMessageBox.ButtonRole.DestructiveRole
        made = box.addButton(verb, role)
        made.clicked.connect(lambda _=False, answer=answer: answer())
        if is_default:
            box.setDefaultButton(made)
    box.open()


def ask_where_to_save(
    parent: QWidget,
    title: str,
    suggested: Path,
    kinds: Mapping[str, str],
    then: Callable[[Path], object],
    confirm_overwrite: bool = False,
) -> None:
    """`kinds` gives the suffix of each named format, the default first.

    Without `confirm_overwrite`, asking is left to `then`, which may know of more files than the one named.
    """
    suffixes = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
    dialog = QFileDialog(parent, title, str(suggested.parent) if suggested.parent.parts else "")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not confirm_overwrite)
    dialog.setNameFilters(list(suffixes))
    # The dialog adds the suffix itself, so that it asks about the very file that would be replaced.
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(suggested.name)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
