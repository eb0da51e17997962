"""A table's results for use away from the dashboard: as one HTML file, as terminal text and as JSON."""

from forecastlab.records.analysis.contest import Terms
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.review import Review


def html_report(
    table: TableLike,
    title: str = "Your forecasts",
    min_questions: int | None = None,
    seed: int = 0,
    *,
    rule: str = "brier",
    at: str | None = None,
    skips: str = "adjust",
) -> str:
    """The four answers, the leaderboard and the charts, as one web page that needs no network.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    title : str, default "Your forecasts"
        The heading, as plain text.
    min_questions : int, optional
        Shared answers needed to be ranked, at least 1. By default, half the usual number.
    seed : int, default 0
        For the random draws; at least 0.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.
    skips : {"adjust", "average"}, default "adjust"
        Allow for the difficulty of the questions answered, or count a skip as the mean score on its question.

    Returns
    -------
    str
        The page, of about 2 MB. Save it with `Path("report.html").write_text(page, encoding="utf-8")`.

    Examples
    --------
    >>> import forecastlab as fl
    >>> page = fl.html_report(b"question,outcome,A,B\\nrain,yes,0.9,0.6\\nsnow,no,0.2,0.3", "Our week")
    >>> "A did best, with a Brier score of 0.025." in page
    True
    """
    from forecastlab.export.web_page import render  # loads Plotly, which nothing else here needs

    return render(Review.of(as_table(table), Terms(rule, at, skips, min_questions), seed), title)
