"""A long tapped filter that learns block by block, with a Kalman gain for each frequency and stretch of taps.

Whatever the filter cannot explain counts as noise and slows it down, so a talker does not upset it
(the partitioned frequency-domain Kalman filter of Enzner and Vary, and of Kuech, Mabande and Enzner).
"""

import numpy as np
from scipy import fft

from unbraid.data.arrays import Array

_PROCESS_NOISE = 1e-3
"""The share of the response's power that is expected to change from one block to the next."""


class TappedFilter:
    def __init__(self, block: int, parts: int, references: int) -> None:
        """It has block x parts taps for each reference. The sounds are to be of unit power."""
        self._block = block
        self._response = np.zeros((references, parts, block + 1), np.complex64)
        self._covariance = np.empty(self._response.shape, np.float32)
        self._covariance[:] = 0.6 ** np.arange(parts, dtype=np.float32)[:, None]
        self._least_covariance = self._covariance * np.float32(1e-6)
        self._noise = np.zeros(block + 1, np.float32)
        self._padded = np.zeros(2 * block, np.float32)

    @property
    def taps(self) -> Array:
        """Taps x references."""
        return np.asarray(fft.irfft(self._response)[..., : self._block].reshape(len(self._response), -1).T)

    def cancel(self, references: Array, heard: Array, *, backwards: bool = False) -> Array:
        """Return `heard` without what the references explain, and learn from it.

        `heard` is a whole number of blocks. `references` is references x samples, and starts one filter
        length earlier.
        """
        block, parts = self._block, self._response.shape[1]
        frames = np.lib.stride_tricks.sliding_window_view(references, 2 * block, axis=1)[:, ::block]
        spectra = fft.rfft(frames)
        powers = spectra.real**2 + spectra.imag**2
        left = heard.reshape(-1, block).copy()
        for index in range(len(left))[:: -1 if backwards else 1]:
            recent = slice(index, index + parts)
            self._step(spectra[:, recent][:, ::-1], powers[:, recent][:, ::-1], left[index])
        return left.ravel()

    def _step(self, spectra: Array, powers: Array, heard: Array) -> None:
        block = self._block
        if not heard.any():  # A muted microphone says nothing about the room.
            return
        heard -= fft.irfft((self._response * spectra).sum(axis=(0, 1)))[block:]
        self._padded[block:] = heard
        error = fft.rfft(self._padded)
        self._noise += 0.5 * (error.real**2 + error.imag**2 - self._noise)
        gain = self._covariance / ((self._covariance * powers).sum(axis=(0, 1)) + 2 * self._noise + 1e-12)
        change = fft.irfft(gain * error * spectra.conj())
        change[..., block:] = 0
        self._response += fft.rfft(change)
        self._covariance *= 1 - _PROCESS_NOISE - 0.5 * gain * powers
        self._covariance += (
            _PROCESS_NOISE * (self._response.real**2 + self._response.imag**2) + self._least_covariance
        )
