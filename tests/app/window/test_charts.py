import numpy as np
import pytest

from unbraid.views.figures import Chart
from unbraid_app.window.plots.charts import LinePlot


@pytest.mark.parametrize("log", [False, True])
def test_one_plot_draws_any_chart_after_any_other(qtbot, log):
    qtbot.addWidget(plot := LinePlot("Chart", ""))
    for curves, points in [(2, 50), (12, 100_000), (0, 0), (3, 0), (0, 9), (1, 1), (3, 7)]:
        x, ys = np.arange(points) - 3.5, np.random.default_rng(0).uniform(1, 1000, (curves, points))
        ys[1:2], ys[:, 3:4] = np.nan, np.inf
        plot.show_chart(Chart("Loss", x, ys, [f"curve {n}" for n in range(curves)], "Time", "Error", log))
        assert not plot.grab().isNull()
        (left, right), (low, high) = plot.plot.vb.viewRange()
        drawn = (np.log10(ys) if log else ys)[np.isfinite(ys)]
        assert ((left <= x) & (x <= right)).all()
        assert ((low < drawn) & (drawn < high)).all()
        assert np.count_nonzero(np.isfinite(plot.curves.ys)) == len(drawn)
    assert plot.plot.getAxis("bottom").labelText == "Time"
