"""Turns the arrays of a version 1 model.npz into those of version 2. A damaged one may raise anything."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from unbraid.data.arrays import Array

_TRACKER_NAMES = {
    "dials": "scalars",
    "drifts": "velocity_offsets",
    "evidence": "cusum",
    "free": "active",
    "gaits": "tunings",
    "least_swing": "least_deviation",
    "levers": "weighted_outputs",
    "refused": "rejected_in_a_row",
    "rest": "noise_variance",
    "scatter": "residual_deviation",
    "scouts": "gain_bank",
    "sensor": "projector",
    "spectrum": "covariance_bank",
    "suspect": "run_length",
    "swing": "deviation",
    "tolerated": "usual_misfit",
    "unseen": "rejected",
    "watch": "detector",
}


def upgraded_model(saved: dict[str, Array]) -> dict[str, Array]:
    """A separation's model is the same in both versions."""
    if str(saved["task"]) == "track":
        return dict(_tracker(saved))
    if str(saved["task"]) == "regress":
        kept = {key: array for key, array in saved.items() if key not in ("memory", "dials")}
        return kept | {f"state.{name}": np.atleast_1d(part) for name, part in _regressor(saved).items()}
    return saved


def _tracker(saved: dict[str, Array]) -> Iterator[tuple[str, Array]]:
    for key, array in saved.items():
        if key.endswith(".dials"):
            parts = {f"{key}.{name}": array[name] for name in array.dtype.names or ()}
        elif key.endswith(".gaits"):
            parts = dict(zip((f"{key}.gain", f"{key}.kick", f"{key}.friction"), array, strict=True))
        else:
            parts = {key: array}
        for name, part in parts.items():
            yield ".".join(_TRACKER_NAMES.get(word, word) for word in name.split(".")), part


def _regressor(saved: dict[str, Array]) -> dict[str, Any]:
    """Version 1 kept padded rows in `memory`, and numbers of every kind in `dials`."""
    dials = saved["dials"].tolist()
    *counts, diverged, size, step, implicit, is_blend, kinds, lead, power, largest_target = dials
    method, inputs, size = str(saved["method"]), len(saved["weights"]), int(size)
    (weights, x, last_inputs, scratch), own = saved["memory"][:4], saved["memory"][4:]
    counted = zip(("learned", "missing", "silent", "unreachable"), counts, strict=True)
    state = {
        "weights": weights[:size],
        "x": x[:size],
        "scratch": scratch[:size],
        "last_inputs": last_inputs[:inputs],
        "inverse_metric": own[: 0 if method in ("auto", "rls") else None, :size],
        "scalars.step": np.nan if method == "rls" else step,
        "scalars.forgetting": float(saved["forgetting"]),
        "scalars.power": power,
        "scalars.largest_target": largest_target,
        "scalars.diverged": bool(diverged),
        "scalars.implicit": bool(implicit),
        "scalars.is_blend": bool(is_blend),
        **{f"scalars.{name}": int(count) for name, count in counted},
    }
    if method == "rls":
        state |= {"rls.covariance": own[:-1, :size], "rls.peak_power": own[-1, :size]}
    if method == "auto":
        choice = {"scalars.allows_blend": kinds != 2, "scalars.allows_free": kinds != 0, "scalars.lead": lead}
        state |= {f"bank.{name}": part for name, part in (_bank(own, inputs) | choice).items()}
    return state


def _bank(rows: Array, inputs: int) -> dict[str, Any]:
    """Sixteen experts' weights, five rows about them, seven about the inputs, and four covariances or none."""
    size, (posterior, prior, errors, recent, noises) = inputs + 1, rows[16:21]
    regrets, squares, input_losses, mean, variance, first_inputs, centred = rows[21:28]
    kalman, rls = np.split(rows[28:].reshape(-1, inputs + 2, rows.shape[1]), 2)
    bank = {
        "mlpol.regrets": regrets[:inputs],
        "mlpol.squares": squares[:inputs],
        "mlpol.scalars.unit": regrets[inputs],
        "mlpol.scalars.largest": squares[inputs],
        "input_losses": input_losses[:inputs],
        "kalman_covariances": kalman[:, :inputs, :inputs],
        "kalman_noises": noises[12 : 12 + len(kalman)],
        "rls_covariances": rls[:, :size, :size],
        "rls_peak_powers": rls[:, size, :size],
        "mean": mean[:inputs],
        "variance": variance[:inputs],
        "first_inputs": first_inputs[:inputs],
        "centred": centred[:size],
    }
    for pool, experts in ("blends", slice(0, 9)), ("rivals", slice(9, 12 + len(kalman) + len(rls))):
        bank |= {
            f"{pool}.weights": rows[experts, :size],
            f"{pool}.prior": prior[experts],
            f"{pool}.posterior": posterior[experts],
            f"{pool}.errors": errors[experts],
            f"{pool}.recent_losses": recent[experts],
            f"{pool}.scalars.noise": noises[experts.start],
        }
    return bank
