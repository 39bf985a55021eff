"""A recording beside its cleaned version, at one scale, so that what was removed can be seen and heard."""

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.mixture import Mixture
from unbraid.views.figures import Chart
from unbraid.views.learning import MOST_POINTS
from unbraid.views.signals import Signals


def before(reference: Mixture, microphone: Mixture) -> Mixture:
    """The microphone, and the reference's first channel on its time axis."""
    places = np.arange(microphone.samples) * ((reference.rate or 1) / (microphone.rate or 1))
    sent = np.interp(places, np.arange(reference.samples), reference.data[:, 0], right=0)
    data = np.column_stack([microphone.data, sent.astype(microphone.data.dtype)])
    return Mixture(data, microphone.rate, [*_numbered("Microphone", microphone), "Reference"], kind="sound")


def after(microphone: Mixture, cleaned: Array) -> Signals:
    names = [*_numbered("Cleaned", microphone), "Removed"]
    data = np.column_stack([cleaned, microphone.data[:, 0] - cleaned[:, 0]])
    heard = np.nan_to_num(microphone.data[:, 0])
    mixture = Mixture(data, microphone.rate, names, kind="sound")
    return Signals(mixture, names, least_peak=float(np.ptp(heard)) / 2, least_loudness=float(heard.std()))


def level_chart(heard: Array, cleaned: Array, rate: float) -> Chart:
    starts = np.arange(0, len(heard), max(round(rate / 10), len(heard) // MOST_POINTS, 1))
    sizes = np.diff(starts, append=len(heard))
    energies = [np.add.reduceat(np.nan_to_num(sound**2).mean(axis=1), starts) for sound in (cleaned, heard)]
    levels, times = 10 * np.log10(np.array(energies) / sizes + 1e-10), (starts + sizes / 2) / rate
    return Chart("Level", times, levels, ["after", "before"], "Time (s)", "dB of full scale")


def _numbered(name: str, sound: Mixture) -> list[str]:
    return [name] if sound.channels == 1 else [f"{name} {number + 1}" for number in range(sound.channels)]
