"""Online regression as a scikit-learn estimator."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.estimator import Vector
from unbraid.data.features import own_names
from unbraid.data.findings import Finding
from unbraid.data.mixture import Data
from unbraid.data.paths import PathName, as_path
from unbraid.data.settings import takes_settings
from unbraid.files.results.records import save_model
from unbraid.geometry.spaces import Geometry, Simplex
from unbraid.regression.learner import Learner
from unbraid.regression.model import Model, load_model
from unbraid.regression.regressor import Regressor, check_one_each, targets_of
from unbraid.regression.settings import Method, RegressionSettings

_FLOAT = np.dtype(np.float64)


@takes_settings(RegressionSettings)
@dataclass(eq=False, repr=False)
class OnlineRegressor(Regressor):
    """A linear model that learns row by row. The result does not depend on how the rows are chunked.

    Rows with a gap (NaN) are predicted, but not learned from. Named columns are matched by name.

    Parameters
    ----------
    {settings}
    geometry : Geometry, optional
        Another space for the method "gg" to move in, such as `unbraid.geometry.spaces.Flat(metric)`.
    start : array of shape (inputs,), optional
        The first weights.

    Attributes
    ----------
    coef_ : ndarray of shape (inputs,)
    intercept_ : float
    constraint_ : "simplex" or None
        Which kind of weights it follows now: a blend, or free ones.
    findings_ : list of Finding
        Why rows were skipped.
    n_skipped_, n_features_in_ : int
    feature_names_in_ : ndarray of str, of shape (inputs,)
        Only if the data had names.

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> X = np.random.default_rng(0).normal(size=(500, 2))
    >>> unbraid.OnlineRegressor().fit(X, X @ [0.7, 0.3]).coef_.round(2)
    array([0.7, 0.3])
    """

    method: Method = "auto"
    constraint: str | None = "auto"
    step: float | None = None
    _: KW_ONLY
    implicit: bool = False
    intercept: bool = False
    forgetting: float = RegressionSettings.forgetting
    geometry: Geometry | None = None
    start: ArrayLike | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # A blend cannot fit an arbitrary table.
        by_method = self.constraint == "auto" and self.method in ("gg", "eg", "sg") and self.geometry is None
        is_blend = by_method or self.constraint == "simplex" or isinstance(self.geometry, Simplex)
        tags.regressor_tags.poor_score = is_blend
        return tags

    def fit(self, X: Data, y: Data) -> Self:
        """Start afresh, and learn from these rows in order.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (rows, inputs)
        y : array or Series of shape (rows,)

        Returns
        -------
        self

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor("rls").fit([[1], [2], [3]], [2, 4, 6]).coef_.round(2)
        array([2.])
        """
        if not any(map(math.isfinite, targets := targets_of(y))):
            raise InputError("y is empty, or all of its values are missing or infinite.")
        self._learn(self._begin(X, "refused"), targets)
        return self

    def fit_predict(self, X: Data, y: Data) -> Array:
        """As `fit`, but return each prediction as it was made before its own target was seen.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (rows, inputs)
        y : array or Series of shape (rows,)

        Returns
        -------
        ndarray of shape (rows,)

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor("rls").fit_predict([[1], [2], [3]], [2, 4, 6]).round()
        array([0., 4., 6.])
        """
        targets = targets_of(y)
        return self._as_output(self._learn(self._begin(X, _vector(targets)), targets), X)

    def partial_fit(self, X: Data, y: Data) -> Self:
        """Carry on with more rows, or with a single row and its target.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (rows, inputs) or (inputs,)
        y : array or Series of shape (rows,), or float

        Returns
        -------
        self

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor("nlms", step=1).partial_fit([1, 0], 2.0).coef_
        array([2., 0.])
        """
        learner = getattr(self, "learner_", None)
        is_plain = isinstance(y, float) and type(X) is np.ndarray and X.dtype is _FLOAT
        if learner and is_plain and X.shape == (learner.inputs,):  # type: ignore[union-attr]
            learner.learn_one(X, y)
        else:
            self._carry_on(X, y)
        return self

    def partial_fit_predict(self, X: Data, y: Data) -> Array:
        """As `partial_fit`, but return each prediction as it was made before its own target was seen.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (rows, inputs) or (inputs,)
        y : array or Series of shape (rows,), or float

        Returns
        -------
        ndarray of shape (rows,)

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor("rls").fit([[1], [2]], [2, 4]).partial_fit_predict([3], 7.0).round()
        array([6.])
        """
        return self._as_output(self._carry_on(X, y), X)

    def save(self, path: PathName, *, overwrite: bool = False) -> None:
        """Write the whole state, from which `load` carries on exactly.

        Parameters
        ----------
        path : str or path
            An NPZ file.
        overwrite : bool, default=False
            Whether to replace a file that exists.

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor().fit([[1], [2]], [2, 4]).save("model.npz", overwrite=True)
        """
        self._require_fitted()
        save_model(as_path(path), Model(self.learner_, names=self._names).write, overwrite)

    @classmethod
    def load(cls, path: PathName) -> Self:
        """Resume from a file, as if it had never stopped.

        Parameters
        ----------
        path : str or path
            What `save` wrote, or the model.npz of `unbraid regress`.

        Returns
        -------
        OnlineRegressor

        Examples
        --------
        >>> import unbraid
        >>> unbraid.OnlineRegressor("rls").fit([[1], [2]], [2, 4]).save("model.npz", overwrite=True)
        >>> unbraid.OnlineRegressor.load("model.npz").coef_.round(2)
        array([2.])
        """
        model = load_model(path)
        regressor = cls(**vars(model.learner.settings), geometry=model.learner.given_geometry)
        regressor._adopt(model.learner, own_names(model.names))
        return regressor

    @property
    def coef_(self) -> Array:
        return self.learner_.weights[:-1]

    @property
    def intercept_(self) -> float:
        return float(self.learner_.weights[-1])

    @property
    def constraint_(self) -> str | None:
        return "simplex" if self.learner_.is_blend else None

    @property
    def n_skipped_(self) -> int:
        return sum(self.learner_.skipped.values())

    @property
    def findings_(self) -> list[Finding]:
        return self.learner_.findings

    def _begin(self, X: Data, vector: Vector) -> Array:
        rows, names = self._read(X, vector)
        chosen = self._declared(RegressionSettings)
        chosen["constraint"] = self.constraint or "none"
        self._adopt(Learner(RegressionSettings(**chosen), rows.shape[1], self.geometry, self.start), names)
        return rows

    def _adopt(self, learner: Learner, names: Sequence[str]) -> None:
        self.learner_ = learner
        self._record_features(learner.inputs, names)

    def _carry_on(self, X: Data, y: Data) -> Array:
        targets, learner = targets_of(y), getattr(self, "learner_", None)
        # Reading takes as long as learning a row.
        if learner and type(X) is np.ndarray and X.dtype is _FLOAT:
            rows = X[None] if X.ndim == 1 else X
            if rows.shape == (len(targets), learner.inputs) and rows.size:
                return self.learner_.learn(rows, targets)
        return self._learn((self._read_like_fitted if learner else self._begin)(X, _vector(targets)), targets)

    def _learn(self, rows: Array, targets: Array) -> Array:
        check_one_each(rows, targets)
        return self.learner_.learn(rows, targets)

    def _predict(self, rows: Array) -> Array:
        return self.learner_.predict(rows)


def _vector(targets: Array) -> Vector:
    return "row" if len(targets) == 1 else "column"
