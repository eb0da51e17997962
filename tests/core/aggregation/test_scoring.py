import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit

import forecastlab as fl
from forecastlab.core.aggregation.recommendation import Judge
from forecastlab.core.aggregation.simulation import CrowdModel
from forecastlab.core.fitting import FOLDS
from forecastlab.core.scores import RULES
from tests.benchmarks.timing import peak_megabytes


def compare_matrix(matrix, y, **settings):
    question, member = np.nonzero(~np.isnan(matrix))
    table = fl.ForecastTable.from_columns(member, question, matrix[question, member], y[question])
    return fl.score_aggregators(table, **settings)


def test_long_data_equals_the_matrix_in_any_order():
    generator = np.random.default_rng(0)
    matrix = generator.random((40, 25)).round(1)
    matrix[:, 1:][generator.random((40, 24)) < 0.4] = np.nan
    question, member = generator.permutation(np.argwhere(~np.isnan(matrix))).T
    table = fl.ForecastTable.from_columns(member, question + 10, matrix[question, member], question % 2)
    long = fl.crowd_forecasts(table, p=0.2, q=0.05)
    assert long["forecasts"].tolist() == (~np.isnan(matrix)).sum(axis=1).tolist()
    for name, values in fl.aggregate(matrix, p=0.2, q=0.05).items():
        np.testing.assert_allclose(long[name], values)


def test_one_question_that_everyone_answers_costs_no_dense_matrix():
    people = np.arange(20_000)
    question, member = np.concatenate([people, np.full(20_000, -1)]), np.tile(people, 2)
    forecasts = np.random.default_rng(0).random(40_000)
    table = fl.ForecastTable.from_columns(member, question, forecasts, question % 2)
    assert peak_megabytes(lambda: fl.score_aggregators(table)) < 30


def test_intervals_are_t_intervals_over_questions():
    matrix, y = CrowdModel().draw(30, 7, np.random.default_rng(0))
    row = compare_matrix(matrix, y).methods.loc["neyman"]
    scores, plain = fl.brier_score(fl.neyman(matrix), y), fl.brier_score(matrix.mean(axis=1), y)
    assert (row["low"], row["high"]) == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())
    low, high = stats.ttest_rel(scores, plain).confidence_interval(1 - 0.05 / 11)
    assert row["difference_low"] <= low < high <= row["difference_high"] + 1e-12 < high + (high - low) / 4


@pytest.mark.parametrize(("questions", "truth"), [(100, 0.5), (10, 0.9), (30, 0.95)])
def test_equally_good_methods_are_rarely_told_apart(questions, truth):
    generator = np.random.default_rng(0)

    def false_alarm():
        # Erring by the same amount on either side of the truth gives the same expected Brier score.
        signs = {name: generator.choice([-1, 1], questions) for name in fl.AGGREGATORS}
        signs |= {"mean": -np.ones(questions), "neyman": np.ones(questions)}
        y = (generator.random(questions) < truth).astype(float)
        table = Judge({name: truth + 0.04 * sign for name, sign in signs.items()}, y, RULES["brier"]).table()
        return (table["verdict"] != "unclear").any()

    assert np.mean([false_alarm() for _ in range(300)]) < 0.07


def test_a_run_without_surprises_does_not_vindicate_extremizing():
    methods = compare_matrix(np.full((9, 5), 0.9), np.ones(9)).methods
    assert methods.loc["neyman", "difference"] < 0 < methods.loc["neyman", "difference_high"]
    assert methods.loc["neyman", "verdict"] == "unclear"


def test_a_run_without_surprises_leaves_room_for_one_in_a_scores_interval():
    # At a true 90% the score is 0.01 or 0.81, with a standard deviation of 0.3 × 0.8. With nine questions t is 2.306.
    row = compare_matrix(np.full((9, 5), 0.9), np.ones(9)).methods.loc["mean"]
    assert row["high"] == pytest.approx(0.01 + 2.306 * 0.24 / 3, abs=1e-5)


def test_individuals_are_met_on_their_own_questions():
    # The first member took only the easy question: better than the crowd's average, but worse than the crowd there.
    matrix = np.array([[0.9, 1.0, 0.95], [np.nan, 0.2, 0.6]])
    comparison = compare_matrix(matrix, np.ones(2))
    assert comparison.methods.loc["mean", "beats"] == pytest.approx(2 / 3)
    assert comparison.individual_score == pytest.approx((0.0125 / 3 + 0.8 / 2) / 2)
    assert comparison.tuned == {}


def test_a_tie_beats_nobody():
    comparison = compare_matrix(np.full((3, 3), 0.7), np.ones(3))
    assert comparison.methods["beats"].drop("neyman").eq(0).all()


def test_tuning_finds_the_factor_that_undoes_timidity():
    matrix, y = CrowdModel(shared=1, confidence=0.5).draw(20_000, 3, np.random.default_rng(0))
    comparison = compare_matrix(matrix, y)
    assert comparison.tuned["tuned_extremizing"] == pytest.approx(2, abs=0.11)
    assert comparison.methods.loc["tuned_extremizing", "verdict"] == "better"


def test_a_tuned_setting_never_sees_the_question_it_is_scored_on():
    # Nine yeses call for the largest factor, so the one no, when held out, is met with it. Any of the yeses is met
    # with the factor nearest to giving 8/9. Tuning on all ten would give 0.9 throughout and score 0.09.
    y = np.array([0.0] + [1.0] * (FOLDS - 1))
    score = compare_matrix(np.full((FOLDS, 2), 0.75), y).methods.loc["tuned_extremizing", "score"]
    boldest, fitting = expit(3 * logit(0.75)), expit(1.9 * logit(0.75))
    assert score == pytest.approx((boldest**2 + 9 * (1 - fitting) ** 2) / 10)


def test_an_infinite_score_and_a_single_question_have_no_interval():
    matrix, y = np.vstack([np.zeros(3), np.full((FOLDS, 3), 0.6)]), np.ones(FOLDS + 1)
    methods = compare_matrix(matrix, y, rule="log").methods
    assert methods.loc["median", "score"] == math.inf
    assert math.isnan(methods.loc["median", "high"])
    assert math.isfinite(methods.loc["neyman", "high"])
    assert compare_matrix(matrix[:1], y).methods["high"].isna().all()


def test_a_differences_interval_allows_for_each_rival_of_the_mean():
    # 90% against 50% gains 0.24 after a yes and loses 0.56 after a no. Half and half, that is 0.16 ± 0.4 a question.
    forecasts = {"mean": np.full(10, 0.5), "median": np.full(10, 0.9), "neyman": np.full(10, 0.5)}
    row = Judge(forecasts, np.arange(10.0) % 2, RULES["brier"]).table().loc["median"]
    margin = stats.t.ppf(1 - 0.025 / 2, 9) * 0.4 / 3
    assert (row["difference_low"], row["difference_high"]) == pytest.approx((0.16 - margin, 0.16 + margin))
