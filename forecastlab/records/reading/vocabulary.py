"""The column names and cell values that mean something. A name is only a hint: the values must fit it."""

import re
from collections.abc import Iterable
from functools import lru_cache


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(","))


USUAL_NAMES = {
    "forecaster": _words(
        "forecaster, name, user, model, forecaster name, model name, your name, full name, first name, nickname,"
        "participant, respondent, player, person, expert, student, predictor, who"
    ),
    "forecaster id": _words(
        "username, user name, forecaster id, user id, userid, participant id, model id, email, email address, e mail,"
        "last name, surname"
    ),
    "question": _words("question, event, question title, event name, statement, claim, match"),
    "question id": _words("question id, event id, qid"),
    "question_text": _words("question text, text, title, description"),
    "option": _words("option, answer option, choice"),
    "probability": _words(
        "probability, prob, p, forecast, prediction, confidence, probability yes, prob yes, p yes, chance, credence,"
        "likelihood, forecast probability, predicted probability, y prob"
    ),
    "outcome": _words(
        "outcome, result, resolution, happened, obs, observed, y, actual, occurred, answer, truth, y true,"
        "did it happen, came true"
    ),
    "time": _words(
        "timestamp, forecast time, forecast date, forecastdate, datetime, date time, completion time, submitted,"
        "submitted at, updated at, created at, created, date, time, start time"
    ),
    "until": _words("until, withdrawn at"),
    "opens": _words("opens, open time, open date"),
    "deadline": _words("deadline, due, due date, resolve by, close date, close time, closes, close"),
    "resolved": _words("resolved at, resolved on, resolution time, resolution date, resolved date, date resolved"),
    "group": _words("group, category, topic"),
}
"""Whole names, the most usual first."""
KNOWN_NAMES = frozenset(name for names in USUAL_NAMES.values() for name in names)

HINTS = {
    "forecaster": r"\b(name|forecasters?|users?|models?|authors?|players?|analysts?|methods?|sources?|bots?)\b",
    "id": r"\b(id|uid|key|slug|ticker|ref|no|nr|number)\b",
    "probability": r"prob(?!lem|e)|\b(p|pr|pop|chances?|credence|likelihood|odds)\b",
    "forecast": r"\b(conf|confidence|certainty|forecasts?|pred\w*|estimate|guess|price|pct|percent|scores?)\b",
    "not a forecast": (
        r"\b(id|index|age|year|weight|share|count|rank|brier|loss|error|err|version|stake|bet|volume|size|edge|points"
        r"|margin|diff|std|sd|value|pval|threshold|fold|seed|hours|days|cost|amount|total|difficulty|priority)\b"
    ),
    "outcome": (
        r"outcome|\b(results?|resolution|happened|obs\w*|actual|true|truth|label|target|gold|gt|y|verdict|won|win|winner"
        r"|correct|right|hit|success|occurred|answer)\b"
    ),
    "was right": r"\b(correct|right|hit|success|accurate)\b",
    "picked": r"\b(pred\w*|pick\w*|side|guess|choice|chosen|call|forecast|hat|selection|tip)\b",
    "yes": r"\b(1|yes|true|pos\w*|win|home)\b",
    "no": r"\b(0|no|not|false|neg\w*)\b",
    "average": r"\b(avg|average|mean|median|crowd|consensus|community|ensemble|team|group|all)\b",
    "count": r"\b(count|n|freq\w*|forecasts|cases|times)\b",
    "settled": r"\b(resolved|settled|closed|final\w*|finished|completed?|decided|done|graded|status|state)\b",
    "open": r"\b(open|unresolved|unsettled|pending|active)\b",
    "until": r"withdr|\b(until|retracted)\b",
    "opens": r"\b(open\w*|launch\w*|publish\w*|asked)\b",
    "deadline": r"\b(deadline|due|cutoff|clos\w*|ends?|expir\w*|by)\b",
    "resolved": r"\b(resol\w*|settle\w*|judg\w*)\b",
    "time": r"\b(forecast\w*|pred\w*|made|submi\w*|timestamp|updated?|creat\w*|issued?|as of|run)\b",
}
"""Patterns for a word within a name."""
_INITIAL = re.compile(r"\b[A-Z]\. ")
NOT_FORECASTS = _words(
    "id, index, row, no, number, age, year, season, month, week, day, round, weight, points, total, sum,"
    "total points, total score, count, rank, brier, brier score, log score, last modified time"
)
SCORES = _words("brier, brier score, log score, score, points, error, feedback")

YES = _words("1, 100, yes, y, true, t, happened, correct, right, ja, oui, sí, sim, wahr, vrai, verdadero, ✓, ✔, ✅")
NO = _words("0, no, n, false, f, did not happen, incorrect, wrong, nein, non, não, falsch, faux, falso, ✗, ✘, ❌")
DRAW = _words("draw, tie, drawn, tied")
VOID = (*DRAW, *_words("0.5, 50, ambiguous, annulled, void, voided, cancel, cancelled, canceled, invalid, push, mkt"))
UNRESOLVED = _words("open, pending, unresolved, unknown, tbd, tba, not yet, ongoing, in progress, active, waiting")
SETTLED = _words("closed, resolved, settled, final, finalized, done, finished, complete, completed")
WITHDRAWN = _words("withdrawn, withdraw, withdrew, retracted")
EMPTY = ("", *_words("na, n/a, #n/a, nan, nat, null, none, <na>, -, --, ---, –, —, ., ?, skip, skipped"))

ANSWER_ROWS = _words("outcome, outcomes, result, results, resolution, resolutions, happened, what happened, actual")
ANSWER_ROWS += _words("answer, answers, answer key, key, correct, correct answer, correct answers, truth, solution")
AGGREGATES = _words("average, avg, mean, median, crowd, consensus, community")
SUMS = _words("total, totals, grand total, sum")
SUMMARY_ROWS = (*AGGREGATES, *SUMS, *_words("count, brier, brier score, score"))


def words_in(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def plain(name: str) -> str:
    """A name without its letter case, punctuation or bracketed unit: "Probability (%)" is "probability"."""
    return words_in(re.sub(r"(?i)\([^()]*\)\s*$|\[(?:[\d\W]|percent)*\]\s*$", "", name[:200]))


def parts_of(name: str) -> str:
    """
    >>> parts_of("Democrat_WinProbability2")
    'democrat win probability 2'
    """
    return words_in(re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])", " ", name[:200]))


def hints_at(kind: str, name: str) -> bool:
    return bool(_pattern(kind).search(_hinting_parts(name)))


@lru_cache(1)  # a name is asked several things in a row
def _hinting_parts(name: str) -> str:
    return parts_of(_INITIAL.sub("", name))


def known_names(row: Iterable[str]) -> int:
    return len({plain(cell) for cell in row} & KNOWN_NAMES)


@lru_cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(HINTS[kind])
