"""A saved model, applied to another recording."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from unbraid.cleaning.result import CleaningResult
from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding, listing
from unbraid.data.mixture import Data, Mixture, as_mixture
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, Progress, finish
from unbraid.data.sampling import spread
from unbraid.data.selection import find_channel
from unbraid.files.results.records import model_file, reading_model
from unbraid.separation.matrix import MatrixSeparator
from unbraid.separation.screening.alignment import find_shifts, shifted

_VOLTS = {"v": 1.0, "mv": 1e-3, "uv": 1e-6, "\N{GREEK SMALL LETTER MU}v": 1e-6, "nv": 1e-9}
_SUBSAMPLE_VALUES = 1 << 20
_SAME_OFFSET = 0.25  # standard deviations


def apply_model(path: PathName, mixture: Data) -> CleaningResult:
    """Find a saved separation's components in another recording, with no new fit.

    Parameters
    ----------
    path : path
        A model.npz, or the folder of results that holds one.
    mixture : array, DataFrame, MNE Raw or Epochs, or Mixture
        Samples x channels. They are matched to the model's by name, and any others are kept as they are.

    Returns
    -------
    CleaningResult
        With nothing removed. `sources` gives the components, and `without` takes some out.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> data = np.random.default_rng(0).laplace(size=(4000, 2)) @ [[1, 0.5], [0.4, 1]]
    >>> files = unbraid.separate(data[:3000]).save("fit")
    >>> unbraid.apply_model("fit/model.npz", data[3000:]).without([0]).data.shape
    (1000, 2)
    """
    return finish(applying_model(as_path(path), as_mixture(mixture)))


def applying_model(path: Path, mixture: Mixture) -> Job[CleaningResult]:
    yield Progress("Applying the model", 0)
    path = model_file(path)
    model = _read(path)
    own, places = _matched(path, model, mixture)
    scales = np.array(
        [_scale(path, str(model["units"][i]), mixture, j) for i, j in zip(own, places, strict=True)]
    )
    unmixing, mixing = np.zeros((2, len(model["unmixing"]), mixture.channels))
    unmixing[:, places] = model["unmixing"][:, own] * scales
    mixing[:, places] = model["mixing"][own].T / scales

    shifts = find_shifts(mixture) if mixture.picture_shape else None
    aligned = mixture if shifts is None else (yield from shifted(mixture, -shifts))
    rows = spread(range(mixture.samples), max(1024, _SUBSAMPLE_VALUES // mixture.channels))
    subsample = np.ma.masked_invalid(aligned.data[rows].astype(np.float64))
    mean, spreads = subsample.mean(axis=0).filled(0), subsample.std(axis=0)
    saved_mean = model["mean"][own] / scales
    # Electrodes have other offsets in another session, and removing a component must not move those.
    has_same_offset = np.abs(saved_mean - mean[places]) <= _SAME_OFFSET * spreads[places]
    if has_same_offset[unmixing[:, places].any(axis=0)].all():
        mean[places] = saved_mean
    variances = ((subsample - mean).filled(0) @ unmixing.T).var(axis=0) * (mixing**2).sum(axis=1)

    findings = list(mixture.findings)
    if others := np.delete(np.array(mixture.names), places).tolist():
        findings.append(Finding("channels", f"Not in the model, so kept as they are: {listing(others)}."))
    shares = variances / max(float((spreads**2).filled(0).sum()), np.finfo(float).tiny)
    separator = MatrixSeparator(mixture, aligned, shifts, mean, unmixing, mixing.T, shares)
    return CleaningResult(separator, findings, saved_model=path.absolute())


def _read(path: Path) -> dict[str, Array]:
    with reading_model(path, "separate") as model:
        if model["unmixing"].ndim > 2:
            raise InputError(f"{path}: this is a room's model, which cannot be applied to another recording.")
        count, channels = model["unmixing"].shape
        shapes = [model[name].shape for name in ("names", "units", "mean", "mixing")]
        if shapes != [(channels,)] * 3 + [(channels, count)]:
            raise ValueError("its arrays do not fit each other")
        numbers = (model[name] for name in ("mean", "unmixing", "mixing"))
        if not all(each.dtype.kind == "f" and np.isfinite(each).all() for each in numbers):
            raise ValueError("its weights are not numbers")
        return model


def _matched(path: Path, model: dict[str, Array], mixture: Mixture) -> tuple[list[int], list[int]]:
    """The model's channels that the mixture has, and where. One that has no weight may be missing."""
    found = [find_channel(str(name), mixture.names) for name in model["names"]]
    is_missing = np.array([place is None for place in found]) & model["unmixing"].any(axis=0)
    if is_missing.any():
        spare = [name for place, name in enumerate(mixture.names) if place not in found]
        instead = f" It has {listing(spare)}, which the model does not." if spare else ""
        missing = listing(model["names"][is_missing], most=12)
        raise InputError(f"{mixture.title} lacks channels that {path} needs: {missing}.{instead}")
    pairs = [(own, place) for own, place in enumerate(found) if place is not None]
    return [own for own, _ in pairs], [place for _, place in pairs]


def _scale(path: Path, saved: str, mixture: Mixture, channel: int) -> float:
    """What turns the channel's values into the model's unit."""
    unit = mixture.units[channel]
    if not (unit and saved) or unit.casefold() == saved.casefold():
        return 1.0
    if unit.casefold() in _VOLTS and saved.casefold() in _VOLTS:
        return _VOLTS[unit.casefold()] / _VOLTS[saved.casefold()]
    raise InputError(f"{mixture.title} has {mixture.names[channel]} in {unit}, but {path} has it in {saved}.")
