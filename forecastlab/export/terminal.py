"""What `forecastlab score` prints."""

from collections.abc import Iterator, Sequence
from itertools import chain

import orjson
import pandas as pd

from forecastlab.core.wording import printable, score, short, wrapped
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import ranking
from forecastlab.records.findings.answers import answers
from forecastlab.records.table import records
from forecastlab.scenes.scene import Scene
from forecastlab.scenes.your_forecasts import person
from forecastlab.scenes.your_forecasts.breakdown import by_part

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
    parts += _leaderboard(review) if name is None else [_words(scene) for scene in person.scenes(review, name)]
    for column in by:
        scores = review.breakdown(column, name)
        shown = scores.parts[["part", "questions", "people", "score", "low", "high", "verdict"]].head(MOST_ROWS)
        parts += [wrapped(*by_part(scores, review.terms.rule)), _table(shown.rename(columns=str.title))]
    return "\n\n".join(parts)


def _leaderboard(review: Review) -> list[str]:
    shown = ranking.plain_part(ranking.shown_leaderboard(review, review.leaderboard.head(MOST_ROWS)))
    notes = ranking.leaderboard_notes(review)
    first = f"The first {MOST_ROWS} of {len(review.leaderboard):,} rows. " * (len(review.leaderboard) > MOST_ROWS)
    groups = review.contenders["group"].unique()[:1]
    opinions = [wrapped(*ranking.really_best(review.group(group))) for group in groups]
    return [_table(ranking.as_text(shown)), wrapped(f"{first}--json prints every row and column.", *notes), *opinions]


def _words(scene: Scene) -> str:
    headline, explanation = scene.finding
    return wrapped(*filter(None, [headline, *explanation.split("\n"), scene.caption]))


def _table(frame: pd.DataFrame) -> str:
    safe = frame.map(lambda cell: printable(short(cell, 40)) if isinstance(cell, str) else cell)
    return safe.to_string(index=False, float_format=score, na_rep="–")
