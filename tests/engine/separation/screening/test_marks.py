import mne
import numpy as np

import unbraid
from signals import codes, laplace_sources, mix, worst_match
from unbraid.data.progress import finish
from unbraid.separation.judging import stability
from unbraid.separation.screening import marks

SOURCES = laplace_sources()


def spoiled():
    """The first 20 s are mixed differently, and a fifth channel is loose."""
    data = np.column_stack([mix(SOURCES), laplace_sources(1, seed=5)])
    data[:5000, :4] = 3 * mix(SOURCES[:5000], seed=1)
    return data


def test_marked_spans_and_channels_are_left_out_of_the_fit_only():
    result = unbraid.separate(spoiled(), rate=250, skip_spans="0-20", skip_channels="5")
    assert worst_match(SOURCES[5000:], result.sources[5000:]) > 0.99
    assert (result.sources.shape, codes(result)) == ((20_000, 4), {"marked"})
    np.testing.assert_array_equal(result.without([0]).data[:, 4], spoiled()[:, 4])


def test_an_mne_raw_brings_its_own_marks():
    info = mne.create_info([*"abcde", "STI"], 250, ["eeg"] * 5 + ["stim"])
    info["bads"] = ["e"]
    raw = mne.io.RawArray(np.vstack([spoiled().T * 1e-5, np.ones(20_000)]), info, 500, verbose="error")
    result = unbraid.separate(raw.set_annotations(mne.Annotations([0], [20], ["BAD_move"])))
    assert (result.mixture.names, result.mixture.units[0], result.mixture.rate) == (list("abcd"), "V", 250)
    assert worst_match(SOURCES[5000:], result.sources[5000:]) > 0.99


def test_a_very_long_recording_is_learned_from_stretches(monkeypatch):
    monkeypatch.setattr(marks, "_ENOUGH_VALUES", 80_000)
    sources = laplace_sources(samples=100_000)
    result = unbraid.separate(mix(sources))
    assert "long" in codes(result)
    assert worst_match(sources, result.sources) > 0.99


def test_a_stability_analysis_leaves_out_what_the_fit_did(monkeypatch):
    monkeypatch.setattr(stability, "_MOST_VALUES", 40_000)  # as if the recording were long
    result = unbraid.separate(spoiled()[::-1], rate=250, skip_spans="60-80", skip_channels="5")
    assert (
        finish(stability.analyse_stability(result.separator, result.settings, runs=3)).likeness.min() > 0.98
    )
