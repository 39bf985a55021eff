import numpy as np

from unbraid.demos.catalogue import DEMOS


def test_the_room_demo_is_drawn_scored_replayed_and_exported(page, settle, tmp_path):
    page.open_demo(next(demo for demo in DEMOS if "room" in demo.title))
    settle()
    result, lanes = page.edited_result, page.panels.outputs.lanes
    assert result.method == "room"
    np.testing.assert_allclose(lanes.signals.read(slice(None), range(2)).T, result.sources)
    sir = page.traces.separation.curves.ys[0]
    assert sir[0] + 10 < sir[-1]
    assert page.traces.orthonormality.divider.x is not None
    assert page.details.table.rowCount() == 2
    assert not page.details.stability.button.isEnabled()
    assert not lanes.captions[0].buttons["Flip"].isEnabled()

    assert lanes.spectrograms
    last = lanes.lanes[0].image.copy()
    page.replay.slider.setValue(0)
    settle()
    assert np.abs(lanes.lanes[0].image.astype(int) - last).mean() > 5

    assert tmp_path / "residual.wav" in page.edited_result.save(tmp_path, "wav")
