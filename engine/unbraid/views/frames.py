"""A video's frame, background and foreground as 8-bit pictures."""

import numpy as np

from unbraid.data.arrays import Array

LAYER_TITLES = ("Frame", "Background", "Foreground")


def frame_shades(frame: Array, background: Array | None = None) -> list[Array]:
    """The frame alone, or all three. The first two share a scale, and the foreground's is twice as steep."""
    frame = frame.astype(np.float32)
    low, high = np.fmin.reduce(frame, axis=None), np.fmax.reduce(frame, axis=None)
    layers = [frame - low]
    if background is not None:
        layers += [background - low, 2 * np.abs(frame - background)]
    return [np.fmin(np.fmax(layer * (255 / (high - low or 1)), 0), 255).astype(np.uint8) for layer in layers]
