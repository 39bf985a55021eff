"""Writes the sounds that a task found, in 24 bits, at a level that neither clips nor is lost."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from unbraid.compute.threads import cores, spans
from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.files.sound.libsndfile import LOUDEST_PEAK, MOST_WAV_BYTES, SoundWriter

_QUIETEST_PEAK = 0.01
_SHARE_FOR_COMPUTING = 0.85
_BLOCK_VALUES = 1 << 21
_MOST_OPEN_FILES = 128


def write_apart(
    paths: Sequence[Path],
    read: Callable[[slice], Array],
    samples: int,
    rate: float,
    peaks: Array | None = None,
) -> Job[list[dict[str, float]]]:
    """Write each column to its own file, at its own gain. Gaps become silence, and are counted.

    `read` gives a span of the rows. It is asked for each twice, unless the columns' `peaks` are known.
    """
    blocks = spans(samples, max(1, _BLOCK_VALUES // len(paths)))
    gaps = np.zeros(len(paths), int)

    def sounds(block: slice) -> tuple[Array, Array]:
        values = read(block).T.copy()
        missing = ~np.isfinite(values)
        values[missing] = 0
        return values, missing

    if peaks is None:
        peaks = np.zeros(len(paths))
        for block in blocks:
            yield Progress("Measuring the sounds", block.start / samples)
            values = sounds(block)[0]
            peaks = np.max([peaks, values.max(axis=1), -values.min(axis=1)], axis=0)
    gains = [_safe_gain(peak) for peak in peaks.tolist()]
    for group in spans(len(paths), _MOST_OPEN_FILES):
        with ExitStack() as stack:
            files = [stack.enter_context(_opened(path, rate, samples, 1)) for path in paths[group]]
            pool = stack.enter_context(ThreadPoolExecutor(cores()))
            for block in blocks:
                yield Progress("Writing the sounds", block.start / samples)
                values, missing = (each[group] for each in sounds(block))
                gaps[group] += [np.count_nonzero(each) for each in missing]
                values *= np.array(gains[group], values.dtype)[:, np.newaxis]
                list(pool.map(SoundWriter.write, files, values))
    return [
        {"gain": gain, "rate": files[0].rate} | ({"gaps_filled": filled} if filled else {})
        for gain, filled in zip(gains, gaps.tolist(), strict=True)
    ]


def write_together(
    paths: Sequence[Path], blocks: Iterable[Array], samples: int, rate: float
) -> Job[dict[str, float]]:
    """Write blocks of samples x files x channels, and return the gain and rate that were used.

    All the files get one gain, so that they still add up. It is known only after the last block, so the
    blocks wait on disk. Gaps become silence.
    """
    with tempfile.TemporaryFile(dir=paths[0].parent) as spool, ExitStack() as stack:
        peak, done, shapes = 0.0, 0, []
        for block in blocks:
            values = np.ascontiguousarray(block, np.float32)
            values[~np.isfinite(values)] = 0
            peak, done = max(peak, float(np.abs(values).max())), done + len(values)
            spool.write(values.data)
            shapes.append(values.shape)
            yield Progress("Computing the sources", _SHARE_FOR_COMPUTING * done / samples)
        spool.seek(0)
        gain = _safe_gain(peak)
        files = [stack.enter_context(_opened(path, rate, samples, shapes[0][2])) for path in paths]
        for number, shape in enumerate(shapes):
            values = np.empty(shape, np.float32)
            spool.readinto(values.data)
            for file, sound in zip(files, values.swapaxes(0, 1), strict=True):
                file.write(gain * sound)
            yield Progress(
                "Writing the sources", np.interp(number, [0, len(shapes)], [_SHARE_FOR_COMPUTING, 1])
            )
        return {"gain": gain, "rate": files[0].rate}


def write(path: Path, samples: Array, rate: float) -> dict[str, float]:
    """Write 24-bit WAV or FLAC, by the path's ending, and return the gain and rate that were used.

    The gain is 1 unless the sound would clip: a faint one stays faint. Gaps become silence.
    """
    samples = samples.copy()
    samples[~np.isfinite(samples)] = 0
    gain = LOUDEST_PEAK / max(float(samples.max()), -float(samples.min()), LOUDEST_PEAK)
    samples *= gain
    with _opened(path, rate, len(samples), samples[0].size) as file:
        file.write(samples)
    return {"gain": gain, "rate": file.rate}


def _opened(path: Path, rate: float, samples: int, channels: int) -> closing[SoundWriter]:
    is_small = 3 * samples * channels <= MOST_WAV_BYTES
    return closing(SoundWriter(path, max(1, round(rate)), channels, "PCM_24", is_small))


def _safe_gain(peak: float) -> float:
    return LOUDEST_PEAK / peak if 0 < peak < _QUIETEST_PEAK or peak > LOUDEST_PEAK else 1.0
