"""Turns the arrays of a version 1 model.npz into those of version 2. A damaged one may raise anything."""

from collections.abc import Iterator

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
    return dict(_tracker(saved)) if str(saved["task"]) == "track" else saved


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
