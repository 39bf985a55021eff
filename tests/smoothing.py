"""A whole task in one file, as docs/architecture.md describes. The tests list it, and use all that it gains."""

from dataclasses import dataclass, replace

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture, as_mixture
from unbraid.data.progress import Progress
from unbraid.data.settings import SettingsRecord, setting, takes_settings
from unbraid.data.verdict import Verdict
from unbraid.files.tables.csv_output import write_numbers
from unbraid.tasks.result import TaskResult
from unbraid.tasks.task import Task
from unbraid.views.figures import Channels, Chart
from unbraid.views.signals import Signals


@dataclass(frozen=True)
class SmoothingSettings(SettingsRecord):
    width: int = setting(5, limits=(1, 999), help="The samples to average.")


@dataclass(frozen=True, eq=False, repr=False)
class SmoothingResult(TaskResult):
    task = "smooth"

    mixture: Mixture
    settings: SmoothingSettings
    smoothed: Array

    @property
    def origins(self):
        return [self.mixture]

    @property
    def verdict(self):
        return Verdict(f"Smoothed {self.mixture.channels} channels over {self.settings.width} samples.")

    def file_names(self, format):
        return ["smoothed.csv"]

    def write(self, folder, format):
        return write_numbers(folder / "smoothed.csv", self.mixture.names, self.smoothed)

    def figures(self):
        removed = (self.mixture.data - self.smoothed).T
        return [
            Channels("Smoothed", Signals.of(replace(self.mixture, data=self.smoothed))),
            Chart("Removed", np.arange(self.mixture.samples), removed, self.mixture.names, "Sample"),
        ]


class SmoothTask(Task[SmoothingResult]):
    result = "smoothing:SmoothingResult"
    settings = SmoothingSettings()

    def steps(self):
        mixture, width, channels = self.inputs["mixture"], self.settings.width, []
        for channel in mixture.data.T:
            yield Progress("Smoothing", len(channels) / mixture.channels)
            channels.append(np.convolve(channel, np.full(width, 1 / width), "same"))
        return SmoothingResult(mixture, self.settings, np.column_stack(channels))


@takes_settings(SmoothingSettings)
def smooth(data, **settings):
    """Take a moving average of each channel.

    Parameters
    ----------
    data : array-like of shape (n_samples, n_channels)
    {settings}
    """
    return SmoothTask.call({"mixture": as_mixture(data)}, settings)
