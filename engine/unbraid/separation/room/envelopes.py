"""Independent vector analysis: a source is loud in all its bins at once, which keeps the bins together."""

from dataclasses import dataclass

import numpy as np

from unbraid.compute.threads import map_on_cores
from unbraid.data.arrays import Array
from unbraid.dsp.stft import power
from unbraid.dynamics.rigid_body import Mechanics, RigidBody
from unbraid.dynamics.solver import Solver
from unbraid.geometry.stiefel import adjoint
from unbraid.separation.room.bins import Bins, Outputs
from unbraid.separation.room.descent import Descent

_QUIETEST = 1e-3  # of a source's mean power
_TIME_STEP = 1.2
_FRICTION = 0.5


def iva_body(bins: Bins, sources: int) -> RigidBody:
    """One complex frame a bin, all under U = sum of the sources' mean amplitudes over their bins."""
    frames = bins.white.shape[2]
    conjugate, scales = adjoint(bins.white), (-bins.bin_weights / frames)[:, np.newaxis, np.newaxis]

    def energy_and_force(frame: Array) -> tuple[float, Array]:
        outputs = conjugate @ frame.astype(np.complex64)
        amplitudes = np.sqrt(np.tensordot(bins.bin_weights, power(outputs), 1) + _QUIETEST)
        pull = bins.white @ (outputs * (1 / amplitudes))
        return float(amplitudes.sum() / frames), pull * scales

    mechanics = Mechanics(_TIME_STEP, float(bins.bin_weights.max()), _FRICTION, _FRICTION)
    return RigidBody(energy_and_force, bins.first_frames(sources)[:, :, :sources], mechanics)


@dataclass(frozen=True, eq=False)
class Envelopes:
    """When each source is loud, which holds whatever the window."""

    times: Array
    powers: Array
    """Sources x times."""

    @classmethod
    def of(cls, bins: Bins, frames: Array) -> "Envelopes":
        outputs = adjoint(frames).astype(np.complex64) @ bins.white
        return cls(bins.times, np.tensordot(bins.bin_weights, power(outputs), 1)[:, : len(bins.times)])

    def lead(self, outputs: Outputs, sweeps: int) -> None:
        """Bring fresh outputs to these sources."""
        times = outputs.bins.times
        # Each new frame takes the mean over its own length, as the change in the running total.
        reach = max(outputs.bins.share / 4, self.times[1] / 2)
        powers = np.zeros((len(self.powers), outputs.power.shape[2]))
        for new, totals in zip(powers, self.powers.cumsum(axis=1, dtype=float), strict=True):
            ends = np.interp([times - reach, times + reach], self.times + self.times[1] / 2, totals)
            new[: len(times)] = ends[1] - ends[0]
        for _ in range(sweeps):
            _steer_by(outputs, powers)


class AuxIva(Descent):
    """U = sum of the sources' mean log envelopes - log |det W|^2.

    With fewer sources than microphones, it keeps to the strongest axes: the weak ones hold mostly echoes.
    """

    def __init__(self, outputs: Outputs, sources: int, before: Solver) -> None:
        self.outputs, self._sources = outputs, sources
        super().__init__(outputs, self._measure(), before)

    def _descend(self) -> float:
        _steer_by(self.outputs, self._envelopes)
        return self._measure()

    def _measure(self) -> float:
        outputs = self.outputs
        self._envelopes = np.tensordot(outputs.bins.bin_weights, outputs.power[:, : self._sources], 1)
        energy = np.log(_floored(self._envelopes)).mean(axis=1).sum()
        return float(energy) - outputs.log_volume


def _steer_by(outputs: Outputs, envelopes: Array) -> None:
    """Move the leading outputs towards sources that are loud when these envelopes are."""
    weights = (envelopes.mean(axis=1, keepdims=True) / _floored(envelopes)).astype(np.float32)[np.newaxis]
    map_on_cores(lambda band: outputs.steer(band, weights), outputs.bands)


def _floored(envelopes: Array) -> Array:
    return np.asarray(envelopes + _QUIETEST * envelopes.mean(axis=1, keepdims=True))
