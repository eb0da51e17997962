import pytest

import forecastlab as fl
from forecastlab.core.tournament import Field, plan_questions


@pytest.mark.parametrize("goal", [0.2, 0.5, 0.95])
def test_the_planned_size_meets_the_goal_in_fresh_tournaments(goal):
    plan = plan_questions(Field(contestants=100), goal)
    assert plan.low <= plan.questions <= plan.high
    chance = fl.simulate_tournament(100, plan.questions, seed=1).win_share[:10].sum()
    assert chance == pytest.approx(goal, abs=0.025)


def test_a_goal_out_of_reach_has_no_answer():
    plan = plan_questions(goal=0.9, max_questions=300)
    assert (plan.questions, plan.low, plan.high) == (None, None, None)
    assert plan.trials["questions"].tolist() == [10, 20, 40, 80, 160, 300]


def test_a_goal_already_met_needs_the_fewest_questions():
    assert plan_questions(Field(contestants=2, min_error=0.3, max_error=1), goal=0.3).questions == 10


def test_progress_rises_to_one():
    reports = []
    plan_questions(Field(contestants=20), tournaments=400, progress=reports.append)
    assert reports == sorted(reports)
    assert 0 < reports[0] < reports[-1] == 1


def test_certainty_cannot_be_planned_for():
    with pytest.raises(fl.InputError, match=r"goal must .* to 0\.99; got 1"):
        plan_questions(goal=1)
