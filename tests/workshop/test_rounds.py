"""Several rounds in one room, a lesson's guesses, and the plans that order them."""

import re
import threading
from pathlib import Path

import numpy as np
import pytest

from forecastlab import InputError
from forecastlab.ui.room import news
from forecastlab.ui.room.activities import title
from forecastlab.workshop.packs import Pack, Question, own_questions, own_quiz, puzzle_pack, quiz_pack
from forecastlab.workshop.plans import PLANS, REHEARSAL
from forecastlab.workshop.queries import Refused
from forecastlab.workshop.rehearsal import simulated_round
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.sureness import tally
from forecastlab.workshop.views import RANGES

RED, BLUE = "token-of-the-red-team", "token-of-the-blue-team"
GUESS = Pack(
    "a lesson",
    [Question("Rank?", 116, None, "Luck.", {"scale": {"low": 1, "high": 300, "step": 1, "format": "%d"}})],
    1,
)


@pytest.fixture
def room(rooms):
    code, key = rooms.open("Class", puzzle_pack(2), "opener")
    rooms.join(code, RED, "Red")
    return code, key


def test_one_entry_answers_each_round_apart_even_one_that_is_not_on_show(rooms, room):
    code, key = room
    rooms.start(code, key, 2, quiz_pack(2))
    rooms.answer(code, RED, 2, {1: 0.9})
    rooms.answer(code, RED, 1, {1: 0.2, 2: 0.3})
    assert [rooms.entry(code, RED, number).answers for number in (1, 2)] == [{1: 0.2, 2: 0.3}, {1: 0.9}]
    assert rooms.attendance(code, key)[0].answered == 1
    rooms.show(code, key, 1)
    assert rooms.attendance(code, key)[0].answered == 2
    rooms.set_open(code, key, 1, False)
    rooms.reveal(code, key, 1, 1)
    with pytest.raises(Refused, match="hidden until the reveal"):
        rooms.results(code, 2)


def test_starting_a_round_twice_starts_it_once(rooms, room):
    for text in ("Rain?", "Snow?"):
        rooms.start(*room, 2, own_questions(text))
    assert (len(rooms.room(room[0]).rounds), rooms.questions(room[0], 2)[0].text) == (2, "Rain?")


@pytest.mark.parametrize("number", [0, -1, 3])
def test_a_round_that_is_not_there_is_refused(rooms, room, number):
    with pytest.raises(InputError, match="round's number"):
        rooms.show(*room, number)
    with pytest.raises(InputError, match="round's number"):
        rooms.answer(room[0], RED, number, {1: 0.5})


def test_a_room_holds_200_questions_in_all_and_lessons_besides(rooms, room):
    rooms.start(*room, 2, GUESS)
    with pytest.raises(Refused, match="up to 200 questions in all, and this one has 2"):
        rooms.start(*room, 3, quiz_pack(199))
    rooms.start(*room, 3, quiz_pack(198))
    rooms.start(*room, 4, GUESS._replace(position=2))
    assert rooms.room(room[0]).current == 4


def test_a_guess_is_on_its_own_scale_and_its_truth_comes_a_step_after_the_guesses(rooms, room):
    code, key = room
    rooms.start(code, key, 2, GUESS)
    with pytest.raises(InputError, match="from 1 to 300"):
        rooms.answer(code, RED, 2, {1: 0.5})
    rooms.answer(code, RED, 2, {1: 40})
    rooms.reveal(code, key, 2, 1)
    assert rooms.guesses(code, 2) == ([40], 0, None, "")
    with pytest.raises(Refused, match="closed"):
        rooms.answer(code, RED, 2, {1: 116})
    assert rooms.results(code, 2) is None
    rooms.reveal(code, key, 2, 2)
    assert rooms.guesses(code, 2) == ([40], 0, 116, "Luck.")


def test_simulated_people_give_answers_that_a_phone_could():
    rng = np.random.default_rng(0)
    guesses = simulated_round(GUESS.questions, 500, rng)
    assert set(guesses.ravel()) <= set(range(1, 301))
    questions = quiz_pack(200).questions
    answers = simulated_round(questions, 20, rng)
    assert set((10 * answers).round(9).ravel()) <= set(range(11))
    played = tally(answers.ravel(), [each.outcome for each in questions] * 20)
    assert 0.5 < played.right / played.answers < 0.85


def test_a_change_in_another_process_wakes_each_phone_that_has_not_seen_it(rooms, room, store_path, clock):
    code, key = room
    other, behind, up_to_date = Rooms(store_path, clock), threading.Event(), threading.Event()
    drawn = rooms.room(code)
    other.set_open(code, key, 1, False)
    news.listen(rooms, rooms.room(code), "up to date", up_to_date.set)
    news.listen(rooms, drawn, "behind", behind.set)
    assert behind.wait(30)
    assert not up_to_date.is_set()
    other.delete(code, key)
    assert up_to_date.wait(30)
    other.database.close()


@pytest.mark.parametrize("plan", [name for name in PLANS if name != REHEARSAL])
def test_the_manual_gives_each_plan_in_its_order_and_its_time(plan):
    manual = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    section = manual.split(f"### {plan}\n")[1].split("\n#")[0]
    slots = re.findall(r"^\| (\d+)–(\d+) \| (.*)", section, re.MULTILINE)
    assert re.findall(r"\*\*(.*?)\*\*", "".join(what for _, _, what in slots)) == list(map(title, PLANS[plan]))
    assert ["0", *(end for _, end, _ in slots)] == [*(start for start, _, _ in slots), plan.split()[0]]


def test_each_phone_has_its_own_ranges_before_and_after_and_so_has_a_latecomer(rooms, room):
    code, key = room
    for number in (2, 3):
        rooms.start(code, key, number, Pack(RANGES, []))
    rooms.join(code, BLUE, "Blue")
    red, blue = ([each.text for n in (2, 3) for each in rooms.entry(code, who, n).dealt] for who in (RED, BLUE))
    assert (len(set(red)), len(set(blue)), rooms.questions(code, 2)) == (20, 20, [])
    assert len(set(red) & set(blue)) < 10
    assert {tuple(each.form) for each in rooms.entry(code, RED, 2).dealt} == {("unit",)}
    rooms.answer(code, BLUE, 3, {10: (1, 2)})
    rooms.set_open(code, key, 3, False)
    rooms.reveal(code, key, 3, 1)
    assert rooms.results(code, 3).sheet[["forecaster", "text", "high"]].to_numpy().tolist() == [["Blue", blue[-1], 2]]


@pytest.mark.parametrize(("bad", "message"), [((9, 3), "low, 9, is above"), (("a", 3), "two numbers"), (0.5, "two")])
def test_a_range_is_a_low_and_a_high(rooms, room, bad, message):
    rooms.start(*room, 2, Pack(RANGES, []))
    with pytest.raises(InputError, match=message):
        rooms.answer(room[0], RED, 2, {1: bad})


def test_a_discussion_shows_first_answers_without_names_and_keeps_them(rooms, room):
    code, key = room
    rooms.join(code, BLUE, "Blue")
    rooms.answer(code, RED, 1, {1: 0.9, 2: 0.5})
    rooms.answer(code, BLUE, 1, {1: 0.2})
    with pytest.raises(Refused, match="closed round"):
        rooms.discuss(code, key, 1)
    rooms.set_open(code, key, 1, False)
    assert rooms.first_answers(code, 1).empty
    rooms.discuss(code, key, 1)
    rooms.answer(code, RED, 1, {1: 0.4})
    rooms.discuss(code, key, 1)
    assert rooms.first_answers(code, 1).to_numpy().tolist() == [[1, 0.2, 0.2], [1, 0.9, 0.9], [2, 0.5, 0.5]]
    assert [each.answered for each in rooms.attendance(code, key)] == [1, 0]
    rooms.remove(code, key, rooms.attendance(code, key)[0].id)
    assert rooms.first_answers(code, 1)["low"].tolist() == [0.2]


def test_a_lessons_step_can_be_reopened_until_its_answer_is_shown(rooms, room):
    code, key = room
    rooms.start(code, key, 2, GUESS)
    rooms.reveal(code, key, 2, 1)
    rooms.set_open(code, key, 2, True)
    rooms.answer(code, RED, 2, {1: 40})
    for step in (2, 1):
        rooms.reveal(code, key, 2, step)
        with pytest.raises(Refused, match="cannot be reopened"):
            rooms.set_open(code, key, 2, True)


@pytest.mark.parametrize(("pack", "outcome"), [(own_questions("Rain?"), "1"), (own_quiz("Rain? yes"), "")])
def test_a_closed_round_can_be_downloaded_without_its_secrets(rooms, room, pack, outcome):
    code, key = room
    rooms.start(code, key, 2, pack)
    rooms.answer(code, RED, 2, {1: 0.25})
    with pytest.raises(Refused, match="Close the round"):
        rooms.closed_round(code, key, 2)
    rooms.set_open(code, key, 2, False)
    if outcome:
        rooms.set_outcomes(code, key, 2, {1: 1})
    assert rooms.closed_round(code, key, 2).export().to_csv(index=False).split()[1:] == [f"Red,Q1,Rain?,0.25,{outcome}"]


@pytest.mark.parametrize("pack", [Pack(RANGES, []), own_quiz("How many? 7"), puzzle_pack(1)])
def test_a_closed_round_that_nobody_joined_is_an_empty_download(rooms, pack):
    room = rooms.open("Class", pack, "opener")
    rooms.set_open(*room, 1, False)
    assert rooms.closed_round(*room, 1).export().empty


@pytest.mark.parametrize(
    ("line", "text", "truth", "unit"),
    [
        ("1. How high is Everest? 8,849 m", "How high is Everest?", 8849, "m"),
        ("People in Wales\t3.1 Million", "People in Wales", 3_100_000, ""),
        ("Is it 5? Or what? | 2,5 kg.", "Is it 5? Or what?", 2.5, "kg"),
        ("How cold? −40°C", "How cold?", -40, "°C"),
        ("What share? 0,125", "What share?", 0.125, ""),
        ("How far? 384 400 km", "How far?", 384_400, "km"),
        ("How many? 7 millionaires", "How many?", 7, "millionaires"),
    ],
)
def test_a_pasted_number_is_read_as_written(line, text, truth, unit):
    (question,) = own_quiz(line).questions
    assert (question.text, question.truth, question.form) == (text, truth, {"unit": unit})


@pytest.mark.parametrize(
    "line",
    [
        "Rain?",
        "Rain? Yes, I think",
        "Rain yes",
        "Far? 5 or 6",
        "Far? 1,2,3",
        "Far? " + "9" * 30,
        "A | yes | why",
        "Far? 5k",
    ],
)
def test_a_line_whose_answer_cannot_be_read_is_refused(line):
    with pytest.raises(InputError, match="Question 2 needs its answer"):
        own_quiz(f"Snow? no\n\n{line}")


def test_a_pasted_quiz_makes_a_round_of_each_kind_and_shows_no_answer(rooms, room):
    code, key = room
    rooms.start(code, key, 2, own_quiz("How high? 8849 m\nIs it cold? YES\nIs it near | false"))
    assert rooms.room(code).current == 2
    sides = {"sides": ["Yes", "No"]}
    assert rooms.questions(code, 2) == [("Is it cold?", sides), ("Is it near", sides)]
    assert rooms.questions(code, 3) == [("How high?", {"unit": "m"})]
