"""Removes from a microphone's recording whatever a reference explains: an echo, or a noise."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress
from unbraid.dsp.alignment import Alignment, align, find_delay
from unbraid.dsp.filtering import resampled
from unbraid.files.loading import read_files
from unbraid.files.settings import ReadingSettings
from unbraid.regression.echo.result import CancellationResult
from unbraid.regression.echo.tapped_filter import TappedFilter
from unbraid.regression.settings import EchoSettings

_BLOCK_S = 0.032
_LEAD_S = 0.008
"""The filter starts this long before the strongest path, which need not be the first."""
_STRETCH_BLOCKS = 256
_REFERENCE = re.compile(r"ref|loud|speaker|far|lpb|playback", re.I)
_MICROPHONE = re.compile(r"mic|near|primary", re.I)


def read_pair(paths: Sequence[Path], reading: ReadingSettings | None = None) -> Job[tuple[Mixture, Mixture]]:
    """Two files, each at its own length and rate, or the two sides of one. Channels are chosen in the last."""
    sounds, reading = [], reading or ReadingSettings()
    for number, path in enumerate(paths[:3], 1):
        settings = reading if number == len(paths) else replace(reading, channels=None)
        sounds.append((yield from read_files([path], settings)))
    if len(sounds) == 1 and (both := sounds[0]).channels == 2:
        sounds = [
            Mixture(
                both.data[:, side],
                both.rate,
                [both.names[side]],
                kind="sound",
                paths=both.paths,
                storage=replace(both.storage, side=side),
            )
            for side in (0, 1)
        ]
    if len(sounds) != 2 or not all(sound.rate for sound in sounds):
        needed = "a reference and a microphone are needed, as two sound files or one in stereo"
        raise InputError(f"{paths[0] if paths else 'No file was given'}: {needed}.")
    return sounds[0], sounds[1]


def is_reference_first(one: Mixture, other: Mixture) -> bool:
    """By their names if those tell, and otherwise the one that leads is the reference."""
    hints = [
        bool(_REFERENCE.search(each.title)) - bool(_MICROPHONE.search(each.title)) for each in (one, other)
    ]
    lead = hints[0] - hints[1]
    if not lead:
        first, second = _prepared(one, other)
        lead = find_delay(_loudest(first), _loudest(second), other.rate or 1).lag
    return lead >= 0


def cancel_echo(reference: Mixture, microphone: Mixture, settings: EchoSettings) -> Job[CancellationResult]:
    yield Progress("Aligning the recordings", 0)
    rate = microphone.rate
    if not (rate and reference.rate):
        raise InputError(f"{(reference if rate else microphone).title}: it has no sample rate.")
    sent, heard = _prepared(reference, microphone)
    if not sent.any():
        raise InputError(f"{reference.title}: the reference is silent.")
    level = _level(microphone.data)
    found = align(_loudest(sent), _loudest(heard), rate) if settings.alignment == "auto" else Alignment()
    early = replace(found, delay=found.delay - round(_LEAD_S * rate))
    block = 1 << max(4, round(math.log2(_BLOCK_S * rate)))
    parts = math.ceil((settings.length / 1e3 + _LEAD_S) * rate / block)
    filters = [TappedFilter(block, parts, sent.shape[1], 1.0) for _ in range(heard.shape[1])]

    cleaned, stretch = np.empty_like(microphone.data), _STRETCH_BLOCKS * block
    for start in range(0, len(heard), stretch):
        yield Progress("Cancelling", start / len(heard))
        part = heard[start : start + stretch]
        padded = np.pad(part, [(0, -len(part) % block), (0, 0)])
        samples = range(start - parts * block, start + len(padded))
        references = np.array([early.apply(channel, samples) for channel in sent.T])
        for channel, tapped in enumerate(filters):
            if start == 0:  # A rehearsal that ends at the start, so that the first words are clean too.
                tapped.cancel(references, padded[:, channel], backwards=True)
            left = tapped.cancel(references, padded[:, channel])
            cleaned[start : start + stretch, channel] = left[: len(part)] * level
    cleaned[~np.isfinite(microphone.data)] = np.nan
    taps = np.hstack([tapped.taps for tapped in filters]) * (level / _level(reference.data))
    tap_times = (early.delay + np.arange(len(taps))) / rate
    return CancellationResult(reference, microphone, cleaned, taps, tap_times, found, settings)


def _prepared(reference: Mixture, microphone: Mixture) -> tuple[Array, Array]:
    """At the microphone's rate and at unit power, with silence in the gaps."""
    sent, heard = (
        np.nan_to_num(each.data / _level(each.data), posinf=0, neginf=0).astype(np.float32, copy=False)
        for each in (reference, microphone)
    )
    rates = round(reference.rate or 1), round(microphone.rate or 1)
    return (sent if rates[0] == rates[1] else resampled(sent, *rates)), heard


def _level(sound: Array) -> float:
    return math.sqrt(np.sum(sound**2, where=np.isfinite(sound), dtype=float) / sound.size) or 1.0


def _loudest(sound: Array) -> Array:
    return sound[:, int(np.einsum("ij,ij->j", sound, sound).argmax())]
