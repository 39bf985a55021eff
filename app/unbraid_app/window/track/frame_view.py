"""A video's frame, background and foreground, side by side."""

from collections.abc import Sequence

import pyqtgraph as pg

from unbraid.data.arrays import Array
from unbraid.views.frames import LAYER_TITLES
from unbraid_app.window.plots.canvas import Canvas, bold


class FrameView(Canvas):
    def __init__(self) -> None:
        super().__init__("Frames")
        self._headings = [self.addLabel(row=0, col=place) for place in range(len(LAYER_TITLES))]
        self.images = [pg.ImageItem(axisOrder="row-major") for _ in LAYER_TITLES]
        for place, image in enumerate(self.images):
            box = self.addViewBox(
                1, place, invertY=True, lockAspect=True, enableMenu=False, enableMouse=False, defaultPadding=0
            )
            box.addItem(image)
            self.ci.layout.setColumnPreferredWidth(place, 1000)
        self.restyle()

    def show_shades(self, pictures: Sequence[Array]) -> None:
        """8-bit pictures, in the order of the titles. The places beyond them are emptied."""
        for image, picture in zip(self.images, pictures, strict=False):
            image.setImage(picture, levels=(0, 255))
        for image in self.images[len(pictures) :]:
            image.clear()

    def restyle(self) -> None:
        super().restyle()
        for heading, title in zip(self._headings, LAYER_TITLES, strict=True):
            heading.item.setFont(self.font())
            heading.setText(bold(title))
