"""A table to read, and not to edit."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

MOST_ROWS = 1000


class Figures(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)  # Or Tab would never leave the table.
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 5)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.setStyleSheet("QTableView::item, QHeaderView::section { padding-right: 6px; }")
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def show_rows(self, table: Sequence[Sequence[str]]) -> None:
        """The first row has the titles."""
        header, *rows = table or [[]]
        self.clearContents()
        self.setRowCount(min(MOST_ROWS, len(rows)))
        self.setColumnCount(len(header))
        self.setHorizontalHeaderLabels(header)
        for down, cells in enumerate(rows[:MOST_ROWS]):
            for across, cell in enumerate(cells):
                self.setItem(down, across, QTableWidgetItem(cell))
