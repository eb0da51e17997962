"""The one recommended forecast: how it is chosen, and that nothing beside it says otherwise."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import logit

import forecastlab as fl
from forecastlab.core.aggregation.fitted import FITTED, Folds, _Pool
from forecastlab.core.aggregation.panels import Panels
from forecastlab.core.aggregation.recommendation import _picks
from forecastlab.core.fitting import FOLDS
from forecastlab.core.options import Options
from forecastlab.core.scores import RULES
from forecastlab.export.spreadsheet import to_csv
from forecastlab.records.analysis.crowd import _crowds, for_a_spreadsheet
from forecastlab.records.findings.aggregates import ADVICE, recommendation, with_advice
from tests.benchmarks.verdicts.crowds import gain_on_hidden_outcomes, record
from tests.fields import simulated, table_of, with_options, with_updates
from tests.studies import panels


def drawn(questions, seed, members=12, **model):
    return fl.CrowdModel(**model).draw(questions, members, np.random.default_rng(seed))


def varied(seed):
    questions = (8, 12, 30, 100)[seed % 4]
    yield record(*drawn(questions, seed, shared=seed % 5 / 4, noise=seed % 3 / 2, outliers=seed % 2 / 5))
    yield simulated(6, questions, most_noise=3, seed=seed)
    yield fl.read_forecasts(with_options(4, questions, seed=seed))


def test_equals_with_private_evidence_do_as_well_as_by_the_best_standard_method():
    totals = 0
    for seed in range(10):
        forecasts, y = drawn(1300, seed, shared=0.4)
        fresh = fl.crowd_forecasts(record(forecasts, np.where(np.arange(1300) < 300, y, np.nan)))[300:]
        assert set(fresh["recommended_method"]) <= {"neyman", "tuned_extremizing"}
        totals += (fresh[[*fl.AGGREGATORS, "recommended"]].sub(y[300:], axis=0) ** 2).mean()
    assert totals["recommended"] <= 1.01 * totals.drop("recommended").min()


def test_thirty_equals_are_not_told_to_go_by_record():
    scores = fl.score_aggregators(fl.simulated_record("equals"))
    assert (scores.recommended.passed_over, scores.recommended.members_differ) == ("track_record", False)
    assert scores.recommended.method in fl.AGGREGATORS
    assert "too alike" in recommendation(scores, "brier").explanation


def folds_of(forecasts, y):
    crowds = _crowds(record(forecasts, y), "latest", 0.1, None, resolved=True)
    return Folds(crowds.panels, crowds.y, RULES["brier"], np.arange(y.size) % FOLDS)


def test_no_outcome_in_a_part_reaches_that_parts_choice_or_fit():
    def first_part(forecasts, y):
        folds = folds_of(forecasts, y)
        held_out = folds.panels.aggregates | {method: folds.held_out(method) for method in FITTED}
        return _picks(folds, held_out)[0], [held_out[method][::FOLDS].round(9).tolist() for method in FITTED]

    picked = set()
    for seed in range(20):
        forecasts, y = drawn(40, seed, members=8, shared=0.2)
        forecasts[:, 6:] = np.random.default_rng(seed).random((40, 2))
        result = first_part(forecasts, y)
        assert result == first_part(forecasts, np.where(np.arange(40) % FOLDS, y, 1 - y))
        picked.add(result[0])
    assert picked & set(FITTED)
    assert picked - set(FITTED)


def test_the_choice_inside_a_fold_scores_a_fit_on_questions_that_it_has_not_seen():
    # Each member is right on one question alone. Without it, and the outer one, eight others tie for the lead.
    folds = folds_of(0.2 + 0.7 * np.eye(FOLDS), np.ones(FOLDS))
    assert folds.total_without("best_member", 0) == approx(9 * 0.8**2)


@pytest.mark.parametrize(("agreeing", "differ"), [(3, False), (4, True)])
def test_members_differ_once_enough_parts_agree(agreeing, differ):
    # Three parts make 3 pairs, and 3 / √3 is short of 1.96. Four make 6, and 6 / √6 is not.
    forecasts = np.full((FOLDS, 2), 0.6)
    forecasts[:agreeing, 0] = 0.9
    assert folds_of(forecasts, np.ones(FOLDS)).members_differ() is differ


@pytest.mark.parametrize("seed", range(12))
def test_nothing_beside_the_advice_refutes_it(seed):
    for table in varied(seed):
        scores = fl.score_aggregators(table)
        advice, shown, words = scores.recommended, with_advice(scores), recommendation(scores, "brier").explanation
        row = shown.loc[ADVICE if ADVICE in shown.index else advice.method]
        assert (row["score"], row["difference_high"], row["verdict"]) == (
            advice.score,
            advice.difference_high,
            advice.verdict,
        )
        assert ("more than luck explains" in words) == (advice.verdict == "better") == (advice.difference_high < 0)
        if advice.method == "mean":
            assert "better" not in set(shown["verdict"])
        else:
            assert advice.difference < 0
        if scores.tuned and scores.methods["score"].min() < scores.methods["score"][advice.method] - 1e-9:
            assert scores.methods["label"][advice.passed_over] in words


def test_a_method_that_clearly_beats_the_mean_is_advised_even_where_choosing_did_not_pay(monkeypatch):
    monkeypatch.setattr("forecastlab.core.aggregation.recommendation._picks", lambda *_: ["mean"] * (FOLDS + 1))
    scores = fl.score_aggregators(record(*drawn(300, 0, shared=0)))
    assert (scores.recommended.method, scores.recommended.verdict) == (scores.methods["score"].idxmin(), "better")


def test_the_verdict_is_the_test_of_the_forecasts_in_the_download():
    table = fl.simulated_record("equals")
    advice, crowd = fl.score_aggregators(table).recommended, fl.crowd_forecasts(table)
    gains = fl.brier_score(crowd["recommended"], crowd["outcome"]) - fl.brier_score(crowd["mean"], crowd["outcome"])
    assert crowd["held_out_method"].nunique() > 1
    assert advice.difference == approx(gains.mean())
    assert advice.difference_high >= gains.mean() + 2.94 * gains.std(ddof=1) / 60**0.5  # t at 0.025 / 11


def test_both_functions_recommend_one_method_on_a_timed_record():
    for seed in range(10):
        table = fl.read_forecasts(with_updates(6, 40, seed=seed))
        crowd = fl.crowd_forecasts(table)
        assert set(crowd["recommended_method"]) == {fl.score_aggregators(table).recommended.method}
        assert crowd["mean"].tolist() == fl.crowd_forecasts(table, at="latest")["mean"].tolist()
        first = fl.crowd_forecasts(table, at="first")
        assert set(first["recommended_method"]) == {fl.score_aggregators(table, at="first").recommended.method}


def test_one_wrong_certainty_leaves_a_typical_members_log_score_finite():
    scores = fl.score_aggregators(table_of({"A": [0, 0.5], "B": [0.5, 0.5]}, [1, 1]), rule="log")
    assert scores.individual_score == approx((math.log(1000) + 3 * math.log(2)) / 4)
    assert "99.9%" in recommendation(scores, "log").explanation


def test_a_mean_with_an_infinite_score_is_not_recommended():
    forecasts, y = drawn(30, 0)
    forecasts[0] = 1 - y[0]
    scores = fl.score_aggregators(record(forecasts, y), rule="log")
    assert math.isfinite(scores.recommended.score)
    assert "infinite for the plain mean, which was once certain and wrong" in recommendation(scores, "log").explanation


def test_the_download_names_its_method_counts_its_questions_in_order_and_rounds():
    rows = pd.DataFrame({"question": ["Q10", "Q2", "Q1"], "outcome": [1, 0, None], "A": 0.01, "B": 0.12})
    lines = to_csv(for_a_spreadsheet(fl.crowd_forecasts(rows))).decode().splitlines()
    assert [line.split(",")[0] for line in lines] == ["question", "Q2", "Q10", "Q1"]
    assert lines[0].endswith("recommended,recommended_method,held_out_method")
    assert lines[-1].endswith(",0.065,mean,")


def a_sage_among_guessers(questions=60):
    rng = np.random.default_rng(0)
    truth = rng.beta(0.4, 0.4, questions).clip(0.02, 0.98)
    forecasts = {"Sage": truth} | {f"G{number}": rng.uniform(0.2, 0.8, questions) for number in range(5)}
    return table_of(forecasts, rng.random(questions) < truth).forecasts


def test_the_recommendation_follows_the_best_record_into_open_questions():
    rows = a_sage_among_guessers()
    new = pd.DataFrame({"forecaster": ["Sage", "G0", "Newcomer"], "question": "next", "probability": [0.9, 0.3, 0.5]})
    table = fl.ForecastTable.from_columns(**pd.concat([rows, new]))
    advice, crowd = fl.score_aggregators(table).recommended, fl.crowd_forecasts(table)
    assert advice.method == "best_member"
    assert crowd["mean"].iloc[-1] < 0.6 < crowd["recommended"].iloc[-1] == 0.9
    assert fl.brier_score(crowd["recommended"][:-1], crowd["outcome"][:-1]).mean() == approx(advice.score)
    sage = rows[rows["forecaster"] == "Sage"]
    assert advice.best_member_score == approx(fl.brier_score(sage["probability"], sage["outcome"]).mean())


def test_with_few_outcomes_the_recommendation_is_the_mean():
    crowd = fl.crowd_forecasts(fl.ForecastTable.from_columns(**a_sage_among_guessers(9)))
    assert crowd["recommended"].tolist() == crowd["mean"].tolist()


@pytest.mark.slow
def test_the_recommendation_beats_the_mean_on_hidden_outcomes(real_data):
    gains = [gain_on_hidden_outcomes(frame, repeats=1) for frame in panels().values()]
    assert np.mean(gains) >= 0.08


@pytest.mark.parametrize(("other", "certainty"), [(0.9, 0.99), (0.999, 0.999)])
def test_in_a_weighted_pool_a_certainty_counts_as_99_percent_or_as_the_surest_other_forecast(other, certainty):
    zero, both = np.zeros(1, np.intp), np.zeros(2, np.intp)
    panels = Panels(Options(zero + 1), zero, np.ones(1), both, np.arange(2), np.array([1, other]), 2, 0.1, None)
    assert _Pool.of(panels).mean_log_odds(np.zeros(2)) == pytest.approx([(logit(certainty) + logit(other)) / 2])
