from pathlib import Path

import mne
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import unbraid
from unbraid.data.mixture import as_mixture

VALUES = np.random.default_rng(0).laplace(size=(60, 3))
FRAME = pd.DataFrame(VALUES, columns=list("abc"))
DATES = pd.date_range("2020-01-01", periods=60, freq="4ms")
INFO = mne.create_info(["Fz", "Cz", "STI"], 10, ["eeg", "eeg", "stim"])


@pytest.mark.parametrize("take", [as_mixture, unbraid.Mixture, lambda masked: as_mixture(list(masked))])
@pytest.mark.parametrize("dtype", [np.int16, np.float32, np.float64])
def test_masked_values_become_gaps(take, dtype):
    masked = np.ma.masked_equal(np.array([[1, 9], [3, 4]], dtype), 9)
    assert_array_equal(take(masked).data, [[1, np.nan], [3, 4]])
    assert masked.data[0, 1] == 9


@pytest.mark.parametrize(
    ("frame", "rate"),
    [
        (FRAME, None),
        (FRAME.assign(time=np.arange(60) / 50, trigger=0), 50),
        (FRAME.assign(when=DATES, site="north", open=VALUES[:, 0] > 0), 250),
        (FRAME.assign(day=pd.date_range("2020-01-01", periods=60).strftime("%d/%m/%Y")), 1.157407e-5),
        (FRAME.assign(n=pd.array([1, None, 0] * 20, "Int64"), kind=pd.Categorical(list("xy") * 30)), None),
        (FRAME.set_index(DATES.rename("when")), 250),
    ],
)
def test_a_frame_agrees_with_its_csv(frame, rate, tmp_path):
    frame.to_csv(tmp_path / "table.csv", index=bool(frame.index.name))
    taken, read = as_mixture(frame), unbraid.load(tmp_path / "table.csv")
    assert_array_equal(taken.data, read.data)
    assert (taken.names, taken.rate, read.rate) == (read.names, rate, pytest.approx(rate))
    assert [each.name for each in taken.aside] == [each.name for each in read.aside]
    assert_array_equal(taken.row_labels.values, read.row_labels.values)


@pytest.mark.parametrize(
    ("index", "rate"),
    [(DATES.tz_localize("UTC"), 250), (DATES - DATES[0], 250), (pd.Index(np.arange(60) % 7, name="n"), None)],
)
def test_an_index_is_the_axis(index, rate):
    mixture = as_mixture(FRAME.set_index(index))
    assert (mixture.names, mixture.rate, len(mixture.axis.values)) == (list("abc"), rate, 60)


def test_a_series_is_one_channel_and_given_fields_come_first():
    assert as_mixture(FRAME["b"]).names == ["b"]
    mixture = unbraid.Mixture(FRAME.set_index(DATES), rate=8)
    assert (mixture.names, mixture.rate) == (list("abc"), 8)


def test_epochs_are_joined_end_to_end():
    epochs = mne.EpochsArray(VALUES.reshape(3, 20, 3).transpose(0, 2, 1), INFO, verbose="error")
    epochs.info["bads"] = ["Fz"]
    mixture = as_mixture(epochs)
    assert (mixture.names, mixture.rate) == (["Cz"], 10)
    assert [each.onset for each in mixture.annotations] == [2, 4]
    assert_array_equal(mixture.every_column(), VALUES)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (None, "not NoneType"),
        ("a.wav", "unbraid.load"),
        (Path("a.wav"), "unbraid.load"),
        ({"a": [1, 2]}, "not dict"),
        (sparse.csr_array(VALUES), "sparse"),
        ([[1, 2], [3]], "not a table"),
        (np.ones((2, 3, 4)), "samples x channels"),
        ([["1", "2"]], "text"),
        (DATES.to_numpy(), "times"),
        (mne.EvokedArray(VALUES.T, INFO), "not EvokedArray"),
        (pd.DataFrame({"a": ["x", "y"]}), "no column of numbers"),
        (pd.DataFrame({"a": [1, 2, "oops"]}), "row 2: 'oops'"),
        (FRAME * 1j, "complex"),
    ],
)
def test_anything_else_is_refused(data, words):
    with pytest.raises(unbraid.InputError, match=words):
        as_mixture(data)


def test_no_seed_draws_one_and_records_it():
    first, second = (unbraid.separate(VALUES, random_state=None) for _ in range(2))
    assert first.settings.random_state != second.settings.random_state
    again = unbraid.separate(VALUES, random_state=first.settings.random_state)
    assert_array_equal(again.sources, first.sources)


def test_a_frame_is_saved_with_its_names_and_times(tmp_path):
    unbraid.save(FRAME.set_index(DATES.rename("when")), tmp_path / "table.csv")
    read = unbraid.load(tmp_path / "table.csv")
    assert (read.names, read.axis.name, read.rate) == (list("abc"), "when", pytest.approx(250))
    np.testing.assert_allclose(read.data, VALUES, rtol=1e-6)
