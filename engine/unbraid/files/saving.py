"""Saves a whole recording, in the format that its path's ending names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

from unbraid.data.errors import InputError
from unbraid.data.mixture import Channel, Data, Mixture, as_mixture
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, finish
from unbraid.files.failures import check_unchanged
from unbraid.files.results.folder import ResultsFolder


@dataclass(frozen=True)
class Writer:
    module: str
    """Has `write(path, mixture)`, a job that may return notes, and `file_names` if it writes several files."""
    suffixes: str
    """Those before a semicolon are offered for any input; the rest only for an input that has that ending."""
    suits: Callable[[Mixture], object] = lambda mixture: True
    holds_text: bool = False
    holds_other_rates: bool = False
    holds_annotations: bool = False


WRITERS = (
    Writer(
        "pictures.writer", ".tiff .png; .tif .jpg .jpeg .jfif .bmp .webp", lambda each: each.picture_shape
    ),
    Writer("biosignals.eeglab", "; .set", lambda each: each.original(".set"), holds_annotations=True),
    Writer(
        "biosignals.edf_writer",
        ".edf .bdf; .rec",
        lambda each: each.rate,
        holds_other_rates=True,
        holds_annotations=True,
    ),
    Writer("tables.writer", ".csv .tsv .xlsx; .txt .tab .dat", holds_text=True),
    Writer("arrays.npy", ".npy"),
    Writer("arrays.npz", ".npz"),
    Writer("arrays.mat", ".mat"),
    Writer(
        "sound.writer",
        ".wav .flac; .wave .bwf .ogg .oga .opus .mp3 .aif .aiff .aifc .au .snd .caf .w64 .rf64 .nist .sph",
        lambda each: each.rate,
    ),
)
_NEAREST = {".xlsm": ".xlsx", ".xls": ".xlsx", ".ods": ".xlsx"}


@dataclass(frozen=True)
class Saved:
    paths: list[Path]
    notes: list[str]
    """Whatever the format could not keep."""


def save(mixture: Data, path: PathName, overwrite: bool = False) -> Saved:
    """Write a recording, with all that the format can keep of its input.

    Parameters
    ----------
    mixture : array, DataFrame, Raw, Epochs or Mixture of shape (samples, channels)
        Sound and EDF need a rate.
    path : str or path
        Its ending chooses the format.
    overwrite : bool, default=False
        Whether to replace a file that exists. An input is never replaced.

    Returns
    -------
    Saved
        With the `paths` that were written, and `notes` of whatever the format could not keep.

    Examples
    --------
    >>> import unbraid
    >>> unbraid.save([[1, 2], [3, 4], [5, 7]], "table.csv").paths[0].name
    'table.csv'
    """
    return finish(write_recording(as_mixture(mixture), as_path(path), overwrite))


def suffixes_for(mixture: Mixture) -> list[str]:
    """The endings to offer, with the input's own first where it can be written."""
    own = mixture.paths[0].suffix.lower() if mixture.paths else ""
    offered = [end for each in WRITERS if each.suits(mixture) for end in each.suffixes.split(";")[0].split()]
    first = [_NEAREST.get(own, own), ".wav" * (mixture.kind == "sound")]
    return list(dict.fromkeys([suffix for suffix in first if _writer(suffix, mixture)] + offered))


def recording_names(mixture: Mixture, path: Path) -> list[str]:
    """Of the files that saving it there makes."""
    return list(_destination(mixture, path, overwrite=False)[1].names)


def check_destination(mixture: Mixture, path: Path, overwrite: bool) -> None:
    """Raise, before a fit, the `InputError` that saving would."""
    _destination(mixture, path, overwrite)[1].check()


def write_recording(mixture: Mixture, path: Path, overwrite: bool = False) -> Job[Saved]:
    """`save`, with progress. If the job fails or is dropped, nothing has changed."""
    writer, destination = _destination(mixture, path, overwrite)
    mixture, notes = _cut_to_fit(mixture, writer, path)
    copied = mixture.paths if mixture.is_as_stored else []  # Some writers take all but the samples from it.
    with destination.staging() as staged:
        more = yield from resolve_name(f"{__package__}.{writer.module}:write")(staged / path.name, mixture)
        check_unchanged(copied, mixture.storage.stamps)
    return Saved([path.with_name(name) for name in destination.names], notes + (more or []))


def _writer(suffix: str, mixture: Mixture) -> Writer | None:
    suitable = (each for each in WRITERS if each.suits(mixture))
    return next((each for each in suitable if suffix in each.suffixes.replace(";", "").split()), None)


def _destination(mixture: Mixture, path: Path, overwrite: bool) -> tuple[Writer, ResultsFolder]:
    if not (writer := _writer(path.suffix.lower(), mixture)):
        needs_rate = not mixture.picture_shape and _writer(path.suffix.lower(), replace(mixture, rate=1))
        cause = "that format needs a rate, which must be set" if needs_rate else "it cannot be saved so"
        raise InputError(
            f"{path}: {cause}; {mixture.title} can be saved as {' '.join(suffixes_for(mixture))}."
        )
    module = resolve_name(f"{__package__}.{writer.module}:")
    names = module.file_names(path, mixture) if hasattr(module, "file_names") else [path.name]
    return writer, ResultsFolder(path.parent, names, [*mixture.paths, *mixture.storage.companions], overwrite)


def _cut_to_fit(mixture: Mixture, writer: Writer, path: Path) -> tuple[Mixture, list[str]]:
    def fits(channel: Channel) -> bool:
        is_text, is_in_step = channel.values.dtype.kind == "O", channel.rate == mixture.rate
        return (writer.holds_text or not is_text) and (writer.holds_other_rates or is_in_step)

    dropped: Sequence[Channel] = [each for each in mixture.aside if not fits(each)]
    lost = [each.name for each in dropped]
    if mixture.annotations and not writer.holds_annotations:
        lost.append(f"{len(mixture.annotations):,} annotations")
    aside = [
        replace(each, place=each.place - sum(other.place < each.place for other in dropped))
        for each in mixture.aside
        if fits(each)
    ]
    notes = [f"{path.name} cannot hold, and so lacks: {', '.join(lost)}."] if lost else []
    return replace(mixture, aside=aside), notes
