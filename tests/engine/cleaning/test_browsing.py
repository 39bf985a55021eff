import numpy as np
import pytest

import unbraid
from unbraid.cleaning.edits import Edits
from unbraid.cleaning.preview import preview_of_whole
from unbraid.cleaning.properties import ComponentProperties
from unbraid.data.electrodes import standard_positions
from unbraid.data.progress import finish
from unbraid.separation.judging.measures import Counterpart
from unbraid.views.playback import make_clip
from unbraid.views.scalp import SIDE, scalp_maps


@pytest.fixture(scope="module")
def result():
    random = np.random.default_rng(0)
    tone = 9 * np.sin(2 * np.pi * 50 * np.arange(8000) / 250)
    data = np.column_stack([tone, random.laplace(size=(8000, 2))]) @ (1 + np.eye(3)) + 40
    data[100:110, 1] = np.nan
    return unbraid.separate(data, rate=250)


def test_a_preview_is_what_would_be_saved_gaps_included(result):
    rows, saved = np.arange(50, 8000, 7), result.without([0, 2]).data
    for preview in (
        result.separator.preview_without({2, 0}),
        finish(preview_of_whole(result.separator, {2, 0})),
    ):
        np.testing.assert_allclose(preview.read(rows, range(1, 3)).T, saved[rows, 1:], atol=1e-9)


def test_a_cleaned_channel_plays_at_the_original_gain(result):
    preview = result.separator.preview_without({0})
    after, before = (finish(make_clip(each, 0, 8000)).samples.std() for each in preview.layers)
    kept = result.without([0]).data[:, 0].std() / result.mixture.data[:, 0].std()
    assert after / before == pytest.approx(kept, rel=0.02)


def test_a_tone_peaks_at_its_frequency(result):
    frequencies, levels = finish(ComponentProperties.of(result.separator)).spectrum(0)
    assert frequencies[levels.argmax()] == pytest.approx(50, abs=0.3)


def test_a_scalp_map_has_the_nose_up_and_ignores_a_channel_without_weights():
    positions = standard_positions(["F3", "F4", "C3", "C4", "P3", "P4", "Cz"])
    weights = positions.copy()  # One map rises to the right, and the other to the nose.
    weights[0] = 0
    right, front = scalp_maps(positions, weights).shades / 127.5 - 1
    ramp = np.linspace(-1, 1, SIDE)
    np.testing.assert_allclose(right, np.tile(ramp, (SIDE, 1)), atol=0.03)
    np.testing.assert_allclose(front, np.tile(-ramp, (SIDE, 1)).T, atol=0.03)
    assert scalp_maps(standard_positions(["Fz", "Cz", "Pz"]), np.ones((3, 1))) is None


def test_spans_that_touch_become_one():
    spans = [range(8, 9), range(5), range(1, 2), range(5, 7), range(20, 20)]
    assert Edits().with_spans(spans).skipped_spans == (range(7), range(8, 9))


def test_edits_follow_only_the_components_that_are_still_recognisable():
    edits = Edits({0: "eye", 2: "heart"}, flips=frozenset({0, 1}), removed=frozenset({0, 2}))
    later = [Counterpart(1, False, True), Counterpart(0, True, True), Counterpart(2, False, False)]
    assert edits.carried(later) == Edits({1: "eye"}, flips=frozenset({1}), removed=frozenset({1}))
