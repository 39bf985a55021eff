"""The numbers that are plotted and saved as a tracker runs."""

import math
from collections.abc import Callable

import numpy as np

from unbraid.data.arrays import Array
from unbraid.files.stream import BLOCK_VALUES, Stream
from unbraid.tracking.measures import largest_angle, largest_turn, mean_sir
from unbraid.tracking.settings import TrackingSettings
from unbraid.tracking.trackers.tracker import SubspaceEstimate, Tracked, Tracker
from unbraid.views.figures import PlotWording

TrueMixing = Callable[[int], Array]
"""The true mixing at a sample, as sources x channels, for sources of unit variance."""

_COLUMNS = ("time", "kinetic", "potential", "orthonormality", "residual", "speed", "memory")
_RESIDUAL_ROWS = 256
_PLOTTED_EIGENVALUES = 6


PLOTS = {
    "energy": PlotWording("Energy", "Energy"),
    "orthonormality": PlotWording("Orthonormality", "Error"),
    "eigenvalues": PlotWording("Eigenvalues", "Power"),
    "residual": PlotWording("Residual", "Share"),
    "speed": PlotWording("Speed of turning", "Degrees/s"),
    "angle": PlotWording("Angle to the truth", "Degrees"),
    "sir": PlotWording("Separation", "SIR (dB)", log=False),
    "memory": PlotWording("Memory", "Samples"),
}


def plots_for(stream: Stream, settings: TrackingSettings, knows_truth: bool) -> dict[str, PlotWording]:
    """Those that mean something for a method."""
    unmixes = settings.method == "ica"
    last = truth_column(settings) if knows_truth else "memory"
    names = ["energy", "orthonormality", "eigenvalues", "residual", "speed", last]
    plots = {name: PLOTS[name] for name in names if not (unmixes and name in ("energy", "residual"))}
    if unmixes:
        plots["orthonormality"] = PlotWording("Whiteness of the sources", "Error")
    if powers := {"svd": "Singular values", "ica": "Power of the sources"}.get(settings.method):
        plots["eigenvalues"] = PlotWording(powers, "Power")
    if not stream.head.rate:
        plots["speed"] = PLOTS["speed"]._replace(y_label=f"Degrees/{unit_of(stream)}")
    return plots


def traces_in(plot: str) -> list[str]:
    several = {"energy": ["kinetic", "potential"], "eigenvalues": _eigenvalue_columns(_PLOTTED_EIGENVALUES)}
    return several.get(plot, [plot])


def unit_of(stream: Stream) -> str:
    return "frame" if stream.frame_shape else "sample"


def time_label(stream: Stream) -> str:
    return "Time (s)" if stream.head.rate else unit_of(stream).capitalize()


def truth_column(settings: TrackingSettings) -> str:
    return "sir" if settings.method == "ica" else "angle"


def _eigenvalue_columns(count: int) -> list[str]:
    return [f"eigenvalue_{number + 1}" for number in range(count)]


class Diagnostics:
    """Time is in seconds, or in samples if there is no rate. Angles are in degrees."""

    def __init__(self, tracker: Tracker, stream: Stream, truth: TrueMixing | None) -> None:
        self._tracker, self._truth, self._rate = tracker, truth, stream.head.rate or 1.0
        self._unmixes = tracker.settings.method == "ica"
        scored = [truth_column(tracker.settings)] * bool(truth)
        self.columns = [*_COLUMNS, *scored, *_eigenvalue_columns(tracker.n_components)]
        self._rows: Array = np.empty((0, tracker.channels))
        self._references: list[tuple[int, Array]] = []

    def notice(self, tracked: Tracked) -> None:
        self._rows = tracked.rows[-max(1, min(_RESIDUAL_ROWS, BLOCK_VALUES // 8 // self._tracker.channels)) :]

    def read(self, sample: int) -> dict[str, float]:
        now = self._tracker.read()
        values = [sample / self._rate, now.kinetic, now.potential, now.orthonormality]
        values += [self._residual(now), self._speed(now, sample), now.memory]
        if self._truth:
            mixing = self._truth(sample - 1)
            span = np.linalg.qr(mixing.T)[0].T
            values.append(
                mean_sir(now.components, mixing) if self._unmixes else largest_angle(now.components, span)
            )
        return dict(zip(self.columns, [*values, *now.eigenvalues.tolist()], strict=True))

    def _residual(self, now: SubspaceEstimate) -> float:
        """The share of the latest samples' power that lies outside the subspace (a minor one: inside)."""
        known = np.isfinite(self._rows)
        sounding = (known & (self._rows != 0)).any(axis=1, keepdims=True)
        centred = np.where(known & sounding, self._rows - now.mean, 0)
        inside = centred @ now.components.T @ now.directions
        misfit = inside if self._tracker.settings.minor else (centred - inside) * known
        power = float(np.vdot(centred, centred))
        return float(np.vdot(misfit, misfit)) / power if power else math.nan

    def _speed(self, now: SubspaceEstimate, sample: int) -> float:
        """Measured over at least one memory, since over less it would show only the estimate's jitter."""
        if not self._references or sample - self._references[-1][0] >= now.memory:
            self._references = [*self._references[-1:], (sample, now.directions)]
        then, before = self._references[0]
        fills_space = len(before) == self._tracker.channels
        angle = largest_turn if self._unmixes or fills_space else largest_angle
        return angle(now.directions, before) / (sample - then) * self._rate if sample > then else math.nan
