import numpy as np
import pytest

from moving import distance, errors, jumping, observed, random_frame, turning, wandering
from unbraid import SubspaceTracker


def settled_error(tracker, data, frames):
    found = errors(tracker, data, frames)
    return found[len(found) // 2 :].mean()


def best_opast(data, frames):
    rank = frames.shape[2]
    trackers = [
        SubspaceTracker(rank, method="opast", memory=memory) for memory in (20, 35, 60, 100, 200, 400)
    ]
    return min((settled_error(each, data, frames), each.memory) for each in trackers)


@pytest.mark.parametrize(("channels", "rank", "speed"), [(32, 4, 1e-3), (12, 3, 4e-4)])
def test_momentum_halves_the_error_on_a_steady_turn(channels, rank, speed):
    frames = turning(12_000, channels, rank, speed)
    data, tracker = observed(frames), SubspaceTracker(rank)
    assert settled_error(tracker, data, frames) < best_opast(data, frames)[0] / 2
    assert tracker.changes_ == []


@pytest.mark.parametrize("speed", [3e-4, 2e-3])
def test_friction_takes_over_on_a_random_walk(speed):
    frames = wandering(12_000, speed=speed)
    data = observed(frames)
    assert settled_error(SubspaceTracker(4), data, frames) < 1.25 * best_opast(data, frames)[0]


def test_a_jump_is_dated_and_recovered_from_sooner_than_by_opast():
    frames = jumping(turning(7000), at=6000)
    data = observed(frames)
    level, memory = best_opast(data[:6000], frames[:6000])
    trackers = SubspaceTracker(4), SubspaceTracker(4, method="opast", memory=memory)
    after = [errors(each.fit(data[:6000]), data[6000:], frames[6000:], 10) for each in trackers]
    assert 0 < np.argmax(after[0] < 2 * level) <= np.argmax(after[1] < 2 * level)
    assert trackers[0].changes_ == [pytest.approx(6000, abs=8)]


@pytest.mark.parametrize("gain", [0.01, 30])
def test_a_change_of_loudness_is_not_a_jump(gain):
    data = observed(turning(6000))
    data[3000:] *= gain
    assert SubspaceTracker(4).fit(data).changes_ == []


def test_complex_components_are_tracked_in_order():
    frames = turning(8000, 12, 2, 3e-4, kind=complex)
    tracker = SubspaceTracker(2).fit(observed(frames, levels=[3, 1]))
    assert np.abs(tracker.components_.conj() @ frames[-1]) == pytest.approx(np.eye(2), abs=0.05)
    assert tracker.explained_variance_ == pytest.approx([9, 1], rel=0.15)


@pytest.mark.parametrize("kind", [float, complex])
def test_minor_components_match_the_batch_answer(kind):
    axes = random_frame(np.random.default_rng(0), 8, 8, kind)
    data = observed(np.tile(axes, (20_000, 1, 1)), levels=[3, 2.5, 2, 2, 1.5, 1.2, 0.6, 0.3], noise=0)
    tracker = SubspaceTracker(2, minor=True).fit(data)
    assert np.abs(tracker.components_.conj() @ axes[:, [7, 6]]) == pytest.approx(np.eye(2), abs=0.06)
    assert tracker.explained_variance_ == pytest.approx([0.09, 0.36], rel=0.1)


def test_with_a_component_for_each_channel_the_axes_are_still_followed():
    angles = 1e-4 * np.arange(20_000)
    frames = np.moveaxis([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]], 2, 0)
    tracker = SubspaceTracker(2).fit(observed(frames, levels=[3, 1]))
    assert np.abs(tracker.components_ @ frames[-1]) == pytest.approx(np.eye(2), abs=0.12)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data, random: np.where(random.random(data.shape) < 0.3, np.nan, data),
        lambda data, random: np.where(random.random(data.shape) < 0.01, np.inf, data),
        lambda data, random: data + 50 * (random.random(data.shape) < 0.05),
        lambda data, random: (
            data + 100 * (random.random((len(data), 1)) < 0.05) * random.normal(size=data.shape)
        ),
        lambda data, random: data + 500 * (np.arange(len(data)) % 2000 < 5)[:, None],
        lambda data, random: 1e-13 * data + 1e-9,
    ],
    ids=["gaps", "infinities", "wild entries", "wild samples", "bursts", "tiny on an offset"],
)
def test_gaps_outliers_and_scale_do_little_harm(spoil):
    frames = turning(8000)
    data, tracker = observed(frames), SubspaceTracker(4)
    spoilt = settled_error(tracker, spoil(data, np.random.default_rng(0)), frames)
    assert spoilt < 1.6 * settled_error(SubspaceTracker(4), data, frames)
    assert tracker.explained_variance_[0] < 5
    assert tracker.changes_ == []


def test_more_components_than_the_data_has_stay_finite_and_hold_it():
    frames = turning(4000, 10, 2, 0)
    tracker = SubspaceTracker(5).fit(observed(frames, noise=0))
    assert distance(tracker.components_[:2], frames[-1]) < 1e-3


def test_the_energies_are_those_of_the_body():
    frames = turning(8000)
    tracker = SubspaceTracker(4).fit(observed(frames))._tracker
    body, now = tracker.state, tracker.read()
    masses = body.inertia / body.gain_bank.tunings["kick"][body.gain_bank.chosen]
    speeds = np.linalg.norm(body.velocity, axis=1)
    assert speeds == pytest.approx(8e-3, rel=0.1)
    assert now.kinetic == pytest.approx(masses @ speeds**2 / 2, rel=1e-3)
    assert now.potential == pytest.approx(28 * 0.01 / 2, rel=0.3)
    assert now.orthonormality < 1e-14
