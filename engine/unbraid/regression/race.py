"""GG, EG and SG on multinomial data, with their steps matched to one steady error."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.data.verdict import Verdict
from unbraid.files.tables.csv_output import write_numbers
from unbraid.regression.learner import Learner
from unbraid.regression.settings import Method, RaceSettings, RegressionSettings
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views.figures import Chart

INPUTS, SAMPLES, RUNS = 20, 8000, 6
TRUTHS = {
    "sparse": np.pad([0.5, 0.3, 0.2], (0, INPUTS - 3)),
    "dense": np.linspace(1, 3, INPUTS) ** 2 / np.sum(np.linspace(1, 3, INPUTS) ** 2),
}
ADVICE = "Steps are matched to one steady error, and gaps under 15% are ties. Try a dense truth or 10 trials."
_LARGEST_STEPS: dict[Method, float] = {"gg": 1.0, "eg": 1.0, "sg": 0.05}
_TOLERANCE = 0.1
_TIE = 1.15
_CURVES = "curves.csv"


@dataclass(frozen=True, eq=False)
class LearningCurve:
    method: str
    step: float
    excess: Array
    """At each sample, the mean squared error beyond the noise, as a share of the noise."""
    weights: Array
    goal: float

    @property
    def steady(self) -> float:
        return float(self.excess[SAMPLES // 2 :].mean())

    @property
    def is_matched(self) -> bool:
        return abs(self.steady / self.goal - 1) <= _TOLERANCE

    @property
    def samples_needed(self) -> int:
        """To come within twice its steady error."""
        return int(np.argmax(self.excess <= 2 * self.steady))

    @property
    def cells(self) -> dict[str, str | float]:
        needed = self.samples_needed if self.is_matched else "no step matches"
        return {
            "method": self.method,
            "step": self.step,
            "steady_error": self.steady,
            "samples_needed": needed,
        }


@dataclass(frozen=True, eq=False, repr=False)
class RaceResult(TaskResult):
    """What `race` gives.

    Attributes
    ----------
    curves : list of LearningCurve
        Of GG, EG and SG. Each has its `step`, its `excess` error of shape (8000,), and the `weights`
        of shape (20,) at which it settled.
    """

    settings: RaceSettings
    curves: list[LearningCurve]

    task, noun, title = "race", "curves", "A race of three rules"
    export_note = "The learning curves, and a report with the matched steps."
    origins, findings = (), ()

    @property
    def verdict(self) -> Verdict:
        """It is trusted if every rule could be held at the steady error."""
        needed = {each.method.upper(): each.samples_needed for each in self.curves if each.is_matched}
        if not needed:
            return Verdict("No method can be held at that steady error.", [ADVICE], trusted=False)
        fewest = min(needed.values())
        first = [name for name in sorted(needed, key=needed.__getitem__) if needed[name] <= _TIE * fewest]
        outcome = f"{first[0]} settles first" if len(first) == 1 else f"{' and '.join(first)} tie"
        return Verdict(
            f"{outcome}, after about {fewest:,} samples.", [ADVICE], len(needed) == len(self.curves)
        )

    def facts(self) -> Facts:
        return {"runners": [curve.cells for curve in self.curves]}

    def rows(self) -> list[list[str]]:
        records = (curve.cells.values() for curve in self.curves)
        texts = [
            [f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in each] for each in records
        ]
        return [["Method", "Step", "Steady error", "Samples needed"], *texts]

    def figures(self) -> list[Chart]:
        names, excess = [each.method.upper() for each in self.curves], [each.excess for each in self.curves]
        weights = np.array([*(each.weights for each in self.curves), TRUTHS[self.settings.truth]])
        samples, inputs = np.arange(SAMPLES) + 1, np.arange(INPUTS) + 1
        return [
            Chart("Excess error", samples, np.array(excess), names, "Sample", "Share of the noise", log=True),
            Chart("Settled weights", inputs, weights, [*names, "truth"], "Input", "Weight"),
        ]

    def file_names(self, format: str) -> list[str]:
        return [_CURVES]

    def write(self, folder: Path, format: str) -> Job[None]:
        table = np.column_stack([each.excess for each in self.curves])
        return write_numbers(folder / _CURVES, [each.method for each in self.curves], table)


def run_race(settings: RaceSettings) -> Job[RaceResult]:
    truth, random = TRUTHS[settings.truth], np.random.default_rng(settings.seed)
    X = random.normal(size=(RUNS, SAMPLES, INPUTS))
    y = (X * random.multinomial(settings.trials, truth, (RUNS, SAMPLES))).sum(axis=2) / settings.trials
    noise = float(np.var(y - X @ truth))

    def attempt(method: Method, step: float) -> LearningCurve:
        paths = np.zeros((RUNS, SAMPLES, INPUTS + 1))
        for inputs, targets, path in zip(X, y, paths, strict=True):
            Learner(RegressionSettings(method, step=step), INPUTS).learn(inputs, targets, path)
        misses = paths[..., :-1] - truth
        excess = np.einsum("rsi,rsi->s", misses, misses) / RUNS / noise
        return LearningCurve(
            method, step, excess, truth + misses[:, SAMPLES // 2 :].mean(axis=(0, 1)), settings.excess
        )

    curves: list[LearningCurve] = []
    for method, step in _LARGEST_STEPS.items():
        # Small steps are too slow to settle, so the search comes down from above and then bisects.
        tried, too_large, too_small = [], step, 0.0
        for number in range(14):
            yield Progress(f"Matching the step of {method.upper()}", (len(curves) + number / 14) / 3)
            tried.append(attempt(method, step))
            if abs(tried[-1].steady / settings.excess - 1) < _TOLERANCE / 4:
                break
            if tried[-1].steady > settings.excess:
                too_large = step
            else:
                too_small = step
            step = float(np.sqrt(too_large * too_small)) or step / 2
        curves.append(min(tried, key=lambda curve: abs(np.log(curve.steady / settings.excess))))
    return RaceResult(settings, curves)
