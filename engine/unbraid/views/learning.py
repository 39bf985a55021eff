"""What the regression's plots show: running errors, stacked weights and the path on a triangle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array
from unbraid.views.curves import Curves, Interval
from unbraid.views.figures import Chart

MOST_POINTS = 2000
MOST_BANDS = 7
CORNERS = np.array([[0.5, math.sqrt(3) / 2], [0, 0], [1, 0]])


class FramedCurves(Curves):
    """Curves in a frame that is chosen for them."""

    def __init__(
        self, x: Array, ys: Array, across: Interval, up: Interval | None = None, log: bool = False
    ) -> None:
        super().__init__(len(ys), log=log)
        self.extend(x, list(ys))
        self._frame = across, (self.heights() if log else _padded(up or span_of(self.ys)))

    def frame(self) -> tuple[Interval, Interval]:
        return self._frame


@dataclass(frozen=True, eq=False)
class Stack:
    names: list[str]
    x: Array
    above: Array
    below: Array
    """Edges x points: positive weights are piled upwards from 0, and negative ones downwards."""

    def outlines(self, band: int) -> list[tuple[Array, Array]]:
        return [
            (np.concatenate([self.x, self.x[::-1]]), np.concatenate([edges[band], edges[band + 1][::-1]]))
            for edges in (self.above, self.below)
        ]

    @property
    def span(self) -> Interval:
        """Without the wildest few rows, such as a learner's first."""
        return float(np.percentile(self.below[-1], 4)), float(np.percentile(self.above[-1], 96))


def framed_curves(chart: Chart, across: Interval | None = None) -> FramedCurves:
    """The frame reaches `across`, or else over the chart's own x."""
    low, high = across or span_of(chart.x)
    ys = chart.ys if len(chart.ys) else np.full((1, len(chart.x)), np.nan)
    return FramedCurves(
        chart.x, ys, (low, high) if low < high else _padded((low, high)), chart.heights, chart.log
    )


def span_of(values: Array) -> Interval:
    known = values[np.isfinite(values)]
    return (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)


def rmse_chart(errors: Array, names: Sequence[str], most_rows: int | None = None) -> Chart:
    """`errors` is rows x curves. The frame is for the first curve, and leaves out any that are far worse."""
    stride = math.ceil(len(errors) / (most_rows or len(errors)))
    squares = errors[::stride] ** 2
    known = np.isfinite(squares)
    starts = np.arange(0, len(squares), math.ceil(len(squares) / MOST_POINTS))
    sums, counts = (
        np.add.reduceat(each, starts).cumsum(axis=0) for each in (np.where(known, squares, 0), known * 1.0)
    )
    rmse = np.sqrt(sums / np.where(counts > 0, counts, np.nan)).T
    settled = rmse[:, len(starts) // 10 :]
    top = min(span_of(settled)[1], 3 * span_of(settled[0])[1])
    rows = np.append(starts[1:] * stride, len(errors))
    return Chart("Loss", rows, rmse, names, "Row", "Running RMSE", heights=(0, top))


def prediction_chart(targets: Array, predictions: Array, name: str, most_rows: int | None = None) -> Chart:
    stride = math.ceil(len(targets) / (most_rows or len(targets)))
    ys = np.stack([predictions[::stride], targets[::stride]])
    low, high = span_of(ys[1] if np.isfinite(ys[1]).any() else ys[0])
    near = np.clip(span_of(ys), low - (high - low) / 4, high + (high - low) / 4)
    rows = np.arange(1, len(targets) + 1, stride)
    return Chart("Prediction", rows, ys, ["predicted", name], "Row", heights=(near[0], near[1]))


def weights_chart(history: Array, stride: int, names: Sequence[str]) -> Chart:
    """Of the heaviest inputs."""
    rows, weights = thinned_rows(history, stride)
    shown = _heaviest(weights, MOST_BANDS)
    title = "Weights" + f": the heaviest {len(shown)} of {len(names):,}" * (len(shown) < len(names))
    return Chart(title, rows, weights[:, shown].T, [names[each] for each in shown], "Row", "Weight")


def rows_span(total: int) -> Interval:
    return 1, max(2, total)


def thinned_rows(table: Array, stride: int = 1) -> tuple[Array, Array]:
    """Row numbers from 1, and those rows. `table` itself holds only every `stride`-th."""
    skip = math.ceil(len(table) / (MOST_POINTS / 2))
    return 1 + np.arange(0, len(table), skip) * stride, table[::skip]


def stacked(x: Array, weights: Array, names: Sequence[str], *, bars: bool = False) -> Stack:
    """The heaviest columns get a band each, in the table's order, and the rest share one."""
    weights, labels = np.nan_to_num(weights), list(names)
    up, down = np.maximum(weights, 0), np.minimum(weights, 0)
    if len(labels) > MOST_BANDS:
        heavy = _heaviest(weights, MOST_BANDS - 1)
        up, down = (
            np.column_stack([part[:, heavy], np.delete(part, heavy, axis=1).sum(axis=1)])
            for part in (up, down)
        )
        labels = [*(labels[column] for column in heavy), f"{len(labels) - len(heavy):,} others"]
    if bars:
        x = (x[:, np.newaxis] + [-0.4, -0.4, 0.4, 0.4]).ravel()
        up, down = (np.kron(part, [[0], [1], [1], [0]]) for part in (up, down))
    above, below = (np.pad(part.cumsum(axis=1), [(0, 0), (1, 0)]).T for part in (up, down))
    return Stack(labels, x, above, below)


def unlike_spreads(table: Array, columns: Sequence[int]) -> Array | None:
    """The columns' standard deviations, if they differ too much for their bare weights to be compared."""
    spreads: Array = np.ma.masked_invalid(thinned_rows(table)[1].take(columns, axis=1)).std(axis=0).filled(0)
    return spreads if spreads.max() > 5 * spreads.min() else None


def on_triangle(weights: Array) -> Array:
    """Rows of three weights as points of the plane. Those that are no blend are moved there by a shift."""
    points: Array = (weights + (1 - weights.sum(axis=1, keepdims=True)) / 3) @ CORNERS
    return points


def _heaviest(weights: Array, count: int) -> Array:
    return np.sort(np.argsort(-abs(weights).mean(axis=0))[:count])


def _padded(span: Interval) -> Interval:
    low, high = span
    margin = 0.04 * (high - low) or abs(high) / 2 or 1.0
    return low - margin, high + margin
