"""Every method on the same rows, each at its default step."""

from dataclasses import dataclass
from typing import get_args

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.regression.judging.hindsight import Baselines
from unbraid.regression.learner import Learner
from unbraid.regression.problem import RegressionProblem
from unbraid.regression.run import RegressionPass
from unbraid.regression.settings import Method, RegressionSettings

_MOST_FOR_RLS = 500


@dataclass(frozen=True, eq=False)
class MethodScore:
    method: str
    is_blend: bool
    errors: Array
    losses: dict[str, float]
    skipped: int

    @property
    def cells(self) -> dict[str, str | float]:
        kind = "blend" if self.is_blend else "free"
        return {"method": self.method, "weights": kind, **self.losses, "skipped": self.skipped}


def compare_methods(problem: RegressionProblem, baselines: Baselines) -> Job[list[MethodScore]]:
    methods = [each for each in get_args(Method) if each != "rls" or len(problem.inputs) <= _MOST_FOR_RLS]
    scores: list[MethodScore] = []
    for method in methods:
        learner = Learner(RegressionSettings(method), len(problem.inputs))
        for report in RegressionPass(problem, learner).steps(baselines):
            if isinstance(report, Progress):
                yield Progress(f"Comparing: {method}", (len(scores) + report.fraction) / len(methods))
            else:
                last = report
        skipped = sum(learner.skipped.values())
        scores.append(MethodScore(method, last.is_blend, last.errors[:, 0].copy(), last.losses, skipped))
    return scores
