"""The task of cancelling an echo, and its calls in the library."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from unbraid.data.paths import PathName, as_path
from unbraid.data.progress import Job, finish
from unbraid.data.settings import SettingsRecord, setting, takes_settings
from unbraid.files.formats import SOUND_FORMATS
from unbraid.files.settings import ReadingSettings
from unbraid.regression.settings import EchoSettings
from unbraid.tasks.recipe import Recipe
from unbraid.tasks.task import Inputs, Steps, Task

if TYPE_CHECKING:
    from unbraid.data.mixture import Data, Mixture
    from unbraid.regression.echo.cancelling import CancellationResult


@dataclass(frozen=True)
class CancelOptions(SettingsRecord):
    swap: bool = setting(False, help="Take the second as the reference.")


class CancelTask(Task["CancellationResult"]):
    result = "unbraid.regression.echo.cancelling:CancellationResult"
    settings, options = EchoSettings(), CancelOptions()
    files = "The reference and then the microphone, as two files or as the sides of one."
    loader = "load_pair"
    formats, usual_format = SOUND_FORMATS, "wav"

    @classmethod
    def read(cls, recipe: Recipe) -> Job[Inputs]:
        from unbraid.regression.echo.cancelling import read_pair

        pair = yield from read_pair(recipe.files, recipe.reading)
        reference, microphone = pair[::-1] if recipe.options.swap else pair
        return {"microphone": microphone, "reference": reference}

    def steps(self) -> Steps[CancellationResult]:
        from unbraid.regression.echo.cancelling import cancel_echo

        return cancel_echo(self.inputs["reference"], self.inputs["microphone"], self.settings)


@takes_settings(CancelOptions, ReadingSettings)
def load_pair(*paths: PathName, **settings: Any) -> tuple[Mixture, Mixture]:
    """Read a reference and a microphone's recording, for `cancel`.

    Parameters
    ----------
    *paths : path
        Two sound files, each at its own length and rate, or one in stereo. Channels are chosen in the last.
    {settings}

    Returns
    -------
    reference, microphone : Mixture
        With data of shape (n_samples, n_channels).

    Examples
    --------
    >>> import numpy as np, soundfile, unbraid
    >>> soundfile.write("call.wav", np.random.default_rng(0).uniform(-1, 1, (8000, 2)), 8000)
    >>> reference, microphone = unbraid.load_pair("call.wav")
    >>> microphone.data.shape
    (8000, 1)
    """
    options, reading = CancelOptions.taken_from(settings), ReadingSettings(**settings)
    recipe = Recipe("cancel", CancelTask.settings, options, tuple(map(as_path, paths)), reading)
    inputs = finish(CancelTask.read(recipe))
    return inputs["reference"], inputs["microphone"]


@takes_settings(EchoSettings)
def cancel(
    reference: Data, microphone: Data, *, rate: float | None = None, **settings: Any
) -> CancellationResult:
    """Remove from a recording whatever a reference explains: an echo, or a noise.

    Parameters
    ----------
    reference : array-like or Mixture of shape (n_samples,) or (n_samples, n_channels)
        What the loudspeaker played, or the noise on its own.
    microphone : array-like or Mixture of shape (n_samples,) or (n_samples, n_channels)
        The recording. Its length, rate and channels need not be the reference's.
    rate : float, optional
        Samples a second of both, in place of any rate of their own. Arrays need it.
    {settings}

    Returns
    -------
    CancellationResult
        With `cleaned`, shaped as the microphone's data, and `taps`, `verdict` and `save`.

    Examples
    --------
    >>> import numpy as np, unbraid
    >>> sent = np.random.default_rng(0).normal(size=16000)
    >>> heard = np.convolve(sent, [0, 0, 0.5, 0.2])[:16000]
    >>> result = unbraid.cancel(sent, heard, rate=8000)
    >>> result.removed_db() > 15
    True
    """
    from unbraid.data.mixture import as_mixture
    from unbraid.files.choosing import at_rate

    sounds = {"microphone": microphone, "reference": reference}
    inputs = {role: at_rate(as_mixture(sound), rate) for role, sound in sounds.items()}
    return finish(CancelTask(inputs, EchoSettings(**settings), CancelTask.options).steps())
