from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps
from scipy import ndimage
from sklearn.decomposition import FastICA

import unbraid
from signals import codes, mean_sir
from unbraid.data.progress import finish
from unbraid.separation.judging.stability import analyse_stability

SHAPE = (320, 400)
MIXING = np.array([[0.6, 0.3, 0.1], [0.2, 0.6, 0.2], [0.25, 0.15, 0.6]])


@pytest.fixture(scope="module")
def photographs(shared_data):
    names = ["formats/Landscape_1.jpg", "images/glass/ab-5-g-32.png", "images/glass/ab-5-r-32.png"]
    pictures = [ImageOps.fit(Image.open(shared_data / name).convert("L"), SHAPE[::-1]) for name in names]
    return np.column_stack([np.asarray(picture, float).ravel() for picture in pictures])


def as_pictures(values):
    return unbraid.Mixture(
        values.round(), kind="pictures", picture_shape=SHAPE, resolution=[1] * values.shape[1]
    )


def moved(values, shifts):
    pairs = zip(values.T, shifts, strict=True)
    return np.column_stack(
        [ndimage.shift(v.reshape(SHAPE), s, order=5, mode="nearest").ravel() for v, s in pairs]
    )


def test_photographs_come_out_upright_and_far_cleaner_than_from_fast_ica(photographs):
    mixture = as_pictures(photographs @ MIXING.T)
    result = unbraid.separate(mixture)
    assert (result.model, result.findings) == ("differences", [])
    theirs = FastICA(random_state=0).fit_transform(mixture.data)
    assert mean_sir(photographs, result.sources) > mean_sir(photographs, theirs) + 20
    assert np.corrcoef(photographs.T, result.sources.T)[:3, 3:].max(axis=0).min() > 0.99
    assert finish(analyse_stability(result.separator, result.settings, runs=3)).likeness.min() > 0.99


@pytest.mark.parametrize("shifts", [[(0.4, -0.3), (-0.7, 0.25)], [(0, 0), (6.5, -11.2)]])
def test_shifted_pictures_are_aligned(photographs, shifts):
    mixture = as_pictures(moved(photographs @ MIXING.T, [(0, 0), *shifts]))
    result = unbraid.separate(mixture)
    assert codes(result) == {"shifted"}
    assert_allclose(result.shifts[1:], shifts, atol=0.06)
    inside = np.pad(np.ones(np.subtract(SHAPE, 30), bool), 15).ravel()
    assert mean_sir(photographs[inside], result.sources[inside]) > 30
    assert_array_equal(result.without([]).data, mixture.data)
    assert result.without([0, 1, 2]).data[inside].std(axis=0).max() < 3


def test_a_region_keeps_a_spoilt_part_out_of_the_fit(photographs):
    values = (photographs @ MIXING.T).reshape(*SHAPE, 3)
    values[:, :100] = np.random.default_rng(0).uniform(0, 255, (SHAPE[0], 100, 3))
    result = unbraid.separate(as_pictures(values.reshape(-1, 3)), region="100, 0, 300, 320")
    assert len(result.sources) == len(photographs)
    assert mean_sir(photographs, photographs @ (result.unmixing @ MIXING).T) > 30


@pytest.mark.parametrize("region", ["1,2,3", "0,0,500,10", "a,b,c,d", "0,0,2,2", "-5,0,20,20"])
def test_a_bad_region_is_refused(photographs, region):
    with pytest.raises(unbraid.InputError, match="region"):
        unbraid.separate(as_pictures(photographs), region=region)


@pytest.mark.parametrize("setting", [{"region": "0,0,9,9"}, {"mosaic": True}, {"model": "differences"}])
def test_picture_settings_are_refused_for_signals(photographs, setting):
    with pytest.raises(unbraid.InputError, match="picture"):
        unbraid.separate(photographs, **setting)


def test_more_noisy_pictures_than_scenes(photographs):
    mixing = np.array([[0.8, 0.2], [0.6, 0.4], [0.4, 0.6], [0.2, 0.8]])
    clean = photographs[:, :2] @ mixing.T
    result = unbraid.separate(as_pictures(clean + np.random.default_rng(0).normal(0, 2, clean.shape)))
    assert (codes(result), len(result.unmixing)) == ({"noise"}, 2)
    assert result.scale > 1
    assert mean_sir(photographs[:, :2], clean @ result.unmixing.T) > 30


def test_missing_pixels_are_left_out(photographs):
    mixture = as_pictures(photographs @ MIXING.T)
    data = mixture.data.copy()
    data[::997, 1] = np.nan
    result = unbraid.separate(replace(mixture, data=data))
    assert codes(result) == {"gaps"}
    assert mean_sir(photographs, mixture.data @ result.unmixing.T) > 35


def test_a_polarisation_mosaic_is_offered_and_split(shared_data):
    raw = unbraid.load(shared_data / "images/polariser/IMG_0287.png")
    with pytest.raises(unbraid.InputError, match="--mosaic"):
        unbraid.separate(raw)
    result = unbraid.separate(raw, mosaic=True)
    assert (result.mixture.picture_shape, len(result.unmixing)) == ((600, 640), 2)
    assert_array_equal(result.mixture.data[:, 1], raw.data.reshape(1200, 1280)[::2, 1::2].ravel())
    assert_allclose(result.shifts, [[0, 0], [0, -0.5], [-0.5, 0], [-0.5, -0.5]], atol=0.1)
