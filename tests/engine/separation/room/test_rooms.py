import json
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from scipy.signal import fftconvolve, resample_poly

import unbraid
from signals import codes, laplace_sources, mix, worst_match
from unbraid import InputError, separate
from unbraid.cleaning.suggestions import suggest
from unbraid.data.progress import finish
from unbraid.demos.band import record_band
from unbraid.demos.room import record_room, room_response
from unbraid.demos.voices import babble
from unbraid.separation.room.low_rank import LowRankModel
from unbraid.separation.settings import SeparationSettings
from unbraid.separation.task import SeparateTask, score

RATE = 16_000


@pytest.fixture(scope="module")
def room():
    mixture, truth = record_room()
    return replace(mixture, data=mixture.data[: 7 * RATE]), truth[: 7 * RATE]


@pytest.fixture(scope="module")
def result(room):
    return separate(room[0])


def snr(truth, estimates):
    """In dB, of the worst source, with no allowance for any filter or gain."""
    errors = np.square(truth[:, :, None] - estimates[:, None]).sum(axis=0).min(axis=1)
    return (10 * np.log10(np.square(truth).sum(axis=0) / errors)).min()


def record(talkers, microphones, seconds=7):
    """The recording, and the talkers at the first microphone."""
    places = np.array([[1.6, 2.3, 1.2], [3.3, 2.4, 1.0], [2.4, 2.7, 1.5]])[:talkers]
    line = [np.array([2.2 + 0.1 * number, 1.5, 1.3]) for number in range(microphones)]
    images = []
    for seed, place in enumerate(places):
        responses = np.column_stack([room_response(place, microphone) for microphone in line])
        voice = babble(110 + 60 * seed, seconds, RATE, seed)
        images.append(fftconvolve(voice[:, None], responses, axes=0)[: len(voice)])
    return sum(images), np.column_stack([image[:, 0] for image in images])


def test_auto_hears_a_room_says_so_and_beats_ica(room, result):
    mixture, truth = room
    assert (result.method, result.converged, codes(result)) == ("room", True, {"delayed"})
    assert result.verdict.trusted
    assert "room method" in str(result.verdict)
    assert snr(truth, result.sources) > 10
    by_ica = separate(mixture, method="ica")
    assert snr(truth, by_ica.sources) < 4
    assert not by_ica.verdict.trusted


def test_auto_leaves_an_instantaneous_mixture_to_ica_and_says_so(room):
    found = separate(replace(room[0], data=mix(room[1])))
    assert found.method == "ica"
    assert found.verdict.trusted
    assert "ICA was used" in str(found.verdict)


def test_the_sources_and_the_residual_add_up(room, result):
    data = room[0].data
    assert result.sources.shape == data.shape
    np.testing.assert_allclose(result.images.sum(axis=1) + result.residual, data, atol=1e-6)
    np.testing.assert_allclose(result.images[:, :, 0], result.sources, atol=1e-5)
    np.testing.assert_allclose(result.without([0]).data, data - result.images[:, 0], atol=1e-6)
    assert result.residual.std() < 0.01 * data.std()


def test_a_model_whose_parts_do_not_fit_never_reaches_the_kernel():
    spectra, gains, noise, power = (
        np.ones(shape, np.float32) for shape in [(2, 8, 4), (2, 2), (8, 2), (8, 2, 16)]
    )
    for parts in [(spectra[:, :4], gains, noise), (spectra, gains[:1], noise), (spectra, gains, noise[:4])]:
        with pytest.raises(InputError, match="damaged"):
            LowRankModel(*parts).variances(power)


def test_the_same_sources_come_at_any_scale_and_at_the_chosen_microphone(room, result):
    found = separate(room[0].data.astype(float) * 1e-13, rate=RATE, microphone=2)
    assert snr(result.images[:, :, 1], found.sources * 1e13) > 30


def test_the_body_stays_rigid_and_the_energy_is_accounted_for(result):
    rigid = [each for each in result.trace if each.stage.startswith("rigid body")]
    assert max(each.orthonormality for each in rigid) < 1e-12
    assert max(each.kinetic for each in rigid) > 0
    free = result.trace[len(rigid) :]
    assert np.ptp([each.potential + each.heat - each.work for each in free]) < 1e-9


def test_a_run_can_be_judged_at_any_step_stopped_and_continued(room, result):
    mixture, truth = room
    task = SeparateTask({"mixture": mixture}, SeparationSettings(max_steps=5), SeparateTask.options)
    early, run = finish(task.steps()), task.separation
    assert "not-converged" in codes(early)
    assert np.isfinite(early.sources).all()
    while not run.converged:
        finish(run.steps())
    np.testing.assert_array_equal(finish(task.conclude()).sources, result.sources)
    known = replace(mixture, data=truth)
    first, last = (run.judge(run.trace[step], known) for step in (0, -1))
    assert first.sir.mean() + 10 < last.sir.mean() == pytest.approx(score(result, truth).sir.mean())
    assert run.judge(run.trace[-1], None) < run.judge(run.trace[0], None) / 3


@pytest.mark.parametrize(
    ("talkers", "microphones", "given"), [(3, 3, None), (2, 3, None), (2, 4, 2), (2, 6, None)]
)
def test_more_microphones(talkers, microphones, given):
    data, truth = record(talkers, microphones)
    found = separate(data, rate=RATE, n_components=given)
    assert found.count == talkers
    assert snr(truth, found.sources) > 6


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_other_rates_and_empty_high_bands(room, rate):
    data, truth = (resample_poly(each, rate, RATE) for each in (room[0].data, room[1]))
    assert snr(truth, separate(data, rate=rate).sources) > 9


def test_the_quick_setting_takes_fewer_steps(room, result):
    quick = separate(room[0], quick=True)
    assert len(quick.trace) < len(result.trace) / 2
    assert snr(room[1], quick.sources) > 6


def test_recorders_that_start_apart_are_aligned(room):
    data, truth = room[0].data, room[1]
    found = separate(np.column_stack([data[8000:, 0], data[:-8000, 1]]), rate=RATE)
    assert found.offsets[1] == pytest.approx(8000, abs=20)
    assert "offset" in codes(found)
    assert snr(truth[8000:-8000], found.sources[:-8000]) > 8


def test_dead_repeated_and_skipped_channels_are_left_out(room):
    data, truth = room[0].data, room[1]
    noise = np.random.default_rng(0).normal(size=len(data))
    found = separate(
        np.column_stack([0 * noise, data, data[:, 0], noise]), rate=RATE, method="room", skip_channels="5"
    )
    assert {"flat-channel", "rank", "marked"} <= codes(found)
    assert snr(truth, found.sources) > 10
    np.testing.assert_array_equal(found.without([0]).data[:, 4], noise)


def test_silence_gaps_marks_and_clipping(room):
    data, truth = room[0].data, room[1]
    limit = np.quantile(np.abs(data), 0.997)
    burst = 0.1 * np.random.default_rng(0).normal(size=(2 * RATE, 2))
    spoilt = np.vstack([burst, np.zeros((20 * RATE, 2)), data]).clip(-limit, limit)
    spoilt[2 * RATE : 2 * RATE + 10, 0] = np.nan
    found = separate(spoilt, rate=RATE, method="room", skip_spans="0-2")
    assert {"gaps", "marked", "clipping"} <= codes(found)
    np.testing.assert_array_equal(np.isnan(found.sources[:, 1]), np.isnan(spoilt[:, 0]))
    assert snr(truth, found.sources[-len(data) :]) > 7


@pytest.mark.parametrize(
    ("spoil", "settings", "words"),
    [
        (lambda data: data[:, :1], {}, "one independent channel"),
        (lambda data: data[:, [0, 0]], {}, "one independent channel"),
        (lambda data: data * [1, 0], {}, "one independent channel"),
        (lambda data: data[:1000], {}, "4,000 or more"),
        (lambda data: np.tile(data, 5), {}, "2 to 8"),
        (lambda data: data, {"n_components": 3}, "too few for 3"),
        (lambda data: data, {"microphone": 3}, "no microphone 3"),
    ],
)
def test_what_cannot_be_separated_is_refused_with_the_reason(room, spoil, settings, words):
    with pytest.raises(InputError, match=words):
        separate(spoil(room[0].data), rate=RATE, method="room", **settings)


def test_more_sources_than_microphones_are_owned_up_to():
    band, _ = record_band()
    song = separate(replace(band, data=band.data[:, :2], names=[], units=[], resolution=[]))
    assert "more-sources" in codes(song)
    assert not song.verdict.trusted
    assert codes(separate(record(3, 2)[0], rate=RATE)) & {"crosstalk", "poor"}


@pytest.mark.parametrize("wet", [0.05, 0.3])
def test_a_song_with_reverberation_is_owned_up_to(wet):
    voices = np.column_stack([babble(110 + 60 * seed, 7, RATE, seed) for seed in range(3)])
    tail = np.random.default_rng(0).normal(size=(4000, 2)) * np.exp(-np.arange(4000) / 800)[:, None] / 20
    echoes = fftconvolve(voices.sum(axis=1, keepdims=True), tail, axes=0)[: len(voices)]
    found = separate(voices @ [[0.9, 0.3], [0.7, 0.7], [0.3, 0.9]] + wet * echoes, rate=RATE)
    assert "no voice or instrument can be isolated" in str(found.verdict)


def test_steady_noises_that_arrive_late():
    sources = laplace_sources(2)
    found = separate(sources + np.roll(sources, 8, axis=0) @ [[0, 0.6], [0.5, 0]], rate=250)
    assert (found.method, "delayed" in codes(found)) == ("room", True)
    assert worst_match(sources, found.sources) > 0.99 or not found.verdict.trusted
    assert suggest(found) == []


@pytest.mark.parametrize("every", [False, True])
def test_the_saved_sounds_add_up(room, result, tmp_path, every):
    replace(result, separator=replace(result.separator, all_microphones=every)).save(tmp_path)
    names = ["source_01.wav", "source_02.wav", "residual.wav"]
    total = sum(soundfile.read(tmp_path / name, always_2d=True)[0] for name in names)
    report = json.loads((tmp_path / "report.json").read_text())
    np.testing.assert_allclose(total / report["sources"][0]["gain"], room[0].data[:, : 1 + every], atol=1e-5)
    assert (report["method"], report["window"]) == ("room", result.window)


def test_a_long_recording_keeps_its_sources_in_their_places(room, monkeypatch):
    monkeypatch.setattr("unbraid.separation.screening.recording._EXCERPT_VALUES", 1 << 18)
    monkeypatch.setattr("unbraid.separation.room.separator._VALUES_KEPT", 1 << 18)
    data, truth = room[0].data, room[1]
    found = separate(np.tile(data, (6, 1)), rate=RATE)
    np.testing.assert_allclose(
        found.separator.sources_at(slice(70_000, 300_000)), found.sources[70_000:300_000], atol=1e-6
    )
    parts = found.sources.reshape(6, len(data), 2)
    assert min(snr(truth, part) for part in parts) > 8
    assert (np.square(parts - parts[1]).sum(axis=1) < 0.02 * np.square(parts).sum(axis=1)).all()


def test_a_sketch_of_a_long_recording_is_like_its_sources(result, monkeypatch):
    monkeypatch.setattr("unbraid.separation.room.separator._BLOCKS_WORTH_WAITING_FOR", -1)
    rows = np.add.outer(np.arange(20) * 5003, np.arange(512)).ravel()
    assert 3 < snr(result.sources[rows], result.separator.sources_at(rows)) < 60


def test_a_live_recording(shared_data):
    folder = shared_data / "multimic" / "sisec_2x2"
    found = separate(unbraid.load(folder / "mix_ch1.wav", folder / "mix_ch2.wav"))
    assert found.verdict.trusted
    assert score(found, unbraid.load(folder / "src1.wav", folder / "src2.wav")).sir.min() > 14
