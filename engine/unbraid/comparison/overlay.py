"""The rules' curves, made ready to be drawn over each other."""

import math
from collections.abc import Sequence

import numpy as np

from unbraid.comparison.result import LEAST_PLOTTED, MOST_PLOTTED, PLOTS, Comparison
from unbraid.views.curves import Curves, Interval

_LEAST_SPANS = {"step": 10, "seconds": 1e-3}


class Overlay:
    """One measure of each rule, against "step" or "seconds". With `log_x`, x holds powers of ten."""

    def __init__(self, comparison: Comparison, measure: str, against: str, *, log_x: bool) -> None:
        self.curves: dict[str, Curves] = {}
        self.against, self.log_x, self.log_y = against, log_x, PLOTS[measure].log
        self.marks: dict[float, str] = {
            math.log10(max(each.after_step, 1)) if log_x else each.after_step: str(each)
            for each in comparison.changes
            if against == "step"
        }
        """Where the mechanics changed, and to what."""
        for rule in comparison.traces:
            x, y = comparison.plotted(rule, against), comparison.plotted(rule, measure)
            if log_x:
                x, y = np.log10(x[x > 0]), y[x > 0]
            self.curves[rule] = Curves(1, log=self.log_y)
            self.curves[rule].extend(x, [y])

    def frame(self) -> tuple[Interval, Interval]:
        drawn = [each for each in self.curves.values() if len(each.x)]
        low, high = _union([each.heights() for each in drawn if np.isfinite(each.ys).any()])
        if self.log_y:
            low, high = np.clip(
                [low, high], math.log10(LEAST_PLOTTED) - 0.4, math.log10(MOST_PLOTTED) + 0.4
            ).tolist()
            low = min(low, high - 1)
        first, last = _union([(each.x[0], each.x[-1]) for each in drawn])
        if self.log_x:
            return (math.floor(first), max(math.ceil(2 * last) / 2, math.floor(first) + 1) + 0.1), (low, high)
        least = _LEAST_SPANS[self.against]  # The span grows in jumps, so that the axis is seldom redrawn.
        return (0, least * 1.25 ** math.ceil(math.log(max(last / least, 1), 1.25))), (low, high)


def _union(intervals: Sequence[Interval]) -> Interval:
    lows, highs = zip(*intervals or [(0, 0.001)], strict=True)
    return min(lows), max(highs)
