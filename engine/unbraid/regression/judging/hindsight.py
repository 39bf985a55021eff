"""Simple predictors to hold a learner against, chosen with every row in view."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.regression.fixed_weights import best_blend, best_free
from unbraid.regression.problem import RegressionProblem

MOST_FOR_FIXED_WEIGHTS = 1000
"""With more inputs, finding the best fixed weights would take far longer than learning does."""
_BLOCK_VALUES = 1 << 18


@dataclass(frozen=True, eq=False)
class Baselines:
    names: list[str]
    weights: Array
    """Baselines x (inputs + 1), with the intercept last."""
    best_input: str

    def predict(self, X: Array) -> Array:
        predictions: Array = X @ self.weights[:, :-1].T + self.weights[:, -1]
        return predictions


def find_baselines(problem: RegressionProblem, *, blend: bool, free: bool) -> Job[Baselines]:
    count = len(problem.inputs)
    has_fixed = count <= MOST_FOR_FIXED_WEIGHTS
    rows, squares, origin, total = 0, np.zeros(count), None, np.zeros(count + 1)
    error_products = np.zeros((count, count) if has_fixed else 0)
    products = np.zeros((count + 1, count + 1) if has_fixed else 0)
    for fraction, block in _complete_rows(problem):
        yield Progress("Finding the best fixed weights", fraction)
        errors = block[:, :-1] - block[:, -1:]
        rows, squares = rows + len(block), squares + np.einsum("ij,ij->j", errors, errors)
        if has_fixed:
            origin = block[0].copy() if origin is None else origin
            block -= origin
            error_products += errors.T @ errors
            products += block.T @ block
            total += block.sum(axis=0)

    best = int(squares.argmin())
    found = {
        "plain mean": np.append(np.full(count, 1 / count), 0),
        "best input": np.eye(1, count + 1, best)[0],
    }
    if rows and has_fixed and blend:
        found["best fixed blend"] = np.append(best_blend(error_products), 0)
    if origin is not None and free and rows > count + 1:
        weights, mean = best_free(products - np.outer(total, total) / rows), origin + total / rows
        found["best fixed weights"] = np.append(weights, mean[-1] - mean[:-1] @ weights)
    return Baselines(list(found), np.array(list(found.values())), problem.names[best])


def _complete_rows(problem: RegressionProblem) -> Iterator[tuple[float, Array]]:
    """Blocks of the inputs beside the target, each with the share of the table that came before it."""
    samples, size = problem.table.samples, max(16, _BLOCK_VALUES // len(problem.inputs))
    for start in range(0, samples, size):
        block = np.column_stack(problem.rows(slice(start, start + size)))
        if len(block := block[np.isfinite(np.einsum("ij,ij->i", block, block))]):
            yield start / samples, block
