"""How a run went, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """What every result says of itself. `str` gives it as plain words.

    Attributes
    ----------
    headline : str
    details : sequence of str
        What was found and done, and what to try next.
    trusted : bool
        False if the run gives a reason not to rely on its result.
    """

    headline: str
    details: Sequence[str] = ()
    trusted: bool = True

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.details])
