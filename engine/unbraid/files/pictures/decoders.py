"""Opens one picture file: its sizes at once, from the header, and its pixels on request."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from math import inf
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile
from PIL import ExifTags, Image, UnidentifiedImageError

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.files.limits import MAX_PIXELS

# Decoders log the damage that they meet; users are told of it once, by an InputError.
for _library in ("tifffile", "imagecodecs"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_TIFF_MARKS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_QUARTER_TURNS = {3: 2, 4: 2, 5: 1, 6: -1, 7: -1, 8: 1}
_MIRRORED = (2, 4, 5, 7)


@dataclass(frozen=True)
class StoredPicture:
    """One picture in a file."""

    stored_size: tuple[int, int]
    bands: int
    orientation: int
    """The EXIF code, 1 to 8."""
    decode: Callable[[], Array]

    @property
    def size(self) -> tuple[int, int]:
        """Height and width when upright."""
        return self.stored_size[::-1] if _QUARTER_TURNS.get(self.orientation, 0) % 2 else self.stored_size

    def pixels(self) -> Array:
        """Upright, as height x width x bands: grey or RGB, and then alpha if there is any."""
        pixels = np.atleast_3d(self.decode())
        if self.orientation in _MIRRORED:
            pixels = pixels[:, ::-1]
        return np.rot90(pixels, _QUARTER_TURNS.get(self.orientation, 0))


def pages_of(path: Path) -> list[StoredPicture]:
    with path.open("rb") as file:
        is_tiff = file.read(4) in _TIFF_MARKS
    return _tiff_pages(path) if is_tiff else [_single_page(path)]


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(path, formats=("PNG", "JPEG", "BMP", "WEBP"))
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: too large; the limit is {MAX_PIXELS:,} pixels in a picture.") from error
    except UnidentifiedImageError as error:
        raise ValueError("no picture format was recognised") from error
    with picture:
        yield picture


def _single_page(path: Path) -> StoredPicture:
    with _opened(path) as picture:
        orientation = picture.getexif().get(ExifTags.Base.Orientation, 1) if "exif" in picture.info else 1
        bands = 1 if Image.getmodebase(picture.mode) == "L" else 3
        decode = _decode_png if picture.format == "PNG" else _decode_8_bit
        return StoredPicture((picture.height, picture.width), bands, orientation, partial(decode, path))


def _decode_png(path: Path) -> Array:
    """Pillow would reduce 16-bit colour to 8 bits."""
    return np.asarray(imagecodecs.png_decode(path.read_bytes()))


def _decode_8_bit(path: Path) -> Array:
    with _opened(path) as picture:
        return np.asarray(picture if picture.mode in ("L", "RGB", "RGBA") else picture.convert("RGB"))


def _tiff_pages(path: Path) -> list[StoredPicture]:
    with tifffile.TiffFile(path) as file:
        pages = [page.aspage() for page in file.pages]
        if not pages or _has_lost_pages(file) or any(map(_has_lost_pixels, pages)):
            raise InputError(f"{path}: the file is truncated; it ends before its pictures do.")
        full_sized = [page for page in pages if not page.is_reduced] or pages
        return [each for page in full_sized for each in _tiff_pictures(path, page)]


def _has_lost_pages(file: tifffile.TiffFile) -> bool:
    """The last page of a whole file links to no further page."""
    file.filehandle.seek(file.pages.next_page_offset or 0)
    return any(file.filehandle.read(file.tiff.offsetsize))


def _has_lost_pixels(page: tifffile.TiffPage) -> bool:
    """tifffile may fill what is missing with zeros, and only log it."""
    ends = (start + size for start, size in zip(page.dataoffsets, page.databytecounts, strict=True))
    return max(ends, default=inf) > page.parent.filehandle.size


def _tiff_pictures(path: Path, page: tifffile.TiffPage) -> list[StoredPicture]:
    """One, unless the page has several bands that are not colours, as a satellite's picture does."""
    kinds = tifffile.PHOTOMETRIC
    is_grey = page.photometric in (kinds.MINISBLACK, kinds.MINISWHITE, kinds.CFA, kinds.PALETTE)
    is_jpeg = page.compression == tifffile.COMPRESSION.JPEG
    is_colour = page.photometric == kinds.RGB or (page.photometric == kinds.YCBCR and is_jpeg)
    has_alpha = any(extra != tifffile.EXTRASAMPLE.UNSPECIFIED for extra in page.extrasamples)
    bands = page.samplesperpixel - has_alpha
    if not (is_grey or (is_colour and bands == 3)) or page.imagedepth > 1:
        raise InputError(f"{path}: only grey, palette and RGB TIFF pictures are read, and this is none.")
    size, orientation = (page.imagelength, page.imagewidth), page.tags.valueof("Orientation", 1)
    if is_colour or bands == 1:
        return [StoredPicture(size, bands, orientation, partial(_decode_tiff, page))]
    cube = cache(partial(_decode_tiff, page))
    return [StoredPicture(size, 1, orientation, partial(_band, cube, band)) for band in range(bands)]


def _band(cube: Callable[[], Array], band: int) -> Array:
    return cube()[..., band]


def _decode_tiff(page: tifffile.TiffPage) -> Array:
    with page.parent.filehandle as file:
        file.open()
        pixels: Array = page.asarray()
        palette = page.colormap
    if page.axes.startswith("S"):
        pixels = np.moveaxis(pixels, 0, -1)
    if page.photometric == tifffile.PHOTOMETRIC.PALETTE and palette is not None:
        return np.asarray(palette.T[pixels.astype(np.intp)] >> 8, np.uint8)
    if page.photometric == tifffile.PHOTOMETRIC.MINISWHITE and pixels.dtype.kind in "ub":
        return np.asarray((1 << page.bitspersample) - 1 - pixels)
    return pixels
