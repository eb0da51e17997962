"""Live rooms, and the rules on who may see and do what in them.

A code lets anyone see a room's questions and join it. A token, made by a participant's browser, is the only way to
that participant's entry. The key is the facilitator's. Each rule is checked in the transaction that it guards.
"""

import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from sqlite3 import Connection

import numpy as np
import pandas as pd

from forecastlab import checks
from forecastlab.analysis.reveal import Results
from forecastlab.workshop import credentials, queries
from forecastlab.workshop.credentials import SIMULATED, digest
from forecastlab.workshop.database import Database
from forecastlab.workshop.packs import MAX_QUESTIONS, Question
from forecastlab.workshop.queries import LIFETIME_DAYS, MAX_PARTICIPANTS, Refused
from forecastlab.workshop.rehearsal import simulated_answers
from forecastlab.workshop.views import REVEAL_STEPS, Attendee, Entry, Room

MAX_TITLE_LENGTH = 60


class Rooms:
    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.database = Database(path)
        self._clock = clock

    # Anyone

    def open(self, title: str, questions: Sequence[Question], opener: str) -> tuple[str, str]:
        """The new room's code and its key, which cannot be had again."""
        title = credentials.one_line(title, "A room's name", MAX_TITLE_LENGTH)
        checks.count(len(questions), "The number of questions", 1, MAX_QUESTIONS)
        code, key = credentials.random_text(credentials.CODE_LENGTH), credentials.random_text(credentials.KEY_LENGTH)
        with self._transaction(write=True) as db:
            queries.count_opening(db, opener, self._clock())
            db.execute(
                "INSERT INTO rooms (code, key_hash, title, expires) VALUES (?, ?, ?, ?)",
                (code, digest(key, code), title, self._clock() + LIFETIME_DAYS * 86_400),
            )
            db.executemany(
                "INSERT INTO questions (room, number, text, true_probability) VALUES (?, ?, ?, ?)",
                [(code, number, asked.text, asked.true_probability) for number, asked in enumerate(questions, 1)],
            )
        return code, key

    # Anyone with the code

    def room(self, code: str) -> Room:
        with self._transaction() as db:
            return queries.room(db, code)

    def questions(self, code: str) -> list[str]:
        with self._transaction() as db:
            return queries.question_column(db, queries.room(db, code).code, "text")

    def join(self, code: str, token: str, name: str) -> None:
        """Joining again with the same token changes nothing, so a lost reply does no harm."""
        checks.count(len(token), "The length of a token", credentials.MIN_TOKEN_LENGTH)
        with self._transaction(write=True) as db:
            queries.require_open(queries.room(db, code))
            if queries.participant(db, code, token) is None:
                queries.seat(db, code, credentials.free_name(name, queries.names(db, code)), token)

    def results(self, code: str) -> Results:
        with self._transaction() as db:
            if not queries.room(db, code).step:
                raise Refused("The results stay hidden until the reveal.")
            asked = "SELECT number, text, true_probability, outcome FROM questions WHERE room = ? ORDER BY number"
            given = """SELECT name AS forecaster, question AS number, probability
                FROM participants JOIN answers ON participant = id WHERE room = ? ORDER BY id, question"""
            numeric = {"true_probability": "float64", "outcome": "float64"}
            return Results(
                pd.read_sql(asked, db, index_col="number", params=(code,)).astype(numeric),
                pd.read_sql(given, db, params=(code,)),
                sum(name.startswith(SIMULATED) for name in queries.names(db, code)),
            )

    # A participant

    def entry(self, code: str, token: str) -> Entry | None:
        with self._transaction() as db:
            if (participant := queries.participant(db, code, token)) is None:
                return None
            answers = db.execute("SELECT question, probability FROM answers WHERE participant = ?", participant[:1])
            return Entry(participant[1], dict(answers))

    def answer(self, code: str, token: str, answers: Mapping[int, float | None]) -> None:
        """Set probabilities by question number; None takes one back. When this returns, they are on disk."""
        with self._transaction(write=True) as db:
            queries.require_open(queries.room(db, code))
            if (participant := queries.participant(db, code, token)) is None:
                raise Refused("You have no entry in this room. Join it first.")
            queries.write_answers(db, code, participant[0], answers)

    # The facilitator

    def is_key(self, code: str, key: str) -> bool:
        with self._transaction() as db:
            return queries.is_key(db, code, key)

    def attendance(self, code: str, key: str) -> list[Attendee]:
        with self._as_facilitator(code, key, write=False) as (db, _):
            rows = db.execute(
                """SELECT id, name, (SELECT count(*) FROM answers WHERE participant = id)
                FROM participants WHERE room = ? ORDER BY id""",
                (code,),
            )
            return [Attendee(*row) for row in rows]

    def add_simulated(self, code: str, key: str, people: int) -> None:
        checks.count(people, "The number of simulated participants", 1, MAX_PARTICIPANTS)
        with self._as_facilitator(code, key) as (db, room):
            queries.require_open(room)
            taken = set(queries.names(db, code))
            names = (name for n in count(1) if (name := f"{SIMULATED} {n}") not in taken)
            truths = queries.question_column(db, code, "true_probability")
            for answers, name in zip(simulated_answers(truths, people, np.random.default_rng()), names, strict=False):
                queries.write_answers(db, code, queries.seat(db, code, name, None), dict(enumerate(answers, 1)))

    def remove(self, code: str, key: str, participant: int) -> None:
        with self._as_facilitator(code, key) as (db, _):
            db.execute("DELETE FROM participants WHERE room = ? AND id = ?", (code, participant))
            queries.revise(db, code)
        self.database.scrub()

    def set_open(self, code: str, key: str, is_open: bool) -> None:
        with self._as_facilitator(code, key) as (db, room):
            if is_open and room.step:
                raise Refused("A room cannot be reopened once the reveal has begun.")
            db.execute("UPDATE rooms SET is_open = ? WHERE code = ?", (is_open, code))

    def outcomes(self, code: str, key: str) -> list[int | None]:
        with self._as_facilitator(code, key, write=False) as (db, _):
            return queries.question_column(db, code, "outcome")

    def set_outcomes(self, code: str, key: str, outcomes: Mapping[int, int | None]) -> None:
        """Enter or correct the outcomes of the facilitator's own questions; None leaves one unscored."""
        with self._as_facilitator(code, key) as (db, room):
            if room.has_truth:
                raise Refused("The outcomes of puzzles are drawn at the reveal, and cannot be set.")
            queries.require_closed(room)
            queries.write_outcomes(db, code, outcomes)
            queries.revise(db, code)

    def reveal(self, code: str, key: str, step: int) -> None:
        """Show this step of the reveal. Puzzles get their outcomes at the first, once and for all."""
        checks.count(step, "The step", 1, REVEAL_STEPS)
        with self._as_facilitator(code, key) as (db, room):
            queries.require_closed(room)
            if not room.step:
                if room.has_truth:
                    truths, chance = queries.question_column(db, code, "true_probability"), random.SystemRandom()
                    queries.write_outcomes(
                        db, code, {n: int(chance.random() < truth) for n, truth in enumerate(truths, 1)}
                    )
                queries.require_something_to_score(db, code)
            db.execute("UPDATE rooms SET step = ? WHERE code = ?", (step, code))

    def delete(self, code: str, key: str) -> None:
        with self._as_facilitator(code, key) as (db, _):
            db.execute("DELETE FROM rooms WHERE code = ?", (code,))
        self.database.scrub()

    @contextmanager
    def _as_facilitator(self, code: str, key: str, *, write: bool = True) -> Iterator[tuple[Connection, Room]]:
        with self._transaction(write=write) as db:
            room = queries.room(db, code)
            if not queries.is_key(db, code, key):
                raise Refused("Only the room's facilitator can do that.")
            yield db, room

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Every use of the store first erases whatever has expired."""
        now = (self._clock(),)
        with self.database.transaction() as db:
            expired = db.execute("SELECT 1 FROM rooms WHERE expires <= ?", now).fetchone()
        if expired:
            with self.database.transaction(write=True) as db:
                db.execute("DELETE FROM rooms WHERE expires <= ?", now)
            self.database.scrub()
        with self.database.transaction(write=write) as db:
            yield db
