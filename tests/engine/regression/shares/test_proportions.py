import numpy as np
import pandas as pd
import pytest
import scipy.io

from unbraid import InputError, load, load_materials, proportions


def shares(materials):
    return proportions(materials).shares


def test_the_sugars_and_the_samson_scene_match_their_references(shared_data):
    sugars = load_materials(shared_data / "spectra" / "carbs_spectra.csv")
    sugars.table.data[:100, 5] = np.nan
    np.testing.assert_allclose(
        shares(sugars), load(shared_data / "spectra" / "carbs_concentrations.csv").data, atol=0.015
    )
    paths = sorted((shared_data / "hyperspectral").glob("*.mat"))
    reference = scipy.io.loadmat(paths[0])["A"].T.reshape(95, 95, 3, order="F").reshape(-1, 3)
    assert np.std(shares(load_materials(*paths)) - reference) < 0.01


def test_ingredients_that_cannot_be_told_apart_are_refused():
    a, b = np.random.default_rng(0).random((2, 30))
    with pytest.raises(InputError, match="cannot be told apart"):
        shares(np.column_stack([a, b, a + b, a]))


def test_a_data_frames_ingredients_are_named_and_a_poor_fit_is_not_trusted():
    salt, sugar, sand = np.random.default_rng(0).random((3, 60))
    frame = pd.DataFrame({"jar": 0.2 * salt + 0.8 * sugar, "salt": salt, "sugar": sugar})
    result = proportions(frame, ["sugar", "salt"])
    assert result.rows() == [["Measurement", "sugar", "salt"], ["jar", "80.0%", "20.0%"]]
    assert result.verdict.trusted
    assert not proportions(frame.assign(jar=frame.jar + sand), ["sugar", "salt"]).verdict.trusted
