import plotly.graph_objects as go
import pytest

from tests.pages.harness import checked, figures, findings, numbers, open_page, press, words


def test_it_opens_on_your_own_entry_and_a_perfect_one_ties_with_the_most_accurate():
    assert "with 150 rivals more accurate" in words(open_page("tournament"))
    page = press(open_page("tournament"), "What if you know every true chance?")
    assert numbers("You come #", page) == numbers("the most accurate is #", page) == [32]


def test_a_link_with_settings_and_no_view_opens_the_paradox():
    page = open_page("tournament", seed="1")
    assert numbers("The typical winner ranks only # of # in ability", page) == pytest.approx([115, 300], abs=3)
    assert "the most accurate contestant takes none of the wins" in words(page)
    assert "300 made-up people play 100 questions" in words(page)


def test_presets_give_the_papers_figures():
    page = open_page("tournament", view="Who wins?")
    medians = {
        "The best is close": 67,
        "Nobody is close": 38,
        "Everyone is poor": 28,
        "Errors of any size": 120,
        "All too high": 51,
        "Half high, half low": 78,
        "Poor, half high, half low": 15,
    }
    for preset, median in medians.items():
        checked(page.pills(key="preset").set_value(preset).run())
        assert numbers(" # of 300 in ability", page) == pytest.approx([median], abs=3)
    checked(page.pills(key="preset").set_value("Who makes the top ten").run())
    assert numbers("of the top-ten places, and the best 30 together take #%", page) == pytest.approx([6.5], abs=1)


def test_equal_contestants_are_not_said_to_be_ranked():
    assert "Everyone is equally able" in words(open_page("tournament", error_range="0"))
    assert "300 of your rivals tie" in words(open_page("tournament", view="One tournament", error_range="0"))


def test_running_it_again_plays_another_tournament_whose_luck_explains_the_win():
    winners = set()
    for seed in "012":
        page = open_page("tournament", {"details": True}, view="One tournament", seed=seed)
        winners.update(numbers("the winner ranks #", page))
        rivals = page.dataframe[-1].value
        best, winner = rivals.iloc[0], rivals.iloc[rivals["place"].argmin()]
        assert best["luck"] - winner["luck"] > winner["error"] - best["error"] > 0
    assert len(winners) == 3


@pytest.mark.parametrize(
    ("query", "pattern", "expected", "error"),
    [
        ({"view": "Why", "drift": "0"}, "best shooter, who ranks #", [1], 0),
        ({"view": "Second season"}, "top 30, #% make it again. Their typical place is #", [23, 62], 1),
        ({"view": "Second season"}, "#% of them are in the abler half", [94], 1),
        ({"view": "Second season"}, "Typically the winner is #", [120], 8),
        (
            {"view": "Luck"},
            "The mean is # and the standard deviation is #",
            [16.75, 1.85],
            0,
        ),
        (
            {"view": "Head to head"},
            "15 in #% of tournaments. It beats an error of 20 in #%, and 20 beats 25 in #%",
            [78, 92, 76],
            1,
        ),
        ({"view": "Coin flips"}, "forecaster #% of the time. They tie #%", [13.6, 4.8], 0),
        ({"view": "Coin flips", "guess": "20"}, "The guesser averages #, give or take #", [29, 2], 0),
        ({"view": "Ways out"}, "crowd” does best. At best the typical winner ranks #", [4], 1),
        ({"view": "Ways out", "shared_error": "90"}, "ranks # in ability. By the usual Brier score, #", [43, 54], 6),
        (
            {"view": "Exaggerating"},
            "pays: they win #% of tournaments when honest, and #%",
            [0, 1.3],
            0.2,
        ),
        # At 1,000 questions the median winner ranks 27, just inside the best 30.
        ({"view": "Planner", "goal": "50"}, "It takes about # questions", [900], 100),
    ],
)
def test_each_view_states_its_known_result(query, pattern, expected, error):
    assert numbers(pattern, open_page("tournament", **query)) == pytest.approx(expected, abs=error)


def test_findings_follow_the_result():
    poor_field = {"best_error": "30", "contestants": "10", "questions": "500"}
    assert "Exaggerating hurts" in words(open_page("tournament", view="Exaggerating", **poor_field))


def test_the_planner_says_when_the_goal_is_out_of_reach():
    page = open_page("tournament", view="Planner", contestants="10", best_error="0", error_range="1")
    assert "Even 10,000 questions are too few" in words(page)
    assert numbers("the chance there is #%", page)[0] < 80
    assert "no number of questions finds the best" in words(open_page("tournament", view="Planner", error_range="0"))


@pytest.mark.parametrize(("view", "limit"), [("Who wins?", 3_000_000), ("One tournament", 3_000_000)])
def test_sizes_past_the_limit_are_refused_by_name(view, limit):
    page = open_page("tournament", view=view, contestants="1000", questions="10000")
    assert numbers("contestants × questions can be at most #", page) == [limit]
    assert not page.get("plotly_chart")


@pytest.mark.slow
@pytest.mark.parametrize(("questions", "note"), [("1000", "Five ways"), ("1710", "only 1,000 of the 1,710 questions")])
def test_ways_out_takes_the_sizes_that_other_views_suggest(questions, note):
    page = open_page("tournament", view="Ways out", questions=questions)
    assert note in words(page)
    assert figures(page) and not page.error


@pytest.mark.parametrize("view", ["Who wins?", "Second season", "Ways out", "Planner"])
def test_no_view_ranks_equals_by_ability(view):
    ((headline, *_),) = findings(open_page("tournament", view=view, best_error="10", error_range="0", contestants="20"))
    assert headline.startswith("Everyone is equally able")


@pytest.mark.parametrize(("contestants", "questions"), [(40, 1234), (41, 7), (997, 1)])
def test_any_whole_number_of_contestants_and_questions(contestants, questions):
    page = open_page("tournament", contestants=str(contestants), questions=str(questions))
    assert numbers("# made-up people play # question", page) == [contestants, questions]
    bars = go.Figure(figures(page)[0]).data[0]
    assert len(bars.hovertext) <= 30
    assert bars.hovertext[-1].split(":")[0].endswith(f" {contestants}")


def test_the_planners_answer_meets_its_goal_in_who_wins():
    page = press(open_page("tournament", view="Planner", contestants="40", goal="60"), "See who wins")
    assert numbers("the best 4 together take #%", page) == pytest.approx([60], abs=4)


def test_winners_drop_in_one_by_one():
    assert findings(open_page("tournament", played="1"))[0][0].startswith("The first winner ranks")
    assert "In 12 tournaments" in words(open_page("tournament", played="12"))
