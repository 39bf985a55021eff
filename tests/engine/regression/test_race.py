import pytest

from unbraid import race


def test_the_race_matches_the_steady_errors():
    gg, eg, sg = race().curves
    assert [gg.steady, eg.steady, sg.steady] == pytest.approx([0.05] * 3, rel=0.1)
    assert 1.5 * gg.samples_needed < eg.samples_needed
