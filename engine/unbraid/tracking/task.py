"""The task of following a stream."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from unbraid.data.errors import InputError
from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, Progress
from unbraid.data.settings import takes_settings
from unbraid.files.formats import TABLE_FORMATS
from unbraid.tasks.destination import Destination
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Inputs, Steps, Task
from unbraid.tracking.settings import TrackingOptions, TrackingSettings

if TYPE_CHECKING:
    from unbraid.data.mixture import Data
    from unbraid.files.results.spool import ScratchFolder
    from unbraid.files.stream import Stream
    from unbraid.tracking.diagnostics import TrueMixing
    from unbraid.tracking.result import TrackingResult
    from unbraid.tracking.run import Tracking
    from unbraid.tracking.trackers.tracker import Tracker
    from unbraid.views.recent import Recent


class TrackTask(Task["TrackingResult"]):
    result = "unbraid.tracking.result:TrackingResult"
    settings = TrackingSettings()
    options = TrackingOptions()
    files = "A recording in one file or several, a video, or a folder or stack of frames."
    loader = "stream"
    formats = (*TABLE_FORMATS, "wav")

    real_time = False
    """Whether to keep to the stream's own pace. It may be switched during a run."""
    truth: TrueMixing | None = None
    recent: Recent | None = None
    """If set before the run, it is given each block of samples and outputs, for another thread to draw."""
    tracking: Tracking | None = None
    _folder: ScratchFolder | None = None

    @classmethod
    def read(cls, recipe: Recipe) -> Job[Inputs]:
        from unbraid.files.streaming import open_stream

        return {"stream": (yield from open_stream(recipe.files, recipe.reading))}

    @classmethod
    def endings(cls) -> Mapping[str, tuple[str, ...]]:
        from unbraid.files.streaming import STREAM_KINDS

        return STREAM_KINDS

    @classmethod
    def warm_up(cls) -> Job[None]:
        yield Progress("Preparing the tracker", 0)
        import numpy as np

        from unbraid.tracking.methods import new_tracker

        new_tracker(cls.settings, 2).feed(np.eye(2), last=True)

    @property
    def stream(self) -> Stream:
        stream: Stream = self.inputs["stream"]
        return stream

    @cached_property
    def _tracker(self) -> Tracker:
        from unbraid.tracking.run import resumed_tracker, tracker_for

        if self.options.resume:
            return resumed_tracker(self.stream, self.settings, self.options.resume)
        return tracker_for(self.stream, self.settings)

    def check(self, destination: Destination) -> list[str]:
        from unbraid.tracking.result import file_names_for, formats_for

        outputs, formats = self._tracker.n_outputs, formats_for(self.stream)
        if (format := destination.format_among(self.formats)) not in formats:
            title, choices = self.stream.head.title, ", ".join(formats)
            raise InputError(f"{title}: its outputs cannot be saved as {format}; choose from {choices}.")
        return file_names_for(self.stream, outputs, format)

    @contextmanager
    def saving_to(self, destination: Destination) -> Iterator[None]:
        """The outputs gather on the disk that is to hold them: a temporary folder may be small, or in memory."""
        from unbraid.files.results.spool import ScratchFolder
        from unbraid.tasks.result import folder_for

        with super().saving_to(destination), folder_for(destination, [], []).scratch_folder() as parent:
            self._folder = ScratchFolder(parent)
            try:
                yield
            finally:
                self._folder.discard()

    def steps(self) -> Steps[TrackingResult]:
        yield Progress("Preparing the tracker", 0)
        from unbraid.files.results.spool import ScratchFolder
        from unbraid.tracking.run import Tracking

        self.tracking = tracking = self.tracking or Tracking(
            self.stream, self._tracker, self._folder or ScratchFolder(), self.truth, self.recent
        )
        tracking.real_time = self.real_time
        for report in tracking.steps():
            self.can_conclude = tracking.done > 0
            yield report
            tracking.real_time = self.real_time
        return (yield from self.conclude())

    def conclude(self) -> Job[TrackingResult]:
        assert self.tracking
        return self.tracking.conclude()


@takes_settings(TrackingSettings)
def track(
    stream: Stream | Data, *, rate: float | None = None, resume: PathName | None = None, **settings: Any
) -> TrackingResult:
    """Follow a subspace, or sources, through a recording or a video of any length.

    Parameters
    ----------
    stream : Stream or data of shape (samples, channels)
        What `unbraid.stream` gives, or an array, a DataFrame, an MNE recording or a Mixture. NaN is a gap.
    rate : float, optional
        Samples a second, in place of the data's own.
    resume : path, optional
        Carry on from an earlier run's model.npz, with its settings.
    {settings}

    Returns
    -------
    TrackingResult
        With `outputs` (samples x outputs, read from disk by slicing), `basis` (components x channels),
        `changes`, `verdict` and `save`.

    Examples
    --------
    >>> import numpy as np
    >>> import unbraid
    >>> random = np.random.default_rng(0)
    >>> data = random.normal(size=(2000, 2)) @ random.normal(size=(2, 8))
    >>> first = unbraid.track(data[:1000], n_components=2)
    >>> first.outputs[:].shape, first.basis.shape
    ((1000, 2), (2, 8))
    >>> files = first.save("day1")
    >>> len(unbraid.track(data[1000:], resume="day1/model.npz").outputs)
    1000
    """
    from unbraid.data.mixture import as_mixture
    from unbraid.files.choosing import at_rate
    from unbraid.files.stream import Stream, stream_of

    stream = stream if isinstance(stream, Stream) else stream_of(as_mixture(stream))
    stream = replace(stream, head=at_rate(stream.head, rate))
    return TrackTask.call({"stream": stream}, settings | {"resume": resume and as_path(resume)})
