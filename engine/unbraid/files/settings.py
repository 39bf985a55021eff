"""Everything that a user can choose about how files are read."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from unbraid.data.settings import SettingsRecord, setting

if TYPE_CHECKING:
    from unbraid.data.mixture import Mixture


@dataclass(frozen=True)
class ReadingSettings(SettingsRecord):
    variable: str | None = setting(
        None, help="Which array of a MAT or NPZ file to read. By default, the largest."
    )
    swap_axes: bool = setting(
        False, help="Take what was read as channels for samples, and the samples for channels."
    )
    rate: float | None = setting(
        None,
        label="Rate (Hz)",
        limits=(1e-9, 1e12),
        help="Samples a second, in place of what the file says. Nothing is resampled.",
    )
    channels: str | None = setting(
        None,
        help="The channels to use, by name or number, such as Fp1,Fp2,5-8. Cleaning keeps the others unchanged.",
    )
    span: str | None = setting(
        None,
        help="The part to read, in seconds (in samples if there is no rate), such as 10-62.5 or 1:30-end.",
    )
    positions: str | None = setting(
        None, help="A file of electrode positions. By default, those in the recording or of standard names."
    )

    @property
    def of_time(self) -> "ReadingSettings":
        """For other files that run in step with these, but have channels of their own."""
        return ReadingSettings(rate=self.rate, span=self.span)


def options_for(mixture: "Mixture") -> list[str]:
    """The names of the settings that can apply to it."""
    applies = {
        "variable": len(mixture.storage.variables) > 1,
        "swap_axes": mixture.kind == "signals" and not (mixture.start or mixture.annotations),
        "rate": not mixture.picture_shape,
        "channels": True,
        "span": not mixture.picture_shape,
        "positions": mixture.kind == "signals",
    }
    return [name for name, does in applies.items() if does]
