"""Follows the SVD of a matrix that is given whole each time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np

from unbraid.data.arrays import as_table
from unbraid.data.errors import InputError
from unbraid.data.features import columns_by_name, features_of
from unbraid.data.mixture import Data
from unbraid.tracking.trackers import svd


@dataclass(eq=False)
class SVDTracker:
    """Follows the leading singular values and vectors of a changing real or complex matrix.

    After each `update`, the matrix is near `left_ * singular_values_ @ right_.conj().T`. The vectors move
    smoothly, so unlike those of repeated SVDs they keep their signs.

    Parameters
    ----------
    n_components : int
        How many singular values to follow.
    steps : int, default=10
        The steps that each update takes.

    Attributes
    ----------
    left_ : ndarray of shape (rows, components)
    singular_values_ : ndarray of shape (components,)
    right_ : ndarray of shape (columns, components)

    Examples
    --------
    >>> import unbraid
    >>> unbraid.SVDTracker(1).update([[3, 0], [0, 1]]).singular_values_.round(3)
    array([3.])
    """

    n_components: int
    steps: int = 10

    def update(self, matrix: Data) -> Self:
        """Move towards the SVD of the matrix as it is now.

        Parameters
        ----------
        matrix : array, DataFrame, Raw, Epochs or Mixture of shape (rows, columns)
            Without gaps, and of the same shape each time. Named columns are matched by name.

        Returns
        -------
        self

        Examples
        --------
        >>> import unbraid
        >>> tracker = unbraid.SVDTracker(1, steps=100).update([[3, 0], [0, 1]])
        >>> tracker.update([[4, 0], [0, 1]]).singular_values_.round(3)
        array([4.])
        """
        table, names = (matrix, []) if type(matrix) is np.ndarray else features_of(matrix)
        table = table[None] if table.ndim == 1 else table
        as_table(table.real)
        table = table.astype(complex if table.dtype.kind == "c" else float, copy=False)
        if not np.isfinite(table).all():
            raise InputError("The matrix has entries that are not finite.")
        if not hasattr(self, "_factors"):
            if self.n_components not in range(1, min(table.shape) + 1):
                raise InputError(
                    f"n_components must be from 1 to {min(table.shape)}, not {self.n_components!r}."
                )
            self._factors, self._names = svd.factors_of(table, self.n_components), names
        factors, table = self._factors, columns_by_name(table, names, self._names)
        shape = len(factors.left), len(factors.right)
        if table.shape != shape or not np.can_cast(table.dtype, factors.frame.dtype):
            raise InputError("The matrix must keep the shape of the first one, and stay real if that was.")
        svd.follow(factors, table, self.steps)
        self.left_, self.right_ = factors.left.copy(), factors.right.copy()
        self.singular_values_ = factors.values.copy()
        return self
