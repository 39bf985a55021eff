"""Pictures taken by hand, brought into line to a fraction of a pixel by phase correlation."""

from dataclasses import replace

import numpy as np
from scipy import fft

from unbraid.compute.threads import run_on_cores
from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job
from unbraid.dsp.alignment import phase_transform

_MOST_PICTURES = 16
_SMALLEST_SIDE = 48
_BANDWIDTH = 0.2  # cycles a pixel; finer detail is mostly noise and aliasing
_CERTAIN = 8.0  # standard errors
_CLEAR_PEAK = 0.3
_SMALLEST_SHIFT = 0.1


def find_shifts(pictures: Mixture) -> Array | None:
    """How far each picture lies down and to the right of the first, or None if they are in line."""
    assert pictures.picture_shape
    sides = pictures.picture_shape[:2]
    one_colour_picture = len(pictures.paths) == 1 and pictures.channels == 3
    if pictures.channels > _MOST_PICTURES or min(sides) < _SMALLEST_SIDE or one_colour_picture:
        return None
    size = min(*sides, max(256, min(sides) // 3), 1024)
    top, left = ((side - size) // 2 for side in sides)
    centre = pictures.data.reshape(*sides, -1, pictures.channels)[top : top + size, left : left + size]
    grey = np.moveaxis(centre.sum(axis=2), 2, 0)
    if not np.isfinite(grey).all():
        return None
    taper = np.hanning(size).astype(np.float32)
    grey = grey - grey.mean(axis=(1, 2), keepdims=True)
    phases = phase_transform(fft.rfft2(grey.astype(np.float32) * np.outer(taper, taper)))
    shifts = np.zeros((pictures.channels, 2))
    for picture in range(1, pictures.channels):
        clearest = 0.0
        for earlier in range(min(picture, 4)):  # two mixtures can have too little in common
            height, shift = _peak(phases[picture] * phases[earlier].conj())
            if height > clearest:
                clearest, shifts[picture] = height, shifts[earlier] + shift
            if clearest > _CLEAR_PEAK:
                break
    return shifts if shifts.any() else None


def shifted(pictures: Mixture, shifts: Array) -> Job[Mixture]:
    """Each picture moved down and to the right by its shift, with the edge pixels repeated."""
    from scipy import ndimage  # slow to import, and seldom needed

    assert pictures.picture_shape
    planes = pictures.data.reshape(*pictures.picture_shape[:2], -1)
    moved = planes.copy()

    def move(plane: int) -> None:
        if (shift := shifts[plane % pictures.channels]).any():
            moved[:, :, plane] = ndimage.shift(planes[:, :, plane], shift, mode="nearest")

    yield from run_on_cores(move, range(planes.shape[2]), "Aligning the pictures")
    return replace(pictures, data=moved.reshape(pictures.data.shape))


def _peak(phases: Array) -> tuple[float, Array]:
    """The height, up to 1, and place of the correlation peak. A peak or a shift that may be chance is zero."""
    size = len(phases)
    down, across = fft.fftfreq(size), fft.rfftfreq(size)
    weights = np.outer(
        *(np.exp(-0.5 * (axis / _BANDWIDTH) ** 2).astype(np.float32) for axis in (down, across))
    )
    weighted = phases * weights
    surface = np.abs(fft.irfft2(weighted, (size, size)))  # one picture may be the negative of the other
    place = (np.array(np.unravel_index(surface.argmax(), surface.shape)) + size // 2) % size - size // 2.0
    weighted[:, 0] /= 2  # every other column stands for its mirror image too
    for step in (0.2, 0.04, 0.008):
        offsets = step * np.arange(-4, 5)
        rows = np.exp(2j * np.pi * np.outer(place[0] + offsets, down)).astype(np.complex64)
        columns = np.exp(2j * np.pi * np.outer(across, place[1] + offsets)).astype(np.complex64)
        heights = np.abs((rows @ weighted @ columns).real) / weights.sum()
        place += offsets[list(np.unravel_index(heights.argmax(), heights.shape))]
    height = float(heights.max())
    chance = 1.5 * float(np.linalg.norm(weights) / weights.sum())  # the taper ties neighbouring frequencies
    if height < _CERTAIN * chance or np.abs(place).max() > size / 5:
        return 0.0, np.zeros(2)
    blur = chance / height / (2 * np.pi * _BANDWIDTH)
    return height, place if np.abs(place).max() > max(_SMALLEST_SHIFT, _CERTAIN / 2 * blur) else np.zeros(2)
