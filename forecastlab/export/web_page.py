"""The HTML report: one file, with its charts and the library that draws them inside."""

from typing import Any

import pandas as pd

from forecastlab.export.saved import TEMPLATES, plotly_script
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import ranking
from forecastlab.records.findings.answers import answers
from forecastlab.records.table import records
from forecastlab.scenes.your_forecasts import breakdown, luck, person
from forecastlab.scenes.your_forecasts.common import answer_cards

MOST_ROWS, FIRST_ROWS = 20_000, 50
MOST_GROUPS = 6


def render(review: Review, title: str) -> str:
    rule = review.terms.rule
    return TEMPLATES.get_template("export/report.html").render(
        title=title,
        scope=ranking.accounts(review.table),
        answers=answer_cards(answers(review)),
        board=None if review.is_personal else _board(review),
        sections={
            "The record": person.scenes(review, review.people["forecaster"].iloc[0]) if review.is_personal else [],
            "Luck or skill": luck.scenes(review, review.contenders["group"].unique()[:MOST_GROUPS].tolist()),
            "By group": [breakdown.parts(review.breakdown("group"), rule)] if "group" in review.table.history else [],
        },
        reading=review.table.notes,
        seed=review.seed,
        inline=[plotly_script()],
    )


def _board(review: Review) -> dict[str, Any]:
    """The first rows are written out, for a viewer that runs no script. report.js has them all, in `data`."""
    rows = review.leaderboard.head(MOST_ROWS)
    shown, notes = ranking.shown_leaderboard(review, rows), ranking.leaderboard_notes(review)
    if len(review.leaderboard) > MOST_ROWS:
        notes.insert(0, f"The first {MOST_ROWS:,} of {len(review.leaderboard):,} rows.")
    text = ranking.as_text(shown)
    entrants = zip(text.to_numpy().tolist(), _own_results(review, rows, shown["calibration"]), strict=True)
    return {
        "table": text.head(FIRST_ROWS).to_html(index=False, border=0),
        "columns": [ranking.COLUMNS[name] for name in shown.columns],
        "notes": notes,
        "data": {
            "entrants": [{"cells": cells, "result": result} for cells, result in entrants],
            "nameColumn": list(shown).index("forecaster"),
            "plainColumns": ranking.plain_part(shown).shape[1],
            "firstRows": FIRST_ROWS,
        },
    }


def _own_results(review: Review, rows: pd.DataFrame, verdicts: pd.Series) -> list[list[str]]:
    """For each row, the few sentences that its link opens on."""
    calls = review.calls
    differences = calls["difference"].where(calls["forecaster"].isin(rows["forecaster"])).dropna()
    by_person = differences.groupby(calls["forecaster"].cat.codes[differences.index])
    ends = {
        title: {call["forecaster"]: call for call in records(calls.loc[places])}
        for title, places in (("Best call", by_person.idxmin()), ("Worst call", by_person.idxmax()))
    }
    return [
        [
            *filter(None, person.place(review, row)),
            *(f"{title}: {person.call_in_words(each[name])}" for title, each in ends.items() if name in each),
            f"Calibration: {verdict}.",
        ]
        for row, name, verdict in zip(records(rows), rows["forecaster"].tolist(), verdicts.tolist(), strict=True)
    ]
