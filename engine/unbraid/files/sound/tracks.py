"""M4A files and the sound tracks of videos, through FFmpeg."""

from itertools import chain
from pathlib import Path

import av
import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.progress import Job, Progress
from unbraid.files.ffmpeg import container_of
from unbraid.files.limits import check_values

_FRAMES_BETWEEN_REPORTS = 256


def describe(path: Path) -> tuple[int, int, int]:
    """The rate, the length that the file states (0 if none), and the number of channels."""
    with container_of(path, "audio") as container:
        track = container.streams.audio[0]
        seconds = track.duration * track.time_base if track.duration and track.time_base else 0
        codec = track.codec_context
        return codec.rate, round(seconds * codec.rate), codec.channels


def decode(path: Path, stated: int) -> Job[Array]:
    """Samples x channels, with full scale at 1."""
    parts, length = [], 0
    with container_of(path, "audio") as container:
        track = container.streams.audio[0]
        to_floats = av.AudioResampler(format="flt")
        for count, frame in enumerate(chain(container.decode(track), [None])):
            for converted in to_floats.resample(frame):
                parts.append(converted.to_ndarray().reshape(converted.samples, -1))
                length += converted.samples
            if count % _FRAMES_BETWEEN_REPORTS == 0:
                check_values(path, length * track.codec_context.channels)
                yield Progress(f"Reading {path.name}", min(1, length / stated) if stated else 0)
        is_exact = "mp4" in container.format.name  # Other containers may only estimate the length.
        if not length or (is_exact and length < stated - track.codec_context.rate // 4):
            raise InputError(f"{path}: the file is truncated; it ends before the recording does.")
        return np.concatenate(parts)[: stated if is_exact and stated else None]
