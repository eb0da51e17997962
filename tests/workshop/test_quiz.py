"""The quiz's questions, against the source tables read in another way."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pandas as pd
import periodictable
import plotly.data
import pytest
from hypothesis import given
from hypothesis import strategies as st

import forecastlab as fl
from forecastlab.export.spreadsheet import to_csv
from forecastlab.workshop.packs import quiz_pack
from forecastlab.workshop.quiz import LEVELS, comparisons, quiz_round
from forecastlab.workshop.record import LAST_SEED, read_record
from forecastlab.workshop.topics import CITIES, SPELLINGS, TOPICS
from tests.workshop.atlas import crow_flies, positions

BY_TITLE = {topic.title: topic for topic in TOPICS}
IN_SOURCE = {ours: theirs for theirs, ours in SPELLINGS.items()}
# The words that ask for the larger figure, and the least margin: a difference, or a factor.
ASKING = {
    "Population": (r"Did (.+) have more people than (.+) in 2007\?", 0, 1.7),
    "Distances": (r"Is (.+) further from London than (.+) is\?", 0, 1.07),
    "Income": (r"Was (.+) richer per person than (.+) in 2007\?", 0, 2.5),
    "Cities": (r"Is (.+) further north than (.+)\?", 1.48, 0),
    "Atoms": (r"Is an atom of (.+) heavier than one of (.+)\?", 0, 1.12),
    "Metals": (r"Is (.+) denser than (.+)\?", 0, 1.12),
}


def source_table(title):
    if title == "Cities":
        return {city: north for city, (north, _) in positions().items()}
    if title == "Distances":
        return {city: crow_flies("London", city) for city in positions()}
    if title in ("Atoms", "Metals"):
        return {each.name: each.mass if title == "Atoms" else each.density for each in periodictable.elements}
    column = {"Population": "pop", "Income": "gdpPercap"}[title]
    return plotly.data.gapminder(year=2007).set_index("country")[column].to_dict()


def figure_in(fact):
    number = float(re.search(r"\d[\d,.]*", fact)[0].replace(",", ""))
    return number * next((by for word, by in (("million", 1e6), ("billion", 1e9), ("south", -1)) if word in fact), 1)


def every_question(topic):
    return [pair for level in LEVELS for pair in comparisons(topic, level)]


@pytest.mark.parametrize("title", BY_TITLE)
def test_every_question_agrees_with_its_source_table(title):
    source, (asking, difference, factor) = source_table(title), ASKING[title]
    pairs = every_question(BY_TITLE[title])
    assert len(pairs) > 100
    for pair in [*pairs, *(each.swapped() for each in pairs)]:
        names = [name.removeprefix("the ") for name in re.fullmatch(asking, pair.claim).groups()]
        first, second = (source[IN_SOURCE.get(name, name)] for name in names)
        assert [side.lower() for side in pair.sides] == [name.lower() for name in names]
        assert pair.outcome == (first > second)
        assert abs(first - second) >= difference
        assert not factor or max(first, second) / min(first, second) >= factor
        shown = list(map(figure_in, pair.facts))
        assert shown == pytest.approx(
            [first, second], rel=0.01, abs={"Population": 50_000, "Distances": 7}.get(title, 0.07)
        )
        assert pair.outcome == (shown[0] > shown[1])
        assert shown[0] != shown[1]


def test_there_are_thousands_of_distinct_questions_and_every_city_is_found():
    distinct = {(topic.title, frozenset(pair.names)) for topic in TOPICS for pair in every_question(topic)}
    assert len(distinct) == sum(len(every_question(topic)) for topic in TOPICS) > 6_000
    assert len(BY_TITLE["Cities"].figures()) == len(CITIES)


def test_no_pair_is_one_that_later_editions_of_gapminder_reverse():
    path = Path(__file__).parents[3] / "shared" / "reference" / "quiz_reversed_pairs.csv"
    if not path.exists():
        pytest.skip("the list of reversed pairs is not part of the checkout")
    reversed_pairs = {(topic, frozenset(names)) for topic, *names in pd.read_csv(path).to_numpy()}
    assert ("population", frozenset(["Angola", "Netherlands"])) in reversed_pairs
    asked = {(topic.title.lower(), frozenset(pair.names)) for topic in TOPICS for pair in every_question(topic)}
    assert not asked & reversed_pairs


def test_a_few_figures_agree_with_an_atlas_and_a_handbook():
    known = {("Cities", "Sydney"): -33.87, ("Cities", "London"): 51.51, ("Atoms", "gold"): 196.97}
    known |= {("Metals", "iron"): 7.87, ("Population", "Germany"): 82.3e6, ("Distances", "New York"): 5570}
    for (title, name), figure in known.items():
        assert BY_TITLE[title].figures()[name] == pytest.approx(figure, rel=0.005)


@given(st.integers(0, LAST_SEED))
def test_a_round_mixes_topics_and_levels_and_names_nothing_twice(seed):
    chosen = quiz_round(random.Random(seed))
    assert len({name for pair in chosen for name in pair.names}) == 20
    assert Counter(pair.topic for pair in chosen) == {topic: topic.turns for topic in TOPICS}
    distances = [pair.topic.distance(*pair.figures) for pair in chosen]
    assert all(sum(low <= each < high for each in distances) in (3, 4) for low, high in LEVELS.values())


def test_neither_the_first_side_nor_the_alphabet_gives_the_answer_away():
    chosen = [pair for seed in range(100) for pair in quiz_round(random.Random(seed))]
    for hits in (sum(pair.outcome for pair in chosen), sum(pair.names[0] < pair.names[1] for pair in chosen)):
        assert abs(hits - 500) < 50  # three standard errors


def test_a_challenge_keeps_its_questions():
    """Links hold only the seed, so a change here changes what every shared challenge asks."""
    assert [pair.names for pair in quiz_round(random.Random(7))[:3]] == [
        ("sulfur", "aluminium"),
        ("Amsterdam", "Helsinki"),
        ("Norway", "Bolivia"),
    ]


def test_a_rooms_second_quiz_repeats_nothing_either_way_round():
    first = quiz_pack(100, chance=random.Random(0)).questions
    second = quiz_pack(100, {each.text for each in first}, random.Random(0)).questions
    assert len({(each.form["prompt"], *sorted(each.form["sides"])) for each in (*first, *second)}) == 200


def stored(answers, version=2, ranges=()):
    return json.dumps({"version": version, "round": 5, "answers": answers, "ranges": ranges})


def test_a_record_is_a_table_that_reads_back_and_counts_a_repeated_question_twice():
    table = read_record(stored([[1, "Cities", "=A or B?", 30, 0], [2, "Cities", "=A or B?", 100, 0]])).table()
    again = fl.read_forecasts(to_csv(table.forecasts))
    assert again.forecasts["probability"].tolist() == [0.3, 1]
    assert fl.leaderboard(again)["brier"].tolist() == pytest.approx([(0.09 + 1) / 2])
    assert again.forecasts["question"].tolist() == ["=A or B?", "=A or B? (2)"]


def test_a_record_of_version_1_opens_whole():
    record = read_record('{"version":1,"round":5,"answers":[[4,"Life expectancy","A?",70,1],[5,"Atoms","B?",50,0]]}')
    assert record.answers.to_numpy().tolist() == [[4, "Life expectancy", "A?", 70, 1], [5, "Atoms", "B?", 50, 0]]
    assert (record.round, len(record.ranges)) == (5, 0)


ROW = [1, "Cities", "A?", 70, 1]


@pytest.mark.parametrize(
    "text",
    [
        *("", "null", "[1]", '{"version": 1}', stored([], "1"), stored({}), stored([[1]]), stored([None])),
        *(stored([ROW, None]), stored([[1, "", None, 70, 1]]), stored([[1, "", "", 101, 0]])),
        *(stored([], ranges=[row]) for row in (None, ROW, [1, "", "", [9, 2], 5, ""], [1, "", "", [2, 9], None, ""])),
    ],
)
def test_a_damaged_record_gets_a_message(text):
    with pytest.raises(fl.InputError, match="damaged"):
        read_record(text)


def test_a_later_record_is_refused():
    with pytest.raises(fl.InputError, match=r"has format 3.*upgrade"):
        read_record(stored([], 3))
