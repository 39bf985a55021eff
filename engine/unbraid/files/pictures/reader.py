"""Pictures as a mixture. Values are read as stored, such as 0 to 255."""

from collections import Counter
from collections.abc import Sequence
from math import prod
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding, listing
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.storage import Storage
from unbraid.files.failures import reading
from unbraid.files.limits import MAX_PIXELS, check_limit, check_values
from unbraid.files.naming import channel_names
from unbraid.files.pictures.decoders import StoredPicture, pages_of

COLOURS = ["Red", "Green", "Blue"]
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def read(paths: Sequence[Path]) -> Job[Mixture]:
    findings: list[Finding] = []
    pages_by_file = _read_headers(paths, findings)
    pages = [(path, page) for path, own in zip(paths, pages_by_file, strict=True) for page in own]
    pictures = []
    for number, (path, page) in enumerate(pages):
        yield Progress(f"Reading {path.name}", number / len(pages))
        with reading(path, "a picture"):
            picture, alpha = split_alpha(page.pixels())
        pictures.append(picture)
        if alpha.size and alpha.min() != alpha.max():
            findings.append(Finding("alpha", f"The transparency of {path.name} was ignored."))

    resolution = [float(picture.dtype.kind != "f") for picture in pictures]
    names = channel_names(paths, [len(own) for own in pages_by_file])
    encoding = np.result_type(*{picture.dtype for picture in pictures}).name
    grey = [path.name for (path, _), picture in zip(pages, pictures, strict=True) if picture.ndim == 2]
    if len(pictures) == 1 and not grey:
        pictures = list(np.unstack(pictures[0], axis=2))
        names, resolution = list(COLOURS), resolution * 3
    elif 0 < len(grey) < len(pictures):
        # Brightness is linear in the colours, so a mixture of colour pictures is still one in grey.
        pictures = [picture @ LUMA if picture.ndim == 3 else picture for picture in pictures]
        findings.append(Finding("colour", f"{grey[0]} is grey, so the colour pictures were made grey too."))

    dtype = np.result_type(np.float32, *{picture.dtype for picture in pictures})
    return Mixture(
        np.stack(pictures, axis=-1).reshape(-1, len(pictures)).astype(dtype, copy=False),
        names=names,
        kind="pictures",
        picture_shape=pictures[0].shape,
        resolution=resolution,
        findings=list(dict.fromkeys(findings)),
        storage=Storage(encoding=encoding),
    )


def _read_headers(paths: Sequence[Path], findings: list[Finding]) -> list[list[StoredPicture]]:
    pages_by_file, values = [], 0
    for path in paths:
        with reading(path, "a picture"):
            pages_by_file.append(_of_one_size(path, pages_of(path), findings))
        height, width = pages_by_file[0][0].size
        for page in pages_by_file[-1]:
            check_limit(path, prod(page.size), MAX_PIXELS, "pixels")
            values += prod(page.size) * page.bands
            check_values(path, values)
            if page.size != (height, width):
                raise InputError(
                    f"{path}: pictures must have the same size, but this has {page.size[1]} x {page.size[0]} "
                    f"pixels and {paths[0].name} has {width} x {height}."
                )
    return pages_by_file


def _of_one_size(path: Path, pages: list[StoredPicture], findings: list[Finding]) -> list[StoredPicture]:
    """Those of the commonest size, or of the larger in a tie: the rest are mostly previews and labels."""
    counts = Counter(page.size for page in pages)
    size = max(counts, key=lambda size: (counts[size], prod(size)))
    if others := [number for number, page in enumerate(pages, 1) if page.size != size]:
        message = f"The pages of {path.name} that are not {size[1]} x {size[0]} pixels were left out"
        findings.append(Finding("pages", f"{message}: {listing(others)}."))
    return [page for page in pages if page.size == size]


def split_alpha(pixels: Array) -> tuple[Array, Array]:
    """The picture, with two axes if it is grey (even if stored as colour), and its alpha band, if any."""
    bands = 1 if pixels.shape[2] < 3 else 3
    is_grey = all(np.array_equal(pixels[..., 0], pixels[..., band]) for band in range(1, bands))
    return pixels[..., 0] if is_grey else pixels[..., :3], pixels[..., bands:]
