"""ICA and PCA as scikit-learn estimators."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from typing import Any, Self, cast

import numpy as np

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.estimator import Decomposition
from unbraid.data.mixture import Data, Mixture
from unbraid.data.progress import finish
from unbraid.data.settings import takes_settings
from unbraid.separation.methods.ica import ContrastName, Extract, Ica
from unbraid.separation.run import Separation
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.whitening.moments import project
from unbraid.separation.whitening.spectrum import find_spectrum


class _BatchDecomposition(Decomposition, ABC):
    mean_: Array
    components_: Array
    mixing_: Array

    @abstractmethod
    def _learn(self, mixture: Mixture) -> None: ...

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def fit(self, X: Data, y: object = None) -> Self:
        """Find the components.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels)
            Samples with a gap (NaN, or a masked value) are left out.
        y : ignored

        Returns
        -------
        self

        Examples
        --------
        >>> import unbraid
        >>> unbraid.PCA(1).fit([[1, 5], [2, 5], [3, 5]]).mean_
        array([2., 5.])
        """
        table, names = self._read(X)
        if len(table) == 1:
            raise InputError("X has only 1 sample, which varies in no direction.")
        try:
            self._learn(Mixture(table))
        except InputError:  # Looking for gaps first would cost every fit a pass over the data.
            complete = table[~np.isnan(table).any(axis=1)]
            if not 1 < len(complete) < len(table):
                raise
            self._learn(Mixture(complete))
        self.n_components_ = len(self.components_)
        self._record_features(table.shape[1], names)
        return self

    def transform(self, X: Data) -> Array:
        """Project on the components.

        Parameters
        ----------
        X : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels)
            Named columns are matched to those of the fit by name.

        Returns
        -------
        ndarray of shape (samples, components)
            NaN for a sample with a gap.

        Examples
        --------
        >>> import unbraid
        >>> unbraid.PCA(1).fit([[1, 5], [2, 5], [3, 5]]).transform([[4, 5]])
        array([[2.]])
        """
        return finish(project(self._read_like_fitted(X), self.mean_, self.components_))


@takes_settings(SeparationSettings)
class ICA(_BatchDecomposition):
    """Independent components, uncorrelated and of unit variance, found by the self-tuning rigid body.

    This is classical ICA: `separate` also screens the data, and refines the answer under a source model.

    Parameters
    ----------
    n_components : int, optional
        Reduces the data by PCA first. With `extract`, it is instead the number of sources to pick from all of
        the data. By default, the data's rank.
    tol : float, default=1e-5
        The fit ends when the largest entry of the skew relative gradient is below this.
    random_state : int, Generator, RandomState or None, default=0
        Chooses the start. None gives a fresh one each time.
    {settings}

    Attributes
    ----------
    components_ : ndarray of shape (components, channels)
        Unmixes centred data.
    mixing_ : ndarray of shape (channels, components)
    mean_ : ndarray of shape (channels,)
    converged_ : bool
    n_iter_, n_components_, n_features_in_ : int
    feature_names_in_ : ndarray of str, of shape (channels,)
        Only if the data had names.

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> X = np.random.default_rng(0).laplace(size=(2000, 2)) @ [[1, 0.5], [0.3, 1]]
    >>> ica = unbraid.ICA().fit(X)
    >>> ica.converged_, ica.transform(X).shape
    (True, (2000, 2))
    """

    def __init__(
        self,
        n_components: int | None = None,
        contrast: ContrastName = "auto",
        tol: float = 1e-5,
        random_state: int | np.random.Generator | np.random.RandomState | None = 0,
        extract: Extract | None = None,
        max_steps: int = SeparationSettings.max_steps,
    ) -> None:
        self.n_components = n_components
        self.contrast = contrast
        self.tol = tol
        self.random_state = random_state
        self.extract = extract
        self.max_steps = max_steps

    def _learn(self, mixture: Mixture) -> None:
        if mixture.channels == 1:
            raise InputError("Separation needs two or more channels, but X has 1 feature(s).")
        chosen = self._declared(SeparationSettings)
        if isinstance(self.random_state, np.random.Generator | np.random.RandomState):
            chosen["random_state"] = int.from_bytes(self.random_state.bytes(4)) >> 1
        run = Separation(mixture, SeparationSettings(method="ica", model="fixed", screen=False, **chosen))
        with single_threaded_blas:
            finish(run.steps())
        method = cast(Ica, run.method)
        self.mean_ = method.subspace.mean
        self.components_, self.mixing_ = method.arrange(run.trace[-1].estimate)
        self.converged_, self.n_iter_ = run.converged, run.trace[-1].step
        for finding in run.shortfall():
            warnings.warn(finding.message, RuntimeWarning, stacklevel=3)


class PCA(_BatchDecomposition):
    """Principal axes, strongest first, of tall or wide data.

    These come straight from the eigendecomposition that finds the rank, of the smaller of the covariance and
    the Gram matrix. `separate(method="pca")` reaches the same axes with the rigid body, and records its path.

    Parameters
    ----------
    n_components : int, optional
        How many axes to keep. By default, the data's rank.
    minor : bool, default=False
        Keep the weakest axes instead, weakest first.

    Attributes
    ----------
    components_ : ndarray of shape (components, channels)
        Orthonormal rows.
    mixing_ : ndarray of shape (channels, components)
    mean_ : ndarray of shape (channels,)
    explained_variance_, explained_variance_ratio_ : ndarray of shape (components,)
    n_components_, n_features_in_ : int
    feature_names_in_ : ndarray of str, of shape (channels,)
        Only if the data had names.

    Examples
    --------
    >>> import unbraid
    >>> unbraid.PCA().fit([[3, 0], [-3, 0], [0, 1], [0, -1]]).explained_variance_ratio_
    array([0.9, 0.1])
    """

    def __init__(self, n_components: int | None = None, minor: bool = False) -> None:
        self.n_components = n_components
        self.minor = minor

    def _learn(self, mixture: Mixture) -> None:
        count = SeparationSettings(n_components=self.n_components).n_components
        most = None if self.minor else count
        single = mixture.data.dtype == np.float32 and not self.minor
        spectrum = finish(find_spectrum(mixture, standardise=False, most=most, single=single))
        if spectrum.rank < (count or 1):
            raise InputError(f"The data varies in {spectrum.rank} directions, too few for {count or 1}.")
        chosen = np.arange(spectrum.rank)[:: -1 if self.minor else 1][:count]
        self.mean_ = spectrum.mean
        self.components_ = spectrum.axes[chosen] if self.minor else spectrum.axes
        self.mixing_ = self.components_.T
        self.explained_variance_ = spectrum.variances[chosen] * mixture.samples / (mixture.samples - 1)
        self.explained_variance_ratio_ = spectrum.variances[chosen] / spectrum.total_variance
