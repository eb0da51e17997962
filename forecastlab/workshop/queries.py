"""The look-ups, checks and writes that a room's actions share. Each runs in its caller's transaction."""

import hmac
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any, Literal

from forecastlab import checks
from forecastlab.checks import InputError
from forecastlab.workshop.credentials import as_typed, digest
from forecastlab.workshop.views import Room

MAX_PARTICIPANTS = 500
LIFETIME_DAYS = 30
ROOMS_AN_HOUR = 200
ROOMS_AN_HOUR_EACH = 20


class NoSuchRoom(InputError):
    """The code is wrong, or the room is gone: nobody can tell which."""


class Refused(InputError):
    """The caller may not do this, or not at this stage."""


def room(db: Connection, code: str) -> Room:
    row = db.execute(
        """SELECT title, expires, is_open, step, revision, true_probability IS NOT NULL
        FROM rooms JOIN questions ON room = code AND number = 1 WHERE code = ?""",
        (code,),
    ).fetchone()
    if row is None:
        raise NoSuchRoom(f"No room has that code. It may be mistyped, deleted or more than {LIFETIME_DAYS} days old.")
    title, expires, is_open, step, revision, has_truth = row
    return Room(code, title, expires, bool(is_open), step, revision, bool(has_truth))


def is_key(db: Connection, code: str, key: str) -> bool:
    stored = db.execute("SELECT key_hash FROM rooms WHERE code = ?", (code,)).fetchone()
    return stored is not None and hmac.compare_digest(stored[0], digest(as_typed(key), code))


def participant(db: Connection, code: str, token: str) -> tuple[int, str] | None:
    """The id and name of the token's owner."""
    query = "SELECT id, name FROM participants WHERE room = ? AND token_hash = ?"
    return db.execute(query, (code, digest(token, code))).fetchone()


def question_column(db: Connection, code: str, column: Literal["text", "true_probability", "outcome"]) -> list[Any]:
    return [value for (value,) in db.execute(f"SELECT {column} FROM questions WHERE room = ? ORDER BY number", (code,))]


def names(db: Connection, code: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM participants WHERE room = ?", (code,))]


def seat(db: Connection, code: str, name: str, token: str | None) -> int:
    """Add a participant and give their id. A simulated one has no token."""
    (seated,) = db.execute("SELECT count(*) FROM participants WHERE room = ?", (code,)).fetchone()
    if seated >= MAX_PARTICIPANTS:
        raise Refused(f"A room holds up to {MAX_PARTICIPANTS} participants, and this would be more.")
    query = "INSERT INTO participants (room, name, token_hash) VALUES (?, ?, ?) RETURNING id"
    return db.execute(query, (code, name, token and digest(token, code))).fetchone()[0]


def write_answers(db: Connection, code: str, who: int, answers: Mapping[int, float | None]) -> None:
    _check_numbers(db, code, answers)
    given = [(who, number, checks.number(p, "An answer", 0, 1)) for number, p in answers.items() if p is not None]
    withdrawn = [(who, number) for number, p in answers.items() if p is None]
    db.executemany("REPLACE INTO answers VALUES (?, ?, ?)", given)
    db.executemany("DELETE FROM answers WHERE participant = ? AND question = ?", withdrawn)


def write_outcomes(db: Connection, code: str, outcomes: Mapping[int, int | None]) -> None:
    _check_numbers(db, code, outcomes)
    checks.outcomes([outcome for outcome in outcomes.values() if outcome is not None])
    rows = [(outcome, code, number) for number, outcome in outcomes.items()]
    db.executemany("UPDATE questions SET outcome = ? WHERE room = ? AND number = ?", rows)


def revise(db: Connection, code: str) -> None:
    """After a change to who took part or what happened: results on show must be worked out anew, and stay possible."""
    if room(db, code).step:
        require_something_to_score(db, code)
        db.execute("UPDATE rooms SET revision = revision + 1 WHERE code = ?", (code,))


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


def require_open(current: Room) -> None:
    if not current.is_open:
        raise Refused("The room is closed, so it takes no more names or answers.")


def require_closed(current: Room) -> None:
    if current.is_open:
        raise Refused("Close the room first, so that nobody answers knowing the outcomes.")


def require_something_to_score(db: Connection, code: str) -> None:
    query = """SELECT 1 FROM participants AS p JOIN answers ON participant = id
        JOIN questions AS q ON q.room = p.room AND number = question WHERE p.room = ? AND outcome IS NOT NULL"""
    if not db.execute(query, (code,)).fetchone():
        raise Refused("The reveal needs at least one answer to score: mark a question that someone answered Yes or No.")


def _check_numbers(db: Connection, code: str, by_number: Mapping[int, object]) -> None:
    (asked,) = db.execute("SELECT count(*) FROM questions WHERE room = ?", (code,)).fetchone()
    for number in by_number:
        checks.count(number, "A question's number", 1, asked)
