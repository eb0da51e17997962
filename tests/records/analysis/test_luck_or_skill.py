import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import forecastlab as fl
from forecastlab.core.ranking.contrasts import paired_test
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings.answers import was_it_luck
from tests.fields import equals, simulated, table_of


def test_shuffling_matches_every_possible_deal():
    forecasts = {"A": [0.9, 0.8, 0.95, 0.6], "B": [0.6, 0.7, 0.5, 0.7], "C": [0.3, 0.75, 0.65, None]}
    scores = (1 - np.array(list(forecasts.values()), dtype=float)) ** 2
    scores -= np.nanmean(scores, axis=0)
    deals = [[*itertools.permutations(question)] for question in scores.T[:3]]
    deals.append([(*pair, np.nan) for pair in itertools.permutations(scores[:2, 3])])
    means = np.nanmean(list(itertools.product(*deals)), axis=1)
    spreads = np.sqrt(np.average(means**2, weights=[4, 4, 3], axis=1))
    leads = np.diff(np.sort(means))[:, 0]

    test = fl.luck_test(table_of(forecasts, [1] * 4), shuffles=20_001)
    assert (test.spread.observed, test.lead.observed, test.leader) == (approx(spreads[0]), approx(leads[0]), "A")
    assert test.spread.by_luck.size == 20_001
    assert test.spread.p_value == approx(np.mean(spreads >= spreads[0] - 1e-12), abs=0.012)
    assert test.lead.p_value == approx(np.mean(leads >= leads[0] - 1e-12), abs=0.012)


def test_a_bold_streak_with_no_upset_yet_is_not_skill():
    """At a true 90%, saying 100% and saying 80% are equally good, and ten in a row happens 35% of the time."""
    table = table_of({"Bold": [1] * 10, "Shy": [0.8] * 10}, [1] * 10)
    test = fl.luck_test(table, shuffles=5000)
    assert test.spread.p_value < 0.01
    assert test.replayed_spread.p_value == approx(1 - stats.binom.pmf(1, 10, 0.1), abs=0.02)
    assert not test.real_differences
    assert not fl.compare_forecasters(table, "Bold", "Shy").separated


@pytest.mark.slow
@pytest.mark.parametrize("field", [(2, 40, 1, False), (12, 30, 1, False), (12, 30, 0.4, False), (12, 30, 0.8, True)])
def test_among_equals_a_real_difference_is_claimed_at_most_one_time_in_twenty(field):
    rng, trials = np.random.default_rng(0), 200
    claims = sum(not was_it_luck(Review.of(equals(rng, *field))).headline.startswith("It could") for _ in range(trials))
    assert claims <= stats.binom.ppf(0.95, trials, 0.05)


def test_real_differences_are_found():
    tests = [fl.luck_test(simulated(15, 200, most_noise=2.5, seed=seed), shuffles=200) for seed in range(20)]
    assert sum(test.real_differences for test in tests) >= 18


def test_benchmarks_take_no_part():
    people = {"A": [0.9, 0.6, 0.3], "B": [0.5, 0.7, 0.6]}
    with_site = fl.luck_test(table_of(people | {"Site": [0.99] * 3}, [1] * 3, {"Site"}))
    assert with_site.spread.by_luck.tolist() == fl.luck_test(table_of(people, [1] * 3)).spread.by_luck.tolist()


@pytest.mark.parametrize("forecasts", [{"A": [0.5, 0.6]}, {"A": [0.5, None], "B": [None, 0.6]}])
def test_luck_needs_rivals(forecasts):
    with pytest.raises(fl.InputError, match="two ranked forecasters"):
        fl.luck_test(table_of(forecasts, [1, 1]))


def test_halves_of_steady_forecasters_agree_perfectly():
    halves = fl.split_halves(table_of({str(p): [p] * 6 for p in (0.5, 0.6, 0.8, 0.9)}, [1] * 6))
    assert halves.correlation == approx(1)
    assert halves.scores["first"].tolist() == approx([0.135, 0.045, -0.075, -0.105])


@pytest.mark.parametrize("shape", [(40, 60), (6000, 30, 6)])
def test_the_split_shown_has_the_correlation_reported(shape):
    halves = fl.split_halves(simulated(*shape, most_noise=2))
    assert stats.pearsonr(halves.scores["first"], halves.scores["second"]).statistic == approx(
        halves.correlation, abs=0.005
    )


def test_halves_of_equals_do_not_agree_even_with_skips():
    correlations = [
        fl.split_halves(simulated(300, 300, 8, most_noise=0.3, seed=seed)).correlation for seed in range(10)
    ]
    assert np.mean(correlations) == approx(0, abs=0.04)


def test_halves_need_four_forecasters():
    with pytest.raises(fl.InputError, match="at least 4 ranked forecasters"):
        fl.split_halves(simulated(3, 20))


def test_a_comparison_is_the_paired_t_test_on_shared_questions():
    forecasts = {"A": [0.9, 0.2, 0.95, 0.1, 0.5, None], "B": [0.6, 0.7, 0.7, 0.2, None, 0.5], "C": [0.5] * 6}
    pair = fl.compare_forecasters(table_of(forecasts, [1, 1, 0, 1, 1, 1]), "A", "B")
    expected = stats.ttest_rel([0.01, 0.64, 0.9025, 0.81], [0.16, 0.09, 0.49, 0.64])
    assert pair.by_question["question"].tolist() == ["q0", "q1", "q2", "q3"]
    assert (pair.p_value, pair.adjusted_p_value) == approx((expected.pvalue, 3 * expected.pvalue))
    assert (pair.low, pair.high) == approx(tuple(expected.confidence_interval(1 - 0.05 / 3)))


def test_the_questions_needed_give_the_promised_chance():
    rng = np.random.default_rng(0)

    def gap(first, second, y):
        return paired_test(fl.brier_score(first, y) - fl.brier_score(second, y), 0, pairs=10)

    def play(questions):
        truth = rng.uniform(0.3, 0.7, questions)
        return truth, truth + rng.choice([-0.2, 0.2], questions), (rng.random(questions) < truth) * 1.0

    # A short run whose gap and variance are the true ones: each forecast with outcomes in exact proportion.
    short = gap(np.full(20, 0.5), np.repeat([0.3, 0.7], 10), np.tile([0.0, 1.0], 10))
    assert short.difference == approx(-0.04)
    separated = [gap(*play(20 + short.more_questions)).separated for _ in range(500)]
    assert np.mean(separated) == approx(0.8, abs=0.08)


def test_level_forecasters_cannot_be_separated():
    pair = fl.compare_forecasters(table_of({"A": [0.7, 0.1], "B": [0.9, 0.3]}, [1, 0]), "A", "B")
    assert (pair.difference, pair.p_value, pair.more_questions) == (0, 1, None)


def test_one_question_separates_nobody():
    pair = fl.compare_forecasters(table_of({"A": [1], "B": [0]}, [1]), "A", "B")
    assert (pair.difference, pair.separated, pair.high) == (-1, False, np.inf)


@pytest.mark.parametrize(("other", "message"), [("Z", "got 'Z'"), ("A", "A twice"), ("B", "no question in common")])
def test_impossible_comparisons_are_refused(other, message):
    with pytest.raises(fl.InputError, match=message):
        fl.compare_forecasters(table_of({"A": [0.5, None], "B": [None, 0.6]}, [1, 1]), "A", other)
