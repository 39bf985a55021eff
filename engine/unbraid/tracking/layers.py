"""The background and the foreground of frames, written as they are found."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from unbraid.data.arrays import Array
from unbraid.files.results.spool import ScratchFolder
from unbraid.files.stream import Stream
from unbraid.tracking.trackers.tracker import Tracked


def layer_names(stream: Stream) -> list[str]:
    """A video gives videos, and other frames give stacks, which keep their depth. A recording has none."""
    suffix = "mp4" if stream.is_video else "tif"
    return [f"{layer}.{suffix}" for layer in ("background", "foreground") if stream.frame_shape]


class LayerWriter:
    """The foreground is how far each value is from the background."""

    def __init__(self, folder: ScratchFolder, stream: Stream) -> None:
        self._shape = stream.frame_shape or -1
        self._writers = [_frame_writer(folder, name, stream) for name in layer_names(stream)]

    def write(self, tracked: Tracked, kind: np.dtype) -> None:
        """`kind` is the type of the stream's values."""
        for frame, background in zip(tracked.rows, tracked.fitted, strict=False):
            for write, layer in zip(self._writers, (background, np.abs(frame - background)), strict=True):
                write(_as_pixels(layer, kind).reshape(self._shape))


def _frame_writer(folder: ScratchFolder, name: str, stream: Stream) -> Callable[[Array], object]:
    """Their libraries are slow to import, and only frames need them."""
    path, shape, keep_open = folder.path / name, stream.frame_shape or (), folder.open_files.enter_context
    if stream.is_video and stream.head.rate:
        from unbraid.files.footage.video import VideoWriter

        return keep_open(closing(VideoWriter(path, shape, stream.head.rate))).write
    from tifffile import TiffWriter

    stack = keep_open(TiffWriter(path, bigtiff=True))
    return partial(stack.write, contiguous=True, photometric="rgb" if len(shape) == 3 else "minisblack")


def _as_pixels(values: Array, kind: np.dtype) -> Array:
    if kind.kind != "u":
        return values.astype(np.float32)
    return np.asarray(np.clip(values + 0.5, 0, np.iinfo(kind).max).astype(kind))
