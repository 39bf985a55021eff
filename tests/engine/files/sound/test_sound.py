import numpy as np
import pytest
import soundfile

from unbraid import InputError, load
from unbraid.data.progress import finish
from unbraid.files.sound import reader, sources

NOISE = np.random.default_rng(0).uniform(-0.5, 0.5, (40_000, 2))


@pytest.mark.parametrize(
    ("subtype", "dtype", "resolution"),
    [
        ("PCM_U8", np.float32, 2**-7),
        ("PCM_16", np.float32, 2**-15),
        ("PCM_24", np.float32, 2**-23),
        ("PCM_32", np.float64, 2**-31),
        ("FLOAT", np.float32, 0),
        ("DOUBLE", np.float64, 0),
    ],
)
def test_samples_are_exact_in_the_smallest_type(tmp_path, monkeypatch, subtype, dtype, resolution):
    monkeypatch.setattr(reader, "_BLOCK_VALUES", 7000)
    soundfile.write(tmp_path / "a.wav", NOISE, 8000, subtype)
    mixture = load(tmp_path / "a.wav")
    assert (mixture.data.dtype, mixture.resolution, mixture.rate) == (dtype, [resolution] * 2, 8000)
    np.testing.assert_array_equal(mixture.data, soundfile.read(tmp_path / "a.wav")[0])


@pytest.mark.parametrize("suffix", ["wav", "rf64", "w64", "aiff", "au", "caf", "flac", "ogg", "mp3"])
def test_a_whole_file_is_read_and_a_truncated_one_refused(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    soundfile.write(path, NOISE, 16_000)
    assert load(path).data.shape == NOISE.shape
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    with pytest.raises(InputError, match=rf"a\.{suffix}: .*truncated"):
        load(path)


@pytest.mark.parametrize("size", [0xFFFFFFFF, 0x7FFFF000])
def test_a_wav_written_to_a_pipe_is_not_taken_for_truncated(tmp_path, size):
    path = tmp_path / "a.wav"
    soundfile.write(path, NOISE, 8000)
    content = bytearray(path.read_bytes())
    content[4:8] = content[40:44] = size.to_bytes(4, "little")
    path.write_bytes(content)
    assert load(path).samples == len(NOISE)


def test_an_mp3_that_understates_its_length_is_not_cropped_in_silence(tmp_path):
    path = tmp_path / "a.mp3"
    soundfile.write(path, NOISE, 16_000)
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(InputError, match="does not state its true length"):
        load(path)


def test_a_header_without_samples_is_empty(tmp_path):
    soundfile.write(tmp_path / "a.wav", NOISE[:0], 8000)
    with pytest.raises(InputError, match="recording is empty"):
        load(tmp_path / "a.wav")


def test_unequal_lengths_are_cropped_and_reported(tmp_path):
    soundfile.write(tmp_path / "long.wav", NOISE, 8000)
    soundfile.write(tmp_path / "short.flac", NOISE[:1000, 1], 8000)
    mixture = load(tmp_path / "long.wav", tmp_path / "short.flac")
    assert mixture.names == ["long 1", "long 2", "short"]
    assert [finding.code for finding in mixture.findings] == ["length"]
    np.testing.assert_allclose(mixture.data, NOISE[:1000, [0, 1, 1]], atol=2**-15)


def test_unequal_rates_are_resampled_in_step_and_reported(tmp_path):
    for rate in (48_000, 44_100):
        soundfile.write(tmp_path / f"{rate}.wav", np.sin(np.arange(rate) * 3000 / rate) / 2, rate)
    mixture = load(tmp_path / "48000.wav", tmp_path / "44100.wav")
    assert mixture.rate == 44_100
    assert [finding.code for finding in mixture.findings] == ["rate"]
    np.testing.assert_allclose(*mixture.data[100:-100].T, atol=2e-3)


@pytest.mark.parametrize("suffix", ["wav", "flac"])
@pytest.mark.parametrize("scale", [1e-13, 0.5, 2, 1e4])
def test_written_sound_is_never_clipped_or_lost(tmp_path, suffix, scale):
    samples, path = NOISE[:, :1] * scale, tmp_path / f"a.{suffix}"
    gain = finish(sources.write_apart([path], samples.__getitem__, len(samples), 8000))[0]["gain"]
    written = soundfile.read(path, always_2d=True)[0]
    assert np.abs(written).max() < 1
    assert (gain == 1) == (scale == 0.5)
    np.testing.assert_allclose(written / gain, samples, atol=1e-6 * scale)
    assert sources.write(path, samples, 8000)["gain"] == min(gain, 1)
    np.testing.assert_allclose(
        soundfile.read(path)[0] / min(gain, 1), samples[:, 0], atol=1e-6 * max(scale, 1)
    )


def test_gaps_are_written_as_silence(tmp_path):
    sources.write(tmp_path / "a.wav", np.array([0.5, np.nan, -np.inf]), 8000)
    assert list(soundfile.read(tmp_path / "a.wav")[0]) == [0.5, 0, 0]
