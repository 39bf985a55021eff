"""How a run went, in plain words."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from unbraid.data.verdict import Verdict
from unbraid_app.window.widgets.basics import STRETCH, button, column, label, row, scrolling, set_role

FOLDED_LINES = 3
MOST_LINES = 12


class VerdictView(QWidget):
    """It keeps one height, so that the plots hold still, until the user asks to see more."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = label(role="heading", wrap=True)
        self.details = label(role="muted", wrap=True)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.more = button("", self._toggle, "small")
        self._unfolded = False
        self._notes = scrolling(column(self.details, STRETCH, spacing=0))
        heading = row(self.headline, self.more, shares=[1])
        heading.addStrut(20)
        self.setLayout(column(heading, self._notes, spacing=2))
        self._fit()

    def say(self, verdict: Verdict) -> None:
        notes = verdict.details
        self.headline.setText(verdict.headline)
        self.details.setText("\n".join(f"• {note}" if len(notes) > 1 else note for note in notes))
        set_role(self.headline, "heading" if verdict.trusted else "warning")
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        self._fit()

    def _fit(self) -> None:
        needed = self.details.heightForWidth(
            self.width() - self._notes.verticalScrollBar().sizeHint().width()
        )
        folded, most = (
            self.fontMetrics().size(0, "\n".join("x" * lines)).height()
            for lines in (FOLDED_LINES, MOST_LINES)
        )
        self.more.setVisible(needed > folded)
        self.more.setText("Show less" if self._unfolded else "Show all")
        self._notes.setFixedHeight(max(folded, min(needed, most)) if self._unfolded else folded)
