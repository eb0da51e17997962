"""The look-ups, checks and writes that a room's actions share. Each runs in its caller's transaction."""

import hmac
import json
import random
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

import numpy as np

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.workshop.credentials import as_typed, digest
from forecastlab.workshop.dealing import ROUND_SIZE
from forecastlab.workshop.packs import MAX_QUESTIONS, Pack, Question, range_pack
from forecastlab.workshop.ranges import checked_range
from forecastlab.workshop.rehearsal import simulated_round
from forecastlab.workshop.views import OWN, RANGES, Answer, Room, Round

MAX_PARTICIPANTS = 500
MAX_DEALT_ROUNDS = 6
LIFETIME_DAYS, AWAITING_DAYS = 30, 365
"""From a room's last use. The second holds while one of the facilitator's own questions has no outcome."""
ROOMS_AN_HOUR = 200
ROOMS_AN_HOUR_EACH = 20
ESTIMATES = ("answers", "first_answers")
"""The tables of the answers that stand, and of those from before a discussion."""


class NoSuchRoom(InputError):
    """The code is wrong, or the room is gone: nobody can tell which."""


class Refused(InputError):
    """The caller may not do this, or not at this stage."""


def room(db: Connection, code: str, now: float) -> Room:
    query = "SELECT title, plan, current_round, revision, expires, changes FROM rooms WHERE code = ? AND expires > ?"
    if (row := db.execute(query, (code, now)).fetchone()) is None:
        raise NoSuchRoom("No room has that code on this server.")
    query = f"SELECT {', '.join(Round._fields)} FROM rounds WHERE room = ? ORDER BY number"
    return Room(code, tuple(map(Round._make, db.execute(query, (code,)))), *row)


def add_room(db: Connection, code: str, key: str, title: str, plan: str) -> None:
    query = "INSERT INTO rooms (code, key_hash, title, plan, expires) VALUES (?, ?, ?, ?, 0)"
    db.execute(query, (code, digest(as_typed(key), code), title, plan))


def note_use(db: Connection, code: str, now: float) -> None:
    query = """UPDATE rooms SET changes = changes + 1, expires = ? + 86400 * CASE WHEN EXISTS (
            SELECT 1 FROM rounds AS r JOIN questions AS q ON q.room = r.room AND q.round = r.number
            WHERE r.room = code AND activity = ? AND outcome IS NULL
        ) THEN ? ELSE ? END WHERE code = ?"""
    db.execute(query, (now, OWN, AWAITING_DAYS, LIFETIME_DAYS, code))


def is_key(db: Connection, code: str, key: str) -> bool:
    stored = db.execute("SELECT key_hash FROM rooms WHERE code = ?", (code,)).fetchone()
    return stored is not None and hmac.compare_digest(stored[0], digest(as_typed(key), code))


def participant(db: Connection, code: str, token: str) -> tuple[int, str] | None:
    """The id and name of the token's owner."""
    query = "SELECT id, name FROM participants WHERE room = ? AND token_hash = ?"
    return db.execute(query, (code, digest(token, code))).fetchone()


def questions(db: Connection, code: str, round_number: int, who: int | None = None) -> list[Question]:
    """Those that everyone is asked, or that were dealt to this participant, with their secrets."""
    query = """SELECT number, text, truth, outcome, solution, form FROM questions WHERE room = ? AND round = ? UNION ALL
        SELECT number, text, truth, NULL, solution, form FROM dealt WHERE participant = ? AND round = ? ORDER BY 1"""
    return [
        Question(text, truth, outcome, solution, json.loads(form))
        for _, text, truth, outcome, solution, form in db.execute(query, (code, round_number, who, round_number))
    ]


def answers(db: Connection, code: str, round_number: int, table: str = "answers") -> list[tuple]:
    """Everyone's: a name, a question's number, a value and, of a range, its high."""
    query = f"""SELECT name, question, value, high FROM participants JOIN {table} ON participant = id
        WHERE room = ? AND round = ? ORDER BY id, question"""
    return db.execute(query, (code, round_number)).fetchall()


def names(db: Connection, code: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM participants WHERE room = ?", (code,))]


def seat(db: Connection, code: str, name: str, token_hash: str | None, unclaimed: bool = False) -> int:
    """Add a participant and give their id. A simulated one has no token."""
    (seated,) = db.execute("SELECT count(*) FROM participants WHERE room = ?", (code,)).fetchone()
    if seated >= MAX_PARTICIPANTS:
        raise Refused(f"A room holds up to {MAX_PARTICIPANTS} participants, and this would be more.")
    query = "INSERT INTO participants (room, name, token_hash, unclaimed) VALUES (?, ?, ?, ?)"
    return db.execute(query, (code, name, token_hash, bool(token_hash and unclaimed))).lastrowid or 0


def add_round(db: Connection, code: str, number: int, pack: Pack) -> None:
    least, most = (0, 0) if pack.activity == RANGES else (1, MAX_QUESTIONS)
    checks.count(len(pack.questions), "The number of questions", least, most)
    query = """SELECT count(q.number), total(q.number IS NULL) FROM rounds AS r
        LEFT JOIN questions AS q ON r.room = q.room AND r.number = q.round WHERE r.room = ? AND position IS NULL"""
    asked, dealt = db.execute(query, (code,)).fetchone()
    if pack.position is None and asked + len(pack.questions) > MAX_QUESTIONS:
        raise Refused(f"A room holds up to {MAX_QUESTIONS} questions in all, and this one has {asked} already.")
    if pack.activity == RANGES and dealt >= MAX_DEALT_ROUNDS:
        raise Refused(f"A room holds up to {MAX_DEALT_ROUNDS} rounds in which each phone has its own questions.")
    query = "INSERT INTO rounds (room, number, activity, position) VALUES (?, ?, ?, ?)"
    db.execute(query, (code, number, pack.activity, pack.position))
    db.executemany(
        "INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (code, number, place, each.text, json.dumps(each.form), each.truth, each.outcome, each.solution)
            for place, each in enumerate(pack.questions, 1)
        ],
    )
    everyone = [who for (who,) in db.execute("SELECT id FROM participants WHERE room = ?", (code,))]
    bring_in(db, code, number, everyone)
    if pack.then:
        add_round(db, code, number + 1, pack.then)


def bring_in(db: Connection, code: str, round_number: int, people: Sequence[int]) -> None:
    """Deal them their own questions, if the round has no others. The simulated among them answer at once."""
    if not people:
        return
    shared, rng, chance = questions(db, code, round_number), np.random.default_rng(), random.SystemRandom()
    query = "SELECT id FROM participants WHERE room = ? AND token_hash IS NULL"
    simulated = set(people) & {who for (who,) in db.execute(query, (code,))}
    groups = [(simulated, shared)] if shared else []
    for who in () if shared else people:
        query = "SELECT text FROM questions WHERE room = ? UNION SELECT text FROM dealt WHERE participant = ?"
        hand = range_pack(ROUND_SIZE, {text for (text,) in db.execute(query, (code, who))}, chance).questions
        hand_out(db, who, round_number, hand)
        groups.append((simulated & {who}, list(hand)))
    for group, asked in groups:
        for who, given in zip(group, simulated_round(asked, len(group), rng).tolist() if group else (), strict=True):
            write_answers(db, who, round_number, asked, dict(enumerate(given, 1)))


def hand_out(db: Connection, who: int, round_number: int, hand: Sequence[Question]) -> None:
    checks.count(len(hand), "The number of one phone's questions", 0, ROUND_SIZE)
    rows = [
        (who, round_number, number, each.text, json.dumps(each.form), each.truth, each.solution)
        for number, each in enumerate(hand, 1)
    ]
    db.executemany("INSERT INTO dealt VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def write_answers(
    db: Connection,
    who: int,
    round_number: int,
    asked: Sequence[Question],
    given: Mapping[int, Answer | None],
    table: str = "answers",
) -> None:
    for number, value in given.items():
        form = asked[checks.count(number, "A question's number", 1, len(asked)) - 1].form
        place, scale = (who, round_number, number), form.get("scale", {"low": 0, "high": 1})
        if value is None:
            db.execute(f"DELETE FROM {table} WHERE participant = ? AND round = ? AND question = ?", place)
        elif "unit" in form:
            db.execute(f"REPLACE INTO {table} VALUES (?, ?, ?, ?, ?)", (*place, *checked_range(value)))
        else:
            checked = checks.number(value, "An answer", scale["low"], scale["high"])
            db.execute(f"REPLACE INTO {table} VALUES (?, ?, ?, ?, NULL)", (*place, checked))


def write_outcomes(db: Connection, code: str, round_number: int, outcomes: Mapping[int, int | None]) -> None:
    asked = len(questions(db, code, round_number))
    checks.outcomes([outcome for outcome in outcomes.values() if outcome is not None])
    rows = [
        (outcome, code, round_number, checks.count(number, "A question's number", 1, asked))
        for number, outcome in outcomes.items()
    ]
    db.executemany("UPDATE questions SET outcome = ? WHERE room = ? AND round = ? AND number = ?", rows)


def count_opening(db: Connection, opener: str, now: float) -> None:
    """Openings are counted apart from rooms, so that deleting a room does not make way for another."""
    db.execute("DELETE FROM openings WHERE time <= ?", (now - 3600,))
    mine = digest(opener, "opener")
    everyone, own = db.execute("SELECT count(*), total(opener_hash = ?) FROM openings", (mine,)).fetchone()
    if own >= ROOMS_AN_HOUR_EACH:
        raise Refused(f"One browser can open up to {ROOMS_AN_HOUR_EACH} rooms an hour. Try again later.")
    if everyone >= ROOMS_AN_HOUR:
        raise Refused(f"This server opens up to {ROOMS_AN_HOUR} rooms an hour. Try again later.")
    db.execute("INSERT INTO openings VALUES (?, ?)", (now, mine))


def require_closed(current: Round) -> None:
    if current.is_open:
        raise Refused("Close the round first, so that nobody answers knowing the outcomes.")


def has_something_to_score(db: Connection, code: str, round_number: int) -> bool:
    query = """SELECT 1 FROM participants AS p JOIN answers AS a ON participant = id
        LEFT JOIN questions AS q ON q.room = p.room AND q.round = a.round AND number = question
        WHERE p.room = ? AND a.round = ? AND coalesce(outcome, high) IS NOT NULL"""
    return db.execute(query, (code, round_number)).fetchone() is not None


def require_something_to_score(db: Connection, code: str, round_number: int) -> None:
    if not has_something_to_score(db, code, round_number):
        raise Refused("The reveal needs at least one answer to score, on a question that has an outcome.")
