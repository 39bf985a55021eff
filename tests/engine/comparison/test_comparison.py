import csv
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import unbraid
from unbraid.comparison.lessons import LESSONS
from unbraid.comparison.overlay import Overlay
from unbraid.comparison.result import Comparison
from unbraid.comparison.settings import ComparisonOptions, ComparisonSettings
from unbraid.comparison.task import CompareTask
from unbraid.data.progress import finish
from unbraid.tasks.listing import recipe_for

TRUTH = np.random.default_rng(0).laplace(size=(4000, 3))
MIXED = TRUTH @ [[1, 0.6, 0.3], [0.5, 1, 0.6], [0.4, 0.7, 1]]


def by_rule(comparison):
    return {each.rule: each for each in comparison.table}


def task_for(rules, settings, mixture=None, truth=None):
    inputs = {"mixture": mixture or unbraid.Mixture(MIXED), "truth": truth}
    return CompareTask(inputs, settings, ComparisonOptions(rules))


def taught(lesson, scene, maps_surface=False):
    mixture, sources = LESSONS[lesson].make()
    truth = None if sources is None else unbraid.Mixture(sources)
    task = task_for(LESSONS[lesson].rules, LESSONS[lesson].scenes[scene], mixture, truth)
    task.maps_surface = maps_surface
    return finish(task.steps())


def snapshots(task):
    return (each for each in task.steps() if isinstance(each, Comparison))


@pytest.mark.parametrize("potential", ["ica", "kurtosis"])
def test_the_rules_share_a_start_and_reach_the_same_sources(potential):
    rules = "auto full splitting lie-euler geodesic projection lagrange fixed-point"
    comparison = unbraid.compare(MIXED, rules, truth=TRUTH, potential=potential)
    assert len({comparison.curves(rule)["potential"][0] for rule in rules.split()}) == 1
    assert {each.outcome for each in comparison.table} == {"settled"}
    assert_allclose([each.sir for each in comparison.table], comparison.table[0].sir, atol=0.1)
    assert comparison.table[0].sir > 25


def test_the_data_s_scale_changes_nothing():
    plain, tiny = (unbraid.compare(MIXED * scale, "splitting", potential="mca") for scale in (1, 1e-9))
    assert_allclose(plain.curves("splitting")["total"], tiny.curves("splitting")["total"], atol=1e-10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("potential", ["ica", "kurtosis", "mca"])
@pytest.mark.parametrize(("step", "mass"), [(30, 1), (1000, 0.001)])
def test_runaways_end_alone_and_can_be_drawn(potential, step, mass):
    comparison = unbraid.compare(
        MIXED, "all", truth=TRUTH, potential=potential, step=step, mass=mass, max_steps=40
    )
    table = by_rule(comparison)
    assert table["euler"].outcome == table["taylor"].outcome == "diverged"
    assert table["auto"].outcome == "settled"
    assert abs(table["auto"].total) < 1e-5
    for measure in ("total", "orthonormality"):
        assert np.isfinite(Overlay(comparison, measure, "seconds", log_x=True).frame()).all()


def test_a_body_is_not_settled_while_it_swings_through_the_minimum():
    comparison = unbraid.compare(
        MIXED[:, :2], "splitting", potential="pca", friction=0, tol=0.02, max_steps=200
    )
    curves = comparison.curves("splitting")
    assert curves["gradient"].min() < 0.02 * comparison.curvature
    assert comparison.table[0].outcome == "step limit"


def test_friction_can_be_changed_during_a_run():
    settings = ComparisonSettings("pca", friction=0, step=0.1, max_steps=2000)
    task = task_for(["splitting", "full"], settings)
    for done, comparison in enumerate(snapshots(task)):
        if done == 50:
            task.tune(friction=1.0, step=0.4)
        assert len(comparison.changes) == (done > 50)
    for rule in comparison.traces:
        total = comparison.curves(rule)["total"]
        assert total[50] == pytest.approx(total[0], rel=0.01)
        assert total[-1] < 1e-8
    assert comparison.facts()["changes"] == [{"after_step": 50, "mass": 1.0, "friction": 1.0, "step": 0.4}]
    assert task.repeating(recipe_for("compare"), comparison).caveat.startswith("It was steered")
    with pytest.raises(unbraid.InputError, match="mass must be"):
        task.tune(mass=0)


def test_a_snapshot_never_changes_and_shares_its_history():
    task = task_for("splitting", ComparisonSettings(max_steps=6))
    taken = [(each, each.curves("splitting")["potential"].copy(), each.table) for each in snapshots(task)]
    last = taken[-1][0].curves("splitting")["potential"]
    for steps, (snapshot, potential, table) in enumerate(taken):
        assert_array_equal(snapshot.curves("splitting")["potential"], potential)
        assert (snapshot.table[0][:6], len(potential)) == (table[0][:6], steps + 1)
        assert np.shares_memory(snapshot.curves("splitting")["potential"], last)
    with pytest.raises(ValueError, match="read-only"):
        last[0] = 0


def test_a_comparison_that_was_stopped_or_never_settled_is_not_trusted():
    task = task_for("auto,euler", ComparisonSettings())
    next(each for each in snapshots(task) if each.table[0].outcome == "settled")
    assert finish(task.conclude()).verdict.details == ["Stopped before the end: euler."]
    assert not finish(task.conclude()).verdict.trusted
    assert not unbraid.compare(MIXED, "euler", max_steps=2).verdict.trusted
    assert unbraid.compare(MIXED, "auto,euler", step=20).verdict.trusted


@pytest.mark.parametrize(("lesson", "scene"), [(2, "Last component"), (3, "Light friction")])
def test_its_state_gives_the_same_files_and_paths(lesson, scene, tmp_path):
    first = taught(lesson, scene, maps_surface=True)
    again = Comparison.from_state(first.state())
    for one, other in zip(first.save(tmp_path / "a"), again.save(tmp_path / "b"), strict=True):
        assert one.read_bytes() == other.read_bytes()
    assert_array_equal(*(each.surface.place(each.traces["splitting"]) for each in (first, again)))
    assert first.state()["aligned"] is first.mixture
    energy = again.figures()[0]
    assert_array_equal(energy.ys[0, : first.table[0].steps + 1], abs(first.curves("splitting")["total"]))


def test_the_export_holds_the_table_and_every_curve(tmp_path):
    comparison = unbraid.compare(MIXED, "auto,euler", max_steps=20)
    comparison.save(tmp_path)
    table, curves = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines()))
        for name in ("table.csv", "curves.csv")
    )
    assert [(row["outcome"], float(row["total"])) for row in table] == [
        (each.outcome, each.total) for each in comparison.table
    ]
    saved = [float(row["orthonormality"]) for row in curves if row["rule"] == "euler"]
    assert_array_equal(saved, comparison.curves("euler")["orthonormality"])
    assert json.loads((tmp_path / "report.json").read_text())["settings"]["max_steps"] == 20
    with pytest.raises(unbraid.InputError, match="already exist"):
        comparison.save(tmp_path)


def test_one_direction_is_refused():
    with pytest.raises(unbraid.InputError, match="one independent channel"):
        unbraid.compare(TRUTH[:, [0, 0]], potential="pca")


@pytest.mark.parametrize(("scene", "axis"), [("First component", 2), ("Last component", 0)])
def test_one_unit_finds_its_component(scene, axis):
    comparison = taught(0, scene, maps_surface=True)
    exact = np.linalg.eigh(np.cov(comparison.mixture.data.T))[1][:, axis]
    assert abs(comparison.outputs("splitting").matrix[0] @ exact) == pytest.approx(1, abs=1e-6)
    assert comparison.table[0].total < 1e-6
    sphere, trace = comparison.surface, comparison.traces["splitting"]
    across, up = ((sphere.place(trace)[-1] + 1) / 2 * len(sphere.depth)).astype(int)
    assert sphere.depth[up, across] == 1


@pytest.mark.parametrize(("scene", "source"), [("Most kurtotic", 2), ("Least kurtotic", 1)])
def test_the_picture_demo_draws_out_the_extreme_picture(scene, source):
    comparison = taught(1, scene)
    output = comparison.mixture.data @ comparison.outputs("splitting").matrix[0]
    assert np.corrcoef(output, LESSONS[1].make()[1][:, source])[0, 1] > 0.99


def test_the_invariant_demo_shows_what_it_says():
    last, first = by_rule(taught(2, "Last component")), by_rule(taught(2, "First component"))
    assert (last["euler"].outcome, first["euler"].outcome) == ("diverged", "settled")
    assert max(last["splitting"].orthonormality, last["geodesic"].orthonormality) < 1e-13
    assert last["taylor"].orthonormality > 1e-6


def test_only_a_coasting_body_escapes_the_local_minimum():
    comparison = taught(3, "Light friction", maps_surface=True)
    light, heavy = by_rule(comparison), by_rule(taught(3, "Heavy friction"))
    assert light["splitting"].potential < light["geodesic"].potential - 0.4
    assert heavy["splitting"].potential == pytest.approx(light["geodesic"].potential, abs=0.01)
    assert comparison.verdict.headline.startswith("Settled at the lowest minimum: splitting")
    assert comparison.verdict.details[0] == "Settled higher up: geodesic."
    assert np.hypot(*comparison.surface.place(comparison.traces["splitting"])[-1]) == pytest.approx(
        1, abs=0.01
    )
