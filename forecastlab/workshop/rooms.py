"""Live rooms, and the rules on who may see and do what in them.

A code lets anyone see a room's questions and join it. A token, made by a participant's browser, is the only way to
that participant's entry. The key is the facilitator's. Each rule is checked in the transaction that it guards.
Every action names the round and the state that it wants, so doing it twice is the same as doing it once.
"""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from sqlite3 import Connection

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.workshop import credentials, queries
from forecastlab.workshop.credentials import SIMULATED, digest
from forecastlab.workshop.database import Database, StoreError
from forecastlab.workshop.packs import Pack
from forecastlab.workshop.queries import LIFETIME_DAYS, MAX_PARTICIPANTS, Refused
from forecastlab.workshop.reveal import RoundAnswers
from forecastlab.workshop.views import MOST_STEPS, OWN, PUZZLES, TRUTH_SHOWN, Asked, Attendee, Entry, Guesses, Room

MAX_TITLE_LENGTH = 60
SECONDS_BETWEEN_SWEEPS = 1


class Rooms:
    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.database = Database(path)
        self._clock, self._swept = clock, 0.0

    # Anyone

    def open(self, title: str, first: Pack, opener: str, plan: str = "") -> tuple[str, str]:
        """The new room's code and its key, which cannot be had again."""
        title = credentials.one_line(title, "A room's name", MAX_TITLE_LENGTH)
        code, key = credentials.random_text(credentials.CODE_LENGTH), credentials.random_text(credentials.KEY_LENGTH)
        self._erase_expired()
        with self.database.transaction(write=True) as db:
            queries.count_opening(db, opener, self._clock())
            db.execute(
                "INSERT INTO rooms (code, key_hash, title, expires, plan) VALUES (?, ?, ?, ?, ?)",
                (code, digest(key, code), title, self._clock() + LIFETIME_DAYS * 86_400, plan),
            )
            queries.add_round(db, code, 1, first)
        return code, key

    # Anyone with the code

    def room(self, code: str) -> Room:
        with self._in_room(code) as (_, room):
            return room

    def questions(self, code: str, round_number: int) -> list[Asked]:
        with self._in_room(code) as (db, _):
            return [Asked(each.text, each.form) for each in queries.questions(db, code, round_number)]

    def join(self, code: str, token: str, name: str) -> None:
        """Latecomers join for what is still to come. Joining again changes nothing, so a lost reply does no harm."""
        checks.count(len(token), "The length of a token", credentials.MIN_TOKEN_LENGTH)
        with self._in_room(code, write=True) as (db, _):
            if queries.participant(db, code, token) is None:
                queries.seat(db, code, credentials.free_name(name, queries.names(db, code)), token)

    def results(self, code: str, round_number: int) -> RoundAnswers | None:
        """None if everyone who answered has since been removed."""
        with self._in_room(code) as (db, room):
            queries.require_revealed(queries.round_of(room, round_number))
            if not queries.has_something_to_score(db, code, round_number):
                return None
            asked, given = queries.questions(db, code, round_number), queries.answers(db, code, round_number)
        questions = pd.DataFrame(
            [(each.text, each.truth, each.outcome, each.solution) for each in asked],
            pd.RangeIndex(1, len(asked) + 1, name="number"),
            ["text", "true_probability", "outcome", "solution"],
        )
        return RoundAnswers(
            questions.astype({"true_probability": float, "outcome": float}),
            pd.DataFrame(given, columns=["forecaster", "number", "probability"]),
            _simulated(given),
        )

    def guesses(self, code: str, round_number: int) -> Guesses:
        with self._in_room(code) as (db, room):
            if not (shown := queries.round_of(room, round_number)).is_guess:
                raise Refused("Only a step of a lesson has guesses.")
            queries.require_revealed(shown)
            given = queries.answers(db, code, round_number)
            values = np.sort([value for _, _, value in given])
            if shown.step < TRUTH_SHOWN:
                return Guesses(values, _simulated(given), None, "")
            (question,) = queries.questions(db, code, round_number)
            return Guesses(values, _simulated(given), question.truth, question.solution)

    # A participant

    def entry(self, code: str, token: str, round_number: int) -> Entry | None:
        with self._in_room(code) as (db, _):
            if (participant := queries.participant(db, code, token)) is None:
                return None
            query = "SELECT question, value FROM answers WHERE participant = ? AND round = ?"
            return Entry(participant[1], dict(db.execute(query, (participant[0], round_number))))

    def answer(self, code: str, token: str, round_number: int, answers: Mapping[int, float | None]) -> None:
        """Set answers by question number, in any open round; None takes one back. On return, they are on disk."""
        with self._in_room(code, write=True) as (db, room):
            if not queries.round_of(room, round_number).is_open:
                raise Refused("That round is closed, so it takes no more answers.")
            if (participant := queries.participant(db, code, token)) is None:
                raise Refused("You have no entry in this room. Join it first.")
            queries.write_answers(db, code, round_number, participant[0], answers)

    # The facilitator

    def is_key(self, code: str, key: str) -> bool:
        with self.database.transaction() as db:
            return queries.is_key(db, code, key)

    def attendance(self, code: str, key: str) -> list[Attendee]:
        with self._as_facilitator(code, key, write=False) as (db, room):
            rows = db.execute(
                """SELECT id, name, (SELECT count(*) FROM answers WHERE participant = id AND round = ?)
                FROM participants WHERE room = ? ORDER BY id""",
                (room.current, code),
            )
            return [Attendee(*row) for row in rows]

    def start(self, code: str, key: str, round_number: int, pack: Pack) -> None:
        """Make this the room's next round, unless it has a round of that number by now, and show that round."""
        with self._as_facilitator(code, key) as (db, room):
            if checks.count(round_number, "A round's number", 1, len(room.rounds) + 1) > len(room.rounds):
                queries.add_round(db, code, round_number, pack)
            db.execute("UPDATE rooms SET current_round = ? WHERE code = ?", (round_number, code))

    def show(self, code: str, key: str, round_number: int) -> None:
        """Return to a round, as it was left."""
        with self._as_facilitator(code, key) as (db, room):
            queries.round_of(room, round_number)
            db.execute("UPDATE rooms SET current_round = ? WHERE code = ?", (round_number, code))

    def add_simulated(self, code: str, key: str, people: int) -> None:
        """They answer the rounds that are open, and every later one."""
        checks.count(people, "The number of simulated participants", 1, MAX_PARTICIPANTS)
        with self._as_facilitator(code, key) as (db, room):
            taken = set(queries.names(db, code))
            names = (name for n in count(1) if (name := f"{SIMULATED} {n}") not in taken)
            seated = [queries.seat(db, code, name, None) for name in islice(names, people)]
            for each in room.rounds:
                if each.is_open:
                    queries.simulate_answers(db, code, each.number, seated)

    def remove(self, code: str, key: str, participant: int) -> None:
        with self._as_facilitator(code, key) as (db, _):
            db.execute("DELETE FROM participants WHERE room = ? AND id = ?", (code, participant))
            db.execute("UPDATE rounds SET revision = revision + 1 WHERE room = ?", (code,))
        self.database.scrub()

    def set_open(self, code: str, key: str, round_number: int, is_open: bool) -> None:
        with self._as_facilitator(code, key) as (db, room):
            if queries.round_of(room, round_number).step and is_open:
                raise Refused("A round cannot be reopened once its reveal has begun.")
            db.execute("UPDATE rounds SET is_open = ? WHERE room = ? AND number = ?", (is_open, code, round_number))

    def outcomes(self, code: str, key: str, round_number: int) -> list[int | None]:
        """Those that the facilitator has entered."""
        with self._as_facilitator(code, key, write=False) as (db, room):
            _require_own(room, round_number)
            return [each.outcome for each in queries.questions(db, code, round_number)]

    def set_outcomes(self, code: str, key: str, round_number: int, outcomes: Mapping[int, int | None]) -> None:
        """Enter or correct the outcomes of the facilitator's own questions; None leaves one unscored."""
        with self._as_facilitator(code, key) as (db, room):
            _require_own(room, round_number)
            queries.require_closed(shown := queries.round_of(room, round_number))
            queries.write_outcomes(db, code, round_number, outcomes)
            if shown.step:
                queries.require_something_to_score(db, code, round_number)
            db.execute("UPDATE rounds SET revision = revision + 1 WHERE room = ? AND number = ?", (code, round_number))

    def reveal(self, code: str, key: str, round_number: int, step: int) -> None:
        """Show this step of a round's reveal. The first closes a guess, and draws puzzles' outcomes once for all."""
        with self._as_facilitator(code, key) as (db, room):
            shown = queries.round_of(room, round_number)
            checks.count(step, "The step", 1, TRUTH_SHOWN if shown.is_guess else MOST_STEPS)
            if not (shown.step or shown.is_guess):
                queries.require_closed(shown)
                if shown.activity == PUZZLES:
                    puzzles, chance = queries.questions(db, code, round_number), random.SystemRandom()
                    drawn = {n: int(chance.random() < (each.truth or 0)) for n, each in enumerate(puzzles, 1)}
                    queries.write_outcomes(db, code, round_number, drawn)
                queries.require_something_to_score(db, code, round_number)
            query = "UPDATE rounds SET is_open = 0, step = ? WHERE room = ? AND number = ?"
            db.execute(query, (step, code, round_number))

    def delete(self, code: str, key: str) -> None:
        with self._as_facilitator(code, key) as (db, _):
            db.execute("DELETE FROM rooms WHERE code = ?", (code,))
        self.database.scrub()

    @contextmanager
    def _as_facilitator(self, code: str, key: str, *, write: bool = True) -> Iterator[tuple[Connection, Room]]:
        with self._in_room(code, write=write) as (db, room):
            if not queries.is_key(db, code, key):
                raise Refused("Only the room's facilitator can do that.")
            yield db, room
            if write:
                db.execute("UPDATE rooms SET revision = revision + 1 WHERE code = ?", (code,))

    @contextmanager
    def _in_room(self, code: str, *, write: bool = False) -> Iterator[tuple[Connection, Room]]:
        self._erase_expired()
        with self.database.transaction(write=write) as db:
            yield db, queries.room(db, code, self._clock())

    def _erase_expired(self) -> None:
        """If it fails, as on a full disk, the expired rooms are still out of reach and the others still readable."""
        if abs((now := self._clock()) - self._swept) < SECONDS_BETWEEN_SWEEPS:
            return
        self._swept = now
        with suppress(StoreError):
            with self.database.transaction() as db:
                if not db.execute("SELECT 1 FROM rooms WHERE expires <= ?", (now,)).fetchone():
                    return
            with self.database.transaction(write=True) as db:
                db.execute("DELETE FROM rooms WHERE expires <= ?", (now,))
            self.database.scrub()


def _simulated(answers: list[tuple[str, int, float]]) -> int:
    return len({name for name, _, _ in answers if name.startswith(SIMULATED)})


def _require_own(room: Room, round_number: int) -> None:
    if queries.round_of(room, round_number).activity != OWN:
        raise Refused("Only your own questions have outcomes that can be seen early or set.")
