import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from forecastlab.core.calibration.verdict import NO_EVIDENCE, calibration_test
from forecastlab.scenes.workshop.quiz_words import verdict
from forecastlab.workshop.sureness import answers_to_tell, change, sureness_curve, tally


def test_a_tally_by_hand():
    assert tally([0.9, 0.2, 0.5, 0.0], [1, 1, 0, 0]) == pytest.approx((4, 3.2, 2.5, 0.5 / 4, 0.9 / 4))


def test_the_curve_joins_both_sides_and_keeps_90_apart_from_100():
    curve = sureness_curve([0.7, 0.3, 0.3, 0.5, 0.1, 1.0], [1, 1, 0, 1, 0, 0])
    expected = [[0.7, 2 / 3, 3], [0.9, 1, 1], [1, 0, 1]]
    assert curve[["forecast", "observed", "count"]].to_numpy() == pytest.approx(np.array(expected))
    assert sureness_curve([0.5], [1]).empty


@pytest.mark.parametrize("right", [14, 15, 17])
def test_the_test_itself_finds_the_fault_near_the_promised_number_of_answers(right):
    y = np.array([1] * right + [0] * (20 - right))
    p, y = np.repeat([0.8, 0.2], 20), np.concatenate([y, 1 - y])
    copies = 1 + answers_to_tell(p, y) / 40
    verdicts = [calibration_test(np.tile(p, n), np.tile(y, n)).verdict for n in (int(0.7 * copies), int(1.5 * copies))]
    assert verdicts == [NO_EVIDENCE, "overconfident" if right < 16 else "underconfident"]


def said(p, y):
    return " ".join(verdict(tally(p, y), calibration_test(p, y), answers_to_tell(p, y)))


def test_the_verdict_waits_for_evidence_and_says_for_how_long():
    p, y = [0.8, 0.2] * 5, [1, 0] * 3 + [1, 1, 0, 1]
    more = 10 * (2.2414**2 * 1.6 / 1**2 - 1)  # one answer short of eight, with variance 10 × 0.8 × 0.2
    assert answers_to_tell(p, y) == pytest.approx(more, rel=0.001)
    assert said(p, y).startswith("Too early to tell")
    assert f"about {10 * math.ceil(more / 10)} more answers" in said(p, y)
    assert said(p * 20, y * 20).startswith(
        "You are overconfident. Over 200 answers you expected 160.0 right and got 140"
    )
    assert "no evidence of miscalibration" in (calibrated := said([0.8] * 100, [1] * 80 + [0] * 20))
    assert "over 2,000 more answers" in calibrated
    assert "over 2,000 more answers" in said([0.5] * 10, [1, 0] * 5)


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
