"""What `forecastlab score` prints."""

import textwrap
from collections.abc import Sequence

import orjson
import pandas as pd

from forecastlab.analysis.review import Review
from forecastlab.findings import person, ranking
from forecastlab.findings.answers import answers
from forecastlab.findings.track_record import what_to_say
from forecastlab.wording import short

MOST_ROWS = 50
WIDTH = 100


def as_json(review: Review, by: Sequence[str] = ()) -> str:
    """Infinite and missing numbers become null."""
    result = {"forecasters": review.leaderboard.to_dict("records"), "set_aside": review.table.set_aside_counts}
    terms = {"rule": review.terms.rule, "at": review.at, "skips": review.terms.skips}
    parts = {"by": {name: review.breakdown(name).to_dict("records") for name in by}} if by else {}
    return orjson.dumps(result | terms | parts).decode()


def as_text(review: Review, by: Sequence[str] = (), name: str | None = None) -> str:
    """With a `name`, or of a personal log, that person's results stand in place of the leaderboard."""
    parts = [_wrapped(ranking.accounts(review.table), *review.table.notes)]
    for question, finding in answers(review).items():
        parts.append(question + "\n" + _wrapped(*finding, indent="  "))
    name = review.people["forecaster"].iloc[0] if name is None and len(review.people) == 1 else name
    parts += _leaderboard(review) if name is None else _person(review, name)
    for column in by:
        scores = review.breakdown(column, name)
        table = person.parts_in_words(scores.head(MOST_ROWS), column)
        parts += [_wrapped(*person.by_part(scores, column, review.terms.rule)), _table(table)]
    return "\n\n".join(filter(None, parts))


def _leaderboard(review: Review) -> list[str]:
    shown = ranking.plain_part(ranking.shown_leaderboard(review, review.leaderboard.head(MOST_ROWS)))
    shown["forecaster"] = [short(name, 30) for name in shown["forecaster"]]
    notes = ranking.leaderboard_notes(review)
    first = f"The first {MOST_ROWS} of {len(review.leaderboard):,} rows. " * (len(review.leaderboard) > MOST_ROWS)
    groups = review.contenders["group"].unique()[:1]
    opinions = [_wrapped(*ranking.really_best(review.group(group), review.luck)) for group in groups]
    return [_table(ranking.as_text(shown)), _wrapped(f"{first}--json prints every row and column.", *notes), *opinions]


def _person(review: Review, name: str) -> list[str]:
    own = review.person(name)
    calls = [title + "\n" + _wrapped(*lines, indent="  ") for title, lines in person.best_and_worst(own).items()]
    place = [_wrapped(*person.place(review, review.row_of(name)))] if len(review.people) > 1 else []
    fix = what_to_say(name, review.recalibration(name), review.terms.rule)
    notes = ranking.leaderboard_notes(review) if len(review.people) == 1 else []
    return [*place, *calls, _wrapped(*person.whether_improving(own)), _wrapped(*fix), _wrapped(*notes)]


def _table(text: pd.DataFrame) -> str:
    return text.astype("str").map(printable).rename(columns=printable).to_string(index=False)


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a name cannot move the cursor or recolour the screen."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _wrapped(*paragraphs: str, indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(WIDTH, indent, indent, break_on_hyphens=False)
    return "\n".join(wrapper.fill(printable(paragraph)) for paragraph in paragraphs)
