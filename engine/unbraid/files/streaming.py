"""Opens the user's files as one stream."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from unbraid.data.errors import InputError
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, Progress, finish
from unbraid.data.settings import takes_settings
from unbraid.data.storage import stamp_of
from unbraid.files.choosing import one_span
from unbraid.files.failures import check_readable, check_unchanged
from unbraid.files.formats import SOUND_TRACKS
from unbraid.files.loading import FILE_KINDS, read_files, reader_for
from unbraid.files.settings import ReadingSettings
from unbraid.files.stream import Blocks, Stream, stream_of

VIDEO_SUFFIXES = (".avi", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".ogv", ".gif")
STREAM_KINDS = {"Video": VIDEO_SUFFIXES, **FILE_KINDS}
_MOST_WATCHED = 16
"""Files that are looked at after every block. The rest are at the start and the end."""


@takes_settings(ReadingSettings)
def stream(path: PathName, *more_paths: PathName, **settings: Any) -> Stream:
    """Open files to be read a block at a time, so that they may be larger than memory.

    Parameters
    ----------
    path : str or path
        A video, a folder or stack of frames, or whatever `load` reads.
    *more_paths : str or path
        Further files of the same kind, whose channels are put side by side.
    {settings}

    Returns
    -------
    Stream
        For `track`. Its `blocks()` yields arrays of shape (samples, channels); a frame is one sample.

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> np.save("recording.npy", np.ones((100, 3)))
    >>> unbraid.stream("recording.npy")
    <Stream of recording.npy: 100 samples x 3 channels>
    """
    return finish(open_stream([path, *more_paths], ReadingSettings(**settings)))


def open_stream(paths: Iterable[PathName], settings: ReadingSettings | None = None) -> Job[Stream]:
    """A video, a folder or stack of frames, or whatever `load` reads.

    A reader's module may have `stream(paths)`. Where it has none, or that gives None, or `settings` ask for
    more than a rate and a span, the files are read whole.
    """
    files = [as_path(path) for path in paths]
    yield Progress("Opening", 0)
    stamps = tuple(stamp_of(path) for path in files if not path.is_dir())
    stream, settings = _streamed(files), settings or ReadingSettings()
    if stream and settings != settings.of_time:
        if stream.frame_shape:
            raise InputError(f"{files[0]}: of the reading settings, frames take only a rate and a span.")
        stream = None
    if stream is None:
        return stream_of((yield from read_files(files, settings)))
    stream.head.paths = stream.head.paths or [path.absolute() for path in files]
    stream.head.rate = settings.rate or stream.head.rate
    stream.head.storage = replace(stream.head.storage, choices=settings.changed, stamps=stamps)
    stream = _watched(stream)
    return _cropped(stream, settings.span) if settings.span else stream


def _streamed(files: list[Path]) -> Stream | None:
    if whole := [path for path in files if path.is_dir() or path.suffix.lower() in VIDEO_SUFFIXES]:
        if len(files) > 1:
            raise InputError(f"{whole[0]}: a video or a folder of frames must be opened on its own.")
        if not files[0].is_dir():
            check_readable(files[0])
        name = "footage.frames" if files[0].is_dir() else "footage.video"
    elif len(readers := {reader_for(path).module for path in files}) == 1:
        name = "footage.frames" if readers == {"pictures.reader"} else readers.pop()
    else:
        return None
    module = resolve_name(f"{__package__}.{name}:")
    return module.stream(files) if hasattr(module, "stream") else None


def _watched(stream: Stream) -> Stream:
    """Its files are read long after their headers were, and may have been saved anew meanwhile."""
    paths, stamps = stream.head.paths, stream.head.storage.stamps

    def blocks() -> Blocks:
        check_unchanged(paths, stamps)
        try:
            with closing(stream.blocks()) as source:
                for block in source:
                    check_unchanged(paths[:_MOST_WATCHED], stamps)
                    yield block
        except InputError:
            check_unchanged(paths, stamps)  # It would be the cause.
            raise
        check_unchanged(paths, stamps)

    return replace(stream, blocks=blocks)


def _cropped(stream: Stream, text: str) -> Stream:
    span = one_span(text, stream.head, stream.samples or sys.maxsize)
    stop = sys.maxsize if span.stop == stream.samples else span.stop  # A video's length may be an estimate.

    def blocks() -> Blocks:
        start = 0
        with closing(stream.blocks()) as whole:
            while start < stop and (block := next(whole, None)) is not None:
                if len(part := block[max(0, span.start - start) : stop - start]):
                    yield part
                start += len(block)
        if start <= span.start:
            raise InputError(f"{stream.head.title} ends before the span {text} begins.")

    return replace(stream, blocks=blocks, samples=stream.samples and len(span))


def are_footage(paths: Sequence[Path]) -> Job[bool]:
    """Whether these can only be frames: a folder, or a video in which there is no sound to separate."""
    yield Progress("Opening", 0)
    suffix = paths[0].suffix.lower()
    if len(paths) > 1 or suffix not in VIDEO_SUFFIXES:
        return len(paths) == 1 and paths[0].is_dir()
    return suffix not in SOUND_TRACKS or resolve_name(f"{__package__}.footage.video:is_silent")(paths[0])
