"""The task of racing three rules on made-up data, and its call in the library."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from unbraid.data.settings import takes_settings
from unbraid.regression.settings import RaceSettings
from unbraid.tasks.task import Steps, Task

if TYPE_CHECKING:
    from unbraid.regression.race import RaceResult


class RaceTask(Task["RaceResult"]):
    result = "unbraid.regression.race:RaceResult"
    settings, files = RaceSettings(), ""

    def steps(self) -> Steps[RaceResult]:
        from unbraid.regression.race import run_race

        return run_race(self.settings)


@takes_settings(RaceSettings)
def race(**settings: Any) -> RaceResult:
    """Have GG, EG and SG learn one blend of 20 made-up inputs, with steps that give the same steady error.

    Parameters
    ----------
    {settings}

    Returns
    -------
    RaceResult
        With `curves`, one for each rule, whose `excess` has shape (8000,), and `verdict` and `save`.

    Examples
    --------
    >>> import unbraid
    >>> [curve.method for curve in unbraid.race(truth="dense").curves]
    ['gg', 'eg', 'sg']
    """
    return RaceTask.call({}, settings)
