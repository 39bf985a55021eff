"""How well room sources are separated, judged on a bounded stretch from the middle of the recording."""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.dsp.sir import Scores
from unbraid.dsp.stft import power
from unbraid.geometry.stiefel import adjoint
from unbraid.separation.room.overlap import overlap
from unbraid.separation.room.spectra import analyse, low_band, reader
from unbraid.separation.screening.recording import Recording

_SECONDS = 15
_WINDOW_SECONDS = 0.256


def judged_span(recording: Recording) -> slice:
    samples = recording.mixture.samples
    length = min(samples, round(_SECONDS * recording.rate))
    return slice((samples - length) // 2, (samples + length) // 2)


def overlap_left(separated: Array, rate: float) -> float:
    """The blind measure."""
    return max(0.0, overlap(low_band(np.nan_to_num(separated), rate)))


def filtered_scores(separated: Array, truth: Array, rate: float) -> Scores:
    """A true source may reach an output through any filter that is short beside a quarter of a second."""
    samples = len(separated)
    window = min(1 << round(np.log2(_WINDOW_SECONDS * rate)), samples // 32 * 2)
    starts = np.arange(0, samples - window + 1, window // 2)
    outputs, sources = (
        analyse(reader(np.nan_to_num(each / (np.nanmax(np.abs(each)) or 1))), window, starts)
        for each in (separated, truth)
    )
    products, own = outputs @ adjoint(sources), (sources @ adjoint(sources)).astype(np.complex128)
    own += (1e-9 * np.abs(own).mean() + 1e-30) * np.eye(own.shape[1])
    gains = adjoint(np.linalg.solve(own, adjoint(products)))
    powers = (power(gains) * np.diagonal(own.real, axis1=1, axis2=2)[:, np.newaxis]).sum(axis=0)
    unexplained = power(outputs - gains.astype(np.complex64) @ sources).sum(axis=(0, 2))
    return Scores.of(powers, unexplained)
