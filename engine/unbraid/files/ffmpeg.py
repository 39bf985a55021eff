"""Opens a file for FFmpeg's libraries to decode."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer

from unbraid.data.errors import InputError
from unbraid.files.failures import reading

_DEMUXERS = "aac,asf,avi,gif,matroska,mov,mpeg,mpegts,mpegvideo,ogg"
"""Only these, whatever the name says: a playlist would have FFmpeg open other files."""
_WORDS = {"audio": ("sound", "the file has no sound track"), "video": ("a video", "this file holds no video")}


@contextmanager
def container_of(path: Path, kind: str) -> Iterator[InputContainer]:
    """It has a track of that kind: "audio" or "video"."""
    noun, lack = _WORDS[kind]
    with (
        reading(path, noun),
        path.open("rb") as file,
        av.open(file, "r", container_options={"format_whitelist": _DEMUXERS}) as container,
    ):
        if not getattr(container.streams, kind):
            raise InputError(f"{path}: {lack}.")
        yield container
