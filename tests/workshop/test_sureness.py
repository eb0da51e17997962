import numpy as np
import pytest

from forecastlab.core.calibration.verdict import running_verdict
from forecastlab.scenes.workshop.quiz_choices import verdict
from forecastlab.workshop.sureness import sureness_curve, tally


def test_a_tally_by_hand():
    assert tally([0.9, 0.2, 0.5, 0.0], [1, 1, 0, 0]) == pytest.approx((4, 3.2, 2.5, 0.5 / 4, 0.9 / 4))


def test_the_curve_joins_both_sides_and_keeps_90_apart_from_100():
    curve = sureness_curve([0.7, 0.3, 0.3, 0.5, 0.1, 1.0], [1, 1, 0, 1, 0, 0])
    expected = [[0.7, 2 / 3, 3], [0.9, 1, 1], [1, 0, 1]]
    assert curve[["forecast", "observed", "count"]].to_numpy() == pytest.approx(np.array(expected))
    assert sureness_curve([0.5], [1]).empty


def said(p, y):
    return " ".join(verdict(tally(p, y), running_verdict(p, y)))


def test_the_verdict_waits_for_evidence_and_says_for_how_long():
    p, y = [0.8, 0.2] * 5, [1, 0] * 3 + [1, 1, 0, 1]
    assert said(p, y).startswith("Too early to tell")
    assert f"About {running_verdict(p, y).more_answers:.0f} more answers" in said(p, y)
    assert said(p * 20, y * 20).startswith(
        "You are overconfident. Over 200 answers you expected 160.0 right and got 140"
    )
    assert "no evidence of miscalibration" in (calibrated := said([0.8] * 100, [1] * 80 + [0] * 20))
    assert "even after 2,000 more" in calibrated
    assert "even after 2,000 more" in said([0.5] * 10, [1, 0] * 5)
