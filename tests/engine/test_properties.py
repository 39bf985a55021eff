"""What must hold for any order and scale of the channels, any names, and any cuts in a stream."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unbraid
from signals import laplace_sources, mix, worst_match
from unbraid.data.mixture import Mixture
from unbraid.files.saving import suffixes_for
from unbraid.files.stream import Stream

DATA = mix(laplace_sources(4, 4000))
QUICK = settings(max_examples=6, deadline=None, derandomize=True)
ORDERS = st.permutations(range(4))
SCALES = st.builds(lambda sign, power: sign * 10**power, st.sampled_from([-1, 1]), st.floats(-9, 9))
AWKWARD = ["<b>&amp;", "../up\\down", 'it\'s "so"', "=1+1", "-2;3", "@x,y", "Ωμέγα", "左", "1e3x"]


def sources_of(data, how):
    if how.isupper():
        return getattr(unbraid, how)().fit_transform(data)
    return unbraid.separate(data, method=how).sources


@pytest.mark.parametrize("how", ["ICA", "auto"])
@QUICK
@given(order=ORDERS, scales=st.lists(SCALES, min_size=4, max_size=4))
def test_independent_sources_survive_any_order_and_scales(how, order, scales):
    assert worst_match(sources_of(DATA, how), sources_of((DATA * scales)[:, order], how)) > 0.9999


@pytest.mark.parametrize("how", ["PCA", "pca"])
@QUICK
@given(order=ORDERS, scale=SCALES)
def test_principal_components_survive_any_order_and_a_common_scale(how, order, scale):
    found = sources_of(scale * DATA[:, order], how) / scale
    np.testing.assert_allclose(abs(found), abs(sources_of(DATA, how)), atol=1e-5)


@pytest.mark.parametrize("suffix", suffixes_for(Mixture(DATA, 100)))
@QUICK
@given(
    samples=st.integers(20, 300),
    names=st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4, unique=True),
    peak=st.floats(1e-2, 0.9),
)
def test_every_writer_s_output_reads_back(suffix, samples, names, peak):
    data = peak * DATA[:samples, : len(names)] / abs(DATA).max()
    with tempfile.TemporaryDirectory() as folder:
        saved = unbraid.save(Mixture(data, 100, names), Path(folder, f"=<b>'左{suffix}"))
        read = unbraid.load(*saved.paths)
    np.testing.assert_allclose(read.data, data, atol=peak * {".edf": 1e-4}.get(suffix, 2e-5))
    if suffix in (".csv", ".tsv", ".xlsx"):
        assert [name.removeprefix("'") for name in read.names] == names


@QUICK
@given(cuts=st.lists(st.integers(0, len(DATA)), max_size=8))
def test_a_tracked_stream_does_not_depend_on_its_blocks(cuts):
    def outputs(cuts):
        stream = Stream(Mixture(DATA), lambda: (block for block in np.split(DATA, sorted(cuts))), len(DATA))
        return unbraid.track(stream).outputs[:]

    np.testing.assert_array_equal(outputs(cuts), outputs([]))
