import json

import numpy as np
import pytest

from unbraid import Mixture, cancel, proportions, race, regress
from unbraid.projects.packing import pack, unpack
from unbraid.regression.shares.ingredients import Materials

NOISE = np.random.default_rng(0).random((4000, 3))


def resumed(folder):
    regress(NOISE[:100], "3", method="eg").save(folder)
    return regress(NOISE[100:300], model=folder / "model.npz", compare=True)


RUNS = {
    "regress": resumed,
    "spectra": lambda _: proportions(np.c_[NOISE, NOISE.sum(axis=1)]),
    "scene": lambda _: proportions(
        Materials(Mixture(NOISE[:3, :2]), Mixture(NOISE, kind="pictures", picture_shape=(50, 80)))
    ),
    "cancel": lambda _: cancel(NOISE[:, 0], np.roll(NOISE[:, :2], 9, axis=0), rate=8000),
    "race": lambda _: race(excess=1.0),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_result_made_again_from_its_state_exports_the_same_files(name, tmp_path):
    result = RUNS[name](tmp_path / "earlier")
    inputs = {str(place): each for place, each in enumerate(result.origins)}
    pack(result.state(), tmp_path / "pack", inputs)
    again = type(result).from_state(unpack(tmp_path / "pack", tmp_path, inputs))
    assert list(again.origins) == list(result.origins)
    for each, folder in ((result, "first"), (again, "again")):
        each.save(tmp_path / folder, report=True)
    first, second = (json.loads((tmp_path / each / "report.json").read_text()) for each in ("first", "again"))
    for report in (first, second):
        del report["files"]["report.html"]  # It is dated.
    assert first == second
