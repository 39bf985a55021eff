"""scikit-learn's side of a regressor: its targets, its score and the form of its predictions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from unbraid.data.arrays import Array, as_table
from unbraid.data.errors import InputError
from unbraid.data.estimator import Estimator
from unbraid.data.features import features_of
from unbraid.data.mixture import Data, is_pandas

_FLOAT = np.dtype(np.float64)


class Regressor(RegressorMixin, Estimator, ABC):  # type: ignore[misc]
    _sklearn_output_config: dict[str, str] | None = None
    """The name under which `clone` keeps what `set_output` chose."""

    @abstractmethod
    def _predict(self, rows: Array) -> Array: ...

    def predict(self, X: Data) -> Array:
        """Predict with the present weights, and learn nothing.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (rows, inputs)

        Returns
        -------
        ndarray of shape (rows,)

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor("rls").fit([[1], [2]], [2, 4]).predict([[5]]).round()
        array([10.])
        """
        return self._as_output(self._predict(self._read_like_fitted(X)), X)

    def score(self, X: Data, y: Data) -> float:
        """R squared of `predict`, over the rows that have a target.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (rows, inputs)
        y : array or Series of shape (rows,)

        Returns
        -------
        float

        Examples
        --------
        >>> import unbraid
        >>> round(unbraid.OnlineRegressor("rls").fit([[1], [2]], [2, 4]).score([[3], [4]], [6, 8]), 2)
        1.0
        """
        rows, targets = self._read_like_fitted(X), targets_of(y)
        check_one_each(rows, targets)
        return float(1 - np.nanmean((targets - self._predict(rows)) ** 2) / np.nanvar(targets))

    def set_output(self, *, transform: Literal["default", "pandas"] | None = None) -> Self:
        """Choose the form of predictions, as a transformer's `set_output` does that of its outputs.

        Parameters
        ----------
        transform : {'default', 'pandas'}, optional
            "pandas" gives a Series, with the index of X if it has one. None changes nothing.

        Returns
        -------
        self

        Examples
        --------
        >>> import unbraid
        >>> model = unbraid.OnlineRegressor().set_output(transform="pandas")
        >>> model.fit_predict([[1], [2]], [2, 4]).name
        'prediction'
        """
        if transform not in ("default", "pandas", None):
            raise InputError(f"transform must be default or pandas, not {transform!r}.")
        if transform:
            self._sklearn_output_config = {"transform": transform}
        return self

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Array:
        """Name the one output.

        Parameters
        ----------
        input_features : ignored

        Returns
        -------
        ndarray of str, of shape (1,)

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor().fit([[1], [2]], [2, 4]).get_feature_names_out()
        array(['prediction'], dtype=object)
        """
        self._require_fitted()
        return np.array(["prediction"], dtype=object)

    def _as_output(self, predictions: Array, X: Data) -> Array:
        if not self._sklearn_output_config or self._sklearn_output_config["transform"] == "default":
            return predictions
        import pandas as pd

        index = X.index if is_pandas(X) and len(X) == len(predictions) else None  # type: ignore[union-attr, arg-type]
        return pd.Series(predictions, index, name=self.get_feature_names_out()[0])  # type: ignore[no-any-return]


def targets_of(y: Data) -> Array:
    """A contiguous vector of float64. What needs no conversion takes a short way, for calls of one row."""
    if isinstance(y, float):
        return np.array([y])
    if type(y) is np.ndarray and y.dtype is _FLOAT and y.ndim == 1:
        return np.ascontiguousarray(y)
    if y is None:
        raise InputError("A regressor requires y to be passed, but the target y is None.")
    values = features_of(y)[0]
    if values.dtype.kind == "c":
        raise InputError("Complex data not supported: y must hold real numbers.")
    table = as_table(np.atleast_1d(values))
    if table.shape[1] > 1:
        raise InputError(f"y must have one value for each row, not {table.shape[1]}.")
    is_column_vector = values.ndim == 2 and isinstance(y, np.ndarray | list)
    return np.ascontiguousarray(column_or_1d(table, warn=is_column_vector), _FLOAT)


def check_one_each(rows: Array, targets: Array) -> None:
    if len(targets) != len(rows):
        raise InputError(f"y must have one value for each of X's {len(rows):,} rows, not {len(targets):,}.")
