"""One comparison, as a stream of rounds in which every rule takes a step."""

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from itertools import count

import numpy as np

from unbraid.comparison.problem import SharedProblem, pose
from unbraid.comparison.result import Comparison, SettingsChange
from unbraid.comparison.rule_run import RuleRun
from unbraid.comparison.rules.catalogue import RULES
from unbraid.comparison.rules.makers import MAKERS
from unbraid.comparison.settings import ComparisonSettings
from unbraid.comparison.surface import map_surface
from unbraid.comparison.trace import RuleStatus, RuleTrace
from unbraid.compute.threads import single_threaded_blas
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.dynamics.driver import Driver, Stage
from unbraid.dynamics.rigid_body import Mechanics
from unbraid.dynamics.settling_body import SettlingBody
from unbraid.dynamics.snapshot import Snapshot
from unbraid.geometry.stiefel import exponential_drift, random_frame

MOST_FULL_ROWS = 1024
_PILOT_STEPS = 500
_PILOT_TOLERANCE = 1e-6


def rounds(
    mixture: Mixture,
    truth: Mixture | None,
    rules: Sequence[str],
    settings: ComparisonSettings,
    wanted: Callable[[], ComparisonSettings] | None = None,
    maps_surface: bool = False,
) -> Generator[Progress | Comparison, None, Comparison]:
    """Yield how things stand at the start and after each round, then ask for the settings `wanted` for the next.

    With nobody to ask, nobody is watching, and the rounds are spared their snapshots.
    """
    problem = yield from pose(mixture, settings, truth)
    subspace, space = problem.subspace, problem.subspace.space
    _check_size(mixture, space.rank, rules)
    start = random_frame(space.rank, problem.outputs, settings.random_state)
    pilot = yield from _pilot_run(problem, start)
    curvature = float(
        max(problem.landscape().evaluate(each).stiffness.max() for each in (start, pilot.estimate))
    )
    surface = (yield from map_surface(problem.sketch, start, pilot.estimate)) if maps_surface else None
    runs = {}
    for rule in rules:
        solver = MAKERS[rule](problem.landscape(), start, _mechanics(settings, curvature))
        runs[rule] = RuleRun(rule, solver, settings.max_steps, curvature, problem.sir)
    comparison = partial(
        Comparison,
        mixture,
        truth,
        aligned=subspace.aligned,
        mean=subspace.mean,
        axes=space.axes,
        patterns=space.patterns,
        findings=(*mixture.findings, *subspace.findings),
        settings=settings,
        curvature=curvature,
        least_potential=pilot.floor,
        surface=surface,
    )
    changes: list[SettingsChange] = []

    traces: dict[str, RuleTrace] = {}
    running = list(runs)

    def snapshot(moved: Iterable[str]) -> Comparison:
        traces.update((rule, runs[rule].trace) for rule in moved)
        return comparison(traces=traces.copy(), changes=tuple(changes))

    for done in count():
        yield Progress("Comparing", min(done / settings.max_steps, 1))
        if wanted:
            yield snapshot(running)
        if not (running := [rule for rule in running if runs[rule].outcome is RuleStatus.UNFINISHED]):
            break
        if wanted and (asked := wanted()) is not settings and asked != settings:
            settings = asked
            changes.append(SettingsChange(done, asked.mass, asked.friction, asked.step))
            for rule in running:
                runs[rule].tune(_mechanics(settings, curvature))
        with single_threaded_blas, np.errstate(all="ignore"):  # a rule is free to overflow
            for rule in running:
                runs[rule].advance(settings.tol)
    return snapshot(runs)


def _check_size(mixture: Mixture, rows: int, rules: Sequence[str]) -> None:
    if rows < 2:
        raise InputError(
            f"{mixture.title} has one independent channel, which leaves a rule nothing to learn."
        )
    if rows > MOST_FULL_ROWS and any(RULES[name].full for name in rules):
        raise InputError(
            f"{mixture.title}: {rows:,} independent channels are too many for the full rules, which take up to "
            f"{MOST_FULL_ROWS:,}. The reduced rules follow the same path."
        )


def _mechanics(settings: ComparisonSettings, curvature: float) -> Mechanics:
    """Mass is counted in units of the potential's curvature, so that one setting suits any data."""
    friction = settings.friction
    return Mechanics(settings.step, settings.mass * curvature, friction, friction, exponential_drift)


def _pilot_run(problem: SharedProblem, start: Array) -> Job[Snapshot]:
    """Where the self-tuning body ends. This also loads compiled code, which would be charged to the first rule."""
    driver = Driver([Stage("pilot", SettlingBody(problem.landscape(), start), _PILOT_TOLERANCE)])
    for step, _ in enumerate(driver.run(_PILOT_STEPS)):
        yield Progress("Surveying the potential", step / (_PILOT_STEPS + 1))
    return driver.trace[-1]
