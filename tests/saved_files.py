"""Saves every kind of model, a batch and what each should give next, as the release in use does.

    python tests/saved_files.py tests/fixtures/format-N

Run it once for each new format version. The folders of earlier versions are never made again.
"""

import sys
from contextlib import chdir
from pathlib import Path

import numpy as np

import unbraid
from unbraid.geometry.spaces import Flat, Simplex

NAMES = ["Fp1", "Fp2", "Cz", "Oz"]
HALF = 300

SEPARATIONS = {"ica": {}, "pca": {"method": "pca", "n_components": 2}, "mca": {"method": "mca"}}
TRACKERS = {
    **{name: {"method": name} for name in ("rigid", "ica", "svd", "oja", "opast", "fapi", "grouse")},
    "minor": {"minor": True},
    "fixed-memory": {"memory": 50},
    "complex": {},
    "unstarted": {},
}
REGRESSORS = {
    **{name: {"method": name} for name in ("auto", "gg", "eg", "sg", "lms", "nlms", "rls")},
    "blend": {"constraint": "simplex"},
    "free": {"constraint": None},
    "implicit": {"method": "nlms", "implicit": True, "intercept": True, "step": 0.3},
    "metric": {"method": "gg", "geometry": Flat(np.diag([1.0, 2.0, 3.0]))},
    "simplex": {"method": "gg", "geometry": Simplex(), "start": [0.2, 0.3, 0.5]},
}


def made_data():
    """Four channels whose mixing jumps twice. The last is a noisy blend of the others."""
    random = np.random.default_rng(0)
    thirds = [random.laplace(size=(200, 2)) @ random.normal(size=(2, 3)) for _ in range(3)]
    inputs = np.vstack(thirds) + 0.05 * random.laplace(size=(600, 3))
    return np.column_stack([inputs, inputs @ [0.6, 0.3, 0.1] + 0.05 * random.normal(size=600)])


def halves(name, data):
    """What a tracker saw before it was saved, and what it sees next."""
    data = data + 1j * np.roll(data, 7, axis=0) if name == "complex" else data
    return np.split(data, [10 if name == "unstarted" else HALF])


def save_all():
    data = made_data()
    expected = {"data": data}
    first, rest = (unbraid.Mixture(half, 100.0, NAMES, ["uV"] * 4) for half in np.split(data, [HALF]))
    for name, settings in SEPARATIONS.items():
        unbraid.separate(first, **settings).save(f"separate-{name}", "npy")
        expected[f"separate-{name}"] = unbraid.apply_model(f"separate-{name}", rest).without([0]).data

    random = np.random.default_rng(1)
    talkers = random.laplace(size=(4000, 2)) * np.repeat(random.random((20, 2)) ** 3, 200, axis=0)
    heard = unbraid.Mixture(0.1 * (talkers + 0.6 * np.roll(talkers[:, ::-1], 4, axis=0)), 8000, kind="sound")
    unbraid.separate(heard, method="room", window=16, max_steps=3).save("separate-room", "flac")

    for name, settings in TRACKERS.items():
        before, after = halves(name, data)
        tracker = unbraid.SubspaceTracker(2, **settings).fit(before)
        tracker.save(f"tracker-{name}.npz")
        expected[f"tracker-{name}"] = tracker.track(after)
        expected[f"tracker-{name}-changes"] = np.array(tracker.changes_, int)
    for name, settings in REGRESSORS.items():
        regressor = unbraid.OnlineRegressor(**settings).fit(data[:HALF, :3], data[:HALF, 3])
        regressor.save(f"regressor-{name}.npz")
        expected[f"regressor-{name}"] = regressor.partial_fit_predict(data[HALF:, :3], data[HALF:, 3])

    Path("study").mkdir()
    unbraid.save(first, "study/first.csv")
    unbraid.save(rest, "study/rest.csv")
    unbraid.track(unbraid.stream("study/first.csv"), n_components=2).save("track", "npy")
    unbraid.regress(unbraid.load("study/first.csv"), "Oz").save("regress")
    unbraid.batch("study", "batch", n_components=3, format="npy")
    np.savez_compressed("expected.npz", **expected)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    with chdir(sys.argv[1]):
        save_all()
