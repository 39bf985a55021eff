"""The settings that methods share. Each method adds its own to these."""

from dataclasses import dataclass

from unbraid.data.settings import SettingsRecord, seed_setting, setting


@dataclass(frozen=True)
class SharedSettings(SettingsRecord):
    method: str = setting("auto", help="How to separate.")
    n_components: int | None = setting(
        None,
        label="Sources",
        flag="--components",
        limits=(1, 100_000),
        help="How many sources to find. By default, as many as stand above the noise.",
    )
    screen: bool = setting(
        True,
        label="Screen the data",
        advanced=True,
        help="Keep gaps, glitches, drift and sensor noise out of the fit, and align pictures.",
    )
    region: str | None = setting(
        None,
        advanced=True,
        help="For pictures: learn from this rectangle only, given as left, top, width, height in pixels.",
    )
    skip_channels: str | None = setting(
        None,
        advanced=True,
        help="Channels to leave out of the fit and keep as they are, by name or number, such as T7,12.",
    )
    skip_spans: str | None = setting(
        None,
        advanced=True,
        help="Spans to leave out of the fit, in seconds, such as 0-5,61.5-70. They are still unmixed.",
    )
    mosaic: bool = setting(
        False,
        label="Split a mosaic",
        advanced=True,
        help="Split the 2 x 2 mosaic of a polarisation camera's raw picture into four channels.",
    )
    tol: float | None = setting(
        None,
        label="Tolerance",
        advanced=True,
        limits=(1e-12, 1),
        help="The fit ends when no torque is larger than this. By default, when more steps would not help.",
    )
    max_steps: int = setting(
        2000,
        label="Step limit",
        advanced=True,
        limits=(1, 1_000_000),
        help="The fit stops after this many steps even if it has not settled.",
    )
    random_state: int = seed_setting("Chooses the starting position. The same seed gives the same result.")
