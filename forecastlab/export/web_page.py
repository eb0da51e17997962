"""The HTML report: one file, with its charts and the library that draws them inside."""

import pandas as pd

from forecastlab.core.wording import interval, percent, score, sentence_case
from forecastlab.export.saved import TEMPLATES, plotly_script
from forecastlab.records.analysis.review import Review
from forecastlab.records.findings import person, ranking
from forecastlab.records.findings.aggregates import with_advice
from forecastlab.records.findings.answers import answers
from forecastlab.records.findings.terms import score_name
from forecastlab.records.table import records
from forecastlab.scenes.your_forecasts import breakdown, luck
from forecastlab.scenes.your_forecasts.person import scenes

MOST_ROWS, FIRST_ROWS = 20_000, 50
MOST_GROUPS = 6


def render(review: Review, title: str) -> str:
    rows = review.leaderboard.head(MOST_ROWS)
    shown, notes = ranking.shown_leaderboard(review, rows), ranking.leaderboard_notes(review)
    if len(review.leaderboard) > MOST_ROWS:
        notes.insert(0, f"The first {MOST_ROWS:,} of {len(review.leaderboard):,} rows.")
    text, rule = ranking.as_text(shown), review.terms.rule
    plain_columns = ranking.plain_part(shown).shape[1]
    entrants = zip(text.to_numpy().tolist(), _own_results(review, rows, shown["calibration"]), strict=True)
    return TEMPLATES.get_template("export/report.html").render(
        title=title,
        scope=ranking.accounts(review.table),
        answers=answers(review),
        leaderboard=text.head(FIRST_ROWS) if not review.is_personal else None,
        plain_columns=plain_columns,
        has_more_rows=len(rows) > FIRST_ROWS,
        columns=[ranking.COLUMNS[name] for name in shown.columns],
        notes=notes,
        sections={
            "The record": scenes(review, review.people["forecaster"].iloc[0]) if review.is_personal else [],
            "Luck or skill": luck.scenes(review, review.contenders["group"].unique()[:MOST_GROUPS].tolist()),
            "By group": [breakdown.parts(review.breakdown("group"), rule)] if "group" in review.table.history else [],
        },
        methods=_methods(review),
        reading=review.table.notes,
        seed=review.seed,
        data={
            "entrants": [{"cells": cells, "result": result} for cells, result in entrants],
            "nameColumn": list(shown).index("forecaster"),
            "plainColumns": plain_columns,
            "firstRows": FIRST_ROWS,
        },
        inline=[plotly_script()],
    )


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


def _methods(review: Review) -> pd.DataFrame | None:
    if review.crowd is None:
        return None
    methods = with_advice(review.crowd)
    return pd.DataFrame(
        {
            "Method": methods["label"],
            sentence_case(score_name(review.terms.rule)): methods["score"].map(score),
            "95% interval": [*map(interval, methods["low"], methods["high"])],
            "Against the mean": methods["verdict"].mask(methods.index == "mean", "–"),
            "Forecasters beaten": methods["beats"].map(percent, na_action="ignore").fillna("–"),
        }
    )
