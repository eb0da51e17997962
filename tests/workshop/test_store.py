import multiprocessing
import sqlite3
import stat
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from types import ModuleType

import pytest

from forecastlab.workshop.database import StoreError, default_path
from forecastlab.workshop.packs import own_questions, puzzle_pack
from forecastlab.workshop.queries import NoSuchRoom, Refused
from forecastlab.workshop.rooms import Rooms

DAY = 86_400


def token(number):
    return f"token-of-participant-{number}"


def answers_of(number):
    return {question: (number * question % 101) / 100 for question in range(1, 6)}


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir())


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_the_file_is_in_the_users_data_folder_unless_moved(monkeypatch, tmp_path):
    monkeypatch.delenv("FORECASTLAB_ROOMS", raising=False)
    assert default_path().parts[-2:] == ("forecastlab", "rooms.sqlite")
    monkeypatch.setenv("FORECASTLAB_ROOMS", str(tmp_path / "moved.db"))
    assert default_path() == tmp_path / "moved.db"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_the_file_and_its_log_are_private(rooms, store_path):
    rooms.open("Class", puzzle_pack(1), "opener")
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in store_path.parent.iterdir()}
    assert modes == dict.fromkeys(["rooms.sqlite", "rooms.sqlite-wal", "rooms.sqlite-shm"], 0o600)


def test_a_newer_store_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "new.sqlite"
    run_sql(path, "CREATE TABLE future (x); PRAGMA user_version = 4")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"has format 4.*Upgrade"):
        Rooms(path)
    assert path.read_bytes() == before


def test_an_unusable_file_gets_a_message_without_its_path(tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to be taken for one" * 9)
    for path in (tmp_path / "notes", tmp_path / "notes" / "rooms.sqlite", tmp_path):
        with pytest.raises(StoreError, match="cannot be used") as refusal:
            Rooms(path)
        assert str(tmp_path) not in str(refusal.value)


def test_a_damaged_page_is_named(tmp_path):
    path = tmp_path / "rooms.sqlite"
    rooms = Rooms(path)
    code, _ = rooms.open("Class", puzzle_pack(1), "opener")
    rooms.database.close()
    whole = path.read_bytes()
    path.write_bytes(whole[:4096] + b"\xff" * (len(whole) - 4096))
    with pytest.raises(StoreError, match="malformed"):
        rooms = Rooms(path)
        rooms.join(code, token(1), "Ada")
    rooms.database.close()


def test_deleting_leaves_no_trace_on_disk(rooms, store_path):
    kept, gone = (
        rooms.open(f"{fate} title", own_questions(f"{fate} question?"), "opener") for fate in ("kept", "gone")
    )
    for number in range(150):
        rooms.join(kept[0], token(number), f"kept {number}")
        rooms.join(gone[0], token(number), f"gone {number}")
    rooms.join(kept[0], token("rude"), "A rude name")
    rooms.remove(*kept, rooms.attendance(*kept)[-1].id)
    assert b"A rude name" not in on_disk(store_path)
    rooms.delete(*gone)
    assert b"gone " not in on_disk(store_path)
    assert b"kept 149" in on_disk(store_path)


def test_deleting_during_a_backup_stalls_nobody_and_is_finished_after_it(rooms, store_path):
    code, key = rooms.open("Class", puzzle_pack(1), "opener")
    rooms.join(code, token(1), "A rude name")
    with closing(sqlite3.connect(store_path, isolation_level=None)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM participants").fetchall()
        rooms.remove(code, key, 1)
        assert rooms.attendance(code, key) == []
        assert b"A rude name" in on_disk(store_path)
    rooms.room(code)
    assert b"A rude name" not in on_disk(store_path)


def test_a_store_that_cannot_be_written_still_hides_expired_rooms_and_shows_live_ones(rooms, clock):
    old, _ = rooms.open("Old", puzzle_pack(1), "opener")
    clock.now += 29 * DAY
    new, _ = rooms.open("New", puzzle_pack(1), "opener")
    clock.now += DAY
    with rooms.database.transaction() as db:
        db.execute("PRAGMA query_only = ON")
    assert rooms.room(new).title == "New"
    with pytest.raises(NoSuchRoom):
        rooms.room(old)


def test_rooms_expire_after_30_days_whether_or_not_anyone_asks_for_them(rooms, store_path, clock):
    old, _ = rooms.open("Old title", puzzle_pack(1), "opener")
    clock.now += 30 * DAY - 1
    new, _ = rooms.open("New title", puzzle_pack(1), "opener")
    assert rooms.room(old).title == "Old title"
    clock.now += 1
    assert rooms.room(new).title == "New title"
    assert b"Old title" not in on_disk(store_path)
    with pytest.raises(NoSuchRoom):
        rooms.room(old)


def all_at_once(work, numbers):
    start = threading.Barrier(len(numbers))

    def together(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(len(numbers)) as pool:
        return list(pool.map(together, numbers))


def serve_fifty(path, code, first):
    rooms = Rooms(path)

    def take_part(number):
        rooms.join(code, token(number), f"Seat {number}")
        for question, probability in answers_of(number).items():
            rooms.answer(code, token(number), 1, {question: probability})

    with closing(rooms.database):
        all_at_once(take_part, range(first, first + 50))


@pytest.mark.slow
def test_200_participants_on_four_processes_lose_no_answer(rooms, store_path, monkeypatch):
    # AppTest leaves its script as __main__, which each new process would run.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    code, _ = rooms.open("Class", puzzle_pack(5), "opener")
    with ProcessPoolExecutor(4, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(serve_fifty, [store_path] * 4, [code] * 4, range(0, 200, 50)))
    assert [rooms.entry(code, token(number), 1).answers for number in range(200)] == list(map(answers_of, range(200)))


def test_servers_that_start_together_share_one_new_store(tmp_path):
    def open_a_room(path):
        rooms = Rooms(path)
        with closing(rooms.database):
            return rooms.room(rooms.open("Class", own_questions("Rain?"), "opener")[0]).title

    for attempt in range(20):
        assert all_at_once(open_a_room, [tmp_path / f"{attempt}.sqlite"] * 4) == ["Class"] * 4


@pytest.mark.slow
def test_an_answer_racing_the_close_is_counted_or_refused(rooms, store_path, clock):
    code, key = rooms.open("Class", puzzle_pack(200), "opener")
    for number in range(20):
        rooms.join(code, token(number), f"Seat {number}")
    under_way, closed = threading.Event(), threading.Event()

    def act(number):
        server = Rooms(store_path, clock)
        with closing(server.database):
            if number == 20:
                under_way.wait()
                rooms.set_open(code, key, 1, False)
                closed.set()
                rooms.reveal(code, key, 1, 1)
                return rooms.results(code, 1).answers
            for question in range(1, 201):
                if question == 200:
                    closed.wait(60)  # or the answers may all win the race
                try:
                    (server if number % 2 else rooms).answer(code, token(number), 1, {question: 0.5})
                except Refused:
                    return question - 1
                under_way.set()
            return 200

    *confirmed, revealed = all_at_once(act, range(21))
    assert 0 < sum(confirmed) < 20 * 200
    assert [(revealed["forecaster"] == f"Seat {number}").sum() for number in range(20)] == confirmed
