"""What every tracker does: it takes samples in chunks of any size, gives an estimate, and can be saved."""

import copy
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from unbraid.compute.state import named_arrays, restore
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.tracking.settings import TrackingSettings

_INITIAL_ROWS = 32
_MOST_HELD_VALUES = 1 << 24


@dataclass(frozen=True, eq=False)
class SubspaceEstimate:
    """A tracker's present estimate. What a method does not have is NaN."""

    components: Array
    """Components x channels: the outputs are (x - mean) @ components.conj().T."""
    eigenvalues: Array
    """The outputs' variances, or for `svd` the singular values."""
    mean: Array
    orthonormality: float
    """The Frobenius norm of W^H W - I; for `ica`, of the outputs' correlation matrix less I."""
    memory: float
    """In samples."""
    kinetic: float = math.nan
    potential: float = math.nan
    mixing: Array | None = None
    """Components x channels, where that differs from `components`."""

    @property
    def directions(self) -> Array:
        """How each output appears in the channels, at unit length."""
        return self.components if self.mixing is None else self.mixing


@dataclass(frozen=True, eq=False)
class Tracked:
    """What came of some samples. Each output is made before its own sample is learned from."""

    rows: Array
    outputs: Array
    alarms: Array
    """Where an abrupt change was noticed, how many samples before it began; elsewhere 0."""
    fitted: Array
    """The samples as the subspace has them, if that was asked for; otherwise empty."""


class Tracker(ABC):
    """The first few samples are held back until there are enough to start from."""

    takes_complex: ClassVar[bool] = True
    state: Any

    def __init__(self, settings: TrackingSettings, channels: int, n_components: int, kind: type) -> None:
        self.settings, self.channels, self.n_components = settings, channels, n_components
        self.samples = 0
        """How many have come out of `feed`."""
        self.changes: list[int] = []
        """The samples at which abrupt changes began."""
        self.started = False
        self.held: Array = np.empty((0, channels), kind)

    def feed(self, rows: Array, *, fit: bool = False, last: bool = False) -> Tracked:
        """Take samples x channels. With `last`, nothing is held back. `fit` fills `Tracked.fitted`."""
        if np.iscomplexobj(rows) and not np.iscomplexobj(self.held):
            raise InputError("This tracker began on real numbers, so it cannot go on with complex ones.")
        rows = np.require(rows, self.held.dtype, ["C", "W", "A", "E"])
        if not self.started:
            rows = self._try_to_start(rows, last)
        tracked = Tracked(
            rows,
            np.zeros((len(rows), self.n_outputs), rows.dtype),
            np.zeros(len(rows), np.int64),
            np.zeros((len(rows) if fit else 0, self.channels), rows.dtype),
        )
        if self.started:
            self._advance(rows, tracked)
        else:
            tracked.outputs[~np.isfinite(rows).any(axis=1)] = np.nan
        self.changes += [
            self.samples + int(at + 1 - tracked.alarms[at]) for at in tracked.alarms.nonzero()[0]
        ]
        self.samples += len(rows)
        return tracked

    @property
    def n_outputs(self) -> int:
        return self.n_components

    @property
    def notices_changes(self) -> bool:
        """Changes show in the residual, so there must be one."""
        return self.settings.method not in ("ica", "svd") and self.n_components < self.channels

    def read(self) -> SubspaceEstimate:
        """Reading changes nothing: a tracker that has yet to start answers through a copy that has."""
        if self.started:
            return self._read()
        twin = copy.copy(self)
        twin.changes = []
        twin.feed(self.held[:0], last=True)
        if not twin.started:
            twin.state = twin._start(np.zeros((1, self.channels), self.held.dtype))
        return twin._read()

    def arrays(self) -> dict[str, Array]:
        """All that `restore` needs to carry on exactly."""
        state = dict(named_arrays(self.state)) if self.started else {}
        changes = np.array(self.changes, np.int64)
        return {"samples": np.array(self.samples), "changes": changes, "held": self.held, **state}

    def restore(self, arrays: dict[str, Array]) -> None:
        """Raises `KeyError` or `ValueError` if the arrays are not those of such a tracker."""
        self.samples, self.changes = int(arrays["samples"]), list(map(int, arrays["changes"]))
        self.held = np.vstack([self.held, arrays["held"]], dtype=self.held.dtype)
        self.started = any(name.startswith("state.") for name in arrays)
        if self.started:
            self.state = self._start(np.zeros((1, self.channels), self.held.dtype))
            restore(self.state, arrays)
            if not self._is_valid():
                raise ValueError("its counters are out of range")

    def _try_to_start(self, rows: Array, last: bool) -> Array:
        """Start if that is possible, and return the rows that need not be held any longer."""
        if len(self.held):
            self.held = rows = np.vstack([self.held, rows])
        wanted = max(_INITIAL_ROWS, 2 * self.n_components)
        nonzero = np.flatnonzero((np.isfinite(rows) & (rows != 0)).any(axis=1))[:wanted]
        passed = nonzero[0] if len(nonzero) else len(rows)
        overdue = len(rows) - passed > max(2 * wanted, _MOST_HELD_VALUES // self.channels)
        if len(nonzero) == wanted or (len(nonzero) and (last or overdue)):
            first = rows if len(nonzero) == len(rows) else rows[nonzero]
            self.state, self.started, passed = self._start(first), True, len(rows)
        if passed or rows is not self.held:
            self.held = rows[passed:].copy()
        return rows[:passed]

    @abstractmethod
    def _start(self, rows: Array) -> Any:
        """The state to begin from, given the first samples that are not silent."""

    @abstractmethod
    def _advance(self, rows: Array, tracked: Tracked) -> None: ...

    @abstractmethod
    def _read(self) -> SubspaceEstimate: ...

    @abstractmethod
    def _is_valid(self) -> bool:
        """Whether every index in a restored state is in range: kernels do not check."""
