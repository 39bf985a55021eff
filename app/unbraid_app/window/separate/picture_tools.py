"""What only pictures have: a region to learn from, and a mosaic to split. The form holds both."""

from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit

from unbraid.data.mixture import Mixture
from unbraid.separation.screening.regions import may_be_mosaic
from unbraid.separation.settings import SeparationSettings
from unbraid_app.window.plots.panel import ChannelPanel
from unbraid_app.window.widgets.basics import button
from unbraid_app.window.widgets.settings_form import SettingsForm

MOSAIC_OFFER = (
    "If it is a polarisation camera's raw frame, press Split the mosaic to get its four pictures. "
    "Otherwise open it together with other pictures of the same scene."
)


class PictureTools(QObject):
    mosaic_toggled = Signal(bool)

    def __init__(self, panel: ChannelPanel, form: SettingsForm[SeparationSettings]) -> None:
        super().__init__(panel)
        region, mosaic = form.editor("region", QLineEdit), form.editor("mosaic", QCheckBox)
        self._region, self._mosaic, self._grid = region, mosaic, panel.pictures
        region.setPlaceholderText("all")
        tip = "Learn from one rectangle only. The whole picture is still separated."
        self.select = button("", self._select_or_clear, "small", tip=tip)
        self.split = button("Split the mosaic", mosaic.click, "small")
        self.split.setToolTip(mosaic.toolTip())
        for each in (self.split, self.select):
            panel.header.addWidget(each)
        mosaic.clicked.connect(self.mosaic_toggled)
        self._grid.selected.connect(self._take_region)
        region.textChanged.connect(self._follow_region)

    def start_over(self, loaded: Mixture, split: bool) -> None:
        self._mosaic.setChecked(split)
        self._mosaic.setEnabled(may_be_mosaic(loaded))
        self.split.setVisible(may_be_mosaic(loaded) and not split)
        self._region.setEnabled(loaded.kind == "pictures")
        self.select.setVisible(loaded.kind == "pictures" and (split or loaded.channels > 1))
        self._region.clear()
        self._follow_region()

    def _select_or_clear(self) -> None:
        if self._region.text() or self._grid.selecting:
            self._region.clear()
            self._follow_region()
        else:
            self._grid.set_selecting(True)
            self.select.setText("Drag on a picture (or cancel)")

    def _take_region(self, region: QRect) -> None:
        self._region.setText(f"{region.x()}, {region.y()}, {region.width()}, {region.height()}")
        self._grid.outline(region)

    def _follow_region(self) -> None:
        self._grid.set_selecting(False)
        self._grid.outline(QRect())
        self.select.setText("Clear the region" if self._region.text() else "Select a region")
