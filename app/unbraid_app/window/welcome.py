"""What an empty task shows: an invitation to drop files, and its demos."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from unbraid_app.window.recent import name_of
from unbraid_app.window.resources import APP_ICON
from unbraid_app.window.tab import Offer, Tab
from unbraid_app.window.widgets.basics import STRETCH, button, column, discard, label, row

MOST_RECENT = 3


class Welcome(QFrame):
    open_requested = Signal()
    reuse_requested = Signal()
    demo_requested = Signal(object)
    recent_requested = Signal(list)
    opener_requested = Signal(object)

    def __init__(self, tab: Tab) -> None:
        super().__init__()
        self.setProperty("role", "drop")
        icon = QLabel()
        icon.setPixmap(QIcon(str(APP_ICON)).pixmap(72, 72))
        lines = [icon, label(tab.invitation, "title"), label(tab.hint, "muted", wrap=True)]
        offer = label("Or watch a demo" if tab.demos else "", "muted")
        for line in (*lines, offer):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        width = min(260, 900 // max(len(tab.demos), 1))
        self.demo_buttons = [self._demo_button(demo, width) for demo in tab.demos]
        self.reuse = button("", self.reuse_requested.emit)
        self.reuse.hide()
        others = [
            button(each.title.replace("&", ""), partial(self.opener_requested.emit, each), icon=each.icon)
            for each in tab.openers
        ]
        files = button("Open files…", self.open_requested.emit, "primary", icon="open")
        opener = row(STRETCH, files, *others, self.reuse, STRETCH)
        self._recent = row(spacing=18)
        self.recent_buttons: list[QPushButton] = []
        demos = row(STRETCH, *self.demo_buttons, STRETCH, spacing=12)
        ways_in = column(opener, row(STRETCH, self._recent, STRETCH), 20, offer, demos, spacing=12)
        self.setLayout(column(STRETCH, *lines, 6, ways_in, STRETCH, spacing=12, margins=24))

    def offer_files(self, paths: Sequence[Path]) -> None:
        """Those that are open in another task."""
        self.reuse.setVisible(bool(paths))
        if paths:
            self.reuse.setText(f"Use {name_of(paths)} here")

    def offer_recent(self, groups: Sequence[Sequence[Path]]) -> None:
        discard(self.recent_buttons)
        self.recent_buttons = [self._recent_button(paths) for paths in groups[:MOST_RECENT]]
        for before, each in pairwise([self.reuse, *self.recent_buttons]):
            self._recent.addWidget(each)
            self.setTabOrder(before, each)

    def _recent_button(self, paths: Sequence[Path]) -> QPushButton:
        reopen = partial(self.recent_requested.emit, paths)
        link = button(name_of(paths), reopen, "link", icon="clock", tip=str(paths[0]))
        link.setMinimumWidth(80)
        return link

    def _demo_button(self, demo: Offer, width: int) -> QPushButton:
        card = button("", partial(self.demo_requested.emit, demo))
        card.setAccessibleName(demo.title)
        card.setAccessibleDescription(demo.description)
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        title = label(demo.title, "heading", wrap=True)
        description = label(demo.description, "muted", wrap=True)
        card.setLayout(column(title, description, STRETCH, spacing=4, margins=14))
        card.setFixedSize(width, 6 * self.fontMetrics().lineSpacing())
        return card
