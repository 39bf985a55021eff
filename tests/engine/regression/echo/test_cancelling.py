from dataclasses import replace

import numpy as np
import pytest
import soundfile
from scipy.signal import fftconvolve, resample

from unbraid import InputError, Mixture, cancel, load_pair


def test_the_real_echo_goes_and_a_talker_stays(shared_data):
    reference, microphone = load_pair(*sorted((shared_data / "regression").glob("echo_*.wav")))
    result = cancel(reference, microphone)
    assert result.removed_db(slice(microphone.samples // 2, None)) > 20
    talker = soundfile.read(shared_data / "speech" / "198-209-0000.hq.ogg")[0][: microphone.samples, None]
    talker *= microphone.data.std() / talker.std()
    cleaned = cancel(reference, replace(microphone, data=microphone.data + talker)).cleaned
    assert 10 * np.log10(talker.var() / (cleaned - talker).var()) > 12


@pytest.mark.parametrize(("delay", "ppm", "seconds"), [(5000, -300, 40), (-700, 80, 6), (30, 0, 1)])
def test_delay_and_drift_are_found(delay, ppm, seconds):
    random = np.random.default_rng(0)
    sent = resample(random.normal(size=6000 * seconds), 8000 * seconds)
    echo = fftconvolve(sent, np.append(1, 0.1 * random.normal(size=300) * 0.98 ** np.arange(300)))[
        : len(sent)
    ]
    echo = resample(echo, round(len(echo) * (1 + ppm * 1e-6)))
    heard = np.pad(echo, (max(delay, 0), 0))[max(-delay, 0) :]
    result = cancel(sent, heard * 1e-6, rate=8000)
    assert result.alignment.delay == pytest.approx(delay, abs=3)
    assert result.alignment.drift * 1e6 == pytest.approx(ppm, abs=5)
    assert result.removed_db() > 15


def test_a_cleaned_sound_is_not_saved_under_another_formats_ending(tmp_path):
    sent = Mixture(np.random.default_rng(0).normal(size=4000), 8000)
    with pytest.raises(InputError, match="cannot be saved as mp3"):
        cancel(sent, sent).save(tmp_path, "mp3")


def test_the_wrong_way_round_is_not_trusted_and_the_loader_can_swap(tmp_path):
    sent, other = np.random.default_rng(0).normal(size=(2, 80_000)) / 10
    soundfile.write(tmp_path / "pair.wav", np.column_stack([np.pad(sent, (200, 0))[:-200] / 2, sent]), 8000)
    assert not cancel(*load_pair(tmp_path / "pair.wav"), alignment="none", length=30).verdict.trusted
    assert cancel(*load_pair(tmp_path / "pair.wav", swap=True), alignment="none", length=30).verdict.trusted
    with pytest.raises(InputError, match="no sample rate"):
        cancel(sent, other)


def test_a_slow_signal_is_cleaned_but_one_below_a_hertz_is_refused():
    sent = np.random.default_rng(0).normal(size=4000)
    assert cancel(sent, sent / 2, rate=20).removed_db() > 15
    with pytest.raises(InputError, match="at least 1 Hz"):
        cancel(sent, sent, rate=0.01)
