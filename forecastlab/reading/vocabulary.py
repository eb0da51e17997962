"""The column names and cell values that are understood without asking."""

import re
from collections.abc import Iterable


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(","))


COLUMN_NAMES = {
    "forecaster": _words(
        "forecaster, name, user, model, forecaster name, model name, your name, full name, first name, name1,"
        "what is your name, what s your name, nickname, participant, respondent, player, person, expert, student,"
        "predictor, who"
    ),
    "question": _words("question, event, question title, event name, statement, claim"),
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
    "resolved": _words(
        "resolved at, resolved on, resolution time, resolution date, resolved date, date resolved, resolved"
    ),
    "deadline": _words("deadline, due, due date, resolve by, close date, close time, closes"),
    "group": _words("group, category, topic"),
    "text": _words("question text, text, title, description"),
    "forecaster id": _words(
        "username, user name, forecaster id, user id, userid, participant id, model id, email, email address, e mail,"
        "last name, surname"
    ),
    "question id": _words("question id, event id, qid"),
}
KNOWN_NAMES = frozenset(name for names in COLUMN_NAMES.values() for name in names)
NOT_FORECASTS = _words(
    "id, index, row, no, number, age, year, season, month, week, day, round, weight, points, score, total, sum,"
    "total points, total score, count, rank, brier, brier score, log score, last modified time"
)
SCORES = _words("brier, brier score, log score, score, points, error")

YES = _words("1, 100, yes, y, true, t, happened, ja, oui, sí, sim, wahr, vrai, verdadero, ✓, ✔, ✅")
NO = _words("0, no, n, false, f, did not happen, nein, non, não, falsch, faux, falso, ✗, ✘, ❌")
VOID = _words("0.5, 50, ambiguous, annulled, void, voided, cancelled, canceled, invalid, draw, tie, push")
UNRESOLVED = _words("open, pending, unresolved, unknown, tbd, tba")
EMPTY = ("", *_words("na, n/a, #n/a, nan, null, none, <na>, -, --, ---, –, —, ., ?, skip, skipped"))

ANSWER_ROWS = (*COLUMN_NAMES["outcome"][:3], *_words("outcomes, results, resolutions, happened, what happened, actual"))
ANSWER_ROWS += _words("answer, answers, answer key, key, correct, correct answer, correct answers, truth, solution")
AGGREGATES = _words("average, avg, mean, median, crowd, consensus, community")
SUMMARY_ROWS = (*AGGREGATES, *_words("total, totals, grand total, sum, count, brier, brier score, score"))


def words_in(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def plain(name: str) -> str:
    """A name without its letter case, punctuation or bracketed unit: "Probability (%)" is "probability"."""
    return words_in(re.sub(r"[(\[][^()\[\]]*[)\]]\s*$", "", name[:200]))


def known_names(row: Iterable[str]) -> int:
    return len({plain(cell) for cell in row} & KNOWN_NAMES)
