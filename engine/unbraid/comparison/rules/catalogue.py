"""The rules by name. Listing them imports no NumPy, so that `--help` is quick."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from unbraid.data.errors import InputError


class RuleTraits(NamedTuple):
    description: str
    coasts: bool = False
    """Whether it can pass through a minimum, so that it has settled only once it is also at rest."""
    full: bool = False
    """Whether it holds a p x p matrix."""


RULES = {
    "auto": RuleTraits(
        "The self-tuning body that Separate uses. It chooses its own inertia, friction and step."
    ),
    "full": RuleTraits(
        "The rigid body with its whole p x p angular velocity and the exact exponential.",
        coasts=True,
        full=True,
    ),
    "taylor": RuleTraits(
        "The full rigid body, with the exponential's series cut after its square term.",
        coasts=True,
        full=True,
    ),
    "splitting": RuleTraits(
        "The body's reduced, p x m equations, by friction, kick, drift, kick and friction.", coasts=True
    ),
    "lie-euler": RuleTraits(
        "The body's reduced, p x m equations: an exact turn, and an Euler step of the velocity.", coasts=True
    ),
    "euler": RuleTraits("Plain Euler steps along Oja's flow, with nothing to keep W orthonormal."),
    "geodesic": RuleTraits("Steepest descent along the manifold's geodesics, without momentum."),
    "projection": RuleTraits("A straight step downhill, then back to the nearest orthonormal W."),
    "lagrange": RuleTraits("Straight steps, with multipliers that cancel the force off the manifold."),
    "fixed-point": RuleTraits("FastICA's iteration; for pca and mca, the power method. It has no step."),
}
USUAL_RULES = ("auto", "splitting", "lie-euler", "euler", "geodesic", "fixed-point")


def read_rules(rules: str | Iterable[str]) -> tuple[str, ...]:
    """Names in a list, or in one text with commas or spaces between. "all" stands for every rule."""
    text = rules if isinstance(rules, str) else " ".join(map(str, rules))
    names = re.findall(r"[^\s,;]+", text.lower().replace("_", "-"))
    for name in names:
        if name not in (*RULES, "all"):
            raise InputError(f"There is no rule called {name!r}: choose from {', '.join(RULES)}, or all.")
    if not names:
        raise InputError("Choose at least one rule to run.")
    return tuple(RULES if "all" in names else dict.fromkeys(names))
