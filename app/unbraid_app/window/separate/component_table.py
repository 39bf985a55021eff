"""A row of facts for each component."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from unbraid.separation.judging.components import COLUMNS, ComponentFacts, as_words
from unbraid_app.window.widgets.basics import column, tooltip


class ComponentTable(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.cells = QTableWidget()
        self.cells.setShowGrid(False)
        self.cells.setTabKeyNavigation(False)
        self.cells.setWordWrap(False)
        self.cells.setAccessibleName("Components")
        self.cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.cells.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.cells.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.cells.verticalHeader().hide()
        self.cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 6)
        self.setLayout(column(self.cells, margins=6))

    def clear(self) -> None:
        self.cells.setRowCount(0)

    def show_facts(self, facts: ComponentFacts) -> None:
        titles, *rows = as_words(facts)
        self.cells.setColumnCount(len(titles))
        self.cells.setRowCount(len(rows))
        meanings = ["Its number in the Sources panel and in file names.", *(COLUMNS[key][2] for key in facts)]
        for place, (title, meaning) in enumerate(zip(titles, meanings, strict=True)):
            heading = QTableWidgetItem(title)
            heading.setToolTip(tooltip(meaning))
            self.cells.setHorizontalHeaderItem(place, heading)
            for index, words in enumerate(rows):
                cell = QTableWidgetItem(words[place])
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.cells.setItem(index, place, cell)
