"""What the room method found."""

from dataclasses import dataclass, replace
from functools import cached_property

from unbraid.data.arrays import Array
from unbraid.data.errors import InputError
from unbraid.data.mixture import Mixture
from unbraid.data.progress import Job, Progress, finish
from unbraid.dsp.sir import Scores
from unbraid.files.results.signals import SignalFiles
from unbraid.separation.result import Result
from unbraid.separation.room.export import RoomFiles
from unbraid.separation.room.scoring import scores_against
from unbraid.separation.room.sources import RoomSources


@dataclass(frozen=True, eq=False, repr=False)
class RoomResult(Result):
    """`unmixing` and `mixing` are complex, with a first axis for the frequency bin, and are only the linear part.

    A source's `reliability` is 1 less its largest overlap with another.
    """

    sound: RoomSources
    sampled_kurtosis: Array

    @cached_property
    def sources(self) -> Array:
        """Samples x components, as the chosen microphone heard them."""
        return finish(self.sound.whole([self.sound.microphone]))[:, :, 0]

    @cached_property
    def images(self) -> Array:
        """Samples x components x channels: each source as every microphone heard it."""
        return finish(self.sound.whole(range(self.mixture.channels)))

    @cached_property
    def residual(self) -> Array:
        """Samples x channels: the recording minus all the sources."""
        return self.without(range(self.count)).data

    @cached_property
    def kurtosis(self) -> Array:
        return self.sampled_kurtosis

    @property
    def window(self) -> int:
        """The length of a frame, in samples."""
        return self.sound.filters.window

    @property
    def offsets(self) -> list[int]:
        """For each channel, how many samples later than in the first the same sound comes."""
        return self.sound.recording.offsets

    def sources_in(self, span: slice) -> Array:
        return self.sound.at(span)

    def components_over(self, span: slice) -> Array:
        return self.sound.at(span).T

    def subtracting(self, components: list[int]) -> Job[Mixture]:
        data = self.mixture.data.copy()
        for span, images in self.sound.stream(range(self.mixture.channels)) if components else ():
            data[span] -= images[:, components].sum(axis=1)
            yield Progress("Cleaning", span.stop / len(data))
        return replace(self.mixture, data=data)

    def flipped(self, component: int) -> "RoomResult":
        raise InputError(
            "A room's sources keep the sign they were heard with, so that they add up to the recording."
        )

    def scores_against(self, truth: Array) -> Scores:
        return scores_against(self.sound, truth)

    def files(self, sources: SignalFiles) -> RoomFiles:
        return RoomFiles(self, sources)
