"""Everything that a user can choose about a comparison."""

from dataclasses import dataclass
from typing import Literal

from unbraid.comparison.rules.catalogue import RULES, USUAL_RULES, read_rules
from unbraid.data.settings import SettingsRecord, seed_setting, setting
from unbraid.tasks.flags import Names
from unbraid.tasks.recipe import Files

PotentialName = Literal["ica", "kurtosis", "most", "least", "pca", "mca"]

LIVE_SETTINGS = ("mass", "friction", "step")
"""Those that can change during a run."""


@dataclass(frozen=True)
class ComparisonSettings(SettingsRecord):
    potential: PotentialName = setting(
        "ica",
        help="What the rules minimise. ica (log cosh) and kurtosis find independent sources; most and least find "
        "peaky or flat ones; pca finds the strongest directions and mca the weakest.",
    )
    mass: float = setting(
        1.0,
        limits=(0.001, 1000),
        help="How slowly a force moves W. At 1, the stiffest swing takes about 6 units of time.",
    )
    friction: float = setting(
        0.5, limits=(0, 1000), help="The rate at which a body loses speed. At 0 it swings for ever."
    )
    step: float = setting(
        0.4,
        limits=(0.0001, 1000),
        help="The time that one step covers. Longer steps arrive sooner, until the rule becomes unstable.",
    )
    n_components: int | None = setting(
        None,
        label="Outputs",
        flag="--components",
        advanced=True,
        limits=(1, 100_000),
        help="The number of columns of W. By default every source for ica and kurtosis, and otherwise one.",
    )
    tol: float = setting(
        1e-5,
        label="Tolerance",
        advanced=True,
        limits=(0, 1),
        help="A rule has settled when it is about this many radians from rest at a minimum.",
    )
    max_steps: int = setting(
        1000,
        label="Step limit",
        advanced=True,
        limits=(1, 100_000),
        help="Each rule stops after this many steps even if it has not settled.",
    )
    random_state: int = seed_setting("Chooses the starting position, which all the rules share.")


@dataclass(frozen=True)
class ComparisonOptions(SettingsRecord):
    rules: Names = setting(
        USUAL_RULES, help=f"Any of {', '.join(RULES)}; or all. Default: {', '.join(USUAL_RULES)}."
    )
    truth: Files = setting((), label="True sources", help="The true sources, if known.")

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", read_rules(self.rules))
