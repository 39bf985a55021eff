"""Whether a mixture needs the room method."""

import numpy as np

from unbraid.data.mixture import Mixture
from unbraid.data.sampling import spread
from unbraid.dsp.alignment import start_offsets
from unbraid.separation.screening.delays import LOWEST_SOUND_RATE, MOST_MICROPHONES, is_delayed

_UNRELATED = 0.1  # as a correlation


def needs_room(mixture: Mixture) -> bool:
    """If the sources arrive with delays, or the channels come from recorders started at different times."""
    if mixture.picture_shape or not 2 <= mixture.channels <= MOST_MICROPHONES:
        return False
    if is_delayed(mixture.data, mixture.rate):
        return True
    rate = mixture.rate or 0
    if not LOWEST_SOUND_RATE <= rate < mixture.samples or not _seem_unrelated(mixture):
        return False
    return any(start_offsets(mixture.data, rate, range(mixture.channels)))


def _seem_unrelated(mixture: Mixture) -> bool:
    """Whether the channels fall into uncorrelated groups: far cheaper to learn than their offsets."""
    rows = spread(range(mixture.samples - 1), 4096)
    with np.errstate(all="ignore"):
        slopes = np.nan_to_num(mixture.data[rows + 1] - mixture.data[rows], posinf=0, neginf=0)
        related = np.abs(np.corrcoef(slopes.T)) > _UNRELATED
    return not np.linalg.matrix_power(related, mixture.channels).all()
