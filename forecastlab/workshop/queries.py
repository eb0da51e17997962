"""The look-ups, checks and writes that a room's actions share. Each runs in its caller's transaction."""

import hmac
import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

import numpy as np

from forecastlab.core import checks
from forecastlab.core.checks import InputError
from forecastlab.workshop.credentials import as_typed, digest
from forecastlab.workshop.packs import MAX_QUESTIONS, Pack, Question
from forecastlab.workshop.rehearsal import simulated_round
from forecastlab.workshop.views import Room, Round

MAX_PARTICIPANTS = 500
LIFETIME_DAYS = 30
ROOMS_AN_HOUR = 200
ROOMS_AN_HOUR_EACH = 20


class NoSuchRoom(InputError):
    """The code is wrong, or the room is gone: nobody can tell which."""


class Refused(InputError):
    """The caller may not do this, or not at this stage."""


def room(db: Connection, code: str, now: float) -> Room:
    query = "SELECT title, expires, plan, current_round, revision FROM rooms WHERE code = ? AND expires > ?"
    if (row := db.execute(query, (code, now)).fetchone()) is None:
        raise NoSuchRoom(f"No room has that code. It may be mistyped, deleted or more than {LIFETIME_DAYS} days old.")
    title, expires, plan, current, revision = row
    query = "SELECT number, activity, position, is_open, step, revision FROM rounds WHERE room = ? ORDER BY number"
    return Room(code, title, expires, plan, current, revision, tuple(map(Round._make, db.execute(query, (code,)))))


def round_of(current: Room, number: int) -> Round:
    return current.rounds[checks.count(number, "A round's number", 1, len(current.rounds)) - 1]


def is_key(db: Connection, code: str, key: str) -> bool:
    stored = db.execute("SELECT key_hash FROM rooms WHERE code = ?", (code,)).fetchone()
    return stored is not None and hmac.compare_digest(stored[0], digest(as_typed(key), code))


def participant(db: Connection, code: str, token: str) -> tuple[int, str] | None:
    """The id and name of the token's owner."""
    query = "SELECT id, name FROM participants WHERE room = ? AND token_hash = ?"
    return db.execute(query, (code, digest(token, code))).fetchone()


def questions(db: Connection, code: str, round_number: int) -> list[Question]:
    """With their secrets."""
    query = "SELECT text, truth, outcome, solution, form FROM questions WHERE room = ? AND round = ? ORDER BY number"
    return [
        Question(text, truth, outcome, solution, json.loads(form))
        for text, truth, outcome, solution, form in db.execute(query, (code, round_number))
    ]


def answers(db: Connection, code: str, round_number: int) -> list[tuple[str, int, float]]:
    """Everyone's: a name, a question's number and a value."""
    query = """SELECT name, question, value FROM participants JOIN answers ON participant = id
        WHERE room = ? AND round = ? ORDER BY id, question"""
    return db.execute(query, (code, round_number)).fetchall()


def names(db: Connection, code: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM participants WHERE room = ?", (code,))]


def seat(db: Connection, code: str, name: str, token: str | None) -> int:
    """Add a participant and give their id. A simulated one has no token."""
    (seated,) = db.execute("SELECT count(*) FROM participants WHERE room = ?", (code,)).fetchone()
    if seated >= MAX_PARTICIPANTS:
        raise Refused(f"A room holds up to {MAX_PARTICIPANTS} participants, and this would be more.")
    query = "INSERT INTO participants (room, name, token_hash) VALUES (?, ?, ?)"
    return db.execute(query, (code, name, token and digest(token, code))).lastrowid or 0


def add_round(db: Connection, code: str, number: int, pack: Pack) -> None:
    """Simulated participants answer it at once."""
    checks.count(len(pack.questions), "The number of questions", 1, MAX_QUESTIONS)
    query = """SELECT count(*) FROM questions AS q JOIN rounds AS r ON r.room = q.room AND r.number = q.round
        WHERE q.room = ? AND position IS NULL"""
    (asked,) = db.execute(query, (code,)).fetchone()
    if pack.position is None and asked + len(pack.questions) > MAX_QUESTIONS:
        raise Refused(f"A room holds up to {MAX_QUESTIONS} questions in all, and this one has {asked} already.")
    query = "INSERT INTO rounds (room, number, activity, position) VALUES (?, ?, ?, ?)"
    db.execute(query, (code, number, pack.activity, pack.position))
    db.executemany(
        "INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (code, number, place, each.text, json.dumps(each.form), each.truth, each.outcome, each.solution)
            for place, each in enumerate(pack.questions, 1)
        ],
    )
    simulated = db.execute("SELECT id FROM participants WHERE room = ? AND token_hash IS NULL", (code,))
    simulate_answers(db, code, number, [who for (who,) in simulated])


def simulate_answers(db: Connection, code: str, round_number: int, people: Sequence[int]) -> None:
    values = simulated_round(questions(db, code, round_number), len(people), np.random.default_rng()).tolist()
    rows = [
        (who, round_number, number, value)
        for who, own in zip(people, values, strict=True)
        for number, value in enumerate(own, 1)
    ]
    db.executemany("INSERT INTO answers VALUES (?, ?, ?, ?)", rows)


def write_answers(db: Connection, code: str, round_number: int, who: int, given: Mapping[int, float | None]) -> None:
    asked = questions(db, code, round_number)
    for number, value in given.items():
        question = asked[checks.count(number, "A question's number", 1, len(asked)) - 1]
        place = (who, round_number, number)
        if value is None:
            db.execute("DELETE FROM answers WHERE participant = ? AND round = ? AND question = ?", place)
        else:
            scale = question.form.get("scale", {"low": 0, "high": 1})
            checked = checks.number(value, "An answer", scale["low"], scale["high"])
            db.execute("REPLACE INTO answers VALUES (?, ?, ?, ?)", (*place, checked))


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


def require_revealed(current: Round) -> None:
    if not current.step:
        raise Refused("The results stay hidden until the reveal.")


def has_something_to_score(db: Connection, code: str, round_number: int) -> bool:
    query = """SELECT 1 FROM participants AS p JOIN answers AS a ON participant = id
        JOIN questions AS q ON q.room = p.room AND q.round = a.round AND number = question
        WHERE p.room = ? AND a.round = ? AND outcome IS NOT NULL"""
    return db.execute(query, (code, round_number)).fetchone() is not None


def require_something_to_score(db: Connection, code: str, round_number: int) -> None:
    if not has_something_to_score(db, code, round_number):
        raise Refused("The reveal needs at least one answer to score, on a question that has an outcome.")
