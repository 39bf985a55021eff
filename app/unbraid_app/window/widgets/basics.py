"""Short ways to make Qt's plain parts. Qt reads text as HTML unless told not to; these tell it."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from unbraid_app.window.icons import set_icon

STRETCH = None
Part = QWidget | QLayout | int | None
"""A widget, a layout, a gap in pixels, or `STRETCH`."""
Control = TypeVar("Control", bound=QWidget)
Margins = int | tuple[int, int, int, int]


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles are defined in the style sheet."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Tooltips have no plain mode, so the text is escaped. Being HTML also makes a long one wrap."""
    return f"<qt>{html.escape(text)}</qt>"


def explained(control: Control, tip: str, name: str = "") -> Control:
    """Give it a tooltip, which screen readers also get, and a name if it shows no words of its own."""
    control.setToolTip(tooltip(tip))
    control.setAccessibleDescription(tip)
    if name:
        control.setAccessibleName(name)
    return control


def button(
    text: str, on_click: Callable[[], object], role: str = "", *, icon: str = "", tip: str = ""
) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", role)
    set_icon(made, icon)
    if tip:
        explained(made, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def narrow_choice() -> QComboBox:
    """One that long entries do not widen."""
    box = QComboBox(minimumContentsLength=6, maxVisibleItems=20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def check_box(text: str, tip: str) -> QCheckBox:
    return explained(QCheckBox(text), tip)


def action(
    parent: QObject,
    text: str,
    on_trigger: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    *,
    icon: str = "",
    tip: str = "",
    checkable: bool = False,
) -> QAction:
    made = QAction(text, parent, checkable=checkable)
    made.setWhatsThis(tip)
    set_icon(made, icon)
    made.setShortcut(QKeySequence(keys))
    made.triggered.connect(lambda: on_trigger())
    return made


class ActionButton(QPushButton):
    """A button that is worded, pictured, enabled and shown as its action is."""

    def __init__(self, source: QAction, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._source = source
        self.clicked.connect(source.trigger)
        source.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setText(self._source.text().replace("&", ""))
        set_icon(self, self._source.property("icon_name"))
        self.setEnabled(self._source.isEnabled())
        self.setCheckable(self._source.isCheckable())
        self.setChecked(self._source.isChecked())
        keys = self._source.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        if tip := " ".join(filter(None, [self._source.whatsThis(), keys and f"({keys})"])):
            explained(self, tip)
        if self.parent() or not self._source.isVisible():  # Shown with no parent, it would be a window.
            self.setVisible(self._source.isVisible())


def row(*parts: Part, spacing: int = 8, margins: Margins = 0, shares: Sequence[int] = ()) -> QBoxLayout:
    """The first parts divide the spare room between them by `shares`."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins, shares)


def column(*parts: Part, spacing: int = 8, margins: Margins = 0, shares: Sequence[int] = ()) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins, shares)


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")


def card(*parts: Part, margins: Margins = 6) -> Card:
    made = Card()
    made.setLayout(column(*parts, margins=margins))
    return made


def stack(*widgets: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for each in widgets:
        made.addWidget(each)
    return made


def discard(widgets: Iterable[QWidget]) -> None:
    for each in widgets:
        each.hide()
        each.deleteLater()


def beside_plot(plots: Sequence[QWidget], *parts: Part) -> QBoxLayout:
    """Plots that share the width, then a narrow column of words and controls."""
    side = holder(column(*parts, margins=4))
    side.setFixedWidth(250)
    return row(*plots, side, margins=(6, 4, 4, 4))


def scrolling(layout: QLayout) -> QScrollArea:
    """An area that scrolls down when `layout` does not fit."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


def _box(
    direction: QBoxLayout.Direction,
    parts: tuple[Part, ...],
    spacing: int,
    margins: Margins,
    shares: Sequence[int],
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    for place, share in enumerate(shares):
        box.setStretch(place, share)
    return box
