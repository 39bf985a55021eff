"""Video files, through FFmpeg's libraries."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.files.failures import cause_of
from unbraid.files.ffmpeg import container_of
from unbraid.files.footage.flattening import Frames, shrinkage, stream_frames
from unbraid.files.limits import MAX_PIXELS, check_limit
from unbraid.files.stream import Stream

_GREY_WITHIN = 4
_FRAMES_TO_JUDGE_COLOUR = 30
_USUAL_RATE = 25
_QUANTISER = 2


def stream(paths: Sequence[Path]) -> Stream:
    (path,) = paths
    with container_of(path, "video") as container:
        track = container.streams.video[0]
        check_limit(path, track.codec_context.width * track.codec_context.height, MAX_PIXELS, "pixels")
        rate = float(track.average_rate or track.guessed_rate or _USUAL_RATE)
        count = track.frames or round((container.duration or 0) / av.time_base * rate) or None
        opening = zip(range(_FRAMES_TO_JUDGE_COLOUR), container.decode(track), strict=False)
        looks = [
            (frame.height, frame.width, round(frame.rotation / 90), _is_grey(frame)) for _, frame in opening
        ]
    if len(looks) < 2:
        raise InputError(f"{path}: the video has fewer than two frames.")
    height, width, turns, _ = looks[0]
    colours = () if all(is_grey for *_, is_grey in looks) else (3,)
    factor = shrinkage((height, width, *colours))

    def frames() -> Frames:
        with container_of(path, "video") as container:
            scaler = av.video.reformatter.VideoReformatter()
            size = max(1, width // factor), max(1, height // factor)
            for frame in container.decode(video=0):
                small = scaler.reformat(frame, *size, "rgb24" if colours else "gray", interpolation="AREA")
                yield np.rot90(small.to_ndarray(), turns)

    upright = (width, height) if turns % 2 else (height, width)
    return stream_frames(frames, (*upright, *colours), count, rate)


def is_silent(path: Path) -> bool:
    """False for a file that cannot be read."""
    with suppress(InputError), container_of(path, "video") as container:
        return not container.streams.audio
    return False


def _is_grey(frame: av.VideoFrame) -> bool:
    return bool(np.ptp(frame.to_ndarray(width=64, height=64, format="rgb24"), axis=2).max() <= _GREY_WITHIN)


class VideoWriter:
    """MPEG-4 at a high, constant quality. Raises `OSError` if the disk refuses it."""

    def __init__(self, path: Path, shape: tuple[int, ...], rate: float) -> None:
        self._container = av.open(str(path.absolute()), "w")
        self._track = self._container.add_stream(
            "mpeg4", Fraction(rate).limit_denominator(1001 if rate < 65 else 1)
        )
        self._track.codec_context.height, self._track.codec_context.width = shape[:2]
        self._track.codec_context.options = {"qmin": str(_QUANTISER), "qmax": str(_QUANTISER)}
        self._track.codec_context.thread_count = 1
        self._scaler = av.video.reformatter.VideoReformatter()

    def write(self, frame: Array) -> None:
        picture = av.VideoFrame.from_ndarray(frame, "rgb24" if frame.ndim == 3 else "gray")
        with _as_os_error():
            self._container.mux(self._track.encode(self._scaler.reformat(picture, format="yuv420p")))

    def close(self) -> None:
        with _as_os_error(), self._container:
            self._container.mux(self._track.encode())


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise OSError(cause_of(error)) from error
