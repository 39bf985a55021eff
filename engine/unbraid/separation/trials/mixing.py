"""Trial mixtures of the user's own sources, for which the right answer is known."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.verdict import Verdict
from unbraid.files.limits import check_values
from unbraid.files.results.signals import SignalFiles, formats_for
from unbraid.files.tables.csv_output import write_numbers
from unbraid.separation.trials.settings import MixingSettings
from unbraid.tasks.result import Facts, TaskResult
from unbraid.views.figures import Channels, Figure
from unbraid.views.signals import Signals

_MATRIX = "matrix.csv"
_DRAWS = 8
_HOW_TO_SCORE = "To score their separation, give it the same sources as its truth (--truth)."


@dataclass(frozen=True, eq=False, repr=False)
class Trial(TaskResult):
    """A mixture whose sources are known.

    Attributes
    ----------
    mixture : Mixture
        Samples x channels: `truth.data @ matrix.T`, plus any noise.
    truth : Mixture
        Samples x sources.
    matrix : ndarray
        Channels x sources.
    settings : MixingSettings
    """

    task = "mix"
    noun = "mixtures"

    mixture: Mixture
    truth: Mixture
    matrix: Array
    settings: MixingSettings

    @classmethod
    def of(cls, truth: Mixture, settings: MixingSettings) -> Job[Self]:
        matrix, random = matrix_for(truth, settings), np.random.default_rng([settings.random_state, 1])
        yield Progress("Mixing", 0)
        data = truth.data @ matrix.T.astype(truth.data.dtype)
        if settings.snr is not None:
            for done, channel in enumerate(data.T):
                yield Progress("Adding noise", done / len(matrix))
                level = channel.std(where=np.isfinite(channel)) * 10 ** (-settings.snr / 20)
                channel += level * random.standard_normal(len(channel))
        names = [f"Mixture {number + 1}" for number in range(len(matrix))]
        return cls(replace(truth, data=data, names=names, units=[], resolution=[]), truth, matrix, settings)

    @property
    def findings(self) -> Sequence[Finding]:
        return self.truth.findings

    @property
    def verdict(self) -> Verdict:
        headline = f"Mixed {self.truth.channels} sources into {self.mixture.channels} channels."
        return Verdict(headline, [*(finding.message for finding in self.findings), _HOW_TO_SCORE])

    @property
    def origins(self) -> Sequence[Mixture]:
        return [self.truth]

    @property
    def formats(self) -> tuple[str, ...]:
        return formats_for(self.mixture)

    def rows(self) -> Sequence[Sequence[str]]:
        weights = ([f"{weight:.4g}" for weight in row] for row in self.matrix)
        return [
            ["", *self.truth.names],
            *([name, *row] for name, row in zip(self.mixture.names, weights, strict=True)),
        ]

    def figures(self) -> Sequence[Figure]:
        return [Channels("Mixtures", Signals.of(self.mixture)), Channels("Sources", Signals.of(self.truth))]

    def file_names(self, format: str) -> list[str]:
        return [*self._files(format).names, _MATRIX]

    def write(self, folder: Path, format: str) -> Job[Facts]:
        files = self._files(format)
        scalings = yield from files.write(folder, self.mixture.data.__getitem__)
        yield from write_numbers(folder / _MATRIX, ["channel", *self.truth.names], self.matrix, files.labels)
        return {
            "mixtures": [{"name": name} | each for name, each in zip(files.labels, scalings, strict=True)]
        }

    def _files(self, format: str) -> SignalFiles:
        return SignalFiles("mixture", len(self.matrix), self.mixture, format)


def matrix_for(truth: Mixture, settings: MixingSettings) -> Array:
    """Channels x sources. Raises `InputError` if the settings do not suit these sources."""
    if truth.channels < 2:
        raise InputError(f"{truth.title} holds one source, and mixing needs two or more.")
    if settings.matrix is None:
        matrix = _random_matrix(settings.channels or truth.channels, truth, settings.random_state)
    else:
        matrix = _read_matrix(settings.matrix, truth)
    if settings.channels not in (None, len(matrix)):
        raise InputError(f"The matrix makes {len(matrix)} channels, but {settings.channels} were asked for.")
    check_values(Path(truth.title), truth.samples * len(matrix))
    return matrix


def _random_matrix(channels: int, truth: Mixture, seed: int) -> Array:
    """The best conditioned of a few. Light only adds, and no channel exceeds the loudest source."""
    random = np.random.default_rng(seed)
    draws = random.uniform(0.1 if truth.picture_shape else -1, 1, (_DRAWS, channels, truth.channels))
    draws /= np.abs(draws).sum(axis=2, keepdims=True)
    return np.asarray(draws[np.linalg.cond(draws).argmin()])


def _read_matrix(text: str, truth: Mixture) -> Array:
    if re.search(r"\d,\d", text) and re.search(r"\d[ \t]+[-+.\d]", text):
        raise InputError(f"The matrix {text!r} seems to have decimal commas: write 0.5, not 0,5.")
    rows = [line.replace(",", " ").split() for line in re.split(r"[;\n\[\]]", text)]
    try:
        matrix = np.array([row for row in rows if row], dtype=np.float64)
    except ValueError:
        matrix = np.empty(0)
    if matrix.shape[1:] != (truth.channels,) or not np.isfinite(matrix).all():
        raise InputError(
            f"Each row of the matrix needs {truth.channels} numbers, one for each source, with a semicolon "
            f"between rows; {text!r} does not have that."
        )
    return matrix
