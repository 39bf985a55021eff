"""What the Help menu shows."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from unbraid_app import __version__
from unbraid_app.window.resources import NOTICES
from unbraid_app.window.widgets.basics import STRETCH, button, card, column, row
from unbraid_app.window.widgets.figures import Figures

_TERMS = "Free software under the MIT licence, with no warranty."
_BUNDLE_TERMS = (
    "This program includes Qt, FFmpeg and more, and as a whole may be shared under the GNU GPL, version 3."
)
_OTHER_KEYS = (
    ("Go to the next control, or back", "Tab, Shift+Tab"),
    ("Press a button, or tick a box", "Space"),
    ("In a plot: pan, and scroll the channels", "Arrows"),
    ("In a plot: zoom, or show everything", "+, -, Home"),
    ("In a plot: save it", "Menu key"),
)


def show_about(window: QWidget) -> None:
    text = [f"Unbraid {__version__}", "Separates mixed sound, pictures and sensor recordings.", _TERMS]
    if NOTICES.exists():
        text.append(f"{_BUNDLE_TERMS} The licences of all its parts are in {NOTICES}")
    QMessageBox.about(window, "About Unbraid", "\n\n".join(text))


class KeysDialog(QDialog):
    """Made from the menus themselves, so it lists what works just now."""

    def __init__(self, window: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(460, 600)
        native = QKeySequence.SequenceFormat.NativeText
        keys = [(each.iconText().rstrip("…"), each.shortcut().toString(native)) for each in actions]
        self.table = Figures("Shortcuts")
        self.table.show_rows([("To", "Press"), *(each for each in keys if each[1]), *_OTHER_KEYS])
        self.table.horizontalHeader().setStretchLastSection(True)
        close = row(STRETCH, button("Close", self.reject))
        self.setLayout(column(card(self.table), close, margins=12))
