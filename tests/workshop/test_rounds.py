"""Several rounds in one room, a lesson's guesses, and the plans that order them."""

import re
import threading
from pathlib import Path

import numpy as np
import pytest

from forecastlab import InputError
from forecastlab.ui.room import news
from forecastlab.ui.room.activities import title
from forecastlab.workshop.packs import Pack, Question, own_questions, puzzle_pack, quiz_pack
from forecastlab.workshop.plans import PLANS, REHEARSAL
from forecastlab.workshop.queries import Refused
from forecastlab.workshop.rehearsal import simulated_round
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.sureness import tally

RED = "token-of-the-red-team"
GUESS = Pack("a lesson", [Question("Rank?", 116, None, "Luck.", {"scale": {"low": 1, "high": 300, "step": 1}})], 1)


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
    slots = re.findall(r"^\| (\d+)–(\d+) \| (?:\*\*(.*?)\*\*)?", section, re.MULTILINE)
    assert [name for _, _, name in slots if name] == list(map(title, PLANS[plan]))
    assert ["0", *(end for _, end, _ in slots)] == [*(start for start, _, _ in slots), plan.split()[0]]
