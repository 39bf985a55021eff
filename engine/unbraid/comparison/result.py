"""A comparison as it stands after some round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unbraid.comparison.settings import LIVE_SETTINGS, ComparisonSettings
from unbraid.comparison.surface import EnergySurface
from unbraid.comparison.table import HEADINGS, RuleSummary, summary_of, verdict_on
from unbraid.comparison.trace import RuleStatus, RuleTrace
from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.data.verdict import Verdict
from unbraid.files.tables.csv_output import write_numbers, write_rows
from unbraid.separation.whitening.spectrum import peak_signs
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views.figures import Chart, Figure, PlotWording
from unbraid.views.signals import Signals

FILE_NAMES = _TABLE, _CURVES = "table.csv", "curves.csv"
PLOTS = {
    "total": PlotWording("Total energy", "|H| = |K + U - U*|"),
    "kinetic": PlotWording("Kinetic energy", "K", log=False),
    "orthonormality": PlotWording("Orthonormality", "Error ‖WᵀW - I‖"),
    "sir": PlotWording("Separation", "SIR (dB)", log=False),
    "gradient": PlotWording("Gradient", "Largest tangent force"),
}
LEAST_PLOTTED, MOST_PLOTTED = 1e-16, 1e3
"""On a logarithmic scale. A runaway goes out of the frame, and does not flatten the other curves."""


class SettingsChange(NamedTuple):
    """The settings that took over during a run."""

    after_step: int
    mass: float
    friction: float
    step: float

    def __str__(self) -> str:
        return ", ".join(f"{name} {getattr(self, name):g}" for name in LIVE_SETTINGS)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(TaskResult):
    """How each rule has fared: see `table` and `curves`.

    Attributes
    ----------
    mixture, truth : Mixture
        The input, and any true sources.
    aligned : Mixture
        The input, with any shifts between its channels undone.
    mean : ndarray of shape (channels,)
    axes : ndarray of shape (p, channels)
        Takes centred data to the p directions that W turns in.
    patterns : ndarray of shape (channels, p)
        Takes those back.
    findings : sequence of Finding
    settings : ComparisonSettings
        Those that it began with.
    curvature : float
        The potential's largest, which is the unit of mass.
    least_potential : float
        Its true minimum, or else the lowest that a pilot run met.
    traces : mapping of str to RuleTrace
        Each rule's last W (`frame`, p x outputs) and all that was recorded of it.
    changes : tuple of SettingsChange
    surface : EnergySurface or None
        The potential over the circle or the sphere, which the window maps.
    """

    task = "compare"
    noun = "comparison"

    mixture: Mixture
    truth: Mixture | None
    aligned: Mixture
    mean: Array
    axes: Array
    patterns: Array
    findings: Sequence[Finding]
    settings: ComparisonSettings
    curvature: float
    least_potential: float
    traces: Mapping[str, RuleTrace]
    changes: tuple[SettingsChange, ...] = ()
    surface: EnergySurface | None = None

    @property
    def floor(self) -> float:
        """U*: the least value of the potential, or where that is unknown the lowest met on the manifold."""
        return min(self.least_potential, *(each.lowest for each in self.traces.values()))

    @property
    def table(self) -> list[RuleSummary]:
        """For each rule: `rule`, `outcome`, `steps`, `seconds`, `potential`, `total`, `orthonormality`, `sir`."""
        return [summary_of(rule, trace, self.floor) for rule, trace in self.traces.items()]

    def curves(self, rule: str) -> dict[str, Array]:
        """Each measure of a rule, at the start and after each step.

        Parameters
        ----------
        rule : str

        Returns
        -------
        dict of str to ndarray of shape (steps + 1,)
            "step", "seconds", "kinetic", "potential", "heat", "orthonormality", "gradient", "sir" and "total",
            which is H = K + U - U*.
        """
        measures = self.traces[rule].measures
        return {**measures, "total": measures["kinetic"] + measures["potential"] - self.floor}

    def plotted(self, rule: str, measure: str) -> Array:
        """One of `curves`, made fit for a logarithmic scale if its plot has one."""
        values = self.curves(rule)[measure]
        if measure == "orthonormality":  # An error of exactly 0 is rounding's luck.
            return np.maximum(values, LEAST_PLOTTED)
        return np.abs(values) if measure == "total" else values

    def outputs(self, rule: str) -> Signals:
        """Lengths and signs are set by rule, so that even a runaway W can be looked at."""
        frame = self.traces[rule].frame
        columns = frame / (np.linalg.norm(frame, axis=0) + 1e-300)
        unmixing = (columns * peak_signs(self.patterns @ columns)).T @ self.axes
        names = [f"{rule} {number + 1}" for number in range(len(unmixing))]
        return Signals(self.aligned, names, self.mean, unmixing)

    @property
    def progress_measure(self) -> str:
        """The SIR where true sources are known, or exact components stand in for them."""
        return "sir" if self.truth or self.settings.potential in ("pca", "mca") else "gradient"

    @property
    def verdict(self) -> Verdict:
        """Trusted if every rule has ended, and one has settled at the lowest minimum that was met."""
        slack = 10 * self.curvature * self.settings.tol**2
        return verdict_on(self.table, slack, [finding.message for finding in self.findings])

    @property
    def is_complete(self) -> bool:
        return all(each.outcome is not RuleStatus.UNFINISHED for each in self.traces.values())

    @property
    def origins(self) -> Sequence[Mixture]:
        return [self.mixture, self.truth] if self.truth else [self.mixture]

    @property
    def export_note(self) -> str:
        return "Saves the table, every rule's curves and a report of the settings."

    def rows(self) -> Sequence[Sequence[str]]:
        return [HEADINGS, *(each.in_words() for each in self.table)]

    def facts(self) -> Facts:
        verdict = self.verdict
        return {
            "summary": [verdict.headline, *verdict.details],
            "table": [each._asdict() for each in self.table],
            "floor": self.floor,
            "curvature": self.curvature,
            "changes": [each._asdict() for each in self.changes],
        }

    def figures(self) -> Sequence[Figure]:
        return [self._chart(measure) for measure in ("total", "orthonormality", self.progress_measure)]

    def _chart(self, measure: str) -> Chart:
        title, y_label, log = PLOTS[measure]
        ys = np.full((len(self.traces), max(len(each.path) for each in self.traces.values())), np.nan)
        for y, rule in zip(ys, self.traces, strict=True):
            values = self.plotted(rule, measure)
            y[: len(values)] = np.where(log & (values > MOST_PLOTTED), np.nan, values)
        return Chart(title, np.arange(ys.shape[1]), ys, list(self.traces), "Step", y_label, log)

    def file_names(self, format: str) -> list[str]:
        return list(FILE_NAMES)

    def write(self, folder: Path, format: str) -> Job[None]:
        curves = {rule: self.curves(rule) for rule in self.traces}
        rows = np.vstack([np.column_stack(list(each.values())) for each in curves.values()])
        rules = [rule for rule, each in curves.items() for _ in each["step"]]
        write_rows(folder / _TABLE, RuleSummary._fields, self.table)
        yield from write_numbers(folder / _CURVES, ["rule", *curves[rules[0]]], rows, rules)
