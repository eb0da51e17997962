"""Live rooms, and the rules on who may see and do what in them.

A code lets anyone see a room's questions and join it. A token, made by a participant's browser, is the only way to
that participant's entry. The key is the facilitator's. Each rule is checked in the transaction that it guards.
Every action names the round and the state that it wants, so doing it twice is the same as doing it once.
"""

import hmac
import json
import random
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from sqlite3 import Connection

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.workshop import copies, credentials, queries
from forecastlab.workshop.credentials import MAX_TITLE_LENGTH, SIMULATED, as_typed, digest, folded
from forecastlab.workshop.database import Database, StoreError
from forecastlab.workshop.packs import Pack
from forecastlab.workshop.queries import AWAITING_DAYS, MAX_PARTICIPANTS, Refused
from forecastlab.workshop.reveal import RoundAnswers
from forecastlab.workshop.second_thoughts import FIRST
from forecastlab.workshop.views import (
    MOST_STEPS,
    OF_RANGES,
    OWN,
    PUZZLES,
    RANGES,
    TRUTH_SHOWN,
    Answer,
    Asked,
    Attendee,
    Entry,
    Guesses,
    Room,
    Round,
)

HIDDEN = "The results stay hidden until the reveal."
SECONDS_BETWEEN_SWEEPS = 1


class Rooms:
    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.database = Database(path)
        self._clock, self._swept = clock, 0.0

    # Anyone

    def open(self, title: str, first: Pack, opener: str, plan: str = "") -> tuple[str, str]:
        """The new room's code and its key, which cannot be had again."""
        title = credentials.one_line(title, "A room's name", MAX_TITLE_LENGTH)
        code = credentials.code_of(key := credentials.new_key())
        self._erase_expired()
        with self.database.transaction(write=True) as db:
            queries.count_opening(db, opener, self._clock())
            queries.add_room(db, code, key, title, plan)
            queries.add_round(db, code, 1, first)
            queries.note_use(db, code, self._clock())
        return code, key

    def restore(self, file: bytes, key: str, opener: str, lessons: Mapping[str, Collection[int]], by_hand: bool) -> str:
        """Bring a room back from its copy, unless it is still here, and give its code.

        Only `by_hand` does a deleted or expired room return. Its phones may then have another address, and so other
        tokens: until someone has answered again, their entry goes to whoever gives its name.
        """
        copy, code, now = copies.read(file, lessons), credentials.code_of(key), self._clock()
        is_whole = len(as_typed(key)) == credentials.KEY_LENGTH
        if not (is_whole and hmac.compare_digest(copy["key_hash"], digest(as_typed(key), copy["code"]))):
            raise Refused("That is not this room's key.")
        with self.database.transaction(write=True) as db:
            db.execute("DELETE FROM rooms WHERE code IN (?, ?) AND expires <= ?", (copy["code"], code, now))
            # They differ for a room from before codes followed from keys.
            for known in (copy["code"], code):
                if queries.is_key(db, known, key):
                    return known
            is_deleted = db.execute("SELECT 1 FROM deleted WHERE key_hash = ?", (copy["key_hash"],)).fetchone()
            if (is_deleted or copy["expires"] <= now) and not by_hand:
                raise Refused("That room was deleted, or has expired.")
            db.execute("DELETE FROM deleted WHERE key_hash = ?", (copy["key_hash"],))
            queries.count_opening(db, opener, now)
            queries.add_room(db, code, key, copy["title"], copy["plan"])
            copies.put_back(db, code, copy, unclaimed=by_hand or code != copy["code"])
            # Past any that the room had before, so that nothing remembered of it is taken for current.
            fresh = {"code": code, "revision": int(1000 * now), "shown": copy["current_round"]}
            db.execute("UPDATE rounds SET revision = :revision WHERE room = :code", fresh)
            query = "UPDATE rooms SET revision = :revision, current_round = :shown WHERE code = :code"
            db.execute(query, fresh)
            queries.note_use(db, code, now)
        return code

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
        with self._in_room(code, write=True) as (db, room):
            if queries.participant(db, code, token):
                return
            name, taken = credentials.checked_name(name), {folded(each): each for each in queries.names(db, code)}
            if folded(name) not in taken:
                _bring_in(db, room, [queries.seat(db, code, name, digest(token, code))])
                return
            query = "UPDATE participants SET token_hash = ?, unclaimed = 0 WHERE room = ? AND name = ? AND unclaimed"
            if not db.execute(query, (digest(token, code), code, taken[folded(name)])).rowcount:
                raise Refused("Someone in this room already has that name. Add an initial, or choose another.")

    def first_answers(self, code: str, round_number: int) -> pd.DataFrame:
        """Those of a discussed round, in rising order and without names: `number`, `low` and `high`."""
        with self._in_room(code) as (db, _):
            given = queries.answers(db, code, round_number, "first_answers")
        ends = sorted((number, low, low if high is None else high) for _, number, low, high in given)
        return pd.DataFrame(ends, columns=["number", "low", "high"])

    def results(self, code: str, round_number: int) -> RoundAnswers | None:
        """None if everyone who answered has since been removed."""
        with self._in_room(code) as (db, room):
            if not (shown := room.numbered(round_number)).step:
                raise Refused(HIDDEN)
            return _answers(db, code, shown) if queries.has_something_to_score(db, code, round_number) else None

    def guesses(self, code: str, round_number: int) -> Guesses:
        with self._in_room(code) as (db, room):
            if not (shown := room.numbered(round_number)).is_guess:
                raise Refused("Only a step of a lesson has guesses.")
            if not shown.step:
                raise Refused(HIDDEN)
            given = queries.answers(db, code, round_number)
            values = np.sort([value for _, _, value, _ in given])
            if shown.step < TRUTH_SHOWN:
                return Guesses(values, _simulated(given), None, "")
            (question,) = queries.questions(db, code, round_number)
            return Guesses(values, _simulated(given), question.truth, question.solution)

    # A participant

    def entry(self, code: str, token: str, round_number: int) -> Entry | None:
        with self._in_room(code) as (db, room):
            if (participant := queries.participant(db, code, token)) is None:
                return None
            (who, name), is_dealt = participant, room.numbered(round_number).activity == RANGES
            query = "SELECT question, value, high FROM answers WHERE participant = ? AND round = ?"
            given = {n: low if high is None else (low, high) for n, low, high in db.execute(query, (who, round_number))}
            dealt = queries.questions(db, code, round_number, who) if is_dealt else []
            return Entry(name, given, [Asked(each.text, each.form) for each in dealt])

    def answer(self, code: str, token: str, round_number: int, answers: Mapping[int, Answer | None]) -> None:
        """Set answers by question number, in any open round; None takes one back. On return, they are on disk."""
        with self._in_room(code, write=True) as (db, room):
            if not room.numbered(round_number).is_open:
                raise Refused("That round is closed, so it takes no more answers.")
            if (participant := queries.participant(db, code, token)) is None:
                raise Refused("You have no entry in this room. Join it first.")
            who = participant[0]
            queries.write_answers(db, who, round_number, queries.questions(db, code, round_number, who), answers)
            db.execute("UPDATE participants SET unclaimed = 0 WHERE id = ? AND unclaimed", (who,))

    # The facilitator

    def is_key(self, code: str, key: str) -> bool:
        with self.database.transaction() as db:
            return queries.is_key(db, code, key)

    def attendance(self, code: str, key: str) -> list[Attendee]:
        with self._as_facilitator(code, key, write=False) as (db, room):
            rows = db.execute(
                """SELECT id, name, (
                    SELECT count(*) FROM answers AS a LEFT JOIN first_answers AS f USING (participant, round, question)
                    WHERE participant = id AND round = ? AND (a.value, a.high) IS NOT (f.value, f.high)
                ) FROM participants WHERE room = ? ORDER BY id""",
                (room.current, code),
            )
            return [Attendee(*row) for row in rows]

    def renew(self, code: str, key: str) -> None:
        """Count a visit as a use."""
        with self._as_facilitator(code, key):
            pass

    def copy(self, code: str, key: str) -> bytes:
        with self._as_facilitator(code, key, write=False) as (db, _):
            return copies.write(db, code)

    def closed_round(self, code: str, key: str, round_number: int) -> RoundAnswers:
        """Its answers, whether or not it is revealed. Of the secrets, only outcomes that the facilitator entered."""
        with self._as_facilitator(code, key, write=False) as (db, room):
            queries.require_closed(shown := room.numbered(round_number))
            results = _answers(db, code, shown)
        if not (shown.step or shown.activity == OWN):
            results.questions[["truth", "outcome", "solution"]] = np.nan
        return results

    def start(self, code: str, key: str, round_number: int, pack: Pack) -> None:
        """Make this the room's next round, unless it has a round of that number by now, and show that round."""
        with self._as_facilitator(code, key) as (db, room):
            if checks.count(round_number, "A round's number", 1, len(room.rounds) + 1) > len(room.rounds):
                queries.add_round(db, code, round_number, pack)
            db.execute("UPDATE rooms SET current_round = ? WHERE code = ?", (round_number, code))

    def show(self, code: str, key: str, round_number: int) -> None:
        """Return to a round, as it was left."""
        with self._as_facilitator(code, key) as (db, room):
            room.numbered(round_number)
            db.execute("UPDATE rooms SET current_round = ? WHERE code = ?", (round_number, code))

    def add_simulated(self, code: str, key: str, people: int) -> None:
        """They answer the rounds that are open, and every later one."""
        checks.count(people, "The number of simulated participants", 1, MAX_PARTICIPANTS)
        with self._as_facilitator(code, key) as (db, room):
            taken = set(queries.names(db, code))
            names = (name for n in count(1) if (name := f"{SIMULATED} {n}") not in taken)
            _bring_in(db, room, [queries.seat(db, code, name, None) for name in islice(names, people)])

    def remove(self, code: str, key: str, participant: int) -> None:
        with self._as_facilitator(code, key) as (db, _):
            db.execute("DELETE FROM participants WHERE room = ? AND id = ?", (code, participant))
            db.execute("UPDATE rounds SET revision = revision + 1 WHERE room = ?", (code,))
        self.database.scrub()

    def set_open(self, code: str, key: str, round_number: int, is_open: bool) -> None:
        """A lesson's step can be reopened until its answer is shown, and any other round until its reveal."""
        with self._as_facilitator(code, key) as (db, room):
            shown = room.numbered(round_number)
            if is_open and shown.step >= (TRUTH_SHOWN if shown.is_guess else 1):
                raise Refused("A round cannot be reopened once its reveal has begun.")
            query = "UPDATE rounds SET is_open = ?, step = ? WHERE room = ? AND number = ?"
            db.execute(query, (is_open, 0 if is_open else shown.step, code, round_number))

    def discuss(self, code: str, key: str, round_number: int) -> None:
        """Keep the answers so far as first estimates, which anyone may then see without names, and ask again."""
        with self._as_facilitator(code, key) as (db, room):
            if (shown := room.numbered(round_number)).discussed:
                return
            if not shown.can_be_discussed:
                raise Refused("A discussion takes a closed round of shared questions, before its reveal.")
            query = """INSERT INTO first_answers SELECT answers.* FROM participants JOIN answers ON participant = id
                WHERE room = ? AND round = ?"""
            db.execute(query, (code, round_number))
            query = "UPDATE rounds SET discussed = 1, is_open = 1 WHERE room = ? AND number = ?"
            db.execute(query, (code, round_number))

    def outcomes(self, code: str, key: str, round_number: int) -> list[int | None]:
        """Those that the facilitator has entered."""
        with self._as_facilitator(code, key, write=False) as (db, room):
            _require_own(room, round_number)
            return [each.outcome for each in queries.questions(db, code, round_number)]

    def set_outcomes(self, code: str, key: str, round_number: int, outcomes: Mapping[int, int | None]) -> None:
        """Enter or correct the outcomes of the facilitator's own questions; None leaves one unscored."""
        with self._as_facilitator(code, key) as (db, room):
            _require_own(room, round_number)
            queries.require_closed(shown := room.numbered(round_number))
            queries.write_outcomes(db, code, round_number, outcomes)
            if shown.step:
                queries.require_something_to_score(db, code, round_number)
            db.execute("UPDATE rounds SET revision = revision + 1 WHERE room = ? AND number = ?", (code, round_number))

    def reveal(self, code: str, key: str, round_number: int, step: int) -> None:
        """Show this step of a round's reveal. The first closes a guess, and draws puzzles' outcomes once for all."""
        with self._as_facilitator(code, key) as (db, room):
            shown = room.numbered(round_number)
            checks.count(step, "The step", 1, TRUTH_SHOWN if shown.is_guess else MOST_STEPS)
            if shown.is_guess:
                step = max(step, shown.step)  # or it could be reopened with its answer known
            elif not shown.step:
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
            db.execute("DELETE FROM deleted WHERE until <= ?", (now := self._clock(),))
            db.execute("INSERT INTO deleted VALUES (?, ?)", (digest(as_typed(key), code), now + AWAITING_DAYS * 86_400))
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
            if write:
                queries.note_use(db, code, self._clock())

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


def _bring_in(db: Connection, room: Room, people: list[int]) -> None:
    for each in room.rounds:
        if each.is_open or (each.activity == RANGES and not each.step):
            queries.bring_in(db, room.code, each.number, people)


def _answers(db: Connection, code: str, shown: Round) -> RoundAnswers:
    query = """SELECT NULL, number, text, form, truth, outcome, solution FROM questions WHERE room = ? AND round = ?
        UNION ALL SELECT name, number, text, form, truth, NULL, solution
        FROM participants JOIN dealt ON participant = id WHERE room = ? AND round = ? ORDER BY 2"""
    columns = ["forecaster", "number", "text", "form", "truth", "outcome", "solution"]
    questions = pd.DataFrame(db.execute(query, (code, shown.number) * 2), columns=columns)
    questions["form"] = questions["form"].map(json.loads)
    ends = ["low", "high"] if shown.activity in OF_RANGES else ["probability"]
    rows = [queries.answers(db, code, shown.number, table) for table in queries.ESTIMATES[: 1 + shown.discussed]]
    answers, *first = (
        pd.DataFrame([row[: 2 + len(ends)] for row in given], columns=["forecaster", "number", *ends]) for given in rows
    )
    if first:
        answers = answers.merge(first[0], "left", ["forecaster", "number"], suffixes=("", FIRST))
    questions = questions.astype({"truth": float, "outcome": float}).set_index("number")
    return RoundAnswers(questions, answers, _simulated(rows[0]))


def _simulated(answers: list[tuple]) -> int:
    return sum(name.startswith(SIMULATED) for name in {answer[0] for answer in answers})


def _require_own(room: Room, round_number: int) -> None:
    if room.numbered(round_number).activity != OWN:
        raise Refused("Only your own questions have outcomes that can be seen early or set.")
