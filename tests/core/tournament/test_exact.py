import numpy as np
import pytest

import forecastlab as fl
from forecastlab.core.tournament import (
    ERROR_MODELS,
    Field,
    all_fifty,
    all_fifty_winning_score,
    one_tournament,
    perfect_luck,
    prospects,
)
from forecastlab.core.tournament.exact import ScoreDistribution


def test_a_perfect_forecasters_luck():
    luck = perfect_luck()
    assert [luck.chances.sum(), luck.mean, luck.sd] == pytest.approx([1, 16.75, 1.848], abs=5e-4)


def test_luck_on_two_questions_by_hand():
    luck = perfect_luck(2)  # True probabilities 0.05 and 0.55.
    possible = luck.chances > 1e-12
    assert luck.scores[possible] == pytest.approx([0.205, 0.305, 1.105, 1.205])
    assert luck.chances[possible] == pytest.approx([0.95 * 0.55, 0.95 * 0.45, 0.05 * 0.55, 0.05 * 0.45])
    assert luck.quantile(0.9) == pytest.approx(0.305)


@pytest.mark.parametrize(("error", "mean", "sd"), [(0.1, 26, 1), (0.2, 29, 2), (0, 25, 0)])
def test_all_fifty_totals(error, mean, sd):
    totals = all_fifty(error).totals
    assert [totals.mean, totals.sd] == pytest.approx([mean, sd], abs=1e-9)


@pytest.mark.parametrize(
    ("error", "questions", "beats", "ties"),
    [(0.1, 100, 0.136, 0.048), (0, 100, 0, 1), (0.1, 1, 0.5, 0), (0.5, 4, 1 / 16, 4 / 16), (0.3, 20, 0.058, 0.074)],
)
def test_all_fifty_against_a_perfect_forecaster(error, questions, beats, ties):
    guesser = all_fifty(error, questions)
    assert [guesser.beats_perfect, guesser.ties_perfect] == pytest.approx([beats, ties], abs=5e-4)


def test_the_winning_all_fifty_score_is_near_the_papers_23():
    errors = Field().rms_error
    right = np.random.default_rng(0).binomial(100, 0.5, (4_000, 300))
    simulated = (right * (0.5 - errors) ** 2 + (100 - right) * (0.5 + errors) ** 2).min(axis=1).mean()
    assert all_fifty_winning_score() == pytest.approx(simulated, abs=0.03)
    assert round(all_fifty_winning_score()) == 23
    assert all_fifty_winning_score(Field(contestants=1, questions=5_000, min_error=0.1)) == pytest.approx(1_300)


def test_all_fifty_refuses_forecasts_outside_0_and_1():
    with pytest.raises(fl.InputError, match=r"from 0 to 0\.5; got 0\.51"):
        all_fifty(0.51)


@pytest.mark.parametrize("error_model", ERROR_MODELS)
def test_error_costs_questions_times_its_square_before_the_cut_off(error_model):
    field = Field(max_error=0.025, error_model=error_model)
    assert prospects(field).behind == pytest.approx(100 * field.rms_error**2, rel=1e-4)


@pytest.mark.parametrize("error_model", ERROR_MODELS)
def test_prospects_match_played_tournaments(error_model):
    field = Field(contestants=4, questions=15, min_error=0.1, max_error=0.5, error_model=error_model, shared_error=0.5)
    played = [one_tournament(field, seed) for seed in range(2_000)]
    behind, expected = np.array([one.score - one.perfect_score for one in played]), prospects(field)
    assert (np.abs(behind.mean(axis=0) - expected.behind) < 4 * expected.spread / np.sqrt(2_000)).all()
    assert behind.std(axis=0) == pytest.approx(expected.spread, rel=0.06)


def test_a_histogram_pools_as_few_neighbours_as_keep_to_its_bars():
    die = ScoreDistribution(np.arange(1.0, 7), np.full(6, 1 / 6))
    assert die.histogram(6).scores.tolist() == [1, 2, 3, 4, 5, 6]
    for most in (3, 5):
        assert die.histogram(most).scores.tolist() == [1.5, 3.5, 5.5]
        assert die.histogram(most).chances == pytest.approx([1 / 3] * 3)


def test_in_a_split_field_every_other_contestant_is_too_low():
    field = Field(contestants=6, min_error=0.01, max_error=0.02, error_model="split")
    errors = field.draw_errors(np.random.default_rng(0))
    assert np.sign(errors).mean(axis=1).tolist() == [1, -1, 1, -1, 1, -1]
