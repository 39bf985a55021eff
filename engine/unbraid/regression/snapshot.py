"""What a pass over a table has given so far."""

from dataclasses import dataclass

from unbraid.data.arrays import Array
from unbraid.regression.judging.hindsight import Baselines
from unbraid.regression.problem import RegressionProblem
from unbraid.views import learning
from unbraid.views.figures import Chart


@dataclass(frozen=True, eq=False, repr=False)
class RegressionSnapshot:
    """Its arrays are the first rows of those that the pass fills, which are never written again."""

    problem: RegressionProblem
    method: str
    is_blend: bool
    baselines: Baselines
    predictions: Array
    errors: Array
    history: Array
    stride: int
    losses: dict[str, float]

    @property
    def targets(self) -> Array:
        return self.problem.table.data[: len(self.predictions), self.problem.target]

    def prediction_chart(self, most_rows: int | None = None) -> Chart:
        return learning.prediction_chart(self.targets, self.predictions, self.problem.target_name, most_rows)

    def loss_chart(self, most_rows: int | None = None) -> Chart:
        return learning.rmse_chart(self.errors, [self.method, *self.baselines.names], most_rows)
