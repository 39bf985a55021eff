"""The task of racing learning rules from one start."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from unbraid.comparison.rules.catalogue import USUAL_RULES, read_rules
from unbraid.comparison.settings import LIVE_SETTINGS, ComparisonOptions, ComparisonSettings
from unbraid.data.errors import InputError
from unbraid.data.progress import Job, Progress, at_once
from unbraid.data.settings import takes_settings
from unbraid.tasks.destination import Destination
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Steps, Task

if TYPE_CHECKING:
    from unbraid.comparison.result import Comparison
    from unbraid.data.mixture import Data

_STEERED = "It was steered on the way, and a repeat keeps the mass, friction and step that it began with."


class CompareTask(Task["Comparison"]):
    """Its snapshots are `Comparison`s too."""

    result = "unbraid.comparison.result:Comparison"
    settings = ComparisonSettings()
    options = ComparisonOptions()

    maps_surface = False
    delay = 0.0
    """Seconds to wait before each round. Another thread may set it, and call `tune`, during a run."""
    _tuned: ComparisonSettings | None = None
    _latest: Comparison

    @classmethod
    def warm_up(cls) -> Job[None]:
        yield Progress("Preparing the rules", 0)
        compare([[step % 7, step % 5] for step in range(256)], max_steps=1)

    def check(self, destination: Destination) -> list[str]:
        from unbraid.comparison.result import FILE_NAMES

        return [*super().check(destination), *FILE_NAMES]

    def tune(self, **changes: Any) -> None:
        """Change `mass`, `friction` or `step` from the next round on."""
        if fixed := set(changes).difference(LIVE_SETTINGS):
            raise InputError(f"Only {', '.join(LIVE_SETTINGS)} can change during a run, not {min(fixed)}.")
        self._tuned = replace(self._tuned or self.settings, **changes)

    def steps(self) -> Steps[Comparison]:
        from unbraid.comparison.run import rounds

        mixture, truth = self.inputs["mixture"], self.inputs.get("truth")
        wanted = self._wanted if self.is_watched else None
        job = rounds(mixture, truth, self.options.rules, self.settings, wanted, self.maps_surface)
        if not wanted:
            return (yield from job)
        for report in job:
            if not isinstance(report, Progress):
                self._latest, self.can_conclude = report, True
            yield report
        return self._latest

    def _wanted(self) -> ComparisonSettings:
        if self.delay:
            time.sleep(self.delay)
        return self._tuned or self.settings

    def conclude(self) -> Job[Comparison]:
        return at_once(self._latest)

    def repeating(self, recipe: Recipe, result: Comparison) -> Recipe:
        recipe = super().repeating(recipe, result)
        return replace(recipe, caveat=f"{recipe.caveat} {_STEERED * bool(result.changes)}".strip())


@takes_settings(ComparisonSettings)
def compare(
    mixture: Data, rules: str | Iterable[str] = USUAL_RULES, *, truth: Data | None = None, **settings: Any
) -> Comparison:
    """Run several learning rules on one potential, from one start.

    Parameters
    ----------
    mixture : data of shape (samples, channels)
        An array, a DataFrame, an MNE recording or a Mixture.
    rules : str or iterable of str, optional
        Any of "auto", "full", "taylor", "splitting", "lie-euler", "euler", "geodesic", "projection",
        "lagrange" and "fixed-point"; or "all".
    truth : data of shape (samples, sources), optional
        The true sources, for the SIR.
    {settings}

    Returns
    -------
    Comparison
        With `table` (a row for each rule), `curves(rule)`, `verdict` and `save`.

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> sources = np.random.default_rng(0).laplace(size=(4000, 2))
    >>> race = unbraid.compare(sources @ [[1, 0.5], [0.6, 1]], ["auto", "geodesic"], truth=sources)
    >>> [(row.rule, str(row.outcome), row.sir > 20) for row in race.table]
    [('auto', 'settled', True), ('geodesic', 'settled', True)]
    >>> len(race.curves("auto")["total"]) == race.table[0].steps + 1
    True
    """
    from unbraid.compute.threads import single_threaded_blas
    from unbraid.data.mixture import as_mixture

    inputs = {"mixture": as_mixture(mixture), "truth": None if truth is None else as_mixture(truth)}
    with single_threaded_blas:
        return CompareTask.call(inputs, settings | {"rules": tuple(read_rules(rules))})
