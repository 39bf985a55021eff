"""What the estimators share. Only they import this module, and with it scikit-learn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from sklearn import exceptions
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array

from unbraid.data.arrays import FLOATS, Array, as_table
from unbraid.data.errors import InputError, InputTypeError
from unbraid.data.features import columns_by_name, features_of
from unbraid.data.mixture import Data
from unbraid.data.settings import SettingsRecord

Vector = Literal["row", "column", "refused"]
"""What an array of one dimension is taken for."""


class NotFittedError(InputError, exceptions.NotFittedError):  # type: ignore[misc]
    """An estimator was used before `fit`."""


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Takes any `Data`, with gaps, and matches its columns to those of the fit by name."""

    n_features_in_: int
    _takes_complex = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _declared(self, record: type[SettingsRecord]) -> dict[str, Any]:
        """Its parameters that are among those settings. `get_params` is slow enough for a small fit to feel."""
        own = vars(self)
        return {each.name: own[each.name] for each in record.declared() if each.name in own}

    def _require_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def _read(self, X: Data, vector: Vector = "refused") -> tuple[Array, list[str]]:
        """Samples x channels, and their names if they have any."""
        table, names = (X, []) if type(X) is np.ndarray else features_of(X, vector == "row")
        if table.ndim == 1:
            if vector == "refused":
                raise InputError(
                    "X must be samples x channels, not a vector. Reshape your data with X[:, None] if it is "
                    "one channel, or X[None] if it is one sample."
                )
            table = table[None] if vector == "row" else table[:, None]
        if table.ndim == 2 and table.size:  # scikit-learn's checks take longer than a small update.
            if table.dtype in FLOATS or (self._takes_complex and table.dtype.kind == "c"):
                return table, names
            if table.dtype.kind in "iub":
                return as_table(table), names
        try:
            return as_table(check_array(table, ensure_all_finite=False)), names
        except (TypeError, ValueError) as error:
            kind = InputTypeError if isinstance(error, TypeError) else InputError
            wanted = "numbers" if self._takes_complex else "real numbers, not complex"
            cause = str(error).splitlines()[0].rstrip(".:")
            raise kind(f"X must be a table of {wanted}, and not empty: {cause}.") from error

    def _read_like_fitted(self, X: Data, vector: Vector = "refused") -> Array:
        self._require_fitted()
        table, names = self._read(X, vector)
        if names:
            table = columns_by_name(table, names, self._names)
        if (count := table.shape[1]) != self.n_features_in_:
            raise InputError(
                f"The {count} channels do not match the fit: X has {count} features, but "
                f"{type(self).__name__} is expecting {self.n_features_in_} features as input."
            )
        return table

    def _record_features(self, count: int, names: Sequence[str]) -> None:
        self.n_features_in_ = count
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)

    @property
    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", ()))


class Decomposition(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):  # type: ignore[misc]
    """A transformer with `mean_`, `components_` and `mixing_`."""

    def inverse_transform(self, X: Data) -> Array:
        """Rebuild the channels from components.

        Parameters
        ----------
        X : array or DataFrame of shape (samples, components)
            As `transform` gives them.

        Returns
        -------
        ndarray of shape (samples, channels)

        Examples
        --------
        >>> import unbraid
        >>> pca = unbraid.PCA(1).fit([[1, 1], [2, 2], [3, 3]])
        >>> pca.inverse_transform([[0]])
        array([[2., 2.]])
        """
        self._require_fitted()
        count = self._n_features_out
        outputs, names = self._read(X, "row" if count > 1 else "column")
        if names and set(own := list(self.get_feature_names_out())) <= set(names):
            outputs = columns_by_name(outputs, names, own)
        if outputs.shape[1] != count:
            raise InputError(f"X has {outputs.shape[1]} components, but the fit found {count}.")
        return np.asarray(outputs @ self.mixing_.T + self.mean_)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Array:
        """Name the components, after the class and their number.

        Parameters
        ----------
        input_features : sequence of str, optional
            If given, it must equal `feature_names_in_`.

        Returns
        -------
        ndarray of str, of shape (components,)

        Examples
        --------
        >>> import unbraid
        >>> unbraid.PCA(1).fit([[1, 1], [2, 2], [3, 3]]).get_feature_names_out()
        array(['pca0'], dtype=object)
        """
        self._require_fitted()
        return np.asarray(super().get_feature_names_out(input_features))

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)
