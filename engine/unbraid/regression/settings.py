"""Everything that a user can choose about a regression."""

from dataclasses import dataclass
from typing import Literal

from unbraid.data.settings import SettingsRecord, setting

Method = Literal["auto", "gg", "eg", "sg", "lms", "nlms", "rls"]
Constraint = Literal["auto", "simplex", "none"]


@dataclass(frozen=True)
class RegressionSettings(SettingsRecord):
    method: Method = setting(
        "auto",
        help="auto needs no step size. gg (geometric gradient), eg (exponentiated gradient) and sg (projected "
        "gradient) learn a blend; lms, nlms and rls learn free weights.",
    )
    constraint: Constraint = setting(
        "auto",
        help="simplex keeps the weights a blend, at least 0 and summing to 1; none leaves them free; auto goes "
        "by the method, and the auto method tries both.",
    )
    step: float | None = setting(
        None,
        advanced=True,
        limits=(0, 10**30),
        help="How far each row moves the weights; for gg at most 1. By default it suits the data's scale.",
    )
    implicit: bool = setting(
        False, advanced=True, help="Take implicit steps, which are stable at any size (gg, lms and nlms)."
    )
    intercept: bool = setting(
        False,
        advanced=True,
        help="Also learn a constant, where the weights are free. The auto method always does.",
    )
    forgetting: float = setting(
        0.999,
        advanced=True,
        limits=(0.5, 1),
        help="For rls, the share of its memory that it keeps at each row.",
    )


@dataclass(frozen=True)
class ProportionSettings(SettingsRecord):
    baseline: Literal["auto", "constant", "none"] = setting(
        "auto",
        help="Whether each measurement sits on a constant of its own. auto allows one except in pictures.",
    )


@dataclass(frozen=True)
class EchoSettings(SettingsRecord):
    length: float = setting(
        200.0,
        label="Length (ms)",
        limits=(1, 2000),
        help="How many milliseconds the echo rings for, which sets the number of the filter's taps.",
    )
    alignment: Literal["auto", "none"] = setting(
        "auto",
        advanced=True,
        help="auto finds and corrects the delay between the files, and the drift between their clocks.",
    )


@dataclass(frozen=True)
class RaceSettings(SettingsRecord):
    truth: Literal["sparse", "dense"] = setting(
        "sparse", help="Whether 3 of the 20 true weights are above 0, or all."
    )
    trials: int = setting(
        100,
        limits=(1, 1_000_000),
        help="Each target is the mean of this many draws from the true weights. Fewer mean more noise.",
    )
    excess: float = setting(
        0.05,
        label="Steady error",
        limits=(0.005, 1),
        help="Each step is tuned until the squared error settles this share of the noise above the noise.",
    )
    seed: int = setting(0, advanced=True, limits=(0, 2**31 - 1), help="Chooses the random data.")
