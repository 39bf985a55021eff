"""The trackers as scikit-learn estimators."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from unbraid.compute.threads import spans
from unbraid.data.arrays import Array, as_table
from unbraid.data.errors import InputError
from unbraid.data.estimator import Estimator
from unbraid.files.naming import PathName
from unbraid.files.results.records import save_model
from unbraid.tracking.methods import new_tracker, read_tracker, write_tracker
from unbraid.tracking.settings import Method, TrackingSettings
from unbraid.tracking.trackers import svd
from unbraid.tracking.trackers.tracker import SubspaceEstimate, Tracker

_CHUNK_VALUES = 1 << 19


class SubspaceTracker(Estimator):
    """Online PCA that follows a changing subspace, in real or complex data with gaps (NaN) and outliers.

    `method="rigid"` tunes its own memory and friction. "oja", "opast", "fapi" and "grouse" are the classic
    trackers, "ica" follows independent sources, and "svd" the cross-covariance of the channels before
    `split` with those after. `memory` is in samples. How the samples are cut into chunks changes nothing.

    `components_` (components x channels), `explained_variance_` and `mean_` hold the latest estimate.
    `changes_` lists the samples at which abrupt changes began.
    """

    _reading: SubspaceEstimate | None

    def __init__(
        self,
        n_components: int | None,
        minor: bool = False,
        method: Method = "rigid",
        memory: int | None = None,
        split: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.minor = minor
        self.method = method
        self.memory = memory
        self.split = split

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Forget everything, then take these samples in order."""
        self._begin(_as_samples(X))
        return self.partial_fit(X)

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Take the next samples x channels, or one sample."""
        self._feed(X, keep=False)
        return self

    def track(self, X: ArrayLike) -> Array:
        """As `partial_fit`, but return the outputs, each as made before its own sample was seen.

        The outputs of a stream's first 32 samples come only once all of those have been given.
        """
        return np.vstack(self._feed(X, keep=True))

    def transform(self, X: ArrayLike) -> Array:
        """Project on the latest components. A sample with gaps is fitted on the entries that it has."""
        self._require_fitted()
        centred = self._checked(_as_samples(X)) - self.mean_
        known = np.isfinite(centred)
        outputs: Array = np.where(known, centred, 0) @ self.components_.conj().T
        for row in np.flatnonzero(~known.all(axis=1)):
            seen = known[row]
            fitted = np.linalg.lstsq(self.mixing_[seen], centred[row, seen])[0] if seen.any() else np.nan
            outputs[row] = fitted
        return outputs

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        return self.fit(X).transform(X)

    def inverse_transform(self, X: ArrayLike) -> Array:
        outputs = _as_samples(X)
        if outputs.shape[1] != len(self.components_):
            raise InputError(f"X has {outputs.shape[1]} components, but the fit has {len(self.components_)}.")
        return np.asarray(outputs @ self.mixing_.T + self.mean_)

    def save(self, path: PathName, *, overwrite: bool = False) -> None:
        """Write the whole state to an NPZ file, from which `load` carries on exactly."""
        self._require_fitted()
        save_model(Path(path), lambda file: write_tracker(file, self._tracker), overwrite)

    @classmethod
    def load(cls, path: PathName) -> Self:
        """Resume from what `save` wrote, or from the model.npz of `unbraid track`."""
        tracker = read_tracker(Path(path))
        resumed = cls(**vars(tracker.settings))
        resumed._adopt(tracker)
        return resumed

    @property
    def components_(self) -> Array:
        return self._now.components

    @property
    def mixing_(self) -> Array:
        return self._now.directions.T

    @property
    def explained_variance_(self) -> Array:
        return self._now.eigenvalues

    @property
    def mean_(self) -> Array:
        return self._now.mean

    @property
    def memory_(self) -> float:
        """The memory in use, in samples."""
        return self._now.memory

    @property
    def n_samples_seen_(self) -> int:
        return self._tracker.samples + len(self._tracker.held)

    @property
    def _now(self) -> SubspaceEstimate:
        if not hasattr(self, "_tracker"):
            raise AttributeError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        self._reading = self._reading or self._tracker.read()
        return self._reading

    def _begin(self, table: Array) -> None:
        kind = np.complex128 if np.iscomplexobj(table) else np.float64
        self._adopt(new_tracker(TrackingSettings(**self.get_params()), table.shape[1], kind))

    def _adopt(self, tracker: Tracker) -> None:
        self._tracker, self.n_features_in_ = tracker, tracker.channels
        self._reading = None
        self.changes_ = tracker.changes

    def _feed(self, X: ArrayLike, keep: bool) -> list[Array]:
        table = _as_samples(X)
        if not hasattr(self, "_tracker"):
            self._begin(table)
        self._checked(table)
        self._reading, outputs = None, []
        for span in spans(len(table), max(1, _CHUNK_VALUES // table.shape[1])):
            tracked = self._tracker.feed(table[span])
            if keep:
                outputs.append(tracked.outputs)
        return outputs

    def _checked(self, table: Array) -> Array:
        if table.shape[1] != self.n_features_in_:
            raise InputError(f"X has {table.shape[1]} channels, but the fit had {self.n_features_in_}.")
        return table


class SVDTracker(Estimator):
    """Follows the leading singular values and vectors of a changing real or complex matrix.

    After each `update`, the matrix is near `left_ * singular_values_ @ right_.conj().T`. The vectors move
    smoothly, so unlike those of repeated SVDs they keep their signs. Each update takes `steps` steps.
    """

    def __init__(self, n_components: int, steps: int = 10) -> None:
        self.n_components = n_components
        self.steps = steps

    def update(self, matrix: ArrayLike) -> Self:
        table = _as_samples(matrix)
        table = table.astype(np.result_type(table, np.float64), copy=False)
        if not np.isfinite(table).all():
            raise InputError("The matrix has entries that are not finite.")
        if not hasattr(self, "_factors"):
            if self.n_components not in range(1, min(table.shape) + 1):
                raise InputError(
                    f"n_components must be from 1 to {min(table.shape)}, not {self.n_components!r}."
                )
            self._factors = svd.factors_of(table, self.n_components)
        factors = self._factors
        shape = len(factors.left), len(factors.right)
        if table.shape != shape or not np.can_cast(table.dtype, factors.frame.dtype):
            raise InputError("The matrix must keep the shape of the first one, and stay real if that was.")
        svd.follow(factors, table, self.steps)
        self.left_, self.right_ = factors.left.copy(), factors.right.copy()
        self.singular_values_ = factors.values.copy()
        return self


def _as_samples(values: ArrayLike) -> Array:
    """As `as_table`, except that complex numbers are welcome and a single row is one sample."""
    if np.iscomplexobj(values):
        table = np.atleast_2d(np.asarray(values))
        as_table(table.real)
        return table
    table = as_table(values)
    return table.T if np.ndim(values) == 1 else table
