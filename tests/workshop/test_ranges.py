"""Range questions against outside figures, their score, and what is said of them."""

import itertools
import random
import re
from collections import Counter

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecastlab as fl
from forecastlab.scenes.workshop import quiz_ranges
from forecastlab.workshop.range_questions import range_lesson, range_round, shelves
from forecastlab.workshop.ranges import checked_range, crowd_ranges, hits, hits_change, range_points
from tests.benchmarks.verdicts.quiz import changes_shown, ranges_faulted
from tests.workshop.atlas import crow_flies

EVERY = [each for shelf in shelves().values() for each in shelf]


def table(*rows):
    return pd.DataFrame(rows, columns=["forecaster", "question", "low", "high", "truth"])


def played(held_by_person):
    return table(
        *((who, n, 10, 40, 20 if n < held else 80) for who, held in enumerate(held_by_person) for n in range(10))
    )


def test_there_are_over_a_thousand_distinct_questions_in_four_topics_each_with_a_source():
    assert len({each.text for each in EVERY}) == len(EVERY) > 3000
    assert {each.topic for each in EVERY} == {"Places", "Materials", "Measures", "Numbers"}
    assert all(each.source and each.unit and each.truth > 0.05 for each in EVERY)


def test_every_distance_agrees_with_another_formula():
    asked = [(re.fullmatch(r"How far is it from (.+) to (.+), as the crow flies\?", each.text), each) for each in EVERY]
    errors = [each.truth / crow_flies(*match.groups()) - 1 for match, each in asked if match]
    assert len(errors) > 2500
    assert np.abs(errors).max() < 0.01


@pytest.mark.parametrize(
    ("words", "truth"),
    [
        ("from London to New York", 5570),
        ("shortest day of the year in London", 7 + 50 / 60),
        ("shortest day of the year in Sydney", 9 + 54 / 60),
        ("10 cm on each side weigh, if it were solid gold", 19.3),
        ("water (H₂O) is hydrogen", 112),
        ("feet are there in a mile", 5280),
        ("acres are there in a square mile", 640),
        ("US gallons are there in a barrel", 42),
        ("days are there in a billion seconds", 11_574),
        ("5% a year. How many live there after 100", 131_501),
        ("10% of what is in it each day. What is left after 20", 1216),
        ("half 20 times", 104.9),
        ("teams of 5 can be picked from 20", 15_504),
        ("can 10 books", 3_628_800),
        ("collect all 50?", 225),
    ],
)
def test_answers_agree_with_well_known_figures(words, truth):
    assert [each.truth for each in EVERY if words in each.text] == [pytest.approx(truth, rel=0.005)]


@given(st.integers(0, 10**9))
def test_two_rounds_and_the_lesson_repeat_nothing_and_a_form_holds_no_answer(seed):
    chance = random.Random(seed)
    first = range_round(chance)
    lesson = range_lesson(chance, [each.text for each in first])
    second = range_round(chance, asked=[each.text for each in first + lesson])
    assert len({each.text for each in first + lesson + second}) == 23
    assert Counter(each.topic for each in second) == {"Places": 4, "Materials": 3, "Numbers": 2, "Measures": 1}
    assert all(each.form == {"unit": each.unit} for each in first)
    low, high = lesson[-1].form["start"]
    assert 5 * low < lesson[-1].truth < high / 5


def test_points_are_alike_in_every_unit_and_an_honest_range_beats_a_vast_or_a_bold_one():
    assert range_points([1, 1e9], [4, 4e9], [8, 8e9]) == pytest.approx([22, 22], abs=0.001)
    truths = np.geomspace(100, 10_000, 2001)
    low, high = np.quantile(truths, [0.05, 0.95])
    rivals = [(0, 1e15), (1, 1e6), (low / 1.3, high * 1.3), (low * 1.3, high / 1.3), (1000, 1000), (-5, high)]
    assert all(range_points(low, high, truths).mean() < range_points(*ends, truths).mean() for ends in rivals)


@pytest.mark.parametrize("answer", [None, 5, [1], ["1", 2], [True, 2], [1, np.nan], [1, 1e16], [3, 2]])
def test_only_two_numbers_in_order_are_a_range(answer):
    with pytest.raises(fl.InputError, match=r"two numbers|Your low, 3, is above your high, 2"):
        checked_range(answer)


def test_a_truth_on_an_end_is_held_and_the_crowd_takes_the_median_of_each_end():
    ranges = table(("a", "q", 1, 8, 8), ("b", "q", 2, 4, 8), ("c", "q", 16, 1e9, 8))
    assert hits(ranges)._replace(points=0) == (3, 1, 0, 1, 1)
    assert crowd_ranges(ranges)[["low", "high"]].to_numpy().tolist() == [[2, 8]]


@given(st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10)), min_size=1, max_size=6))
def test_the_paired_test_counts_every_way_of_flipping_the_signs(people):
    before, after = np.array(people).T
    totals = np.array(list(itertools.product([1, -1], repeat=len(people)))) @ (after - before)
    change = hits_change(played([*before, 0]), played(after))
    assert change.p_value == pytest.approx((abs(totals) >= abs(totals[0])).mean())
    assert (change.people, change.before.held, change.after.held) == (len(people), sum(before), sum(after))


def test_one_round_shows_the_usual_fault_and_twenty_seldom_invent_one():
    assert ranges_faulted(0.46, rounds=1) >= 0.7
    assert 0 < ranges_faulted(0.9, rounds=20) <= 0.05


@pytest.mark.slow
def test_a_class_of_25_sees_a_real_rise_and_seldom_a_false_one():
    assert changes_shown(0.46, 0.62, people=25, trials=400) >= 0.9
    assert changes_shown(0.46, 0.46, people=25, trials=400) <= 0.05


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (
            [4] * 6,
            [7] * 6,
            "40% of the time. Now it is 70%. Among the 6 participants who played both, that rise is more",
        ),
        (
            [7] * 6,
            [4] * 6,
            "that fall is more than luck. Points, which also count against a wide range, went from 8.0 to 14.0",
        ),
        ([4] * 3, [9] * 3, "so far 25% of the time, so no change is shown"),
    ],
)
def test_a_change_is_claimed_only_beyond_luck(before, after, words):
    change = hits_change(played(before), played(after))
    assert words in " ".join(quiz_ranges.class_change(change))
    assert go.Figure(quiz_ranges.change_chart(change)).data[0].y == (before[0] / 10, after[0] / 10)


@pytest.mark.parametrize(
    ("held", "words"),
    [([5], "too narrow"), ([6], "luck could explain"), ([10] * 2, "luck could"), ([10] * 6, "too wide")],
)
def test_the_verdict_says_which_way_ranges_err(held, words):
    assert words in quiz_ranges.own_verdict(played(held)).headline


def test_the_chart_puts_ranges_against_their_truths():
    many = go.Figure(quiz_ranges.ranges_chart(table(("a", "q", 50, 400, 100), ("b", "r", 2, 4, 8))))
    assert [trace.name for trace in many.data] == ["Held it: 1", "Missed: 1"]
    assert [list(trace.x[:2]) for trace in many.data] == [pytest.approx(x, abs=0.001) for x in ([-1, 2], [-2, -1])]
    one = table(("a", "q", 1950, 1970, 1969), ("b", "q", 1900, 1960, 1969))
    assert go.Figure(quiz_ranges.ranges_chart(one)).layout.shapes[0].x0 == 1969
