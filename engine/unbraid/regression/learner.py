"""One method at work: its state, and the compiled loop that moves it."""

import copy
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from unbraid.compute.jit import entry_point
from unbraid.compute.state import copied, scalars
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.geometry.spaces import Flat, Geometry, Simplex
from unbraid.regression.rules import bank, geometric, gradients, least_squares
from unbraid.regression.rules.loop import LearnerState
from unbraid.regression.settings import RegressionSettings

MAX_RLS_INPUTS = 5000

_BLEND_METHODS = ("gg", "eg", "sg")
_GEOMETRIC_STEP = 0.1
_FLOAT = np.dtype(np.float64)
_NO_PATH = np.empty((0, 0))
_SKIPS = {
    "missing": "a missing target or input",
    "silent": "inputs that were all zero",
    "unreachable": "a target that no allowed weights can reach",
}
_KERNELS = {
    "auto": (bank.learn_auto, bank.learn_auto),
    "rls": (None, least_squares.learn_rls),
    "eg": (gradients.learn_eg, None),
    **dict.fromkeys(("sg", "lms"), (gradients.learn_sg, gradients.learn_lms)),
    **dict.fromkeys(("gg", "nlms"), (geometric.learn_on_simplex, geometric.learn_in_flat_space)),
}
"""For a blend, and for free weights."""
COUNTS = ("learned", *_SKIPS)


class Learner:
    def __init__(
        self,
        settings: RegressionSettings,
        inputs: int,
        geometry: Geometry | None = None,
        start: ArrayLike | None = None,
    ) -> None:
        self.settings, self.inputs = settings, inputs
        self.given_geometry = geometry
        self.geometry = _geometry(settings, geometry)
        if geometry is None and start is None:
            self.state: LearnerState = copied(_usual_state(settings, inputs))
        else:
            self.state = copied(_new_state(settings, inputs, self.geometry, start))

    def __getstate__(self) -> dict[str, object]:
        """Without the kernel, which is looked up again."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, attributes: dict[str, object]) -> None:
        """The kernels write to the state, so it must not be shared, or mapped from a read-only file."""
        vars(self).update(attributes, state=copied(attributes["state"]))

    def copy(self) -> "Learner":
        """Nothing that either learns later shows in the other."""
        return copy.copy(self)

    @property
    def weights(self) -> Array:
        """One for each input, and then the intercept."""
        weights = np.zeros(self.inputs + 1)
        weights[: len(self.state.weights)] = self.state.weights
        return weights

    @property
    def is_blend(self) -> bool:
        return bool(self.state.scalars["is_blend"][0])

    @property
    def rows(self) -> int:
        return sum(int(self.state.scalars[0][name]) for name in COUNTS)

    @property
    def skipped(self) -> dict[str, int]:
        return {code: int(self.state.scalars[0][code]) for code in _SKIPS}

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(code, f"Nothing was learned from {count:,} of {self.rows:,} rows, for {_SKIPS[code]}.")
            for code, count in self.skipped.items()
            if count
        ]

    def learn(self, X: Array, y: Array, path: Array = _NO_PATH) -> Array:
        """Return each row's prediction, made before its target was seen.

        `path`, contiguous zeros of rows x (inputs + 1), receives the weights behind each prediction.
        """
        X, y = np.ascontiguousarray(X, _FLOAT), np.ascontiguousarray(y, _FLOAT)
        if not self._loop(X, y, predictions := np.empty(len(y)), path, self.state):
            raise self._divergence()
        return predictions

    def learn_one(self, x: Array, y: float) -> None:
        """As `learn`, without making arrays, which takes longer than a row's arithmetic."""
        row, target, run = self._one_row
        row[...], target[0] = x, y
        if not run():
            raise self._divergence()

    def predict(self, X: Array) -> Array:
        """With the present weights. Gaps are bridged as in `learn`."""
        state, predictions = self.state, np.empty(len(X))
        # Rows without a target change nothing else.
        x, last_inputs, counts = copied((state.x, state.last_inputs, state.scalars))
        targets, idle = np.full(len(X), np.nan), state._replace(x=x, last_inputs=last_inputs, scalars=counts)
        if not self._loop(np.ascontiguousarray(X, _FLOAT), targets, predictions, _NO_PATH, idle):
            raise self._divergence()
        return predictions

    def _divergence(self) -> InputError:
        advice = "rescale the data" if self.settings.step is None else "use a smaller step, or leave it unset"
        return InputError(f"{self.settings.method} diverged at row {self.rows + 1:,}; {advice}.")

    @cached_property
    def _one_row(self) -> tuple[Array, Any, Callable[[], bool]]:
        """Where to put a row and its target, and what to call then. A memoryview is the quicker to set."""
        X, y = np.empty((1, self.inputs)), np.empty(1)
        return X[0], y.data, partial(self._loop, X, y, np.empty(1), _NO_PATH, self.state)

    @cached_property
    def _loop(self) -> Callable[..., bool]:
        if type(self.geometry) not in (Flat, Simplex):
            return partial(geometric.learn_in, self.geometry)
        on_simplex, in_flat_space = _KERNELS[self.settings.method]
        chosen = on_simplex if type(self.geometry) is Simplex else in_flat_space
        return entry_point(chosen, _NO_PATH, np.empty(0), np.empty(0), _NO_PATH, self.state)


@lru_cache(maxsize=2)
def _usual_state(settings: RegressionSettings, inputs: int) -> LearnerState:
    """Only ever copied, which is far quicker than making it again for each of many small fits."""
    return _new_state(settings, inputs, _geometry(settings, None), None)


def _new_state(
    settings: RegressionSettings, inputs: int, geometry: Geometry, start: ArrayLike | None
) -> LearnerState:
    is_blend, is_auto = isinstance(geometry, Simplex), settings.method == "auto"
    _check(settings, is_blend, inputs)
    weights = np.zeros(size := inputs + (is_auto or settings.intercept))
    weights[:inputs] = _start(start, inputs, is_blend or is_auto, geometry)
    allowed = settings.constraint != "none", settings.constraint != "simplex"
    return LearnerState(
        weights=weights,
        x=np.ones(size),
        scratch=np.zeros(size),
        last_inputs=np.zeros(inputs),
        scalars=scalars(
            step=float(settings.step or (_GEOMETRIC_STEP if settings.method in ("gg", "nlms") else np.nan)),
            forgetting=float(settings.forgetting),
            power=0.0,
            largest_target=0.0,
            **dict.fromkeys(COUNTS, 0),
            diverged=False,
            implicit=bool(settings.implicit),
            is_blend=is_blend,
        ),
        inverse_metric=_inverse_metric(geometry, size),
        rls=least_squares.Rls(np.zeros((size, size)), np.zeros(size)) if settings.method == "rls" else None,
        bank=bank.new_bank(weights, *allowed) if is_auto else None,
    )


def _geometry(settings: RegressionSettings, given: Geometry | None) -> Geometry:
    method, constraint = settings.method, settings.constraint
    if given is not None:
        if method != "gg" or constraint != "auto":
            raise InputError("A geometry is for the method gg, with the constraint left at auto.")
        return given
    if constraint == "auto":
        return Simplex() if method in (*_BLEND_METHODS, "auto") else Flat()
    if constraint == "simplex" and method not in (*_BLEND_METHODS, "auto"):
        raise InputError(f"{method} learns free weights; for a blend, choose auto, gg, eg or sg.")
    if constraint == "none" and method == "eg":
        raise InputError("eg learns only blends; for free weights, choose auto, lms, nlms or rls.")
    return Simplex() if constraint == "simplex" else Flat()


def _check(settings: RegressionSettings, is_blend: bool, inputs: int) -> None:
    method, step = settings.method, settings.step
    if settings.intercept and is_blend and (method != "auto" or settings.constraint == "simplex"):
        raise InputError("A blend has no intercept; turn it off, or set the constraint to none.")
    if settings.implicit and method not in ("gg", "lms", "nlms"):
        raise InputError(f"Implicit steps are for gg, lms and nlms, not for {method}.")
    if method == "rls" and inputs > MAX_RLS_INPUTS:
        raise InputError(f"rls takes at most {MAX_RLS_INPUTS:,} inputs, not {inputs:,}; choose auto or nlms.")
    if step is None:
        return
    if method in ("auto", "rls"):
        raise InputError(f"{method} takes no step; leave it unset, or choose another method.")
    if step == 0:
        raise InputError("The step must be above 0.")
    if not settings.implicit and ((method == "gg" and step > 1) or (method == "nlms" and step >= 2)):
        raise InputError(
            f"The step of {method} must be {'at most 1' if method == 'gg' else 'below 2'}, not {step:g}."
        )


def _inverse_metric(geometry: Geometry, size: int) -> Array:
    if not isinstance(geometry, Flat) or geometry.metric is None:
        return np.empty((0, size))
    if len(geometry.metric) != size:
        raise InputError(f"The metric is for {len(geometry.metric)} weights, but there are {size}.")
    return geometry.inverse


def _start(given: ArrayLike | None, inputs: int, is_blend: bool, geometry: Geometry) -> Array:
    if given is None:
        is_free = isinstance(geometry, Flat) and not is_blend
        return np.zeros(inputs) if is_free else np.full(inputs, 1 / inputs)
    weights = np.array(given, dtype=np.float64)
    if weights.shape != (inputs,) or not np.isfinite(weights).all():
        raise InputError(f"start must be {inputs} finite weights, one for each input.")
    if is_blend and (weights.min() < 0 or abs(weights.sum() - 1) > 1e-9):
        raise InputError("start must be a blend: weights that are at least 0 and sum to 1.")
    return weights
