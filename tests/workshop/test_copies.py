"""Rooms that last: how long they stay, and bringing one back from its copy."""

import gzip
import json
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from copy import deepcopy

import pytest

from forecastlab import InputError
from forecastlab.scenes.tours import TOURS
from forecastlab.scenes.tours.in_class import guess_pack, new_own_crowd, positions
from forecastlab.ui.tour import step_of
from forecastlab.workshop import copies, credentials
from forecastlab.workshop.packs import Pack, own_questions, own_quiz, puzzle_pack, quiz_pack, range_lesson_pack
from forecastlab.workshop.queries import MAX_DEALT_ROUNDS, NoSuchRoom, Refused
from forecastlab.workshop.reveal import RangeReveal, work_out
from forecastlab.workshop.rooms import Rooms
from forecastlab.workshop.views import OF_RANGES, RANGES
from tests.workshop.test_migration import released_store
from tests.workshop.test_rounds import GUESS
from tests.workshop.test_store import DAY, token

LESSONS = {GUESS.activity: [1]}


@pytest.fixture
def elsewhere(tmp_path, clock):
    other = Rooms(tmp_path / "elsewhere.sqlite", clock)
    yield other
    other.database.close()


@pytest.fixture
def room(rooms):
    """One with every kind of round, at every stage."""
    code, key = rooms.open("Łódź <b>", Pack(RANGES, []), "opener", "30 minutes")
    for number, name in enumerate(["Red", "Blue"]):
        rooms.join(code, token(number), name)
    packs = [puzzle_pack(2), quiz_pack(2), own_questions("Rain?"), GUESS, own_quiz("How many? 7 cats")]
    for number, pack in enumerate(packs, 2):
        rooms.start(code, key, number, pack)
    for number, value in enumerate([(1, 2.5), 0.3, 0.9, 0.5, 40, (3, 9)], 1):
        rooms.answer(code, token(0), number, {1: value})
    for number in (1, 2, 4, 6):
        rooms.set_open(code, key, number, False)
    rooms.set_outcomes(code, key, 4, {1: 1})
    rooms.reveal(code, key, 1, 1)
    rooms.reveal(code, key, 2, 3)
    rooms.discuss(code, key, 6)
    rooms.answer(code, token(0), 6, {1: (5, 8)})
    return code, key


def restore(rooms, file, key, by_hand=False):
    return rooms.restore(file, key, "opener", LESSONS, by_hand)


def unpacked(file):
    return json.loads(gzip.decompress(file))


def packed(room):
    return gzip.compress(json.dumps(room).encode())


def test_a_copy_brings_back_everything_and_phones_carry_on(rooms, room, elsewhere):
    code, key = room
    rooms.add_simulated(code, key, 2)
    assert restore(elsewhere, rooms.copy(*room), key) == code
    assert elsewhere.copy(*room) == rooms.copy(*room)
    assert [each[:5] for each in elsewhere.room(code).rounds] == [each[:5] for each in rooms.room(code).rounds]
    for number in range(1, 7):
        assert elsewhere.entry(code, token(0), number) == rooms.entry(code, token(0), number)
    assert elsewhere.closed_round(*room, 1).export().equals(rooms.closed_round(*room, 1).export())
    assert elsewhere.first_answers(code, 6).to_numpy().tolist() == [[1, 3, 9]]
    elsewhere.answer(code, token(1), 3, {2: 0.6})
    with pytest.raises(Refused, match="already has that name"):
        elsewhere.join(code, "token-of-a-stranger", "Red")


def test_a_copy_holds_neither_the_key_nor_a_token(rooms, room):
    text = gzip.decompress(rooms.copy(*room)).decode()
    assert "Red" in text and room[1] not in text and token(0) not in text


def test_only_the_key_restores_a_room(rooms, room, elsewhere):
    (code, key), file, own_key = room, rooms.copy(*room), credentials.new_key()
    for wrong in ("", code, token(0), key[:-1], unpacked(file)["key_hash"], own_key):
        with pytest.raises(Refused, match="not this room's key"):
            restore(elsewhere, file, wrong, by_hand=True)
    with pytest.raises(Refused, match="not this room's key"):  # or everyone would hold its key
        restore(elsewhere, packed(unpacked(file) | {"key_hash": credentials.digest("", code)}), "")
    # A file rewritten for another key gets that key's code, where none of the class's phones will come.
    rewritten = packed(unpacked(file) | {"key_hash": credentials.digest(own_key, code)})
    assert restore(elsewhere, rewritten, own_key) != code
    with pytest.raises(NoSuchRoom):
        elsewhere.room(code)
    assert restore(elsewhere, file, credentials.grouped(key).lower()) == code


def test_a_copy_never_overwrites_the_room(rooms, room):
    file = rooms.copy(*room)
    rooms.answer(room[0], token(1), 3, {1: 0.2})
    assert restore(rooms, file, room[1], by_hand=True) == room[0]
    assert rooms.entry(room[0], token(1), 3).answers == {1: 0.2}


@pytest.mark.parametrize("fate", ["deleted", "expired"])
def test_an_erased_room_comes_back_only_by_hand(rooms, room, clock, fate):
    file = rooms.copy(*room)
    if fate == "deleted":
        rooms.delete(*room)
    else:
        clock.now += 30 * DAY
    with pytest.raises(Refused, match="deleted, or has expired"):
        restore(rooms, file, room[1])
    assert rooms.room(restore(rooms, file, room[1], by_hand=True)).title == "Łódź <b>"


def test_at_another_address_people_take_their_entry_back_by_name_once(rooms, room, elsewhere):
    code = restore(elsewhere, rooms.copy(*room), room[1], by_hand=True)
    elsewhere.join(code, token("new"), "red")
    assert elsewhere.entry(code, token("new"), 3) == ("Red", {1: 0.9}, [])
    elsewhere.answer(code, token(1), 3, {1: 0.5})
    for name in ("Red", "Blue"):
        with pytest.raises(Refused, match="already has that name"):
            elsewhere.join(code, "token-of-a-stranger", name)


def test_a_room_of_format_2_comes_back_under_a_new_code(tmp_path, elsewhere, clock):
    old = Rooms(released_store(tmp_path / "old.sqlite", "store_version_2.sql"), clock)
    with closing(old.database):
        file = old.copy("WWWW5555", "W" * 24)
        assert old.restore(file, "W" * 24, "opener", {"calibration": [1]}, True) == "WWWW5555"
    code = elsewhere.restore(file, "W" * 24, "opener", {"calibration": [1]}, False)
    elsewhere.join(code, token(1), "Red")
    assert elsewhere.entry(code, token(1), 2).answers == {1: 61}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not delete an open file")
def test_a_store_deleted_under_the_server_is_begun_again(rooms, room, store_path, clock):
    file, before = rooms.copy(*room), rooms.room(room[0])
    shutil.rmtree(store_path.parent)
    with pytest.raises(NoSuchRoom):
        rooms.answer(room[0], token(1), 3, {1: 0.5})
    restore(rooms, file, room[1])
    rooms.answer(room[0], token(1), 3, {1: 0.6})
    with closing(sqlite3.connect(store_path)) as on_disk:
        assert on_disk.execute("SELECT count(*) FROM answers WHERE value = 0.6").fetchone() == (1,)
    assert rooms.room(room[0]).round.revision > before.revision


@pytest.mark.slow
def test_every_lesson_can_be_restored(rooms, elsewhere):
    code, key = rooms.open("Class", range_lesson_pack(), "opener")
    lessons = {name: positions(name) for name in TOURS}
    steps = [(lesson, each) for lesson in lessons for each in lessons[lesson]]
    for number, (name, at) in enumerate(steps, 2):
        rooms.start(code, key, number, guess_pack(name, at, step_of(name, at) if at else new_own_crowd()))
    rooms.add_simulated(code, key, 20)
    elsewhere.restore(rooms.copy(code, key), key, "opener", lessons, False)
    assert elsewhere.copy(code, key) == rooms.copy(code, key)


@pytest.mark.slow
def test_the_fullest_room_is_within_the_limits_of_a_file(rooms, elsewhere):
    code, key = rooms.open("Class", puzzle_pack(200), "opener")
    rooms.add_simulated(code, key, 500)
    rooms.set_open(code, key, 1, False)
    rooms.discuss(code, key, 1)
    for number in range(MAX_DEALT_ROUNDS):
        rooms.start(code, key, number + 2, Pack(RANGES, []))
    restore(elsewhere, file := rooms.copy(code, key), key)
    assert elsewhere.copy(code, key) == file


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"", "not a saved room"),
        (b"forecaster,question\n", "not a saved room"),
        (gzip.compress(b'{"format": 1, "rounds": [')[:-4], "not a saved room"),
        (gzip.compress(b"[" * 5000), "not a saved room"),
        (packed([1]), "not a saved room"),
        (packed({"format": 2}), "newer forecastlab"),
        (gzip.compress(b" " * (copies.MOST_MEGABYTES * 2**20 + 1), 1), "more than a room holds"),
        (gzip.compress(b"[]," * copies.MOST_VALUES, 1), "more than a room holds"),
    ],
    ids=range(8),
)
def test_what_is_no_room_gets_a_message(elsewhere, file, message):
    with pytest.raises(InputError, match=message):
        restore(elsewhere, file, "key", by_hand=True)


def test_a_file_is_held_to_the_limits_of_a_room(rooms, room, elsewhere):
    whole = unpacked(rooms.copy(*room))
    crowd = [{"name": f"P{n}", "token_hash": None, "unclaimed": 0} for n in range(501)]
    for change, message in (
        ({"people": crowd}, "up to 500 participants"),
        ({"people": whole["people"] * 2}, "damaged"),
        ({"rounds": whole["rounds"] + [whole["rounds"][1]] * 100}, "up to 200 questions"),
        ({"rounds": whole["rounds"] + [whole["rounds"][0]] * 6}, "up to 6 rounds"),
        ({"rounds": whole["rounds"] + [whole["rounds"][4]] * 300}, "damaged"),
    ):
        with pytest.raises(InputError, match=message):
            restore(elsewhere, packed(whole | change), room[1])
    with pytest.raises(NoSuchRoom):
        elsewhere.room(room[0])


def places(value, path=()):
    yield path
    for step in value if isinstance(value, dict) else range(min(len(value), 6)) if isinstance(value, list) else ():
        yield from places(value[step], (*path, step))


@pytest.mark.slow
def test_a_file_with_any_one_value_spoilt_is_refused_or_gives_a_room_that_works(rooms, room, monkeypatch):
    (code, key), whole, refused = room, unpacked(rooms.copy(*room)), 0
    monkeypatch.setattr("forecastlab.workshop.queries.count_opening", lambda *_: None)
    monkeypatch.setattr(credentials, "code_of", lambda _: code)
    rooms.delete(*room)
    for count, (*path, last) in enumerate(list(places(whole))[1:]):
        for wrong in (None, -1, 1e300, "%9999d", [[]], {}, 2.0, True)[count % 2 :: 2]:
            spoilt = inner = deepcopy(whole)
            for step in path:
                inner = inner[step]
            inner[last] = wrong
            try:
                restore(rooms, packed(spoilt), key, by_hand=True)
            except InputError as error:
                assert "room store" not in str(error)
                refused += 1
                continue
            for each in rooms.room(code).rounds:
                if each.step and (results := rooms.results(code, each.number)):
                    (RangeReveal if each.activity in OF_RANGES else work_out)(results)
            rooms.add_simulated(code, key, 1)
            rooms.delete(*room)
    assert refused > 500


def is_there(rooms, code):
    with suppress(NoSuchRoom):
        return bool(rooms.room(code))
    return False


@pytest.mark.parametrize("use", ["join", "answer", "show", "renew"])
def test_a_room_stays_30_days_from_its_last_use(rooms, clock, use):
    code, key = rooms.open("Class", puzzle_pack(1), "opener")
    rooms.join(code, token(0), "Red")
    clock.now += 29 * DAY
    arguments = {"join": (token(1), "Blue"), "answer": (token(0), 1, {1: 0.5}), "show": (key, 1), "renew": (key,)}
    getattr(rooms, use)(code, *arguments[use])
    clock.now += 30 * DAY - 1
    assert is_there(rooms, code)
    clock.now += 1
    assert not is_there(rooms, code)


@pytest.mark.parametrize(("outcomes", "days"), [({}, 365), ({1: 1}, 365), ({1: 1, 2: 0}, 30)])
def test_a_room_stays_a_year_while_outcomes_are_awaited(rooms, clock, outcomes, days):
    code, key = rooms.open("Class", own_questions("Rain?\nSnow?"), "opener")
    rooms.set_open(code, key, 1, False)
    rooms.set_outcomes(code, key, 1, outcomes)
    clock.now += days * DAY - 1
    assert is_there(rooms, code)
    clock.now += 1
    assert not is_there(rooms, code)
