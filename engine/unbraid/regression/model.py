"""A learner in a file, from which it carries on exactly."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

import numpy as np

from unbraid.compute.state import named_arrays, restore
from unbraid.data.errors import InputError
from unbraid.data.paths import PathName, as_path
from unbraid.files.results.records import reading_model, write_model
from unbraid.geometry.spaces import Flat, Simplex
from unbraid.regression.learner import COUNTS, Learner
from unbraid.regression.settings import RegressionSettings

TASK = "regress"


@dataclass(frozen=True)
class Model:
    learner: Learner
    target: str = ""
    names: Sequence[str] = ()
    """Of the inputs. Empty if it learned from bare arrays."""
    path: Path | None = None
    """The file that it was read from."""

    def write(self, file: Path | IO[bytes]) -> None:
        learner, geometry = self.learner, self.learner.given_geometry
        if geometry is not None and type(geometry) not in (Flat, Simplex):
            raise InputError(
                "A model in your own geometry cannot be saved; keep its coef_ and pass that as start."
            )
        arrays = {
            **asdict(learner.settings),
            "metric": geometry.metric if isinstance(geometry, Flat) else None,
            "geometry": type(geometry).__name__ if geometry else "",
            "target": self.target,
            "names": np.array(self.names, dtype=str),
            "weights": learner.weights[:-1],
            "offset": learner.weights[-1],
            **dict(named_arrays(learner.state)),
        }
        write_model(file, TASK, {name: value for name, value in arrays.items() if value is not None})


def load_model(path: PathName) -> Model:
    path = as_path(path)
    with reading_model(path, TASK) as saved:
        names = [each.name for each in RegressionSettings.declared() if each.name in saved]
        settings = RegressionSettings(**{name: saved[name].item() for name in names})
        geometries = {"": None, "Simplex": Simplex(), "Flat": Flat(saved.get("metric"))}
        learner = Learner(settings, len(saved["weights"]), geometries[saved["geometry"].item()])
        restore(learner.state, saved)
        if len(saved["names"]) not in (0, learner.inputs):
            raise ValueError("its names do not match its weights")
        if not all(0 <= learner.state.scalars[0][name] < 2**53 for name in COUNTS):
            raise ValueError("its counts are out of range")
        return Model(learner, str(saved["target"]), saved["names"].tolist(), path.absolute())
