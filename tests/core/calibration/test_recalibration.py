import numpy as np
import pytest
from scipy.special import expit, logit

import forecastlab as fl
from forecastlab.core.calibration.recalibration import Recalibration
from forecastlab.records.analysis.track_records import open_forecasts_corrected
from forecastlab.records.findings.track_record import what_to_say
from tests.benchmarks.verdicts.calibration import recalibration_excess


@pytest.mark.parametrize(("confidence", "lean"), [(1.5, 0), (0.6, 0), (1, 0.5)])
def test_a_known_habit_is_undone(confidence, lean):
    rng, later = np.random.default_rng(0), np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    truth = rng.uniform(0.001, 0.999, 20_000)
    said, said_later = (expit(confidence * logit(each) + lean) for each in (truth, later))
    fix = fl.recalibrate(said, rng.random(truth.size) < truth)
    assert fix(said_later) == pytest.approx(later, abs=0.015)
    assert fix.gain_low < np.mean((said - truth) ** 2) < fix.gain_high


def test_calibrated_forecasts_are_left_alone():
    fixes = [fl.recalibrate(*fl.Forecaster().record(200, seed=seed)) for seed in range(100)]
    assert sum(fix.needed for fix in fixes) <= 8
    assert np.median([abs(fix(0.9) - 0.9) for fix in fixes]) < 0.01
    assert what_to_say("You", next(fix for fix in fixes if not fix.needed), "brier") == (
        "You have no clear need to change your forecasts.",
        "Tested on 200 questions, the record shows no fault that luck cannot explain.",
    )


@pytest.mark.slow
@pytest.mark.parametrize("forecasts", [30, 100, 200, 2000])
def test_it_beats_platt_scaling(forecasts):
    ours, _, platt = recalibration_excess(forecasts, trials=180)
    assert ours < 0.9 * platt


@pytest.mark.parametrize("chance", [lambda p: 0.5, lambda p: 1 - p, lambda p: 4 * p * (1 - p), lambda p: 0.02])
def test_it_keeps_forecasts_in_order_however_little_they_mean(chance):
    rng = np.random.default_rng(0)
    for size in [1, 10, 30, 300, 3000] * 4:
        p = rng.random(size)
        assert (np.diff(fl.recalibrate(p, rng.random(size) < chance(p))(np.linspace(0.01, 0.99, 99))) > 0).all()


def test_forecasts_that_point_the_wrong_way_are_corrected_to_the_base_rate():
    fix = fl.recalibrate([0.7, 0.9] * 500, np.tile([1, 0, 1, 0, 1, 0, 0, 0, 0, 0], 100))
    assert fix([0.7, 0.9]) == pytest.approx([0.3, 0.3], abs=0.01)


def test_the_order_of_the_rows_changes_nothing():
    p, y = fl.Forecaster(2).record(200)
    assert fl.recalibrate(p.round(1), y) == fl.recalibrate(p.round(1)[::-1], y[::-1])


def test_the_sentence_quotes_the_correction():
    fix = fl.recalibrate([0.9, 0.1] * 100, [1, 0] * 70 + [0, 1] * 30)
    headline, explanation = what_to_say("You", fix, "brier")
    assert headline == "When you feel 90%, you should say 71%."
    assert "Tried on 200 questions, each held out, that takes the Brier score from 0.250 to 0.21" in explanation


def test_open_forecasts_are_corrected_and_options_still_sum_to_one():
    table = fl.read_forecasts(b"question,option,p,outcome\nq,a,0.8,\nq,b,0.1,\nq,c,0.1,\nr,,0.9,\n")
    corrected = open_forecasts_corrected(table, "You", Recalibration((0, 0.5, 0)))["corrected"]
    assert corrected.tolist() == pytest.approx([4 / 7, 1.5 / 7, 1.5 / 7, 0.75])


def test_the_gain_is_scored_on_forecasts_that_the_fit_did_not_see():
    # Ten forecasts make ten parts of one. Each miss is corrected by a fit to 5 of 9, and each hit by a fit to 4 of 9.
    fix = fl.recalibrate([0.99] * 10, [1] * 5 + [0] * 5)
    for_a_miss, for_a_hit = (fl.recalibrate([0.99] * 9, np.arange(9) < hits)(0.99) for hits in (5, 4))
    assert for_a_hit < fix(0.99) < for_a_miss
    assert fix.after == pytest.approx((for_a_miss**2 + (1 - for_a_hit) ** 2) / 2)


def test_forty_copies_of_a_forecast_are_one_piece_of_evidence():
    # Two misses in ten at 90% happen a quarter of the time. Eighty in 400 never do.
    p, y, question = np.full(400, 0.9), np.repeat(np.arange(10) < 8, 40), np.repeat(np.arange(10), 40)
    assert fl.recalibrate(p, y).needed
    assert not fl.recalibrate(p, y, question=question).needed
