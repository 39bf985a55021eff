"""The name and the buttons beside each visible channel."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QGraphicsSimpleTextItem, QPushButton, QWidget

from unbraid_app.window.plots.canvas import Canvas
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import discard, explained, row, tooltip

BUTTON_WIDTH = 46
TICK_WIDTH = 68
_MEANINGS = {
    "Play": "Listen. Play on another channel takes over at the same moment.",
    "Flip": "Turn it upside down, or a negative into a positive. The export follows.",
    "Skip": "Leave this channel out of the next fit.",
    "Remove": "Take this source out of the recording.",
}


class Tick(str):
    """A command that is a box to tick, instead of a button."""


def strip_width(commands: Sequence[str]) -> int:
    """The room that a caption's buttons need."""
    return sum(4 + (TICK_WIDTH if isinstance(command, Tick) else BUTTON_WIDTH) for command in commands)


class Caption:
    """The name is part of the plot and is saved with it; the buttons float above and are not."""

    def __init__(
        self, canvas: Canvas, commands: Sequence[str], on_command: Callable[[str, int], None]
    ) -> None:
        self.channel = 0
        self._on_command = on_command
        self.text = QGraphicsSimpleTextItem()  # Unlike pyqtgraph's labels, this never reads HTML.
        self.text.setFont(canvas.small_font)
        self.text.setZValue(-1)  # Drawn later, Qt's SVG writer would leave it inside the plot's clip.
        canvas.scene().addItem(self.text)
        self.buttons = {command: self._button(command) for command in commands}
        self.strip = QWidget(canvas)
        self.strip.setLayout(row(*self.buttons.values(), spacing=4))
        self.strip.adjustSize()

    def show(self, channel: int, name: str, width: float, name_at: QPointF, buttons_at: QPointF) -> None:
        self.channel = channel
        metrics = QFontMetrics(self.text.font())
        self.text.setText(
            metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideMiddle, int(width))
        )
        self.text.setToolTip(tooltip(name))
        self.text.setBrush(QColor(THEME.colours.text))
        self.text.setPos(name_at)
        self.strip.move(buttons_at.toPoint())
        self.strip.show()
        for command, each in self.buttons.items():
            each.setAccessibleName(f"{command} {name}")

    def remove(self) -> None:
        self.text.scene().removeItem(self.text)
        discard([self.strip])

    def _button(self, command: str) -> QAbstractButton:
        made = QCheckBox(str(command)) if isinstance(command, Tick) else QPushButton(command)
        explained(made, _MEANINGS[command])
        made.setProperty("role", "small")
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setFixedWidth(strip_width([command]) - 4)
        made.clicked.connect(lambda: self._on_command(str(command), self.channel))
        return made
