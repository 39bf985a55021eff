"""The task of predicting a table's column, and its call in the library."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from unbraid.data.errors import InputError
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, Progress
from unbraid.data.settings import SettingsRecord, setting, takes_settings
from unbraid.regression.settings import RegressionSettings
from unbraid.tasks.destination import Destination
from unbraid.tasks.flags import Names
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Steps, Task

if TYPE_CHECKING:
    from unbraid.data.mixture import Data
    from unbraid.regression.model import Model
    from unbraid.regression.problem import RegressionProblem
    from unbraid.regression.result import RegressionResult
    from unbraid.regression.run import RegressionPass

_NO_TARGET = "--target is required: name the column to predict."


@dataclass(frozen=True)
class RegressOptions(SettingsRecord):
    target: str | None = setting(
        None,
        metavar="COLUMN",
        help="The column to predict, by name or number. It is required unless a model names it.",
    )
    inputs: Names | None = setting(None, help="The columns to use. Default: all others.")
    model: Path | None = setting(None, help="Carry on from an earlier model.npz.")
    compare: bool = setting(False, help="Also run every method, for comparison.csv.")


class RegressTask(Task["RegressionResult"]):
    result = "unbraid.regression.result:RegressionResult"
    settings, options = RegressionSettings(), RegressOptions()
    files = "A table, or several side by side."
    _pass: RegressionPass | None = None

    @classmethod
    def warm_up(cls) -> Job[None]:
        yield Progress("Preparing the learners", 0)
        regress([[1, 0, 0], [0, 1, 0], [0, 0, 1]], "1")

    @classmethod
    def check_recipe(cls, recipe: Recipe, is_saved: bool) -> None:
        if recipe.options.target is None and not recipe.options.model:
            raise InputError(_NO_TARGET)

    def resuming(self, model: Model | None) -> Self:
        """From a model that is in memory already, so that its file is not needed."""
        self.initial_model = model
        return self

    @cached_property
    def initial_model(self) -> Model | None:
        from unbraid.regression.model import load_model

        return load_model(self.options.model) if self.options.model else None

    @cached_property
    def problem(self) -> RegressionProblem:
        """With a model, the table's columns are matched to the model's by name."""
        from unbraid.regression.problem import RegressionProblem

        table, model = self.inputs["mixture"], self.initial_model
        if (target := self.options.target) is None and model and model.target:
            target = model.target
        if target is None:
            raise InputError(_NO_TARGET)
        if model is None:
            return RegressionProblem.named(table, target, self.options.inputs)
        if self.options.inputs or self.settings not in (RegressionSettings(), model.learner.settings):
            raise InputError(
                f"{self.options.model}: a saved model keeps its own inputs and settings; leave those out."
            )
        problem = RegressionProblem.named(table, target, model.names or None)
        if (count := len(problem.inputs)) != model.learner.inputs:
            raise InputError(
                f"{table.title}: it has {count} inputs, but the model has {model.learner.inputs}."
            )
        return problem

    def check(self, destination: Destination) -> list[str]:
        from unbraid.regression.result import files_of

        _ = self.problem, super().check(destination)
        return files_of(self.options.compare)

    def steps(self) -> Steps[RegressionResult]:
        from unbraid.regression.learner import Learner
        from unbraid.regression.run import RegressionPass

        model, problem = self.initial_model, self.problem
        learner = model.learner.copy() if model else Learner(self.settings, len(problem.inputs))
        self._pass = RegressionPass(problem, learner)
        yield from self._pass.steps()
        result = yield from self.conclude()
        return (yield from result.adding(compare=self.options.compare))

    @property
    def can_conclude(self) -> bool:  # type: ignore[override]
        return bool(self._pass and self._pass.latest)

    def conclude(self) -> Job[RegressionResult]:
        yield from ()
        if not (self._pass and self._pass.latest):
            raise InputError(f"{self.problem.table.title}: the learner diverged just as it was stopped.")
        return self.result_type()(
            **vars(self._pass.latest), learner=self._pass.learner, initial_model=self.initial_model
        )

    def repeating(self, recipe: Recipe, result: RegressionResult) -> Recipe:
        recipe = replace(super().repeating(recipe, result), settings=result.settings)
        return recipe.with_options(compare=bool(result.comparison))


@takes_settings(RegressOptions, RegressionSettings)
def regress(
    table: Data,
    target: str | None = None,
    inputs: Sequence[str] | None = None,
    *,
    model: PathName | None = None,
    **settings: Any,
) -> RegressionResult:
    """Predict one column from others, row by row, each row before its target is seen.

    Parameters
    ----------
    table : array-like, DataFrame or Mixture of shape (n_samples, n_columns)
    target : str, optional
        The column to predict, by name or by number from 1. It is required unless `model` names it.
    inputs : sequence of str, optional
        The columns to predict it from. By default, all the others that hold any value.
    model : path, optional
        An earlier model.npz to carry on from. It keeps its own inputs and settings.
    {settings}

    Returns
    -------
    RegressionResult
        With `predictions` of shape (n_samples,), `history`, `losses`, `verdict` and `save`.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> X = np.random.default_rng(0).normal(size=(500, 2))
    >>> table = unbraid.Mixture(np.c_[X, X @ [0.7, 0.3]], names=["a", "b", "load"])
    >>> result = unbraid.regress(table, "load")
    >>> result.history[-1, :2].round(2).tolist()
    [0.7, 0.3]
    """
    from unbraid.data.mixture import as_mixture

    if settings.get("constraint", "") is None:
        settings["constraint"] = "none"
    options = {
        "target": target,
        "inputs": [inputs] if isinstance(inputs, str) else inputs,
        "model": model and as_path(model),
    }
    return RegressTask.call({"mixture": as_mixture(table)}, options | settings)
