"""The demos that an empty window offers. Listing them imports no NumPy, so the window shows sooner."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Demo:
    title: str
    description: str
    maker: str
    """Where in this package its function is. That is imported on first use."""

    def make(self) -> Any:
        """The mixture, and any true sources as samples x sources."""
        return resolve_name(f"{__package__}.{self.maker}")()


@dataclass(frozen=True)
class MovingDemo(Demo):
    """In place of the true sources, it makes what gives the mixing at a sample, as sources x channels."""

    settings: dict[str, Any]


DEMOS = [
    Demo("A small band", "Melody, bass, drums and organ, heard by four microphones.", "band:record_band"),
    Demo("An echoing room", "Two synthetic talkers at once, heard by two microphones.", "room:record_room"),
    Demo(
        "Triple exposure",
        "A sunset, stained glass and flowers, in three overlays.",
        "exposures:expose_pictures",
    ),
]
MOVING_DEMOS = [
    MovingDemo(
        "A turning subspace",
        "Four signals in 32 channels turn steadily, and jump at 12 s.",
        "motion:turn_subspace",
        {"n_components": 4},
    ),
    MovingDemo(
        "Two moving players",
        "A guitar and an organ circle a stereo microphone.",
        "motion:move_players",
        {"method": "ica"},
    ),
]
