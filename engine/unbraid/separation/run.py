"""One separation, from a mixture to a result, as a stream of steps."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from unbraid.compute.threads import single_threaded_blas
from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture, as_mixture
from unbraid.data.progress import Job, Progress
from unbraid.dsp.sir import Scores
from unbraid.dynamics.snapshot import Snapshot
from unbraid.files.choosing import at_rate
from unbraid.separation.fitting.independent import IndependentSources
from unbraid.separation.fitting.method import DEFAULT_TOLERANCE, Method
from unbraid.separation.fitting.principal import MinorAxes, PrincipalAxes
from unbraid.separation.judging.measures import Judge
from unbraid.separation.result import Result
from unbraid.separation.room.choice import needs_room
from unbraid.separation.screening.regions import split_mosaic
from unbraid.separation.screening.songs import song_doubts
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.stepping import Stepping
from unbraid.separation.whitening.spectrum import peak_signs, peaks

METHODS: dict[str, type[Method]] = {
    "auto": IndependentSources,
    "ica": IndependentSources,
    "pca": PrincipalAxes,
    "mca": MinorAxes,
}


def separate(mixture: Mixture | ArrayLike, rate: float | None = None, **settings: Any) -> Result:
    """Separate a `Mixture`, an MNE `Raw` or samples x channels. `settings` are those of `SeparationSettings`."""
    mixture = as_mixture(mixture)
    if rate is not None:
        mixture = at_rate(mixture, rate)
    run = begin(mixture, SeparationSettings(**settings))
    with single_threaded_blas:
        run.run_through()
        return run.result()


def begin(mixture: Mixture, settings: SeparationSettings) -> Stepping:
    """The separation that the settings ask for, or that the mixture needs, ready for its first step."""
    if settings.method == "room" or (settings.leaves_method_open and needs_room(mixture)):
        from unbraid.separation.room.run import RoomSeparation  # Spares the others the import of SciPy's FFT.

        return RoomSeparation(mixture, settings)
    return Separation(mixture, settings)


def fit(mixture: Mixture, settings: SeparationSettings) -> Job[Result]:
    """`separate`, with progress."""
    separation = begin(mixture, settings)
    for report in separation.steps():
        yield report if isinstance(report, Progress) else Progress("Separating", separation.fraction_done)
    return separation.result()


def warm_up() -> Job[None]:
    """Compile the kernels that a default fit needs, or load them from the cache."""
    yield Progress("Preparing the solver", 0.0)
    sample = Mixture(np.random.default_rng(0).laplace(size=(256, 2)))
    for _ in Separation(sample, SeparationSettings(max_steps=50)).steps():
        yield Progress("Preparing the solver", 0.5)


class Separation(Stepping):
    """By one matrix, for channels that all hear the sources at the same instant."""

    def __init__(self, mixture: Mixture, settings: SeparationSettings) -> None:
        mixture = split_mosaic(mixture) if settings.mosaic else mixture
        self._method = METHODS[settings.method](mixture, settings)
        super().__init__(mixture, settings, self._method.stages())
        self._order: Array | slice = slice(None)
        self._signs: Array | float = 1.0
        self._judge = Judge()

    @property
    def mean(self) -> Array:
        return self._method.mean

    @property
    def aligned(self) -> Mixture:
        """What `unmixing_at` applies to."""
        return self._method.aligned

    @property
    def fraction_done(self) -> float:
        """How many of the powers of ten between 1 and the tolerance the gradient has lately fallen by."""
        gradient = min((snapshot.gradient for snapshot in self.trace[-50:]), default=1.0)
        tolerance = min(self.settings.tol or DEFAULT_TOLERANCE, 0.5)
        return math.log(min(max(gradient, tolerance), 1.0)) / math.log(tolerance)

    def unmixing_at(self, snapshot: Snapshot) -> Array:
        """Components x channels at that step, for outputs of unit variance, in the latest order and signs."""
        frame = snapshot.estimate
        unmixing = (frame[:, self._columns(frame)[self._order]] * self._signs).T @ self._method.space.axes
        return np.asarray(unmixing / np.sqrt(self._method.spectrum.variances_of(unmixing))[:, np.newaxis])

    def state_at(self, snapshot: Snapshot) -> Array:
        return self.unmixing_at(snapshot)

    def judge(self, snapshot: Snapshot, truth: Mixture | None) -> Scores | float:
        return self._judge(self.aligned, self.unmixing_at(snapshot), truth)

    def arrange(self) -> tuple[Array, Array]:
        """Fix order and sign by rule, and return the unmixing and mixing matrices for unit variance."""
        method, frame = self._method, self.trace[-1].estimate
        columns = self._columns(frame)
        unmixing = frame[:, columns].T @ method.space.axes
        spreads = np.sqrt(method.spectrum.variances_of(unmixing))
        mixing = method.space.patterns @ np.linalg.solve(frame.T @ frame, frame.T)[columns].T * spreads
        self._order = slice(None) if method.ranked else np.argsort(-(mixing**2).sum(axis=0), kind="stable")
        self._signs = peak_signs(mixing)[self._order]
        return self.unmixing_at(self.trace[-1]), mixing[:, self._order] * self._signs

    def result(self) -> Result:
        method, frame = self._method, self.trace[-1].estimate
        unmixing, mixing = self.arrange()
        # A source is scaled as its strongest channel received it; an axis has unit length.
        scales = peaks(mixing) if method.name == "ica" else np.linalg.norm(mixing, axis=0)
        columns = self._columns(frame)[self._order]
        models, leaks = method.assess(frame)
        doubts = method.doubts(leaks[:, columns])
        if method.name == "ica":
            doubts += song_doubts(self.mixture, unmixing)
        return Result(
            mixture=self.mixture,
            settings=self.settings,
            method=method.name,
            mean=method.mean,
            unmixing=unmixing * scales[:, np.newaxis],
            mixing=mixing / scales,
            explained_variance=(mixing**2).sum(axis=0) / method.spectrum.total_variance,
            models=[models[column] for column in columns],
            reliability=1 / (1 + leaks.sum(axis=0)[columns]),
            eigenvalues=method.spectrum.strengths()[0],
            suggested_components=method.suggested_count,
            aligned=method.aligned,
            shifts=method.shifts,
            scale=method.scale,
            converged=self.converged,
            findings=self.shortfall() + method.findings + doubts,
            trace=list(self.trace),
        )

    def _columns(self, frame: Array) -> Array:
        rows, columns = frame.shape
        return self._method.columns if rows == columns else np.arange(columns)
