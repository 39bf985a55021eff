from dataclasses import replace

import numpy as np
import pytest

import unbraid
from signals import laplace_sources, mix
from unbraid.data.mixture import Mixture
from unbraid.data.progress import finish
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.task import SeparateTask, SeparationOptions

SOURCES = laplace_sources(2, 8000) * np.repeat(
    np.random.default_rng(0).exponential(size=(20, 2)), 400, axis=0
)
CASES = {
    "matrix": (
        SeparationSettings(),
        SeparationOptions(stability=True, flips=frozenset({1}), names={0: "voice"}),
    ),
    "filters": (SeparationSettings(method="room", max_steps=8, all_microphones=True), SeparationOptions()),
}


def leaves(state):
    if isinstance(state, dict):
        assert not any(str(name).startswith("_") for name in state)
        state = list(state.values())
    return [leaf for each in state for leaf in leaves(each)] if isinstance(state, list) else [state]


@pytest.mark.parametrize("kind", CASES)
def test_a_result_comes_back_from_its_state_and_exports_the_same_files(tmp_path, kind):
    inputs = {"mixture": Mixture(mix(SOURCES), 8000), "truth": Mixture(SOURCES)}
    task = SeparateTask(inputs, *CASES[kind])
    result = finish(task.steps())
    state = replace(result, replay=task.separation.replay(result.trace)).state()
    assert state["separator"]["kind"] == kind
    objects = {
        each
        for each in leaves(state)
        if not isinstance(each, np.ndarray | np.generic | str | int | float | None)
    }
    assert objects == set(inputs.values())

    again = unbraid.Result.from_state(state)
    for first, second in zip(
        result.save(tmp_path / "a", "csv"), again.save(tmp_path / "b", "csv"), strict=True
    ):
        assert first.read_bytes() == second.read_bytes()
    assert again.replay.judge(again.trace[0], None) == task.separation.judge(result.trace[0], None)
    assert [figure.title for figure in again.figures()][:2] == ["Sources", "Mixtures"]
