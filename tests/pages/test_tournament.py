import re

import pytest

from forecastlab.ui.tournament.winners import default_ranks, sentences
from tests.pages.harness import checked, open_page, words

VIEWS = [
    "Who wins?",
    "One tournament",
    "Why",
    "Luck",
    "Head to head",
    "Coin flips",
    "Ways out",
    "Exaggerating",
    "Planner",
]
SMALL = {"contestants": "20", "questions": "30"}


def numbers(pattern, page):
    """The numbers that stand in the page's words where the pattern has a #."""
    found = re.search(re.escape(pattern).replace(r"\#", r"(\d[\d,]*(?:\.\d+)?)"), words(page))
    assert found, words(page)
    return [float(number.replace(",", "")) for number in found.groups()]


def test_it_opens_on_the_paradox():
    page = open_page("tournament")
    assert numbers("The typical winner ranks # of # in ability", page) == pytest.approx([115, 300], abs=3)
    assert "the most accurate contestant takes none of the wins" in words(page)
    assert sentences(default_ranks())[0] in words(page)


def test_presets_give_the_papers_figures():
    page = open_page("tournament")
    medians = {"5–35": 67, "10–40": 38, "15–45": 28, "Uniform": 120, "One-sided": 51, "Split": 78, "Split, 15–45": 15}
    for preset, median in medians.items():
        checked(page.pills(key="preset").set_value(preset).run())
        assert numbers("The typical winner ranks #", page) == pytest.approx([median], abs=3)
    checked(page.pills(key="preset").set_value("Top ten").run())
    assert numbers("of the top-ten places, and the best 30 together take #%", page) == pytest.approx([6.5], abs=1)


def test_equal_contestants_are_not_said_to_be_ranked():
    assert "Everyone is equally able" in words(open_page("tournament", error_range="0"))
    assert "300 of the 300 contestants tie" in words(open_page("tournament", view="One tournament", error_range="0"))


def test_running_it_again_plays_another_tournament_whose_luck_explains_the_win():
    page, winners = open_page("tournament", view="One tournament"), set()
    for _ in range(3):
        winners.update(numbers("The winner ranks #", page))
        error, luck = numbers("errors cost # more, and the winner's luck was # better", page)
        assert luck > error
        checked(page.button[0].click().run())
    assert len(winners) == 3


@pytest.mark.parametrize(
    ("query", "pattern", "expected", "error"),
    [
        # Before the cut-off, 100σ² − 2 × 8.2σ is lowest at σ = 0.082, which is rank 83.
        ({"view": "Why"}, "the best score belongs to ability rank #", [83], 10),
        (
            {"view": "Luck"},
            "The mean is # and the standard deviation, the typical distance from it, is #",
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
        ({"view": "Ways out"}, "“Closest to the crowd” does best: the typical winner ranks #", [4], 1),
        ({"view": "Ways out"}, "shared, “Log score” does best: the typical winner ranks #", [43], 5),
        (
            {"view": "Exaggerating"},
            "pays: the most accurate contestant wins #% of tournaments when honest, and #%",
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
    assert "nobody's lucky day beats" in words(open_page("tournament", view="Why", **poor_field))
    assert "Exaggerating hurts" in words(open_page("tournament", view="Exaggerating", **poor_field))


def test_the_planner_says_when_the_goal_is_out_of_reach():
    page = open_page("tournament", view="Planner", contestants="10", best_error="0", error_range="1")
    assert "Even 10,000 questions are too few" in words(page)
    assert numbers("the chance there is #%", page)[0] < 80
    assert "no number of questions finds the best" in words(open_page("tournament", view="Planner", error_range="0"))


@pytest.mark.parametrize(
    ("view", "limit"),
    [("Who wins?", 3_000_000), ("One tournament", 3_000_000), ("Ways out", 150_000), ("Exaggerating", 500_000)],
)
def test_sizes_past_the_limit_are_refused_by_name(view, limit):
    page = open_page("tournament", view=view, contestants="1000", questions="10000")
    assert numbers("contestants × questions can be at most #", page) == [limit]
    assert not page.get("plotly_chart")


@pytest.mark.parametrize("view", VIEWS)
def test_the_code_shown_runs(view):
    page = open_page("tournament", {"details": True}, view=view, **SMALL)
    assert len(page.dataframe[0].value) > 1
    exec(page.code[0].value, {})
