"""A dialog that asks for one settings record."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from unbraid.data.errors import InputError
from unbraid_app.window.widgets.basics import STRETCH, Part, button, column, label, row
from unbraid_app.window.widgets.settings_form import SettingsForm


class SettingsDialog(QDialog):
    """A mistake leaves it open, with what was typed."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget, title: str, form: SettingsForm[Any], width: int = 460) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(width)
        self.form, self.problem = form, label(role="warning", wrap=True)
        self.problem.hide()

    def arrange(self, verb: str, *parts: Part, aside: tuple[QWidget, ...] = (), icon: str = "") -> None:
        """`parts` include the form. `aside` are buttons for the bottom left."""
        self.yes = button(verb, self.accept, "primary", icon=icon)
        buttons = row(*aside, STRETCH, button("Cancel", self.reject), self.yes)
        self.setLayout(column(*parts, self.problem, buttons, spacing=10, margins=16))
        self.yes.setDefault(True)

    def accept(self) -> None:
        try:
            choice = self._choice()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        super().accept()
        self.chosen.emit(choice)

    def _choice(self) -> Any:
        """Raises `InputError` for a mistake."""
        return self.form.settings()
