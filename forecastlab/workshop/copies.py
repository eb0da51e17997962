"""A whole room as one file, which brings it back on a server that lacks it. Anyone may have written the file."""

import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

import orjson

from forecastlab.core.checks import InputError
from forecastlab.workshop import queries
from forecastlab.workshop.credentials import MAX_NAME_LENGTH, MAX_TITLE_LENGTH
from forecastlab.workshop.packs import MAX_QUESTION_LENGTH, Pack, Question
from forecastlab.workshop.ranges import LARGEST
from forecastlab.workshop.views import MOST_STEPS, OF_RANGES, OWN, PUZZLES, QUIZ, RANGES

FORMAT = 1
MOST_MEGABYTES = 16
MOST_VALUES = 2_000_000
"""Both hold for the unpacked file, and leave space for the fullest room."""
MOST_ROUNDS = 300
DAMAGED = "That is not a saved room, or it is damaged."


def _text(longest: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is str and len(value) <= longest


def _number(low: float, high: float) -> Callable[[Any], bool]:
    return lambda value: type(value) in (int, float) and low <= value <= high


def _among(*options: Any) -> Callable[[Any], bool]:
    return lambda value: type(value) not in (float, bool) and value in options


def _like(pattern: str, *others: Any) -> Callable[[Any], bool]:
    return lambda value: bool(re.fullmatch(pattern, value)) if type(value) is str else value in others


def _question(truth: Any, outcome: Any, **form: Any) -> tuple[Any, ...]:
    """Its form says which answers it takes, so it holds the marks of no other kind."""
    return _text(MAX_QUESTION_LENGTH), truth, outcome, _WORDS, dict.fromkeys(("sides", "scale", "unit"), _ABSENT) | form


_WORDS, _AMOUNT, _FLAG = _text(1000), _number(-LARGEST, LARGEST), _among(0, 1)
_NONE, _ABSENT, _OUTCOME = _among(None), _among(...), _among(None, 0, 1)
_SCALE = {"low": _AMOUNT, "high": _AMOUNT, "step": _number(1e-9, LARGEST)}
_GUESS = _question(_AMOUNT, _NONE, scale=_SCALE | {"format": _like(r"[^-.%\d]{0,30}%(d|\.\df)(%%)?[^-.%\d]{0,30}")})
_QUESTIONS = {
    PUZZLES: _question(_number(0, 1), _OUTCOME),
    OWN: _question(_NONE, _OUTCOME),
    QUIZ: _question(_NONE, _FLAG, sides=(_WORDS, _WORDS)),
} | dict.fromkeys(OF_RANGES, _question(_AMOUNT, _NONE, unit=_WORDS))
_ROUND = {"activity": _WORDS, "is_open": _FLAG, "step": _among(*range(MOST_STEPS + 1)), "discussed": _FLAG}
_PERSON = {"name": _like(rf".{{1,{MAX_NAME_LENGTH}}}"), "token_hash": _like("[0-9a-f]{64}", None), "unclaimed": _FLAG}
_ROOM = {
    **dict.fromkeys(("code", "key_hash", "plan"), _like(r"(?a)[\w ]{0,64}")),
    "title": _text(MAX_TITLE_LENGTH),
    "expires": _AMOUNT,
    "rounds": [_ROUND],
    "people": [_PERSON],
}


def write(db: Connection, code: str) -> bytes:
    """It holds every answer and every secret of the questions, but of the key and the tokens only their hashes."""

    def select(columns: str, table: str) -> list[dict[str, Any]]:
        rows = db.execute(f"SELECT {columns} FROM {table}", (code,))
        return [dict(zip(columns.split(", "), row, strict=True)) for row in rows]

    (room,) = select("code, key_hash, title, plan, expires, current_round", "rooms WHERE code = ?")
    rounds = select("activity, position, is_open, step, discussed", "rounds WHERE room = ? ORDER BY number")
    for number, each in enumerate(rounds, 1):
        each["questions"] = list(map(tuple, queries.questions(db, code, number)))
    everyone = select("id, name, token_hash, unclaimed", "participants WHERE room = ? ORDER BY id")
    people = {person.pop("id"): defaultdict(list, person) for person in everyone}
    theirs = "JOIN participants ON participant = id WHERE room = ? ORDER BY 1, 2"
    for table in queries.ESTIMATES:
        for who, *answer in db.execute(f"SELECT id, round, question, value, high FROM {table} {theirs}", (code,)):
            people[who][table].append(answer)
    query = f"SELECT id, round, text, truth, NULL, solution, form FROM dealt {theirs}, number"
    for who, number, *question, form in db.execute(query, (code,)):
        people[who]["dealt"].append((number, (*question, orjson.Fragment(form))))
    whole = {"format": FORMAT, **room, "rounds": rounds, "people": list(people.values())}
    return gzip.compress(orjson.dumps(whole), compresslevel=1, mtime=0)


def read(file: bytes, lessons: Mapping[str, Collection[int]]) -> dict[str, Any]:
    """The room, once its shape is known to be sound. `lessons` gives the positions of each lesson's steps."""
    most, text = MOST_MEGABYTES * 2**20, b""
    with suppress(zlib.error):
        text = zlib.decompressobj(wbits=31).decompress(file, most + 1)
    if len(text) > most or sum(map(text.count, b"[{,")) > MOST_VALUES:
        raise InputError(
            f"That file unpacks to more than a room holds: {MOST_MEGABYTES} MB, or {MOST_VALUES:,} values."
        )
    try:
        room = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise InputError(DAMAGED) from None
    if _fits(room, {"format": _number(FORMAT + 1, LARGEST)}):
        raise InputError("A newer forecastlab saved that room. Upgrade this one to restore it.")
    _require(_fits(room, _ROOM) and len(room["rounds"]) <= MOST_ROUNDS)
    _require(_fits(room, {"current_round": _among(*range(1, len(room["rounds"]) + 1))}))
    for each in room["rounds"]:
        if each["activity"] in lessons:
            _require(_fits(each, {"position": _among(*lessons[each["activity"]]), "questions": (_GUESS,)}))
        else:
            question = _QUESTIONS.get(each["activity"])
            _require(question and _fits(each, {"position": _NONE, "questions": [question]}))
    for column in ("name", "token_hash"):
        given = [person[column] for person in room["people"] if person[column]]
        _require(len(set(given)) == len(given))
    return room


def put_back(db: Connection, code: str, room: dict[str, Any], unclaimed: bool) -> None:
    """Through the writes that first made it, so that all their rules and limits hold."""
    asked: dict[int, list[Question]] = {}
    for number, each in enumerate(room["rounds"], 1):
        asked[number] = [Question(*question) for question in each["questions"]]
        queries.add_round(db, code, number, Pack(each["activity"], asked[number], each["position"]))
        query = "UPDATE rounds SET is_open = ?, step = ?, discussed = ? WHERE room = ? AND number = ?"
        db.execute(query, (each["is_open"] and not each["step"], each["step"], each["discussed"], code, number))
    dealing = [number for number, each in enumerate(room["rounds"], 1) if each["activity"] == RANGES]
    answer = (_among(*asked), _AMOUNT, _AMOUNT, lambda high: high is None or _AMOUNT(high))
    for person in room["people"]:
        own = {table: person.get(table, []) for table in ("dealt", *queries.ESTIMATES)}
        _require(_fits(own, {table: [answer] for table in own} | {"dealt": [(_among(*dealing), _QUESTIONS[RANGES])]}))
        who = queries.seat(db, code, person["name"], person["token_hash"], unclaimed or person["unclaimed"])
        hands = {number: [Question(*each) for at, each in own["dealt"] if at == number] for number in dealing}
        for number, hand in hands.items():
            queries.hand_out(db, who, number, hand)
        for table in queries.ESTIMATES:
            for number, question, value, high in own[table]:
                given = {question: value if high is None else (value, high)}
                queries.write_answers(db, who, number, hands.get(number, asked[number]), given, table)


def _fits(value: Any, shape: Any) -> bool:
    """A shape is a test, or holds shapes: a dict for fields, a tuple for a row, or a list of one for any number."""
    if callable(shape):
        return shape(value)
    if isinstance(shape, dict):
        return type(value) is dict and all(_fits(value.get(name, ...), part) for name, part in shape.items())
    if type(value) is not list:
        return False
    parts = shape * len(value) if isinstance(shape, list) else shape
    return len(parts) == len(value) and all(map(_fits, value, parts))


def _require(holds: object) -> None:
    if not holds:
        raise InputError(DAMAGED)
