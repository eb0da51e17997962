import numpy as np
import pytest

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
