"""Whether separated sound is still mixed, and the likely reason."""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.findings import Finding
from unbraid.separation.room.overlap import mean_overlap, modulation_depth
from unbraid.separation.room.recording import Recording
from unbraid.separation.screening.songs import too_many_sources

_PARTLY_MIXED = 0.14
_MIXED = 0.235
_STEADY = 0.58
_SHORT_SECONDS = 6
_LONG_WINDOW_SECONDS = 0.4


def room_doubts(
    sizes: Array, recording: Recording, seconds: float, window_seconds: float, quick: bool
) -> list[Finding]:
    """`sizes` are the sources' `magnitudes`, and `seconds` is how much sound the fit had."""
    count, channels = sizes.shape[1], len(recording.channels)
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
        "the recording is clipped": any(finding.code == "clipping" for finding in recording.findings),
        "the recorders' clocks drift apart, so use one recorder": any(recording.offsets),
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
