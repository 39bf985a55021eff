"""The Separate page's work, as generators for its workers. Nothing here touches a widget."""

from __future__ import annotations

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.demos.catalogue import Demo
from unbraid.dsp.sir import Scores
from unbraid.dynamics.snapshot import Snapshot
from unbraid.files.loading import read_files
from unbraid.files.settings import ReadingSettings
from unbraid.separation.judging.components import Facts, component_facts
from unbraid.separation.judging.measures import check_truth
from unbraid.separation.replay import Replay
from unbraid.separation.screening.regions import split_mosaic
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.trials.mixing import make_trial
from unbraid.separation.trials.settings import MixingSettings
from unbraid.views.computed import ComputedSignals
from unbraid.views.signals import Signals
from unbraid_app.window.garbage import set_libraries_aside

if TYPE_CHECKING:
    from unbraid.separation.judging.stability import Stability
    from unbraid.separation.result import Result
    from unbraid.separation.room.run import RoomSeparation
    from unbraid.separation.run import Separation
    from unbraid.separation.stepping import Stepping


Points = tuple[list[int], list[float], list[float]]
"""Steps, and the two curves of the separation plot."""


@dataclass(frozen=True)
class Input:
    title: str
    mixture: Mixture
    truth: Mixture | None = None
    mosaic: Mixture | None = None
    """The one picture that `mixture` was split from."""
    is_made: bool = False
    """Whether it was made here, and so is in no file."""
    is_demo: bool = False

    @property
    def as_loaded(self) -> Mixture:
        return self.mosaic or self.mixture

    @property
    def sources_to_mix(self) -> Mixture:
        return self.truth or self.mixture


class Fit:
    """One run on one input. Its solver is made and moved only on the worker's thread."""

    def __init__(self, loaded: Input, settings: SeparationSettings, replay: Replay | None = None) -> None:
        """A run that was reopened has a `replay` in place of a solver."""
        self.input = loaded
        self.has_moved = False
        self._settings = settings
        self._solver: Stepping | None = None
        self._replay = replay

    @property
    def can_continue(self) -> bool:
        return self._replay is None

    def replay(self, result: Result) -> Replay:
        if self._replay:
            return self._replay
        assert self._solver
        return Replay.of(self._solver, result)

    @property
    def is_in_room(self) -> bool:
        from unbraid.separation.run import Separation

        return not isinstance(self._solver, Separation)

    def advance(self) -> Generator[Progress | Snapshot, None, Result]:
        """Start, or carry on."""
        if self._solver is None:
            yield from warm_up()
            from unbraid.separation.run import begin

            self._solver = begin(self.input.as_loaded, self._settings)
        for report in self._solver.steps():
            if isinstance(report, Snapshot):
                self.has_moved = True
                yield Progress("Separating", self._solver.fraction_done)
            yield report
        return self._solver.result()

    def conclude(self) -> Job[Result]:
        """The result of the steps taken so far."""
        yield Progress("Stopping", 0)
        assert self._solver
        return self._solver.result()

    def sources_at(self, snapshot: Snapshot) -> Signals:
        if replay := self._replay:
            state = replay.state_at(snapshot)
            if replay.mean is None:
                return ComputedSignals(replay.aligned, source_names(state.count), compute=state.at)
            return self._sources(replay.aligned, replay.mean, state)
        if not self.is_in_room:
            solver = cast("Separation", self._solver)
            return self._sources(solver.aligned, solver.mean, solver.unmixing_at(snapshot))
        room = cast("RoomSeparation", self._solver)
        sound = cache(partial(room.state_at, snapshot))  # Left for the worker that draws them.
        names = source_names(room.count_at(snapshot))
        return ComputedSignals(room.mixture, names, compute=lambda rows: sound().at(rows))

    def sources_of(self, result: Result) -> Signals:
        if result.method == "room":
            return self.sources_at(result.trace[-1])
        return self._sources(result.aligned, result.mean, result.unmixing)

    def score(self, snapshots: Sequence[Snapshot], truth: Mixture | None) -> Job[Points]:
        """Mean SIR and SDR, or else the dependence, at an even choice of the steps with the last among them."""
        judge = self._replay or self._solver
        assert judge
        chosen = judge.worth_judging(snapshots)
        first: list[float] = []
        second: list[float] = []
        for snapshot in chosen:
            yield Progress("Measuring the separation", len(first) / len(chosen))
            found = judge.judge(snapshot, truth)
            first.append(found.sir.mean() if isinstance(found, Scores) else found)
            second.append(found.sdr.mean() if isinstance(found, Scores) else math.nan)
        return [snapshot.step for snapshot in chosen], first, second

    @staticmethod
    def _sources(aligned: Mixture, mean: Array, unmixing: Array) -> Signals:
        return Signals(aligned, source_names(len(unmixing)), mean, unmixing)


def source_names(count: int) -> list[str]:
    return [f"Source {number + 1}" for number in range(count)]


def warm_up() -> Job[None]:
    yield Progress("Loading the solver", 0)
    from unbraid.separation import run  # This imports Numba, which takes a second.

    yield from run.warm_up()
    set_libraries_aside()


def load_files(paths: Sequence[Path], reading: ReadingSettings | None) -> Job[Input]:
    mixture = yield from read_files(paths, reading)
    return Input(mixture.title, mixture)


def load_demo(demo: Demo) -> Job[Input]:
    yield Progress("Making the demo", 0)
    mixture, sources = demo.make()
    names = [f"True {number + 1}" for number in range(sources.shape[1])]
    truth = replace(mixture, data=sources, names=names, units=[], resolution=[])
    return Input(demo.title, mixture, truth, is_made=True, is_demo=True)


def load_truth(loaded: Input, paths: Sequence[Path]) -> Job[Input]:
    truth = yield from read_files(paths, ReadingSettings(**loaded.mixture.storage.choices).of_time)
    check_truth(loaded.mixture, truth)
    return replace(loaded, truth=truth)


def mix_input(loaded: Input, settings: MixingSettings) -> Job[Input]:
    trial = yield from make_trial(loaded.sources_to_mix, settings)
    return Input(
        f"Trial mixture of {trial.truth.title if trial.truth.paths else 'the demo'}",
        trial.mixture,
        trial.truth,
        is_made=True,
        is_demo=loaded.is_demo,
    )


def deal_mosaic(loaded: Input, split: bool) -> Job[Input]:
    yield Progress("Splitting the mosaic", 0)
    whole = loaded.as_loaded
    mixture, mosaic = (split_mosaic(whole), whole) if split else (whole, None)
    return replace(loaded, mixture=mixture, truth=None, mosaic=mosaic)


def gather_facts(result: Result, truth: Mixture | None, stability: Stability | None) -> Job[Facts]:
    yield Progress("Measuring the sources", 0)
    return component_facts(result, truth, stability)
