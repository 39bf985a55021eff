"""What methods have in common that turn a frame in the directions of the screened data."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from unbraid.data.findings import Finding, listing
from unbraid.separation.methods.method import Assessment, Method

if TYPE_CHECKING:
    from unbraid.data.arrays import Array
    from unbraid.dynamics.driver import Stage
    from unbraid.dynamics.potential import Potential
    from unbraid.dynamics.snapshot import Snapshot
    from unbraid.separation.screening.training_data import Subspace
    from unbraid.separation.separator import Separator

DEFAULT_TOLERANCE = 1e-5
ALL_THE_DATA = "all the data"
_SAMPLES_A_COMPONENT = 100


class FrameMethod(Method):
    """Its snapshots' estimates are directions x outputs, and its separator is a matrix."""

    eigenvalue_note = (
        "Sources stand above the level floor that noise makes. To overrule, click the last one to keep."
    )
    export_note = "The matrices and the traces (CSV), the model and a report are saved beside the sources."
    alike: ClassVar[Finding | None] = None
    """For a method that seeks independent sources: what to say of those, `{}`, that it cannot tell apart."""

    subspace: Subspace
    """To be set before the first stage."""
    ranking: Array | None = None
    """Which columns of a square frame are the components, in order. By default all, the strongest first."""
    _order: Array | slice = slice(None)
    _signs: Array | float = 1.0

    @abstractmethod
    def leaks(self, frame: Array) -> tuple[list[str], Array]:
        """The name of each column's source model, and the expected share of column i's power in column j."""

    def settling(self, potential: Potential, columns: int) -> Stage:
        """A body that starts at random, and settles on all the data."""
        from unbraid.dynamics.driver import Stage
        from unbraid.dynamics.settling_body import SettlingBody
        from unbraid.geometry.stiefel import random_frame

        start = random_frame(self.subspace.space.rank, columns, self.settings.random_state)
        return Stage(ALL_THE_DATA, SettlingBody(potential, start), self.tolerance)

    def scales(self, mixing: Array) -> Array:
        """What each output of unit variance is multiplied by: here, to be as its strongest channel had it."""
        scales: Array = abs(mixing).max(axis=0)
        return scales

    @property
    def tolerance(self) -> float:
        return self.settings.tol or DEFAULT_TOLERANCE

    def fraction_done(self, trace: Sequence[Snapshot]) -> float:
        """How many of the powers of ten between 1 and the tolerance the gradient has lately fallen by."""
        gradient, tolerance = min([each.gradient for each in trace[-50:]]), min(self.tolerance, 0.5)
        return math.log(min(max(gradient, tolerance), 1.0)) / math.log(tolerance)

    def separator_at(self, snapshot: Snapshot) -> Separator:
        return self._separator(*self._arranged(*self._matrices(snapshot.estimate)))

    def arrange(self, frame: Array) -> tuple[Array, Array]:
        """Fix order and sign by rule, and return the unmixing and mixing matrices for unit variance."""
        from unbraid.separation.whitening.spectrum import peak_signs

        unmixing, mixing = self._matrices(frame)
        if self.ranking is None:
            self._order = (-(mixing**2).sum(axis=0)).argsort(kind="stable")
        self._signs = peak_signs(mixing)[self._order]
        return self._arranged(unmixing, mixing)

    def assess(self, latest: Snapshot) -> Assessment:
        frame, subspace = latest.estimate, self.subspace
        separator = self._separator(*self.arrange(frame))
        columns = self._columns(frame)[self._order]
        models, leaks = self.leaks(frame)
        return Assessment(
            separator,
            [models[column] for column in columns],
            1 / (1 + leaks.sum(axis=0)[columns]),
            subspace.spectrum.strengths()[0],
            subspace.suggested_count,
            [*subspace.findings, *self._findings_on(separator, leaks[:, columns])],
            subspace.scale,
        )

    def _findings_on(self, separator: Separator, leaks: Array) -> list[Finding]:
        """Why the sources may still be mixed, given the leaks into the components in their final order."""
        from unbraid.separation.screening.songs import song_findings

        if not self.alike:
            return []
        findings = self.screening.delay_findings()
        samples, count = self.subspace.samples, self.subspace.space.rank
        if samples < (needed := _SAMPLES_A_COMPONENT * count):
            message = f"{samples:,} samples are few for {count} sources, so expect leaks."
            findings.append(
                Finding("short", f"{message} Record {needed:,} or more, or ask for fewer sources.")
            )
        if (blended := (leaks == 1).any(axis=0).nonzero()[0]).size:
            findings.append(Finding(self.alike.code, self.alike.message.format(listing(blended + 1))))
        return findings + song_findings(self.mixture, separator.unmixing)

    def _columns(self, frame: Array) -> Array:
        import numpy as np

        rows, columns = frame.shape
        return self.ranking if self.ranking is not None and rows == columns else np.arange(columns)

    def _matrices(self, frame: Array) -> tuple[Array, Array]:
        import numpy as np

        space, columns = self.subspace.space, self._columns(frame)
        unmixing = frame[:, columns].T @ space.axes
        spreads = np.sqrt(self.subspace.spectrum.variances_of(unmixing))
        mixing = space.patterns @ np.linalg.solve(frame.T @ frame, frame.T)[columns].T
        return unmixing / spreads[:, np.newaxis], mixing * spreads

    def _arranged(self, unmixing: Array, mixing: Array) -> tuple[Array, Array]:
        return (unmixing[self._order].T * self._signs).T, mixing[:, self._order] * self._signs

    def _separator(self, unmixing: Array, mixing: Array) -> Separator:
        from unbraid.separation.matrix import MatrixSeparator

        subspace, scales = self.subspace, self.scales(mixing)
        return MatrixSeparator(
            self.mixture,
            subspace.aligned,
            subspace.shifts,
            subspace.mean,
            unmixing=unmixing * scales[:, None],
            mixing=mixing / scales,
            explained_variance=(mixing**2).sum(axis=0) / subspace.spectrum.total_variance,
        )
