"""The surface under every plot: themed, free of pyqtgraph's menus, and able to save itself."""

import html
from pathlib import Path
from typing import Any, ClassVar

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from unbraid_app.window.plots.saving import PLOT_FORMATS, FigureSettings, save_plot
from unbraid_app.window.theme import THEME
from unbraid_app.window.widgets.basics import column
from unbraid_app.window.widgets.dialogs import ask_where_to_save
from unbraid_app.window.widgets.settings_dialog import SettingsDialog
from unbraid_app.window.widgets.settings_form import SettingsForm

AXIS_PX = 32
"""The height of a bottom axis with its label."""
PAN_SHARE = 0.2
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class FigureDialog(SettingsDialog):
    _last: ClassVar[FigureSettings] = FigureSettings(width=85, height=60, dpi=600)
    """A paper's figures mostly share one size."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Save for a paper", SettingsForm(FigureSettings), width=340)
        self.form.show_settings(self._last)
        self.arrange("Save…", self.form)
        self.chosen.connect(self._remember)

    def _remember(self, figure: FigureSettings) -> None:
        FigureDialog._last = figure


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Subclasses colour their items in `restyle`, and call it once they have made them."""

    failed = Signal(Exception)
    resized = Signal()
    """For subclasses, whose own `resizeEvent` pyqtgraph would call before they are made."""
    printing = False
    """Whether it is laid out for a saved figure just now."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.plain_font = QFont(self.font())
        self.plain_font.setFamily(self.fontInfo().family())  # In an SVG, Qt's aliases name no font.
        self.small_font = QFont(self.plain_font)
        self.small_font.setPixelSize(11)
        self._axes: list[Any] = []
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # Dropped files go to the window.
        self.viewport().setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Spares repainting the card.
        self.ci.setContentsMargins(0, 0, 0, 0)
        self._ring = QFrame()
        self._ring.setProperty("role", "ring")
        self._ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._ring.hide()
        self.setLayout(column(self._ring))
        THEME.changed.connect(self.restyle)

    def add_plot(self) -> Any:
        plot = self.addPlot(enableMenu=False)
        plot.hideButtons()
        plot.disableAutoRange()
        for side in ("left", "bottom"):
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=self.small_font, maxTickLevel=1, maxTextLevel=1, tickLength=3)
            axis.label.setFont(self.small_font)
            # Drawn later, Qt's SVG writer would clip it with the curves.
            axis.setZValue(plot.vb.zValue() - 1)
            self._axes.append(axis)
        plot.getAxis("bottom").setHeight(AXIS_PX)
        return plot

    def add_heading(self) -> Any:
        heading = self.addLabel(justify="left")
        heading.item.setFont(self.plain_font)
        heading.setMinimumWidth(0)
        self.nextRow()
        self.ci.setSpacing(0)
        return heading

    def restyle(self) -> None:
        self.setBackground(THEME.colours.surface)
        self._pen_axes()

    def set_printing(self, printing: bool) -> None:
        self.printing = printing
        self._pen_axes()

    def _pen_axes(self) -> None:
        """A cosmetic pen is one dot wide, which at a printer's resolution is too thin to see."""
        colour = THEME.colours.muted if self.printing else THEME.colours.faint
        for axis in self._axes:
            axis.setPen(colour, cosmetic=not self.printing)
            axis.setTextPen(THEME.colours.muted)  # `setPen` recolours the label too.

    def reset_zoom(self) -> None:
        """Show everything."""

    def zoom_by(self, factor: float) -> None:
        """Show `factor` times as much, about the middle."""

    def pan_by(self, across: float, down: float) -> None:
        """Move the view, by shares of what it shows."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom_by(0.5)
            case Qt.Key.Key_Minus:
                self.zoom_by(2)
            case Qt.Key.Key_Home:
                self.reset_zoom()
            case Qt.Key.Key_Left:
                self.pan_by(-PAN_SHARE, 0)
            case Qt.Key.Key_Right:
                self.pan_by(PAN_SHARE, 0)
            case Qt.Key.Key_Up:
                self.pan_by(0, -PAN_SHARE)
            case Qt.Key.Key_Down:
                self.pan_by(0, PAN_SHARE)
            case _:
                event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._ring.setVisible(event.reason() in _BY_KEYBOARD)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._ring.hide()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab leaves the plot, instead of going through the items of its scene."""
        return bool(QWidget.focusNextPrevChild(self, forward))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.addAction("Reset zoom", self.reset_zoom)
        menu.addAction("Save plot…", lambda: self._save_as(FigureSettings()))
        menu.addAction("Save for a paper…", self._ask_size)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(event.globalPos())

    def _ask_size(self) -> None:
        dialog = FigureDialog(self)
        dialog.chosen.connect(self._save_as)
        dialog.open()

    def _save_as(self, figure: FigureSettings) -> None:
        def save(path: Path) -> None:
            try:
                save_plot(self, path, figure)
            except ValueError as error:
                self.failed.emit(error)

        kinds = {kind.upper(): f".{kind}" for kind in PLOT_FORMATS}
        suggested = Path(f"{self.name.lower()}-plot")
        ask_where_to_save(self, "Save plot", suggested, kinds, save, confirm_overwrite=True)


def bold(title: str) -> str:
    return f"<b style='color: {THEME.colours.text}'>{html.escape(title)}</b>"
