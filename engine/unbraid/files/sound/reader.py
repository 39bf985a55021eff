"""Reads sound files, through libsndfile where it reads them."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.findings import Finding
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.data.storage import Storage
from unbraid.dsp.filtering import resampled
from unbraid.files.failures import reading
from unbraid.files.formats import SOUND_TRACKS
from unbraid.files.joining import cropping, side_by_side
from unbraid.files.limits import check_values
from unbraid.files.naming import channel_names
from unbraid.files.sound.libsndfile import native
from unbraid.files.stream import Blocks, Stream, abreast, block_length

_BLOCK_VALUES = 1 << 20

# libsndfile reads what is left of a truncated file without complaint, but notes the shortfall in its log.
_SHORTFALL = re.compile(
    r"^ *(data|SSND|Data Size|RIF[FX]|riff|Riff size|FORM) *: (\d+) \(should be (\d+)\)", re.M
)
_SAMPLE_CHUNKS = ("data", "SSND", "Data Size")
_UNKNOWN_FRAMES = 2**63 - 1
_UNFINISHED_OGG = "lacks an end-of-stream bit"


@dataclass(frozen=True)
class _Header:
    path: Path
    rate: int
    frames: int
    channels: int
    subtype: str = ""
    """Empty for a file that FFmpeg reads."""
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def resolution(self) -> float:
        bits = re.fullmatch(r"(?:PCM|ALAC)_[SU]?(\d+)", self.subtype)
        return 2.0 ** (1 - int(bits[1])) if bits else 0.0

    @property
    def is_mpeg(self) -> bool:
        return self.subtype.startswith("MPEG")

    @property
    def dtype(self) -> str:
        return "float64" if self.subtype in ("PCM_32", "ALAC_32", "DOUBLE") else "float32"


def read(paths: Sequence[Path]) -> Job[Mixture]:
    headers, values = [], 0
    for path in paths:
        headers.append(_read_header(path))
        values += headers[-1].frames * headers[-1].channels
        check_values(path, values)

    # The lowest rate, as a band that only some of the channels hold cannot be unmixed.
    rate = min(header.rate for header in headers)
    tables = []
    for number, header in enumerate(headers):
        table = yield from _decode(header, number, len(headers))
        tables.append(table if header.rate == rate else resampled(table, header.rate, rate))

    data = tables[0] if len(tables) == 1 else (yield from side_by_side(tables))
    return Mixture(
        data,
        rate=rate,
        names=channel_names(paths, [header.channels for header in headers]),
        kind="sound",
        resolution=[header.resolution for header in headers for _ in range(header.channels)],
        findings=_resampling(headers, rate) + cropping(paths, [len(table) for table in tables]),
        storage=Storage(
            encoding=min(headers, key=lambda each: each.resolution).subtype, tags=headers[0].tags
        ),
    )


def stream(paths: Sequence[Path]) -> Stream | None:
    """None for files of different rates and for sound tracks, which have to be read whole."""
    headers = [_read_header(path) for path in paths]
    if len({header.rate for header in headers}) > 1 or not all(header.subtype for header in headers):
        return None
    counts, lengths = [header.channels for header in headers], [header.frames for header in headers]
    head = Mixture(
        np.zeros((1, sum(counts))),
        rate=headers[0].rate,
        names=channel_names(paths, counts),
        kind="sound",
        findings=cropping(paths, lengths),
    )
    length = block_length(head.channels)
    return Stream(head, lambda: abreast([_blocks(header, length) for header in headers]), min(lengths))


def _read_header(path: Path) -> _Header:
    if path.suffix.lower() in SOUND_TRACKS:
        from unbraid.files.sound.tracks import describe

        return _Header(path, *describe(path))
    with reading(path, "sound"), soundfile.SoundFile(native(path)) as file:
        header = _Header(
            path, file.samplerate, file.frames, file.channels, file.subtype, file.copy_metadata()
        )
        log = file.extra_info
    if _is_truncated(log):
        raise _truncated(path)
    if header.frames == _UNKNOWN_FRAMES:
        raise InputError(f"{path}: the file is truncated or does not state its length; save it again as WAV.")
    if header.frames == 0:
        raise InputError(f"{path}: the recording is empty.")
    return header


def _is_truncated(log: str) -> bool:
    for chunk, promised, present in _SHORTFALL.findall(log):
        # Writers often miscount a padding byte, or their own header.
        slack = 1 if chunk in _SAMPLE_CHUNKS else 64
        if int(promised) - int(present) > slack and not _means_unknown(int(promised)):
            return True
    return _UNFINISHED_OGG in log


def _means_unknown(size: int) -> bool:
    """A program that writes to a pipe cannot go back to fill in the size, and leaves about 2 or 4 GiB."""
    return any(abs(size - mark) <= 1 << 24 for mark in (1 << 31, 1 << 32))


def _truncated(path: Path) -> InputError:
    return InputError(f"{path}: the file is truncated; it ends before the recording does.")


def _decode(header: _Header, number: int, files: int) -> Job[Array]:
    if not header.subtype:
        from unbraid.files.sound.tracks import decode

        return (yield from decode(header.path, header.frames))
    table = np.empty((header.frames, header.channels), header.dtype)
    filled = 0
    with closing(_blocks(header, _BLOCK_VALUES // header.channels, table)) as blocks:
        for block in blocks:
            filled += len(block)
            yield Progress(f"Reading {header.path.name}", (number + filled / header.frames) / files)
    return table[:filled]


def _blocks(header: _Header, length: int, table: Array | None = None) -> Blocks:
    """The file's samples, `length` at a time, decoded straight into `table` if that is given."""
    filled = 0
    with reading(header.path, "sound"), header.path.open("rb") as stream:
        # Through Python's own stream, which is slower, only where its position is needed afterwards.
        with soundfile.SoundFile(stream if header.is_mpeg else native(header.path)) as file:
            while filled < header.frames:
                room = np.empty((length, header.channels), header.dtype) if table is None else table[filled:]
                if not len(block := file.read(out=room[:length])):
                    break
                filled += len(block)
                yield block
        if header.is_mpeg:
            _check_mpeg_length(header, filled, stream.tell())
        elif filled < header.frames:
            raise _truncated(header.path)


def _check_mpeg_length(header: _Header, frames_read: int, bytes_read: int) -> None:
    """Where an MP3 file states no length, libsndfile guesses one from the first frame and stops there."""
    bytes_left = header.path.stat().st_size - bytes_read
    if frames_read < 0.98 * header.frames or bytes_left > max(0.02 * bytes_read, 4096):
        raise InputError(
            f"{header.path}: the file is truncated, or does not state its true length. "
            "If it plays to the end, save it again as WAV."
        )


def _resampling(headers: Sequence[_Header], rate: int) -> list[Finding]:
    changed = ", ".join(f"{each.path.name} ({each.rate:,} Hz)" for each in headers if each.rate != rate)
    message = f"The files differ in sample rate, so these were resampled to {rate:,} Hz: {changed}."
    return [Finding("rate", message)] if changed else []
