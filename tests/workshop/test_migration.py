"""Stores that forecastlab 0.1.0 and 0.2.0 wrote."""

import multiprocessing
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from forecastlab.workshop import database, schema
from forecastlab.workshop.packs import quiz_pack
from forecastlab.workshop.reveal import work_out
from forecastlab.workshop.rooms import Rooms
from tests.workshop.test_store import on_disk, run_sql, token

OPEN, CLOSED, REVEALED = ((code, code[0] * 24) for code in ("PPPP2222", "CCCC3333", "RRRR4444"))
STORES = {1: "store_version_1_in_use.sql", 2: "store_version_2.sql"}


def released_store(path, name=STORES[1]):
    run_sql(path, (Path(__file__).parent / name).read_text(encoding="utf-8") + "PRAGMA journal_mode = WAL")
    return path


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return [connection.execute("PRAGMA user_version").fetchone(), *connection.iterdump()]


@pytest.fixture
def store_path(tmp_path):
    return released_store(tmp_path / "rooms.sqlite")


def test_the_first_store_still_opens(tmp_path, clock):
    rooms = Rooms(released_store(tmp_path / "old.sqlite", "store_version_1.sql"), clock)
    with closing(rooms.database):
        code, key = "BCDF2345", "KKKK-KKKK-KKKK-KKKK-KKKK-KKKK"
        assert rooms.entry(code, token(1), 1).answers == {1: 0.8, 2: 0.25}
        rooms.answer(code, token(1), 1, {2: 0.3})
        rooms.set_open(code, key, 1, False)
        rooms.set_outcomes(code, key, 1, {1: 1, 2: 0})
        rooms.reveal(code, key, 1, 1)
        answers = rooms.results(code, 1).answers.to_numpy().tolist()
        assert answers == [["Red", 1, 0.8], ["Red", 2, 0.3], ["Blue", 1, 0.6]]


def test_every_value_survives(store_path):
    now_by_then = {
        "SELECT * FROM rooms": """SELECT code, key_hash, title, expires - (activity = 'own') * 335 * 86400,
            is_open, step, rounds.revision FROM rooms JOIN rounds ON room = code""",
        "SELECT * FROM questions": "SELECT room, number, text, truth, outcome FROM questions WHERE round = 1",
        "SELECT * FROM answers": "SELECT participant, question, value FROM answers WHERE round = 1",
        "SELECT * FROM participants": "SELECT id, room, token_hash, name FROM participants",
    } | {f"SELECT * FROM {table}": f"SELECT * FROM {table}" for table in ("openings", "sqlite_sequence")}
    before = [sorted(rows(store_path, query)) for query in now_by_then]
    Rooms(store_path).database.close()
    assert all(before)
    assert [sorted(rows(store_path, query)) for query in now_by_then.values()] == before
    assert rows(store_path, "PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("name", STORES.values())
def test_an_upgraded_store_has_the_tables_of_a_new_one(tmp_path, name):
    layouts = []
    for path in (released_store(tmp_path / "old.sqlite", name), tmp_path / "new.sqlite"):
        Rooms(path).database.close()
        layouts.append(rows(path, "SELECT name, sql FROM sqlite_master ORDER BY name"))
    assert layouts[0] == layouts[1]


def test_each_room_goes_on_from_where_it_was(rooms):
    stages = [rooms.room(code).round[:5] for code, _ in (OPEN, CLOSED, REVEALED)]
    assert stages == [(1, "puzzles", None, True, 0), (1, "own", None, False, 0), (1, "puzzles", None, False, 3)]
    assert rooms.outcomes(*CLOSED, 1) == [1, None]
    board = work_out(rooms.results(REVEALED[0], 1)).board
    assert board.loc[["Red", "Blue"], "brier"].tolist() == pytest.approx([0.05125, 0.58])  # as 0.1.0 showed
    rooms.start(*REVEALED, 2, quiz_pack(3))
    rooms.answer(REVEALED[0], token(2), 2, {3: 0.9})
    assert [(each.name, each.answered) for each in rooms.attendance(*REVEALED)] == [
        ("Red", 0),
        ("Blue", 1),
        ("Simulated 1", 3),
        ("Simulated 2", 3),
    ]


def test_an_upgrade_leaves_no_copy_that_deleting_would_miss(rooms, store_path):
    assert "Łódź".encode() in on_disk(store_path)
    rooms.delete(*CLOSED)
    assert "Łódź".encode() not in on_disk(store_path)
    assert rows(store_path, "SELECT count(*) FROM answers WHERE participant IN (3, 4)") == [(0,)]


def die_in_the_upgrade(path, statements):
    def upgrade(connection, version):
        left = iter(range(statements))
        connection.execute("PRAGMA cache_size = 1")  # so that half-done work reaches the disk
        connection.set_trace_callback(lambda _: next(left, None) is None and os._exit(9))
        schema.upgrade(connection, version)

    database.upgrade = upgrade
    Rooms(path)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="starts a process for each statement")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("version", STORES)
def test_a_crash_before_any_statement_of_the_upgrade_leaves_the_store_whole(tmp_path, version):
    before = dump(store_path := released_store(tmp_path / "old.sqlite", STORES[version]))
    for statements in range(len(schema.UPGRADES[version].split(";")) + 2):  # the last is the commit
        process = multiprocessing.get_context("fork").Process(target=die_in_the_upgrade, args=(store_path, statements))
        process.start()
        process.join()
        assert (process.exitcode, dump(store_path)) == (9, before)
    Rooms(store_path).database.close()
    assert dump(store_path)[0] == (schema.SCHEMA_VERSION,)


def test_servers_that_start_together_upgrade_it_once(store_path, clock):
    def first_answers(path):
        rooms = Rooms(path, clock)
        with closing(rooms.database):
            return rooms.entry(OPEN[0], token(1), 1).answers

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(first_answers, [store_path] * 4)) == [{1: 0.8, 2: 0.25}] * 4


def test_format_2_opens_whole_and_a_room_that_awaits_outcomes_gains_its_year(tmp_path, clock):
    path = released_store(tmp_path / "two.sqlite", "store_version_2.sql")
    tables = ("rooms", "rounds", "questions", "participants", "answers", "openings", "sqlite_sequence")
    columns = {table: [each[1] for each in rows(path, f"PRAGMA table_info({table})")] for table in tables}
    selects = [f"SELECT {', '.join(names)} FROM {table}".replace("expires, ", "") for table, names in columns.items()]
    before = [rows(path, query) for query in selects]
    rooms = Rooms(path, clock)
    with closing(rooms.database):
        assert all(before) and [rows(path, query) for query in selects] == before
        assert [(rooms.room(code).expires - 4e9) / 86_400 for code in ("WWWW5555", "DDDD6666")] == [30, 365]
        assert work_out(rooms.results("WWWW5555", 1)).board["brier"]["Red"] == pytest.approx((0.64 + 0.49 + 0) / 3)
        rooms.answer("WWWW5555", token(2), 2, {1: 70})
        assert [each.answered for each in rooms.attendance("WWWW5555", "W" * 24)] == [1, 1, 1]
        rooms.discuss("DDDD6666", "D" * 24, 2)
        assert rooms.first_answers("DDDD6666", 2)["low"].tolist() == [0.9, 0.4]
