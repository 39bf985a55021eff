"""The table of a comparison, in numbers and in words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from unbraid.comparison.trace import RuleStatus, RuleTrace
from unbraid.data.findings import listing
from unbraid.data.verdict import Verdict

HEADINGS = ("Rule", "Outcome", "Steps", "Time", "Final H", "Orth. error", "SIR")
_SAME_MINIMUM = 1e-4  # of 1 + |U|


class RuleSummary(NamedTuple):
    """Where one rule has got to."""

    rule: str
    outcome: RuleStatus
    steps: int
    seconds: float
    potential: float
    """U."""
    total: float
    """H = K + U - U*. Off the manifold it can be negative."""
    orthonormality: float
    sir: float
    """In dB; NaN where the true sources are unknown."""

    def in_words(self) -> list[str]:
        return [
            self.rule,
            self.outcome.value,
            f"{self.steps:,}",
            f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.9995 else f"{self.seconds:,.2f} s",
            f"{self.total:.1e}",
            f"{self.orthonormality:.1e}",
            "-" if math.isnan(self.sir) else f"{self.sir:.1f} dB",
        ]


def summary_of(rule: str, trace: RuleTrace, floor: float) -> RuleSummary:
    last = {name: float(values[-1]) for name, values in trace.measures.items()}
    shown = {name: last[name] for name in ("seconds", "potential", "orthonormality", "sir")}
    total = last["kinetic"] + last["potential"] - floor
    return RuleSummary(rule, trace.outcome, int(last["step"]), total=total, **shown)


def verdict_on(table: Sequence[RuleSummary], slack: float, notes: Sequence[str]) -> Verdict:
    """Who reached the lowest minimum first, then each other kind of ending. `slack` is the H left at rest."""
    settled = [each for each in table if each.outcome is RuleStatus.SETTLED]
    lowest = [each for each in settled if each.total < slack + _SAME_MINIMUM * (1 + abs(each.potential))]
    headline = "No rule has settled at the lowest minimum."
    if lowest:
        rule, _, steps, time, *_ = min(lowest, key=lambda each: each.seconds).in_words()
        verb = "Soonest to settle" if len(lowest) > 1 else "Settled"
        headline = f"{verb} at the lowest minimum: {rule}, in {steps} steps and {time}."
    groups = {"Settled higher up": [each for each in settled if each not in lowest]}
    for outcome, words in _ENDINGS.items():
        groups[words] = [each for each in table if each.outcome is outcome]
    named = {words: listing(each.rule for each in group) for words, group in groups.items() if group}
    endings = [f"{words}: {rules}." for words, rules in named.items()]
    return Verdict(headline, [*endings, *notes], bool(lowest) and not groups[_ENDINGS[RuleStatus.UNFINISHED]])


_ENDINGS = {
    RuleStatus.DIVERGED: "Diverged",
    RuleStatus.OFF_MANIFOLD: "Ended off the manifold, where H can be negative",
    RuleStatus.STEP_LIMIT: "Still moving at the step limit",
    RuleStatus.STALLED: "Stalled by rounding error",
    RuleStatus.UNFINISHED: "Stopped before the end",
}
