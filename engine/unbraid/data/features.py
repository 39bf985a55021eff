"""Users' data as an estimator takes it: a bare array, and the names of its columns."""

from collections.abc import Sequence
from typing import Any

from unbraid.data.arrays import Array, as_array
from unbraid.data.channels import numbered_names
from unbraid.data.errors import InputError
from unbraid.data.findings import listing
from unbraid.data.mixture import Mixture, as_mixture, is_pandas


def features_of(data: Any, series_is_row: bool = False) -> tuple[Array, list[str]]:
    """Unchecked, and of any type and shape. The names are empty unless the data has its own.

    As in scikit-learn, each of a DataFrame's columns of numbers is a feature, whatever it is called.
    """
    if is_pandas(data):
        from unbraid.data.data_frames import frame_features

        return frame_features(data, series_is_row)
    if isinstance(data, Mixture) or hasattr(data, "get_data"):
        mixture = as_mixture(data)
        return mixture.data, own_names(mixture.names)
    return as_array(data), []


def own_names(names: Sequence[str]) -> list[str]:
    """Empty if the channels were only numbered, for want of names."""
    return [] if list(names) == numbered_names(len(names)) else list(names)


def columns_by_name(table: Array, names: list[str], wanted: Sequence[str]) -> Array:
    """Where either side has no names, the columns go by position."""
    if not names or not len(wanted) or names == list(wanted):
        return table
    places = {name: place for place, name in enumerate(names)}
    if missing := [name for name in wanted if name not in places]:
        raise InputError(f"The data lacks columns that the fit had: {listing(missing)}.")
    return table.take([places[name] for name in wanted], axis=1)
