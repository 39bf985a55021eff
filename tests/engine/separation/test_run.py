import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import unbraid
from signals import codes, laplace_sources, mix, worst_match
from unbraid.data.progress import finish
from unbraid.separation.screening import outcome
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.task import SeparateTask
from unbraid.tasks.listing import recipe_for

SOURCES = laplace_sources()
DATA = mix(SOURCES) + 5


def task_on(data, **settings):
    return SeparateTask(
        {"mixture": unbraid.Mixture(data)}, SeparationSettings(**settings), SeparateTask.options
    )


def test_result_follows_its_definitions():
    result = unbraid.separate(DATA, rate=250)
    assert result.converged
    assert not result.findings
    assert worst_match(SOURCES, result.sources) > 0.999
    assert_allclose(result.sources, (DATA - result.mean) @ result.unmixing.T, atol=1e-12)
    assert_allclose(result.unmixing @ result.mixing, np.eye(4), atol=1e-12)
    assert_allclose(result.mixing.max(axis=0), 1)
    assert_allclose(np.abs(result.mixing).max(axis=0), 1)
    assert (np.diff(result.explained_variance) <= 0).all()
    assert result.explained_variance.sum() == pytest.approx(1, abs=0.02)


def test_removing_and_flipping_components():
    result = unbraid.separate(DATA)
    assert_array_equal(result.without([]).data, DATA)
    kept = result.sources[:, 1:3] @ result.mixing[:, 1:3].T + result.mean
    assert_allclose(result.without([0, 3]).data, kept, atol=1e-10)
    assert_allclose(result.flipped(1).sources, result.sources * [1, -1, 1, 1])
    assert_allclose(result.flipped(1).without([1]).data, result.without([1]).data)
    with pytest.raises(unbraid.InputError, match="no component 4"):
        result.without([4])


def test_energy_is_accounted_for_across_stages():
    trace = unbraid.separate(DATA, method="ica").trace
    assert len({snapshot.stage for snapshot in trace}) > 1
    assert np.ptp([s.kinetic + s.potential + s.heat - s.work for s in trace]) < 1e-6
    assert max(snapshot.kinetic for snapshot in trace) > 1e-3
    assert min(snapshot.total for snapshot in trace) >= 0


@pytest.mark.parametrize("method", ["pca", "mca"])
@pytest.mark.parametrize("count", [1, 3, 12])
def test_the_body_finds_ordered_axes(method, count):
    data = mix(laplace_sources(12, 3000) * np.geomspace(1, 1e-3, 12))
    result = unbraid.separate(data, method=method, n_components=count)
    assert result.converged
    assert_allclose(
        result.unmixing, unbraid.PCA(count, minor=method == "mca").fit(data).components_, atol=1e-4
    )
    assert result.trace[-1].total < 1e-8 < result.trace[0].total
    assert result.trace[-1].orthonormality < 1e-13


def test_continuing_gives_the_uninterrupted_result():
    run = task_on(DATA, max_steps=4)
    assert "not-converged" in codes(finish(run.steps()))
    for _ in range(50):
        result = finish(run.steps())
    assert not result.findings
    assert_array_equal(result.unmixing, unbraid.separate(DATA).unmixing)


def test_a_replay_ends_on_the_result():
    run = task_on(DATA)
    result = finish(run.steps())
    replay = run.separation.replay(result.trace)
    for trajectory in (run.separation, replay):
        assert_allclose(trajectory.separator_at(result.trace[-1]).sources, result.sources, atol=1e-9)
        first, last = (trajectory.judge(result.trace[step], unbraid.Mixture(SOURCES)) for step in (0, -1))
        assert first.sir.mean() < 10 < 30 < last.sir.mean()


def test_a_stopped_or_continued_run_is_repeated_for_as_many_steps():
    run = task_on(DATA, max_steps=3)
    finish(run.steps())
    assert run.can_continue
    result = finish(run.steps())
    again = run.repeating(recipe_for("separate"), result).settings
    assert again.max_steps > 3
    assert_array_equal(unbraid.separate(DATA, **again.changed).unmixing, result.unmixing)


def test_images_are_what_removal_takes_away():
    result = unbraid.separate(DATA, n_components=3)
    assert_allclose(result.images[:, 1], DATA - result.without([1]).data, atol=1e-10)
    assert_allclose(result.images.sum(axis=1) + result.residual, DATA, atol=1e-10)


@pytest.mark.parametrize(
    ("method", "setting"),
    [
        ("pca", {"refine": False}),
        ("ica", {"quick": True}),
        ("room", {"model": "density"}),
        ("room", {"mosaic": True}),
    ],
)
def test_a_setting_that_a_named_method_lacks_is_refused_but_can_be_held(method, setting):
    with pytest.raises(
        unbraid.InputError, match=f"{next(iter(setting))} does not apply to the {method} method"
    ):
        unbraid.separate(DATA, method=method, **setting)
    held = SeparationSettings(method=method, **setting)
    assert pickle.loads(pickle.dumps(held)) == held


def test_under_auto_the_verdict_says_which_settings_went_unused():
    result = unbraid.separate(DATA, quick=True, tol=1e-4)
    assert (codes(result), result.verdict.trusted) == ({"unused"}, True)
    assert "went unused: Quick room (--quick)." in str(result.verdict)


def test_delays_are_tested_once(monkeypatch):
    calls, is_delayed = [], outcome.is_delayed
    monkeypatch.setattr(outcome, "is_delayed", lambda *data: calls.append(data) or is_delayed(*data))
    assert unbraid.separate(DATA).method == "ica"
    assert len(calls) == 1


@pytest.mark.parametrize("setting", [{"method": "magic"}, {"n_components": 1.5}, {"tol": -1}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(unbraid.InputError, match=next(iter(setting))):
        unbraid.separate(DATA, **setting)


def test_a_rate_given_to_separate_keeps_the_columns_set_aside(tmp_path):
    rows = np.random.default_rng(0).laplace(size=(500, 2)) @ [[1, 0.5], [0.4, 1]]
    lines = [f"{a},{b},{number % 3}" for number, (a, b) in enumerate(rows)]
    (tmp_path / "in.csv").write_text("\n".join(["a,b,marker", *lines]))
    result = unbraid.separate(unbraid.load(tmp_path / "in.csv"), rate=100)
    unbraid.save(result.without([0]), tmp_path / "out.csv")
    assert "marker" in (tmp_path / "out.csv").read_text().splitlines()[0]


def test_a_setting_that_only_ica_has_is_not_lost_to_the_room_method():
    sources = np.random.default_rng(0).laplace(size=(20_000, 2))
    result = unbraid.separate(sources + 0.6 * np.roll(sources[:, ::-1], 8, axis=0), model="density")
    assert (result.method, result.model) == ("ica", "density")
    assert "delayed" in [finding.code for finding in result.findings]
