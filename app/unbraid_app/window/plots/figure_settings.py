"""The size and resolution at which plots are saved."""

from dataclasses import dataclass

from unbraid.data.settings import SettingsRecord, setting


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
