"""What a user can choose about a cleaning, besides the settings of its fit."""

from dataclasses import dataclass
from pathlib import Path

from unbraid.data.errors import InputError
from unbraid.data.selection import items_of, numbers_in
from unbraid.data.settings import SettingsRecord, setting

KINDS = ("eye", "heart", "hum", "muscle", "reference")


@dataclass(frozen=True)
class CleaningOptions(SettingsRecord):
    remove: str | None = setting(
        None,
        metavar="LIST",
        help="Components from 1, such as 1,4 or 5-8, or all those suggested as eye, heart, hum, muscle or "
        "reference. Without this, the suggestions are listed and nothing is saved.",
    )
    reference: str | None = setting(
        None,
        metavar="CHANNEL",
        help="Also suggest what is like this channel.",
    )
    saved_model: Path | None = setting(
        None,
        flag="--model",
        help="A model.npz from `unbraid separate`, to use in place of a new fit. Channels are matched by name.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if "reference" in self.kinds and not self.reference:
            raise InputError("--remove reference needs --reference CHANNEL.")

    @property
    def items(self) -> list[str]:
        """The numbers, ranges and kinds in `remove`."""
        return items_of(",".join((self.remove or "").lower().replace(" - ", "-").split()))

    @property
    def kinds(self) -> list[str]:
        return [item for item in self.items if item in KINDS]

    def numbered(self, count: int) -> set[int]:
        """The places that `remove` gives by number, among `count` components."""
        chosen: set[int] = set()
        for item in self.items:
            if item not in KINDS:
                if not (numbers := numbers_in(item, count, "component")):
                    raise InputError(
                        f"--remove takes numbers such as 1,4 or kinds such as eye, not {item!r}."
                    )
                chosen.update(numbers)
        return chosen
