"""Mixing known sources for a trial, as a task."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from unbraid.data.settings import takes_settings
from unbraid.files.formats import ALL_FORMATS
from unbraid.separation.trials.settings import MixingSettings
from unbraid.tasks.task import Steps, Task

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from unbraid.data.mixture import Data
    from unbraid.separation.trials.mixing import Trial


class MixTask(Task["Trial"]):
    result = "unbraid.separation.trials.mixing:Trial"
    settings = MixingSettings()
    files = "The sources: two or more channels."
    formats = ALL_FORMATS
    usual_format = "wav for sound, png for pictures, otherwise csv"

    def steps(self) -> Steps[Trial]:
        return self.result_type().of(self.inputs["mixture"], self.settings)


@takes_settings(MixingSettings)
def mix(sources: Data, matrix: ArrayLike | None = None, **settings: Any) -> Trial:
    """Mix known sources, so that a separation can be scored against the right answer.

    Parameters
    ----------
    sources : array, DataFrame, MNE Raw or Epochs, or Mixture
        Samples x sources; two or more.
    matrix : array or str, optional
        Channels x sources, or its rows as text, such as "1 0.5; 0.4 1". By default, random.
    {settings}

    Returns
    -------
    Trial
        With the `mixture`, its `truth` and the `matrix`.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> sources = np.random.default_rng(0).laplace(size=(1000, 2))
    >>> trial = unbraid.mix(sources, channels=3, snr=40)
    >>> trial.mixture.data.shape, trial.matrix.shape
    ((1000, 3), (3, 2))
    """
    from unbraid.data.arrays import as_table
    from unbraid.data.mixture import as_mixture

    if matrix is not None and not isinstance(matrix, str):
        matrix = "; ".join(" ".join(map(repr, row)) for row in as_table(matrix).tolist())
    return MixTask.call({"mixture": as_mixture(sources)}, settings | {"matrix": matrix})
