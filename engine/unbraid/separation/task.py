"""Separation as a task."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from unbraid.data.errors import InputError
from unbraid.data.progress import Job, Progress, finish
from unbraid.data.selection import numbers_in
from unbraid.data.settings import SettingsRecord, setting, takes_settings
from unbraid.files.formats import ALL_FORMATS
from unbraid.separation.settings import SeparationSettings
from unbraid.tasks.destination import Destination
from unbraid.tasks.flags import Labels, Places
from unbraid.tasks.recipe import Files, Recipe
from unbraid.tasks.task import Inputs, Steps, Task

if TYPE_CHECKING:
    from unbraid.data.mixture import Data, Mixture
    from unbraid.dsp.sir import Scores
    from unbraid.separation.result import Result
    from unbraid.separation.run import Separation

_SECONDS_BETWEEN_REPORTS = 0.02  # a small fit would feel one at every step


@dataclass(frozen=True)
class SeparationOptions(SettingsRecord):
    truth: Files = setting((), label="True sources", help="The true sources, if known.")
    stability: bool = setting(
        False, label="Check stability", help="Also check that each source comes back from resampled data."
    )
    flips: Places = setting(
        frozenset(), label="Flip", flag="--flip", help="Sources to turn upside down, such as 1,4."
    )
    names: Labels = setting(
        None,
        label="Name",
        flag="--name",
        help="A name for source N in the tables and the report. Give it once for each.",
    )


class SeparateTask(Task["Result"]):
    result = "unbraid.separation.result:Result"
    settings = SeparationSettings()
    options = SeparationOptions()
    formats = ALL_FORMATS
    usual_format = "wav for sound, png for pictures, otherwise csv"

    separation: Separation
    """There from the first snapshot. It gives the sources at any step, their scores, and the replay."""

    def __init__(self, inputs: Inputs, settings: SettingsRecord, options: SettingsRecord) -> None:
        settings.check_use()
        super().__init__(inputs, settings, options)

    @classmethod
    def warm_up(cls) -> Job[None]:
        yield Progress("Loading the solver", 0)
        import numpy as np

        from unbraid.data.mixture import Mixture

        sample = {"mixture": Mixture(np.random.default_rng(0).laplace(size=(256, 2)))}
        for _ in SeparateTask(sample, SeparationSettings(max_steps=50), SeparationOptions()).steps():
            yield Progress("Preparing the solver", 0.5)

    def check(self, destination: Destination) -> list[str]:
        from unbraid.files.results.records import MODEL
        from unbraid.files.results.signals import SignalFiles
        from unbraid.files.results.traces import TRACES
        from unbraid.separation.matrix import MATRIX_FILES

        mixture = self._mixture
        most = min(self.settings.n_components or mixture.channels, mixture.channels, mixture.samples)
        self._check_places(max(mixture.channels, self.settings.n_components or 0))
        return [*SignalFiles("source", most, mixture, destination.format).names, *MATRIX_FILES, TRACES, MODEL]

    def steps(self) -> Steps[Result]:
        if not self.can_conclude:
            yield Progress("Loading the solver", 0)
            from unbraid.separation.run import Separation

            self.separation = Separation(self._mixture, self.settings)
        separation, due = self.separation, 0.0
        for report in separation.steps():
            if not isinstance(report, Progress) and (now := time.perf_counter()) >= due:
                self.can_conclude, due = True, now + _SECONDS_BETWEEN_REPORTS
                yield Progress("Separating", separation.method.fraction_done(separation.trace))
            yield report
        result = yield from self.conclude()
        return (yield from result.adding(stability=self.options.stability))

    def conclude(self) -> Job[Result]:
        yield Progress("Judging the sources", 0)
        separation, options = self.separation, self.options
        self.can_continue = not separation.converged
        result = self.result_type()(
            settings=self.settings,
            method=separation.method.name,
            converged=separation.converged,
            trace=list(separation.trace),
            **separation.assess()._asdict(),
        )
        self._check_places(result.count)
        return (yield from result.adding(self.inputs.get("truth"), flips=options.flips, names=options.names))

    def repeating(self, recipe: Recipe, result: Result) -> Recipe:
        """A run that was stopped or continued is repeated for as many steps."""
        steps, recipe = max(1, result.trace[-1].step), super().repeating(recipe, result)
        if result.converged and steps <= self.settings.max_steps:
            return recipe
        return replace(recipe, settings=replace(self.settings, max_steps=steps))

    @cached_property
    def _mixture(self) -> Mixture:
        """The channels to separate, checked against any true sources."""
        from unbraid.separation.judging.measures import check_truth
        from unbraid.separation.screening.regions import split_mosaic

        mixture: Mixture = self.inputs["mixture"]
        mixture = split_mosaic(mixture) if self.settings.mosaic else mixture
        if truth := self.inputs.get("truth"):
            check_truth(mixture, truth)
        return mixture

    def _check_places(self, count: int) -> None:
        for place in (*self.options.flips, *(self.options.names or ())):
            numbers_in(str(place + 1), count, "source")


@takes_settings(SeparationSettings)
def separate(mixture: Data, rate: float | None = None, **settings: Any) -> Result:
    """Find the sources that were mixed into some channels.

    A setting that does not apply to the `method` that is named raises `InputError`. Under "auto" it is
    accepted, and the verdict says if it went unused.

    Parameters
    ----------
    mixture : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels)
    rate : float, optional
        Samples a second, if the data does not say.
    {settings}

    Returns
    -------
    Result
        With the `sources` (samples x components), a `verdict`, and `save`.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> X = np.random.default_rng(0).laplace(size=(5000, 2)) @ [[1, 0.5], [0.4, 1]]
    >>> result = unbraid.separate(X)
    >>> result.verdict.headline
    'Converged: 2 sources in 2 channels.'
    """
    from unbraid.compute.threads import single_threaded_blas
    from unbraid.data.mixture import as_mixture
    from unbraid.files.choosing import at_rate

    data = at_rate(as_mixture(mixture), rate)
    with single_threaded_blas:
        return finish(
            SeparateTask({"mixture": data}, SeparationSettings(**settings), SeparateTask.options).steps()
        )


def score(result: Result, truth: Data) -> Scores:
    """Measure each component against the true sources.

    Parameters
    ----------
    result : Result
    truth : array, DataFrame, Raw, Epochs or Mixture of shape (samples, sources)
        Two or more, in any order and at any scale.

    Returns
    -------
    Scores
        With `sir` and `sdr` in dB, and the `source` that is strongest in each, all of shape (components,).

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> sources = np.random.default_rng(0).uniform(size=(5000, 2))
    >>> result = unbraid.separate(sources @ [[1, 0.5], [0.4, 1]])
    >>> bool(unbraid.score(result, sources).sir.min() > 30)
    True
    """
    from unbraid.data.mixture import as_mixture
    from unbraid.separation.judging.measures import scores_of

    if not hasattr(result, "separator"):
        raise InputError(f"score takes the result of a separation, not a {type(result).__name__}.")
    return scores_of(result.separator, as_mixture(truth))
