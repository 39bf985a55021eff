from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter
from PySide6.QtPdf import QPdfDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu

from unbraid.data.errors import InputError
from unbraid_app.window.plots.saving import PLOT_FORMATS, save_plot


def rendered(path, size):
    if path.suffix == ".png":
        return QImage(path)
    if path.suffix == ".pdf":
        document = QPdfDocument()
        document.load(str(path))
        return document.render(0, size)
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    return image


def ink(image):
    """A blurred copy, in which lines of slightly different weight and place look alike."""
    grey = image.convertToFormat(QImage.Format.Format_RGB32).smoothScaled(32, 16)
    return np.frombuffer(grey.constBits(), np.uint8).astype(float).reshape(-1, 4)[:, :3].mean(axis=1)


@pytest.mark.parametrize("kind", PLOT_FORMATS)
def test_saved_plots_look_like_the_screen(separated, settle, tmp_path, kind):
    separated.panels.outputs.lanes.show_spectrograms(True)
    settle()
    for plot in (*separated.traces.plots, separated.panels.inputs.view, separated.panels.outputs.view):
        path = tmp_path / f"{plot.name}.{kind}"
        save_plot(plot, path)
        saved = rendered(path, QSize(plot.viewport().size()))
        assert np.corrcoef(ink(saved), ink(plot.viewport().grab().toImage()))[0, 1] > 0.8, plot.name


def test_svg_strokes_are_never_stretched(separated, tmp_path):
    """Many programs ignore non-scaling-stroke, and would fill the plot with one line's ink."""
    separated.replay.slider.setValue(1)
    for plot in (separated.traces.energy, separated.panels.outputs.view):
        save_plot(plot, tmp_path / "plot.svg")
        drawn = [
            g
            for g in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}g")
            if g.find("{*}path") is not None
        ]
        assert drawn
        assert all(g.get("transform").startswith("matrix(1,0,0,1,") for g in drawn)


def test_an_unknown_ending_is_refused(separated, tmp_path):
    with pytest.raises(InputError, match=r"plot\.doc"):
        save_plot(separated.traces.energy, tmp_path / "plot.doc")


def test_a_plots_menu_has_only_entries_that_work(separated):
    plot = separated.traces.energy
    plot.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint()))
    menu = plot.findChild(QMenu)
    assert [each.text() for each in menu.actions()] == ["Reset zoom", "Save plot…", "Save for a paper…"]
    assert not plot.plot.vb.menuEnabled()
    menu.close()


def test_the_save_dialog_adds_the_ending_of_the_chosen_format(separated, tmp_path):
    plot = separated.traces.energy
    plot.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint()))
    menu = plot.findChild(QMenu)
    menu.actions()[1].trigger()
    menu.close()
    dialog = plot.findChild(QFileDialog)
    assert not dialog.testOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.filterSelected.emit("PDF (*.pdf)")
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "energy"))
    dialog.accept()
    assert (tmp_path / "energy.pdf").read_bytes().startswith(b"%PDF")
