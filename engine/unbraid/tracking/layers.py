"""The background and the foreground of frames, written as they are found."""

from contextlib import closing
from pathlib import Path
from typing import Protocol

import numpy as np

from unbraid.data.arrays import Array
from unbraid.files.results.spool import ScratchFolder, StackWriter
from unbraid.files.stream import Stream
from unbraid.tracking.trackers.tracker import Tracked


class _FrameWriter(Protocol):
    def write(self, frame: Array) -> None: ...

    def close(self) -> None: ...


def layer_names(stream: Stream) -> list[str]:
    """A video gives videos, and other frames give stacks, which keep their depth. A recording has none."""
    suffix = "mp4" if stream.is_video else "tif"
    return [f"{layer}.{suffix}" for layer in ("background", "foreground") if stream.frame_shape]


class LayerWriter:
    """The foreground is how far each value is from the background."""

    def __init__(self, folder: ScratchFolder, stream: Stream) -> None:
        self._shape = stream.frame_shape or -1
        self._files = [
            folder.open_files.enter_context(closing(_frame_writer(folder.path / name, stream)))
            for name in layer_names(stream)
        ]

    def write(self, tracked: Tracked, kind: np.dtype) -> None:
        """`kind` is the type of the stream's values."""
        for frame, background in zip(tracked.rows, tracked.fitted, strict=False):
            for file, layer in zip(self._files, (background, np.abs(frame - background)), strict=True):
                file.write(_as_pixels(layer, kind).reshape(self._shape))


def _frame_writer(path: Path, stream: Stream) -> _FrameWriter:
    if not (stream.is_video and stream.head.rate and stream.frame_shape):
        return StackWriter(path)
    from unbraid.files.footage.video import VideoWriter  # Slow to import.

    return VideoWriter(path, stream.frame_shape, stream.head.rate)


def _as_pixels(values: Array, kind: np.dtype) -> Array:
    if kind.kind != "u":
        return values.astype(np.float32)
    return np.asarray(np.clip(values + 0.5, 0, np.iinfo(kind).max).astype(kind))
