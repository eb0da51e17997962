"""The HTML report: one file, with its charts and the library that draws them inside."""

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from forecastlab.analysis.course import course_of, most_updated, options_of
from forecastlab.analysis.review import Review
from forecastlab.analysis.track_records import track_record
from forecastlab.calibration import calibration_curve
from forecastlab.charts.calibration import calibration_chart
from forecastlab.charts.style import CONFIG
from forecastlab.findings import Finding, ranking
from forecastlab.findings.answers import answers
from forecastlab.findings.subject import Subject
from forecastlab.findings.terms import score_name
from forecastlab.report import exhibits
from forecastlab.report.exhibits import Exhibit
from forecastlab.wording import listed, percent, score, sentence_case, short

MOST_ROWS = 5_000
MOST_GROUPS = 6
MOST_CURVES = 3

_TEMPLATES = Environment(
    loader=PackageLoader("forecastlab.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def render(review: Review, title: str) -> str:
    shown = ranking.shown_leaderboard(review, review.leaderboard.head(MOST_ROWS))
    notes = ranking.leaderboard_notes(review)
    if len(review.leaderboard) > MOST_ROWS:
        notes.insert(0, f"The first {MOST_ROWS:,} of {len(review.leaderboard):,} rows.")
    groups = review.contenders["group"].unique()[:MOST_GROUPS]
    return _TEMPLATES.get_template("report.html").render(
        title=title,
        scope=ranking.accounts(review.table),
        answers=answers(review),
        leaderboard=ranking.as_text(shown),
        columns=[ranking.COLUMNS[name] for name in shown.columns],
        notes=notes,
        sections={
            "How firm are the ranks?": [exhibits.redraws(review.group(group)) for group in groups],
            "First against second": [exhibits.head_to_head(pair) for pair in map(review.top_two, groups) if pair],
            "Luck or skill": exhibits.luck_or_skill(review),
            "A question through time": _through_time(review),
            "Calibration": [_calibration(review)],
        },
        methods=_methods(review),
        reading=review.table.notes,
        seed=review.seed,
        config=CONFIG,
        plotly=get_plotlyjs(),
    )


def _through_time(review: Review) -> list[Exhibit]:
    table = review.table
    questions = most_updated(table, 1) if table.changes_through_time else []
    return [exhibits.course(course_of(table, each, next(iter(options_of(table, each)), None))) for each in questions]


def _calibration(review: Review) -> Exhibit:
    names = review.leaderboard["forecaster"].head(MOST_CURVES).tolist()
    records = {name: track_record(review.table, name, seed=review.seed, at=review.at) for name in names}
    curves = {name: calibration_curve(own.p, own.y, bins=5, question=own.question) for name, own in records.items()}
    who = listed(["you" if Subject(name).is_reader else short(name) for name in names])
    finding = Finding(
        f"What {who} said, against what happened.",
        "Each dot is a bin of similar forecasts, with its 95% interval. Calibrated ones stay near the diagonal.",
    )
    alt = " ".join(
        f"{short(name)}: "
        + ", ".join(f"said {percent(said)}, saw {percent(saw)}" for said, saw in curve[["forecast", "observed"]].values)
        + "."
        for name, curve in curves.items()
    )
    return Exhibit(finding, calibration_chart(curves, height=420), alt)


def _methods(review: Review) -> pd.DataFrame | None:
    if review.crowd is None:
        return None
    methods = review.crowd.methods.sort_values("score", kind="stable")
    ranges = zip(methods["low"], methods["high"], strict=True)
    return pd.DataFrame(
        {
            "Method": methods["label"],
            sentence_case(score_name(review.terms.rule)): methods["score"].map(score),
            "95% interval": [f"{score(low)} to {score(high)}" if pd.notna(low) else "–" for low, high in ranges],
            "Against the mean": methods["verdict"].mask(methods.index == "mean", "–"),
            "Forecasters beaten": methods["beats"].map(percent),
        }
    )
