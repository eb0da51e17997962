"""What `forecastlab score` prints."""

import textwrap

import orjson

from forecastlab.analysis.review import Review
from forecastlab.findings import ranking
from forecastlab.findings.answers import answers
from forecastlab.wording import short

MOST_ROWS = 50
WIDTH = 100


def as_json(review: Review) -> str:
    """Infinite and missing numbers become null."""
    rows = review.leaderboard.to_dict("records")
    terms = {"rule": review.terms.rule, "at": review.at, "skips": review.terms.skips}
    return orjson.dumps({"forecasters": rows, "set_aside": review.table.set_aside_counts, **terms}).decode()


def as_text(review: Review) -> str:
    parts = [_wrapped(ranking.accounts(review.table), *review.table.notes)]
    for question, finding in answers(review).items():
        parts.append(question + "\n" + _wrapped(*finding, indent="  "))

    shown = ranking.shown_leaderboard(review, review.leaderboard.head(MOST_ROWS))
    shown["forecaster"] = [printable(short(name, 30)) for name in shown["forecaster"]]
    parts.append(ranking.as_text(shown).to_string(index=False))
    notes = ranking.leaderboard_notes(review)
    if len(review.leaderboard) > MOST_ROWS:
        notes.insert(0, f"The first {MOST_ROWS} of {len(review.leaderboard):,} rows; --json prints them all.")
    return "\n\n".join(filter(None, [*parts, _wrapped(*notes)]))


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a name cannot move the cursor or recolour the screen."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _wrapped(*paragraphs: str, indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(WIDTH, indent, indent, break_on_hyphens=False)
    return "\n".join(wrapper.fill(printable(paragraph)) for paragraph in paragraphs)
