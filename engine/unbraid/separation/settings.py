"""Everything that a user can choose about a separation: the settings of all the methods, in one record."""

from collections.abc import Callable
from dataclasses import make_dataclass
from operator import attrgetter
from typing import Any, Literal

from unbraid.data.errors import InputError
from unbraid.data.settings import Setting, setting
from unbraid.separation.methods.registry import METHODS
from unbraid.separation.methods.settings import SharedSettings

_HELP = "; ".join(f"{name} {method.summary}" for name, method in METHODS.items())
_METHOD = setting("auto", label="Method", flag="--method", help=f"{_HELP}. auto chooses from the data.")
_RECORDS: dict[type, None] = dict.fromkeys([SharedSettings, *(method.record for method in METHODS.values())])
_Composed: Any = make_dataclass(
    "_Composed",
    [("method", Literal[("auto", *METHODS)], _METHOD)],
    bases=tuple(reversed(_RECORDS)),
    frozen=True,
)


class SeparationSettings(_Composed):  # type: ignore[misc]
    """Any combination can be held, since saved runs may have it. `check_use` refuses one for a new run."""

    @property
    def named_method(self) -> str | None:
        """The one that was asked for, by its name or by one of its own settings."""
        if self.method != "auto":
            return str(self.method)
        changed = self.changed.keys()
        return next((name for name, method in METHODS.items() if changed & method.implied_by), None)

    def unused_by(self, method: str) -> list[Setting]:
        """Those that were changed from their defaults, and do not apply to it."""
        changed = self.changed
        return [
            each for each in self.declared() if each.name in changed and not METHODS[method].uses(each.name)
        ]

    def check_use(self, name_of: Callable[[Setting], str] = attrgetter("name")) -> None:
        if self.method != "auto" and (unused := self.unused_by(self.method)):
            users = " or ".join(name for name, method in METHODS.items() if method.uses(unused[0].name))
            raise InputError(
                f"{name_of(unused[0])} does not apply to the {self.method} method, only to {users}."
            )
