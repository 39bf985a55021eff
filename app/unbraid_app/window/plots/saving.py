"""A plot as a PNG, SVG or PDF file, painted by Qt: pyqtgraph's own SVG exporter fails on current PySide6."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter, QResizeEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsView

from unbraid.data.errors import InputError
from unbraid.data.settings import SettingsRecord, setting
from unbraid.files.atomic import replacing
from unbraid_app.window.theme import THEME

MM_AN_INCH = 25.4
MOST_PIXELS = 100_000_000


@dataclass(frozen=True)
class FigureSettings(SettingsRecord):
    width: float | None = setting(
        None,
        label="Width (mm)",
        limits=(60, 500),
        help="A journal's column is about 85 mm wide and its page about 175. By default, as on the screen.",
    )
    height: float | None = setting(
        None,
        label="Height (mm)",
        limits=(30, 500),
        help="Lettering keeps its size whatever the figure's. By default, as on the screen.",
    )
    dpi: int = setting(
        192,
        label="Resolution (dpi)",
        limits=(72, 1200),
        help="Dots an inch in a PNG. Journals ask for 300 or more. SVG and PDF are sharp at any size.",
    )


_AS_ON_SCREEN = FigureSettings()


def save_plot(view: Any, path: Path, figure: FigureSettings = _AS_ON_SCREEN) -> None:
    """`view` is a `Canvas`. The suffix chooses the format."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in PLOT_FORMATS:
        raise InputError(f"{path.name}: a plot's name must end in .png, .svg or .pdf.")
    with replacing(path) as temporary:
        temporary.write_bytes(render_plot(view, kind, figure))


def render_plot(view: Any, kind: str, figure: FigureSettings = _AS_ON_SCREEN) -> bytes:
    """On white, whatever the theme."""
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    inches = QSizeF(
        figure.width / MM_AN_INCH if figure.width else view.width() / view.logicalDpiX(),
        figure.height / MM_AN_INCH if figure.height else view.height() / view.logicalDpiX(),
    )
    with THEME.on_paper(view.restyle), _for_print(view, (inches * view.logicalDpiX()).toSize()):
        _WRITERS[kind](view, content, inches, figure.dpi)
    return bytes(content.data().data())


@contextmanager
def _for_print(view: Any, size: QSize) -> Iterator[None]:
    """Lay the plot out at that size for a while, so that its lettering is neither shrunk nor stretched."""
    shown = view.size()
    try:
        view.set_printing(True)
        _lay_out(view, size)
        yield
    finally:
        view.set_printing(False)
        _lay_out(view, shown)


def _lay_out(view: Any, size: QSize) -> None:
    """At once, shown or not."""
    before = view.size()
    view.resize(size)
    for part in (view, view.viewport()):  # Qt holds these events back from a hidden widget.
        QApplication.sendEvent(part, QResizeEvent(size, before))
    for item in view.scene().items(Qt.SortOrder.AscendingOrder):
        if isinstance(item, pg.GraphicsLayout | pg.PlotItem):
            item.layout.activate()


def _write_png(view: QGraphicsView, content: QBuffer, inches: QSizeF, dpi: int) -> None:
    size = (inches * dpi).toSize()
    if size.width() * size.height() > MOST_PIXELS:
        raise InputError(
            f"A PNG of {size.width():,} x {size.height():,} pixels is too large. Choose fewer dpi, or PDF."
        )
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    image.setDevicePixelRatio(dpi / view.logicalDpiX())
    _paint(view, image)
    image.setDotsPerMeterX(dots := round(1000 * dpi / MM_AN_INCH))  # Set earlier, it would enlarge the text.
    image.setDotsPerMeterY(dots)
    QImageWriter(content, b"png").write(image)


def _write_svg(view: QGraphicsView, content: QBuffer, _inches: QSizeF, _dpi: int) -> None:
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default, SVG Tiny, cannot clip curves.
    drawing.setOutputDevice(content)
    drawing.setResolution(view.logicalDpiX())
    drawing.setSize(view.viewport().size())
    drawing.setViewBox(view.viewport().rect())
    drawing.setTitle(view.accessibleName())
    drawing.setDescription("")
    _paint(view, drawing)


def _write_pdf(view: QGraphicsView, content: QBuffer, inches: QSizeF, _dpi: int) -> None:
    document = QPdfWriter(content)
    document.setResolution(view.logicalDpiX())
    document.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    document.setPageMargins(QMarginsF())
    document.setTitle(view.accessibleName())
    _paint(view, document)


def _paint(view: QGraphicsView, device: QPaintDevice) -> None:
    area = view.viewport().rect()
    cursors = [item for item in view.items() if isinstance(item, pg.InfiniteLine) and item.isVisible()]
    with ExitStack() as restore, QPainter(device) as painter:
        for cursor in cursors:
            cursor.hide()
            restore.callback(cursor.show)
        painter.fillRect(area, view.backgroundBrush())
        view.scene().prepareForPaint()  # type: ignore[attr-defined]
        view.scene().render(painter, QRectF(area), view.mapToScene(area).boundingRect())


_WRITERS: dict[str, Callable[[QGraphicsView, QBuffer, QSizeF, int], None]] = {
    "png": _write_png,
    "svg": _write_svg,
    "pdf": _write_pdf,
}
PLOT_FORMATS = tuple(_WRITERS)
