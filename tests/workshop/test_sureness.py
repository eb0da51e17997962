import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from forecastlab.core.calibration.running import running_verdict
from forecastlab.scenes.workshop.quiz_words import verdict
from forecastlab.workshop.sureness import change, sureness_curve, tally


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


def forecasts(p, y, people):
    rows = [(who, n, p[row, n], y[n]) for row, who in enumerate(people) for n in range(len(y))]
    return pd.DataFrame(rows, columns=["forecaster", "question", "probability", "outcome"])


def test_a_change_is_welchs_interval_over_questions_among_those_who_played_both():
    rng = np.random.default_rng(0)
    (p, y), (q, z) = ((rng.uniform(0.6, 1, (3, size)), rng.integers(0, 2, size)) for size in (10, 7))
    moved = change(forecasts(p, y, "ABC"), forecasts(q, z, "ABD"))
    interval = stats.ttest_ind((q[:2] - z).mean(0), (p[:2] - y).mean(0), equal_var=False).confidence_interval()
    assert (moved.people, moved.shift - moved.luck, moved.shift + moved.luck) == pytest.approx((2, *interval))
    assert change(forecasts(p, y, "ABC"), forecasts(q, z, "DEF")) is None
    assert change(forecasts(p, y, "ABC"), forecasts(q, z[:1], "ABC")).luck == math.inf
