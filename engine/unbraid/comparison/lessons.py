"""The guided demos. Listing them imports no NumPy, so the window shows sooner."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from unbraid.comparison.settings import ComparisonSettings
from unbraid.demos.catalogue import Demo


@dataclass(frozen=True)
class Lesson(Demo):
    guide: str
    """What to watch."""
    rules: tuple[str, ...]
    scenes: Mapping[str, ComparisonSettings]
    """The settings of each of its runs, by name."""
    energy: str = "total"
    """Which energy to plot."""


_ROLLING = ComparisonSettings(friction=0.3, step=0.4, tol=1e-4, max_steps=300)
_COASTING = ComparisonSettings("most", friction=0.04, step=0.3, tol=1e-2, random_state=5)

LESSONS = [
    Lesson(
        "One unit, two components",
        "It rolls to the first principal component, or to the last.",
        "clouds:ellipsoid",
        "One unit rolls over the sphere, where a stronger shade is lower. Its potential is minus the "
        "output's variance, so it comes to rest on the first principal component; with the sign turned, on "
        "the last. Watch it overshoot and swing back, while friction takes the total energy H to zero.",
        ("splitting",),
        {
            "First component": replace(_ROLLING, potential="pca"),
            "Last component": replace(_ROLLING, potential="mca"),
        },
    ),
    Lesson(
        "The peakiest picture",
        "The most and the least kurtotic of three overlaid pictures.",
        "exposures:expose_pictures",
        "Three pictures are mixed, and one unit climbs or descends the kurtosis of its output. The flowers, "
        "mostly dark with a few bright spots, have the most. Watch the picture come clear: each time the "
        "unit swings through the answer, its kinetic energy K and the SIR peak together.",
        ("splitting",),
        {
            "Most kurtotic": replace(_ROLLING, potential="most", random_state=1),
            "Least kurtotic": replace(_ROLLING, potential="least", random_state=1),
        },
        energy="kinetic",
    ),
    Lesson(
        "Breaking the invariant",
        "Euler's steps leave the sphere. Geometric steps never do.",
        "clouds:ellipsoid",
        "Every rule should keep the unit's length at 1. Watch the orthonormality error: geodesic and "
        "splitting move by rotations and stay at rounding error, and taylor's near-rotations slip. Euler's "
        "straight steps leave the sphere at once. Oja's flow pulls them back for the first component, but "
        "throws them out for the last.",
        ("splitting", "taylor", "euler", "geodesic"),
        {
            "Last component": replace(_ROLLING, potential="mca"),
            "First component": replace(_ROLLING, potential="pca"),
        },
    ),
    Lesson(
        "Out of a local minimum",
        "Momentum clears a ridge that stops plain descent.",
        "clouds:crossed_arms",
        "The ground round the circle is the potential, with a shallow valley and a deep one. Geodesic "
        "descent stops in the first that it meets. The body, drawn above the ground by its kinetic energy, "
        "coasts over the ridge and settles in the deep one, where H is zero. With more friction it is "
        "trapped too.",
        ("splitting", "geodesic"),
        {"Light friction": _COASTING, "Heavy friction": replace(_COASTING, friction=1.0)},
    ),
]
