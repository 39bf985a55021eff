"""How well a room's sources have come apart and, if they are still mixed, the likely reason."""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.separation.methods.method import Assessment
from unbraid.separation.room.overlap import magnitudes, mean_overlap, modulation_depth, overlaps
from unbraid.separation.room.separator import FilterSeparator
from unbraid.separation.room.spectra import low_band, reader
from unbraid.separation.screening.recording import Microphones
from unbraid.separation.screening.songs import song_findings, too_many_sources

_VALUES_JUDGED = 1 << 20
_PARTLY_MIXED = 0.14
_MIXED = 0.235
_STEADY = 0.58
_SHORT_SECONDS = 6
_LONG_WINDOW_SECONDS = 0.4


def assess_room(
    separator: FilterSeparator, microphones: Microphones, excerpt: Array, quick: bool
) -> tuple[FilterSeparator, Assessment]:
    """The loudest source comes first. Its reliability is 1 less its largest overlap with another."""
    rate, filters = separator.recording.rate, separator.filters
    heard, recorded = _sample(separator, excerpt)
    order = np.argsort(-heard.var(axis=0), kind="stable")
    heard, variances = heard[:, order], heard.var(axis=0)[order]
    kurtosis = np.square(np.square(heard) / (variances + 1e-30)).mean(axis=0) - 3
    sizes = magnitudes(low_band(heard, rate))
    findings = _crosstalk(sizes, microphones, len(excerpt) / rate, filters.window / rate, quick)
    if all(finding.code != "more-sources" for finding in findings):
        findings += song_findings(separator.mixture)
    separator = separator.ordered(order, variances / recorded.var(), kurtosis)
    return separator, Assessment(
        separator,
        ["low-rank" if filters.model else "envelope"] * separator.count,
        1 - overlaps(sizes).max(axis=0).clip(0, 1),
        microphones.eigenvalues,
        separator.count,
        microphones.findings + findings,
    )


def _sample(separator: FilterSeparator, excerpt: Array) -> tuple[Array, Array]:
    """Enough of the sources to judge them by, and of what the microphone recorded, on a scale near 1."""
    mixture, pattern = separator.mixture, separator.recording.patterns[separator.microphone]
    scale = np.float32(np.linalg.norm(pattern))
    if mixture.data.size <= _VALUES_JUDGED and len(excerpt) == mixture.samples:
        heard = np.nan_to_num(separator.sources_at(slice(None))) / scale  # kept, for whoever asks next
    else:
        excerpt = _pieces(excerpt, separator.filters.window)
        span, microphone = slice(0, len(excerpt)), pattern[np.newaxis] / scale
        heard = separator.filters.images(reader(excerpt), span, microphone)[:, :, 0]
    return np.asfortranarray(heard), excerpt @ (pattern / scale).astype(np.float32)


def _pieces(excerpt: Array, window: int) -> Array:
    """A few long pieces from all over the excerpt."""
    length = 4 * window
    count = max(4, _VALUES_JUDGED // (length * excerpt.shape[1]))
    if count * length >= len(excerpt):
        return excerpt
    starts = np.linspace(0, len(excerpt) - length, count, dtype=np.intp)
    return np.concatenate([excerpt[start : start + length] for start in starts])


def _crosstalk(
    sizes: Array, microphones: Microphones, seconds: float, window_seconds: float, quick: bool
) -> list[Finding]:
    """`sizes` are the sources' `magnitudes`, and `seconds` is how much sound the fit had."""
    count, channels = sizes.shape[1], len(microphones.recording.channels)
    if np.count_nonzero(modulation_depth(sizes) < _STEADY) > 1:
        message = (
            "Separation is likely to be poor: the sources are as steady as noise, and the room method tells "
            "them apart by how they come and go. Microphones placed very close together, with ICA, would work."
        )
        return [Finding("poor", message)]
    mixed = mean_overlap(sizes)
    if mixed < _PARTLY_MIXED:
        return []
    faults = {
        "the recording is clipped": any(finding.code == "clipping" for finding in microphones.findings),
        "the recorders' clocks drift apart, so use one recorder": any(microphones.recording.offsets),
        "the quick setting leaves more echo, so try without it": quick,
        f"{seconds:.1f} s is little to learn a room from, so record longer": seconds < _SHORT_SECONDS,
    }
    reasons = faults | {
        "the echoes are long, so move the microphones nearer": window_seconds > _LONG_WINDOW_SECONDS,
        "the sources moved, stood in one direction, or outnumber the microphones": True,
        f"there are fewer than {count} sources, so set their number": count > 2,
        "there is only one source": count == 2 and mixed >= _MIXED,
    }
    likely = [reason for reason, applies in reasons.items() if applies]
    because = f"Likely reasons: {'; or '.join(likely)}."
    if mixed < _MIXED:
        return [Finding("crosstalk", f"Some of each source is left in the others. {because}")]
    poor = Finding("poor", f"Separation is poor: the sources still rise and fall together. {because}")
    return [poor, too_many_sources(channels)] if count == channels and not any(faults.values()) else [poor]
