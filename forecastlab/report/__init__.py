"""A table's results for use away from the dashboard: as one HTML file, as terminal text and as JSON."""

from forecastlab.analysis.contest import Terms
from forecastlab.analysis.review import Review
from forecastlab.table import ForecastTable


def html_report(
    table: ForecastTable,
    title: str = "Your forecasts",
    min_questions: int | None = None,
    seed: int = 0,
    *,
    rule: str = "brier",
    at: str | None = None,
    skips: str = "adjust",
) -> str:
    """The four answers, the leaderboard and the charts, as one page that needs no network. Save it as UTF-8."""
    from forecastlab.report.web_page import render  # loads Plotly, which nothing else here needs

    return render(Review.of(table, Terms(rule, at, skips, min_questions), seed), title)
