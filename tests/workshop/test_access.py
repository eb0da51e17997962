"""Each rule on who may see and do what in a room."""

import inspect
import math
import pickle
import struct

import numpy as np
import pytest

from forecastlab import InputError
from forecastlab.workshop import credentials
from forecastlab.workshop.packs import Pack, Question, own_questions, puzzle_pack, quiz_pack
from forecastlab.workshop.queries import NoSuchRoom, Refused
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import PUZZLES, QUIZ

RED, BLUE = "token-of-the-red-team", "token-of-the-blue-team"
FACILITATOR_ACTIONS = {
    "attendance": (),
    "add_simulated": (3,),
    "remove": (1,),
    "start": (2, own_questions("Hail?")),
    "show": (1,),
    "set_open": (1, False),
    "outcomes": (1,),
    "set_outcomes": (1, {1: 1}),
    "reveal": (1, 1),
    "delete": (),
    "renew": (),
    "copy": (),
    "discuss": (1,),
    "closed_round": (1,),
}


def filled(rooms, questions):
    code, key = rooms.open("Class", questions, "opener")
    for token, name, p in ((RED, "Red", 0.37), (BLUE, "Blue", 0.81)):
        rooms.join(code, token, name)
        rooms.answer(code, token, 1, {1: p})
    return code, key


@pytest.fixture
def room(rooms):
    return filled(rooms, puzzle_pack(30))


@pytest.fixture
def own_room(rooms):
    return filled(rooms, own_questions("Rain?\nSnow?"))


def contents(rooms):
    with rooms.database.transaction() as db:
        return list(db.iterdump())


@pytest.mark.parametrize("action", FACILITATOR_ACTIONS)
def test_only_the_rooms_own_key_works(rooms, room, own_room, action):
    (code, key), (_, other_key) = room, own_room
    before = contents(rooms)
    for wrong in ("", code, RED, other_key, key[:-1], credentials.digest(key, code)):
        with pytest.raises(Refused, match="Only the room's facilitator"):
            getattr(rooms, action)(code, wrong, *FACILITATOR_ACTIONS[action])
    assert contents(rooms) == before


def test_rooms_cannot_be_listed_and_no_keyed_action_goes_untested():
    public = {name: inspect.signature(method).parameters for name, method in vars(Rooms).items() if name[0] != "_"}
    assert [name for name, parameters in public.items() if "code" not in parameters] == ["open", "restore"]
    assert {name for name, parameters in public.items() if "key" in parameters} == {
        *FACILITATOR_ACTIONS,
        "is_key",
        "restore",
    }


def test_codes_are_too_many_to_guess_and_must_match_in_full(rooms, room):
    code, key = room
    assert len(code) * math.log2(len(set(credentials.ALPHABET))) > 38
    assert len(key) * math.log2(len(set(credentials.ALPHABET))) > 112
    for near in ("", "%", code[:-1], code[:-1] + "_", "' OR 1 --"):
        with pytest.raises(NoSuchRoom):
            rooms.room(near)


def test_a_key_works_as_written_down(rooms, room):
    code, key = room
    assert rooms.is_key(code, f" {credentials.grouped(key).lower()}\n")


def test_keys_and_tokens_are_stored_only_as_hashes(rooms, room, store_path):
    stored = b"".join(file.read_bytes() for file in store_path.parent.iterdir())
    assert room[0].encode() in stored
    assert not any(secret.encode() in stored for secret in (room[1], RED, BLUE))


def test_nobody_can_answer_as_someone_else(rooms, room, own_room):
    code, key = room
    rooms.join(own_room[0], "a-token-for-another-room", "Green")
    rooms.add_simulated(code, key, 1)
    for stranger in ("Red", "1", "", key, credentials.digest(RED, code), "a-token-for-another-room"):
        assert rooms.entry(code, stranger, 1) is None
        with pytest.raises(Refused, match="no entry"):
            rooms.answer(code, stranger, 1, {1: 0.0})
    assert rooms.entry(code, RED, 1).answers == {1: 0.37}


@pytest.mark.parametrize("name", ["Red", " rED ", "R\u200bed", "Ｒｅｄ"])
def test_a_name_cannot_be_taken_twice(rooms, room, name):
    with pytest.raises(InputError, match="already has that name"):
        rooms.join(room[0], "token-of-a-newcomer", name)


@pytest.mark.parametrize("name", ["", " \u200b", "x" * 25, "simulated 4"])
def test_bad_names_are_refused(rooms, room, name):
    with pytest.raises(InputError, match=r"from 1 to 24 characters|kept for simulated"):
        rooms.join(room[0], "token-of-a-newcomer", name)


def test_a_guessable_token_cannot_join(rooms, room):
    with pytest.raises(InputError, match="at least 16"):
        rooms.join(room[0], "", "Green")


def test_joining_again_returns_to_the_same_entry(rooms, room):
    rooms.join(room[0], RED, "Another name")
    assert [(person.name, person.answered) for person in rooms.attendance(*room)] == [("Red", 1), ("Blue", 1)]


@pytest.mark.parametrize("activity", [PUZZLES, QUIZ, "a lesson"])
def test_nothing_secret_can_be_had_before_the_reveal(rooms, activity):
    question = Question("Heads?", 0.4321, 1, "The solution")
    code, key = filled(rooms, Pack(activity, [question], 1 if activity == "a lesson" else None))
    for is_open in (True, False):
        rooms.set_open(code, key, 1, is_open)
        for look in (rooms.results, rooms.guesses):
            with pytest.raises(Refused, match=r"hidden until the reveal|Only a step"):
                look(code, 1)
        with pytest.raises(Refused, match="Only your own questions"):
            rooms.outcomes(code, key, 1)
        seen = pickle.dumps([rooms.room(code), rooms.entry(code, RED, 1), rooms.attendance(code, key)])
        assert [struct.pack(">d", number) in seen for number in (0.37, 0.81, 0.4321)] == [True, False, False]
        assert rooms.questions(code, 1) == [("Heads?", {})]


def test_a_quiz_question_shows_a_phone_its_sides_and_no_figure(rooms):
    code, _ = rooms.open("Class", quiz_pack(200), "opener")
    for text, form in rooms.questions(code, 1):
        assert set(form) == {"prompt", "sides"}
        assert not any(map(str.isdigit, f"{text} {form}".replace("2007", "")))


def test_a_closed_round_takes_no_answer_until_it_is_reopened(rooms, room):
    code, key = room
    rooms.set_open(code, key, 1, False)
    with pytest.raises(Refused, match="closed"):
        rooms.answer(code, RED, 1, {1: 0.9})
    rooms.join(code, "token-of-a-latecomer", "Green")
    with pytest.raises(Refused, match="closed"):
        rooms.answer(code, "token-of-a-latecomer", 1, {1: 0.9})
    rooms.set_open(code, key, 1, True)
    rooms.answer(code, RED, 1, {1: None, 2: 0.0})
    assert rooms.entry(code, RED, 1).answers == {2: 0.0}


def test_answering_and_knowing_the_outcomes_never_overlap(rooms, own_room):
    code, key = own_room
    for action, argument in ((rooms.reveal, 1), (rooms.set_outcomes, {1: 1})):
        with pytest.raises(Refused, match="Close the round first"):
            action(code, key, 1, argument)
    rooms.set_open(code, key, 1, False)
    rooms.set_outcomes(code, key, 1, {1: 1})
    rooms.reveal(code, key, 1, 1)
    with pytest.raises(Refused, match="cannot be reopened"):
        rooms.set_open(code, key, 1, True)


def test_outcomes_of_puzzles_are_drawn_once_from_their_probabilities(rooms):
    code, key = filled(rooms, Pack(PUZZLES, [Question(str(n), 0.9 if n % 2 else 0.1) for n in range(200)]))
    rooms.set_open(code, key, 1, False)
    with pytest.raises(Refused, match="Only your own questions"):
        rooms.set_outcomes(code, key, 1, {1: 1})
    rooms.reveal(code, key, 1, 1)
    drawn = rooms.results(code, 1).questions["outcome"].tolist()
    assert 0 < np.sum(np.array(drawn) != np.arange(200) % 2) < 50  # 20 upsets on average; outside once in a billion
    for step in (2, 1):
        rooms.reveal(code, key, 1, step)
    assert rooms.results(code, 1).questions["outcome"].tolist() == drawn


def test_a_reveal_always_has_something_to_score(rooms, own_room):
    code, key = own_room
    rooms.set_open(code, key, 1, False)
    rooms.set_outcomes(code, key, 1, {2: 1})
    with pytest.raises(Refused, match="at least one answer"):
        rooms.reveal(code, key, 1, 1)
    rooms.set_outcomes(code, key, 1, {1: 0})
    rooms.reveal(code, key, 1, 1)
    with pytest.raises(Refused, match="at least one answer"):
        rooms.set_outcomes(code, key, 1, {1: None})
    before = rooms.room(code).round.revision
    rooms.set_outcomes(code, key, 1, {1: 1})
    assert (rooms.outcomes(code, key, 1), rooms.room(code).round.revision) == ([1, 1], before + 1)


def test_a_facilitator_removes_entries_from_their_own_room_only(rooms, room, own_room):
    red = rooms.attendance(*room)[0].id
    rooms.remove(*own_room, red)
    assert rooms.entry(room[0], RED, 1).name == "Red"
    rooms.remove(*room, red)
    assert rooms.entry(room[0], RED, 1) is None
    assert rooms.entry(own_room[0], RED, 1).name == "Red"


@pytest.mark.parametrize("bad", [{0: 0.5}, {31: 0.5}, {"3": 0.5}, {3: 1.01}, {3: -0.01}, {3: math.nan}, {3: "0.5"}])
def test_a_bad_answer_spoils_its_whole_batch(rooms, room, bad):
    with pytest.raises(InputError, match="must be"):
        rooms.answer(room[0], RED, 1, {1: 0.99} | bad)
    assert rooms.entry(room[0], RED, 1).answers == {1: 0.37}


def test_a_room_holds_500(rooms, room):
    rooms.add_simulated(*room, 497)
    with pytest.raises(Refused, match="up to 500"):
        rooms.add_simulated(*room, 2)
    rooms.join(room[0], "token-of-the-last-one-in", "Last")
    with pytest.raises(Refused, match="up to 500"):
        rooms.join(room[0], "token-of-a-latecomer", "Late")
    assert len({person.name for person in rooms.attendance(*room)}) == 500


def test_rooms_an_hour_are_limited_for_each_browser_and_in_all(rooms, clock):
    questions = own_questions("Rain?")
    for _ in range(20):
        rooms.delete(*rooms.open("Class", questions, "eager"))
    with pytest.raises(Refused, match="up to 20 rooms an hour"):
        rooms.open("Class", questions, "eager")
    for opener in range(180):
        rooms.open("Class", questions, str(opener))
    with pytest.raises(Refused, match="up to 200 rooms an hour"):
        rooms.open("Class", questions, "new")
    clock.now += 3600
    assert rooms.room(rooms.open("Later", questions, "eager")[0]).title == "Later"
