"""What a fit leaves behind: filters that give the sources of any stretch of the recording."""

from dataclasses import dataclass, replace

import numpy as np

from unbraid.compute.threads import spans
from unbraid.data.arrays import Array
from unbraid.dsp.stft import covering, istft, power, tapered_frames
from unbraid.geometry.stiefel import adjoint
from unbraid.separation.room.bins import Basis
from unbraid.separation.room.low_rank import LowRankModel
from unbraid.separation.room.spectra import FRAME_MULTIPLE, Read, analyse, reader, whole_vectors

_VALUES_AT_ONCE = 1 << 18
_TRUST_IN_MODEL = 0.6
"""The Wiener filter removes echoes that the linear one leaves, but adds errors of its own."""


@dataclass(frozen=True, eq=False)
class Filters:
    """The same filters serve the whole recording, so no source can change places along it."""

    unmixing: Array
    """Bins x outputs x channels. The sources are the leading outputs."""
    mixing: Array
    """Bins x channels x outputs."""
    sources: int
    model: LowRankModel | None = None
    """If there is one, each output is shared out among the sources that leak into it: a Wiener filter."""

    @classmethod
    def of(cls, basis: Basis, rows: Array, sources: int, model: LowRankModel | None = None) -> "Filters":
        unmixing = rows @ basis.whitening
        return cls(
            unmixing.astype(np.complex64), np.linalg.inv(unmixing).astype(np.complex64), sources, model
        )

    @classmethod
    def of_frames(cls, basis: Basis, frames: Array, sources: int) -> "Filters":
        """If W is not square, the rest of the space goes to no source."""
        if frames.shape[2] < frames.shape[1]:
            frames = np.concatenate([frames, np.linalg.qr(frames, "complete")[0][:, :, sources:]], axis=2)
        return cls.of(basis, adjoint(frames), sources)

    @property
    def window(self) -> int:
        return 2 * len(self.unmixing)

    @property
    def frames_at_once(self) -> int:
        """Sharing out makes a dozen arrays as large as its spectra."""
        return whole_vectors(_VALUES_AT_ONCE / self.unmixing[:, 0].size)

    def widened(self, window: int, factor: float) -> "Filters":
        """For sound sampled `factor` times as fast. What lies above the old band is dropped."""
        nearest = np.rint(np.arange(window // 2) * factor * self.window / window).astype(np.intp)
        inside = (nearest < len(self.unmixing))[:, np.newaxis, np.newaxis]
        unmixing, mixing = (each.take(nearest, axis=0, mode="clip") for each in (self.unmixing, self.mixing))
        return Filters(unmixing, mixing * inside, self.sources)

    def images(self, read: Read, span: slice, microphones: Array) -> Array:
        """Samples x sources x microphones. Each microphone is a row of weights over the channels."""
        starts = covering(span, self.window, FRAME_MULTIPLE)
        shape = self.sources * len(microphones), len(starts), len(self.unmixing)
        spectra = np.empty(shape, np.complex64).transpose(2, 0, 1)  # Laid out as `istft` needs them.
        for frames in spans(len(starts), self.frames_at_once):
            spectra[:, :, frames] = self.share_out(analyse(read, self.window, starts[frames]), microphones)
        sound = istft(spectra, self.window, span.stop - span.start)
        return sound.reshape(len(sound), self.sources, len(microphones))

    def share_out(self, spectra: Array, microphones: Array) -> Array:
        """From the channels' spectra to those of each source at each microphone, source by source."""
        outputs = self.unmixing @ spectra
        bins, _, frames = outputs.shape
        mixing = np.tensordot(self.mixing, microphones.astype(np.float32), (1, 1))
        images = mixing[:, : self.sources, :, np.newaxis] * outputs[:, : self.sources, np.newaxis]
        if self.model:
            gains, variances = self.model.gains, self.model.variances(power(outputs)).swapaxes(0, 1)
            noise = self.model.noise[:, :, np.newaxis].copy()
            noise[:, : self.sources] = 1e-30  # there it is only a floor, and faint sound must not be lost
            outputs *= 1 / (gains @ variances + noise)
            paths = (gains.T[:, np.newaxis] * mixing.mT[:, np.newaxis]).reshape(bins, -1, len(gains))
            shared = (paths @ outputs).reshape(images.shape) * variances[:, :, np.newaxis]
            images += _TRUST_IN_MODEL * (shared - images)
        return np.asarray(images.reshape(bins, -1, frames))

    def middles(self, read: Read, starts: Array, microphone: Array) -> Array:
        """Frames x samples x sources: roughly the sources over the middle half of each frame."""
        window = self.window
        frames = np.concatenate([read(slice(start, start + window)) for start in starts])
        spectra = analyse(reader(frames), window, window * np.arange(len(starts)))
        sound = tapered_frames(replace(self, model=None).share_out(spectra, microphone), window)
        return sound[:, :, window // 4 : -window // 4].transpose(1, 2, 0).copy()
