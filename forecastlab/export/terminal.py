"""What `forecastlab score` prints."""

from collections.abc import Iterator, Sequence
from itertools import chain

import orjson
import pandas as pd

from forecastlab.core.wording import printable, short, wrapped
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import person, ranking
from forecastlab.records.findings.answers import answers
from forecastlab.records.findings.breakdown import by_part, parts_in_words
from forecastlab.records.findings.track_record import calibration_verdict, what_to_say
from forecastlab.records.table import records

MOST_ROWS = 50
JSON_ROWS = 5000


def as_json(review: Review, by: Sequence[str] = ()) -> Iterator[bytes]:
    """In pieces, as a large leaderboard's text is many times its size. Infinite and missing numbers become null."""
    board, terms = review.leaderboard, {"rule": review.terms.rule, "at": review.at, "skips": review.terms.skips}
    parts = {"by": {name: records(review.breakdown(name).parts) for name in by}} if by else {}
    rest = orjson.dumps({"set_aside": review.table.set_aside_counts} | terms | parts)
    rows = (
        b"," * (start > 0) + orjson.dumps(records(board.iloc[start : start + JSON_ROWS]))[1:-1]
        for start in range(0, len(board), JSON_ROWS)
    )
    return chain([b'{"forecasters":['], rows, [b"],", rest[1:]])


def as_text(review: Review, by: Sequence[str] = (), name: str | None = None) -> str:
    """With a `name`, or of a personal log, that person's results stand in place of the leaderboard."""
    parts = [wrapped(ranking.accounts(review.table), *review.table.notes), str(answers(review))]
    name = review.people["forecaster"].iloc[0] if name is None and review.is_personal else name
    parts += _leaderboard(review) if name is None else _person(review, name)
    for column in by:
        scores = review.breakdown(column, name)
        parts += [wrapped(*by_part(scores, review.terms.rule)), _table(parts_in_words(scores, MOST_ROWS))]
    return "\n\n".join(filter(None, parts))


def _leaderboard(review: Review) -> list[str]:
    shown = ranking.plain_part(ranking.shown_leaderboard(review, review.leaderboard.head(MOST_ROWS)))
    shown["forecaster"] = [short(name, 30) for name in shown["forecaster"]]
    notes = ranking.leaderboard_notes(review)
    first = f"The first {MOST_ROWS} of {len(review.leaderboard):,} rows. " * (len(review.leaderboard) > MOST_ROWS)
    groups = review.contenders["group"].unique()[:1]
    opinions = [wrapped(*ranking.really_best(review.group(group))) for group in groups]
    return [_table(ranking.as_text(shown)), wrapped(f"{first}--json prints every row and column.", *notes), *opinions]


def _person(review: Review, name: str) -> list[str]:
    own = review.person(name)
    calls = [title + "\n" + wrapped(*lines, indent="  ") for title, lines in person.best_and_worst(own).items()]
    place = [wrapped(*person.place(review, review.row_of(name)))] if not review.is_personal else []
    verdict = calibration_verdict(short(name), review.record(name).calibration)
    fix = what_to_say(name, review.recalibration(name), review.terms.rule)
    notes = ranking.leaderboard_notes(review) if review.is_personal else []
    return [*place, *calls, wrapped(*person.whether_improving(own)), wrapped(*verdict, *fix), wrapped(*notes)]


def _table(text: pd.DataFrame) -> str:
    return text.astype("str").map(printable).rename(columns=printable).to_string(index=False)
