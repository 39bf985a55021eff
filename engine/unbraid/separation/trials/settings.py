"""Everything that a user can choose about a trial mixture."""

from dataclasses import dataclass

from unbraid.data.settings import SettingsRecord, seed_setting, setting


@dataclass(frozen=True)
class MixingSettings(SettingsRecord):
    matrix: str | None = setting(
        None,
        help='A row for each channel and a column for each source, such as "1 0.5; 0.4 1". By default, random.',
    )
    channels: int | None = setting(
        None,
        flag="--mixtures",
        limits=(1, 1024),
        help="How many channels a random matrix makes. By default, one for each source.",
    )
    snr: float | None = setting(
        None,
        label="SNR (dB)",
        limits=(-40, 200),
        help="Add white noise this many decibels below each channel. By default, none.",
    )
    random_state: int = seed_setting(
        "Chooses the random matrix and the noise. The same seed gives the same mixture.", advanced=False
    )
