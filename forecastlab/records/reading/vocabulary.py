"""The headings and cell values that mean something."""

import re
from collections.abc import Iterable
from functools import lru_cache


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(","))


PLAIN_HEADINGS = {
    "forecaster": _words(
        "forecaster, name, user, model, forecaster name, model name, your name, full name, first name, nickname,"
        "participant, respondent, player, person, expert, student, predictor, tipster, who"
    ),
    "forecaster id": _words(
        "username, user name, forecaster id, user id, userid, participant id, model id, email, email address, e mail,"
        "last name, surname"
    ),
    "question": _words("question, event, question title, event name, statement, claim, match"),
    "question id": _words("question id, event id, qid"),
    "question_text": _words("question text, text, title, description"),
    "option": _words("option, answer option"),
    "probability": _words(
        "probability, prob, p, probability yes, prob yes, p yes, chance, credence, likelihood, forecast probability,"
        "predicted probability, y prob, forecast, prediction, confidence"
    ),
    "outcome": _words(
        "outcome, result, resolution, happened, obs, observed, y, actual, occurred, truth, y true, did it happen,"
        "came true, correct, winner, answer"
    ),
    "time": _words(
        "timestamp, forecast time, forecast date, forecastdate, datetime, date time, completion time, submitted,"
        "submitted at, created at, created, updated at, last updated, date, time, start time"
    ),
    "until": _words("until, withdrawn at"),
    "opens": _words("opens, open time, open date"),
    "deadline": _words("deadline, due, due date, resolve by, close date, close time, closes, close"),
    "resolved": _words(
        "resolved at, resolved on, resolution time, resolution date, resolved date, date resolved, resolved"
    ),
    "group": _words("group, category, topic"),
}
"""Whole headings that settle a column's role, the most usual first."""
_KNOWN = frozenset(name for names in PLAIN_HEADINGS.values() for name in names)

_HINTS = {
    "forecaster": r"\b(name|forecasters?|users?|models?|authors?|analysts?|methods?|sources?|version|student)\b",
    "id": r"\b(id|uid|key|slug|ticker|ref|no|nr|number)\b",
    "period": r"\b(year|season|week|round|cycle|day|month)\b",
    "probability": r"prob(?!lem|e)|\b(p|pr|pop|chances?|credence|likelihood|odds)\b|risk\b",
    "forecast": r"\b(conf|confidence|certainty|forecasts?|pred\w*|estimate|guess)\b",
    "other numbers": (
        r"\b(id|index|row|age|year|season|month|week|day|round|sprint|weight|share|count|rank|brier|loss|error"
        r"|err|version|stake|bet|volume|size|edge|points|margin|diff|std|sd|spread|pval|threshold|fold|seed|hours|days"
        r"|cost|amount|total|sum|difficulty|priority|score|goals|rating|bin)\b|^$"
    ),
    "outcome": (
        r"outcome|\b(results?|resolution|happened|obs\w*|actual|true|truth|label|target|gold|y|verdict|won|win|winner"
        r"|correct|right|hit|success|occurred|answer|realized|realised|ftr)\b"
    ),
    "was right": r"\b(correct|right|hit|accurate)\b(?! answer)",
    "picked": r"\b(pred\w*|pick\w*|side|guess|choice|chosen|forecast|hat|selection|tip|favou?rite)\b|^answer$",
    "average": r"\b(avg|average|mean|median|middle|crowd|consensus|community|ensemble|team|group|all)\b",
    "example": r"^(example|sample)( (row|entry|answers?|name))?$",
    "revised": r"\b(revised|updated|adjusted|corrected|final)\b",
    "count": r"\b(count|n|freq\w*|forecasts|cases|times)\b",
    "goals": r"\b(scores?|goals?|points|pts|runs|[fh]t[ha]g)\b",
    "settled": r"\b(resolved|settled|closed|final\w*|finished|completed?|decided|done|graded)\b",
    "open": r"\b(open|unresolved|unsettled|pending|active|uncalled)\b",
    "until": r"withdr|\b(until|retracted)\b",
    "opens": r"\b(open\w*|launch\w*|publish\w*|asked)\b",
    "deadline": r"\b(deadline|due|cutoff|clos\w*|ends?|expir\w*|by)\b",
    "resolved": r"\b(resol\w*|settle\w*|judg\w*)\b",
    "time": r"\b(forecast\w*|pred\w*|made|submi\w*|timestamp|updated?|issued?|as of|run|added)\b",
}
"""Words within a heading that make a role likelier, and settle nothing."""

YES = _words("1, 100, yes, y, true, t, happened, correct, right, won, win, w, hit")
YES += _words("ja, oui, sí, sim, wahr, vrai, verdadero, ✓, ✔, ✅")
NO = _words("0, no, n, false, f, did not happen, incorrect, wrong, lost, loss, l, miss")
NO += _words("nein, non, não, falsch, faux, falso, ✗, ✘, ❌")
DRAW = _words("draw, tie, drawn, tied")
VOID = (*DRAW, *_words("0.5, 50, ambiguous, annulled, void, voided, cancel, cancelled, canceled, invalid, push, mkt"))
UNRESOLVED = _words("open, pending, unresolved, unknown, tbd, tba, not yet, ongoing, in progress, active, waiting")
WITHDRAWN = _words("withdrawn, withdraw, withdrew, retracted")
EMPTY = ("", *_words("na, n/a, #n/a, nan, nat, null, none, <na>, -, --, ---, –, —, ., ?, skip, skipped"))
DEGREES = _words(
    "none, very low, low, small, short, below, down, lower, fall, decrease, medium, mid, moderate, normal, average,"
    "same, flat, unchanged, no change, increase, rise, higher, up, above, long, large, high, very high"
)
"""Options whose names give their order."""

ANSWER_ROWS = _words("outcome, outcomes, result, results, resolution, resolutions, happened, what happened, actual")
ANSWER_ROWS += _words("answer, answers, answer key, key, correct, correct answer, correct answers, truth, solution")
SUMMARY_ROWS = _words("total, totals, grand total, sum, count, brier, brier score, score, average, avg, mean, median")
SUMMARY_ROWS += _words("minimum, maximum, lowest, highest, range, spread, stdev, std dev, standard deviation")


def words_in(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def plain(name: str) -> str:
    """A heading without its letter case, punctuation or bracketed unit: "Probability (%)" is "probability".

    A bracket that turns its meaning round, as in "P(no)", stays.
    """
    return words_in(re.sub(r"(?i)\((?!not?\b)[^()]*\)\s*$|\[(?:[\d\W]|percent)*\]\s*$", "", name[:200]))


@lru_cache(1)  # a heading is asked several things in a row
def parts_of(name: str) -> str:
    """
    >>> parts_of("Democrat_WinProbability2")
    'democrat win probability 2'
    """
    return words_in(re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])", " ", name[:200]))


def hints_at(kind: str, name: str) -> bool:
    without_initials = re.sub(r"\b[A-Z]\. ", "", name[:200])  # "P. Hill" is no probability
    return bool(re.search(_HINTS[kind], parts_of(without_initials)))


def known_names(row: Iterable[str]) -> int:
    return len({plain(cell) for cell in row} & _KNOWN)
