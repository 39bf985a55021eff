"""The trackers as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from unbraid.compute.threads import spans
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.estimator import Decomposition, Vector
from unbraid.data.features import own_names
from unbraid.data.mixture import Data
from unbraid.data.paths import PathName, as_path
from unbraid.data.settings import takes_settings
from unbraid.files.results.records import save_model
from unbraid.tracking.methods import new_tracker, read_tracker, write_tracker
from unbraid.tracking.settings import Method, TrackingSettings
from unbraid.tracking.trackers.tracker import SubspaceEstimate, Tracker

_CHUNK_VALUES = 1 << 19


@takes_settings(TrackingSettings)
@dataclass(eq=False, repr=False)
class SubspaceTracker(Decomposition):
    """Online PCA that follows a changing subspace, in real or complex data with gaps (NaN) and outliers.

    How the samples are cut into chunks changes nothing. Named columns are matched by name.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    components_ : ndarray of shape (components, channels)
        The latest estimate, as are the next three.
    mixing_ : ndarray of shape (channels, components)
    explained_variance_ : ndarray of shape (components,)
    mean_ : ndarray of shape (channels,)
    memory_ : float
        The memory in use, in samples.
    changes_ : list of int
        The samples at which abrupt changes began.
    n_samples_seen_, n_features_in_ : int
    feature_names_in_ : ndarray of str, of shape (channels,)
        Only if the data had names.

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> X = np.random.default_rng(0).normal(size=(500, 3)) * [1, 9, 1]
    >>> abs(unbraid.SubspaceTracker(1).fit(X).components_).round()
    array([[0., 1., 0.]])
    """

    _takes_complex = True

    n_components: int | None = None
    minor: bool = False
    method: Method = "rigid"
    memory: int | None = None
    split: int | None = None

    def fit(self, X: Data, y: object = None) -> Self:
        """Forget everything, then take these samples in order.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels)
        y : ignored
            As throughout scikit-learn, it cannot be complex.

        Returns
        -------
        self

        Examples
        --------
        >>> import unbraid
        >>> unbraid.SubspaceTracker(1).fit([[1, 2], [3, 5]]).n_samples_seen_
        2
        """
        if isinstance(y, np.ndarray) and np.iscomplexobj(y):
            raise InputError("Complex data not supported in y, which is not used; X may be complex.")
        self._feed(self._begin(X, "refused"))
        return self

    def partial_fit(self, X: Data, y: object = None) -> Self:
        """Take the next samples.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels) or (channels,)
        y : ignored

        Returns
        -------
        self

        Examples
        --------
        >>> import unbraid
        >>> unbraid.SubspaceTracker(1).partial_fit([1, 2]).partial_fit([3, 5]).n_samples_seen_
        2
        """
        self._feed(self._next(X))
        return self

    def track(self, X: Data) -> Array:
        """As `partial_fit`, but return the outputs, each as made before its own sample was seen.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels) or (channels,)

        Returns
        -------
        ndarray of shape (samples, components)
            Those of a stream's first 32 samples come only once all of those have been given.

        Examples
        --------
        >>> import numpy as np
        >>> import unbraid
        >>> unbraid.SubspaceTracker(2).track(np.random.default_rng(0).normal(size=(50, 4))).shape
        (50, 2)
        """
        return np.vstack(self._feed(self._next(X), keep=True))

    def transform(self, X: Data) -> Array:
        """Project on the latest components, and learn nothing.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels)
            A sample with gaps is fitted on the entries that it has.

        Returns
        -------
        ndarray of shape (samples, components)

        Examples
        --------
        >>> import unbraid
        >>> unbraid.SubspaceTracker(1).fit([[1, 2], [3, 5]]).transform([[2, 3]]).shape
        (1, 1)
        """
        centred = self._read_like_fitted(X) - self.mean_
        known = np.isfinite(centred)
        outputs: Array = np.where(known, centred, 0) @ self.components_.conj().T
        for row in np.flatnonzero(~known.all(axis=1)):
            seen = known[row]
            fitted = np.linalg.lstsq(self.mixing_[seen], centred[row, seen])[0] if seen.any() else np.nan
            outputs[row] = fitted
        return outputs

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
        >>> unbraid.SubspaceTracker(1).fit([[1, 2], [3, 5]]).save("state.npz", overwrite=True)
        """
        self._require_fitted()
        save_model(as_path(path), lambda file: write_tracker(file, self._tracker, self._names), overwrite)

    @classmethod
    def load(cls, path: PathName) -> Self:
        """Resume from a file.

        Parameters
        ----------
        path : str or path
            What `save` wrote, or the model.npz of `unbraid track`.

        Returns
        -------
        SubspaceTracker

        Examples
        --------
        >>> import unbraid
        >>> unbraid.SubspaceTracker(1).fit([[1, 2], [3, 5]]).save("state.npz", overwrite=True)
        >>> unbraid.SubspaceTracker.load("state.npz").n_samples_seen_
        2
        """
        tracker, names = read_tracker(as_path(path))
        resumed = cls(**vars(tracker.settings))
        resumed._adopt(tracker, own_names(names))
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
        return self._now.memory

    @property
    def n_samples_seen_(self) -> int:
        return self._tracker.samples + len(self._tracker.held)

    @property
    def _now(self) -> SubspaceEstimate:
        self._require_fitted()
        if not self._cache:
            self._cache.append(self._tracker.read())
        return self._cache[0]

    def _begin(self, X: Data, vector: Vector) -> Array:
        table, names = self._read(X, vector)
        kind = np.complex128 if np.iscomplexobj(table) else np.float64
        settings = TrackingSettings(**self._declared(TrackingSettings))
        self._adopt(new_tracker(settings, table.shape[1], kind), names)
        return table

    def _adopt(self, tracker: Tracker, names: Sequence[str]) -> None:
        self._tracker, self.changes_ = tracker, tracker.changes
        # Filled on demand, in place: `transform` may set no attribute.
        self._cache: list[SubspaceEstimate] = []
        self._record_features(tracker.channels, names if len(names) == tracker.channels else [])

    def _next(self, X: Data) -> Array:
        return self._read_like_fitted(X, "row") if hasattr(self, "_tracker") else self._begin(X, "row")

    def _feed(self, table: Array, keep: bool = False) -> list[Array]:
        self._cache, outputs = [], []
        for span in spans(len(table), max(1, _CHUNK_VALUES // table.shape[1])):
            tracked = self._tracker.feed(table[span])
            if keep:
                outputs.append(tracked.outputs)
        return outputs
