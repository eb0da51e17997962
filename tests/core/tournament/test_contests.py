import numpy as np
import pytest

import forecastlab as fl
from forecastlab.core.tournament import Field, head_to_head, one_tournament
from forecastlab.core.tournament.contests import question_by_question


@pytest.mark.parametrize(("better", "worse", "share"), [(0.10, 0.15, 0.78), (0.20, 0.25, 0.76), (0.10, 0.20, 0.92)])
def test_head_to_head(better, worse, share):
    duels = head_to_head(tournaments=40_000)
    row, column = np.searchsorted(duels.rms_error, [better - 1e-9, worse - 1e-9])
    assert duels.beats.share[row, column] == pytest.approx(share, abs=0.012)
    assert duels.beats.share + duels.beats.share.T == pytest.approx(np.ones((7, 7)))


def test_luck_averages_out_and_the_rest_is_as_defined():
    field = Field(contestants=3, min_error=0.02, max_error=0.05)
    played = [one_tournament(field, seed) for seed in range(1_000)]
    assert played[0].irreducible == pytest.approx(16.75)
    assert played[0].error == pytest.approx([0.04, 0.09, 0.16])
    assert np.mean([one.luck for one in played]) == pytest.approx(0, abs=0.2)


def test_the_lowest_score_wins_and_equal_scores_share_a_place():
    played = one_tournament()
    assert played.winners.tolist() == [played.score.argmin()]
    assert played.score[0] == pytest.approx(played.perfect_score)
    assert one_tournament(Field(contestants=4, max_error=0)).place.tolist() == [1, 1, 1, 1]


def test_a_tournament_question_by_question_ends_as_it_does_in_one_go():
    field = Field(contestants=40, questions=57)
    stages = question_by_question(field, 3, range(1, 58))
    assert stages[57].score == pytest.approx(one_tournament(field, 3).score)
    assert stages[20].score == pytest.approx(one_tournament(field, 3, asked=20).score)
    # No question costs less than 0 or more than 1.
    steps = np.diff([each.score for each in stages.values()], axis=0)
    assert -1e-9 < steps.min() < steps.max() < 1 + 1e-9


def test_an_entrant_is_scored_by_hand_on_the_same_questions():
    game = fl.tournament.one_tournament(fl.tournament.Field(contestants=5, questions=10), seed=3)
    truth, outcomes, signs = game.questions
    assert set(signs) == {-1, 1}
    assert game.enter(0)[0] == pytest.approx(game.perfect_score)
    believed = (truth + 0.04 * signs).clip(0, 1)
    said = believed**2 / (believed**2 + (1 - believed) ** 2)  # doubled log odds
    total, place = game.enter(0.04, boldness=2)
    assert total == pytest.approx(((said - outcomes) ** 2).sum())
    assert place == 1 + sum(rival < total for rival in game.score)


def test_a_second_season_in_the_papers_field_and_among_equals():
    again = fl.tournament.second_season()
    assert (again.next_place <= 30).mean() == pytest.approx(0.23, abs=0.01)
    assert (again.ability_rank <= 150).mean() == pytest.approx(0.94, abs=0.01)
    equals = fl.tournament.second_season(fl.tournament.Field(20, 50, 0.2, 0.2, "uniform"), top=5, pairs=2020)
    assert equals.next_place.shape == (2020, 5)
    assert equals.next_place.mean() == pytest.approx(10.5, abs=0.6)
