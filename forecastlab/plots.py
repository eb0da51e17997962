"""The dashboard's charts, as ordinary Plotly figures that you can edit, show and save."""

import json
from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from forecastlab.core.checks import InputError
from forecastlab.core.tournament.winners import Plan, RankSummary, TournamentResult
from forecastlab.records.analysis.comparison import Comparison
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.skill import LuckTest
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.frames import as_json
from forecastlab.scenes.provenance import Watched, each_chart
from forecastlab.scenes.settings import Source
from forecastlab.scenes.stories import STORIES, views_of
from forecastlab.scenes.style import Figure
from forecastlab.scenes.tournament.planner import plan_chart
from forecastlab.scenes.tournament.winners import rank_chart
from forecastlab.scenes.your_forecasts import compare, luck, tabs

__all__ = ["result", "view"]

_VIEWS = {each.title: each for each in [*(view for page in STORIES for view in views_of(page)), *tabs.VIEWS]}
_CHARTS: dict[type, Callable[[Any], Figure]] = {
    Comparison: compare.question_by_question,
    LuckTest: lambda test: luck.against_luck(test, "score"),
    TournamentResult: lambda played: rank_chart(RankSummary.of(played.wins, played.field), played.tournaments),
    Plan: plan_chart,
}


def view(title: str, table: TableLike | None = None, /, chart: int = 1, **settings: Any) -> go.Figure:
    """The chart of any view of the dashboard, such as "Luck or skill" or "The curve" of a record.

    Parameters
    ----------
    title : str
        The view's name, as in its link. A wrong one gets the list.
    table : ForecastTable, DataFrame, path or bytes, optional
        The record, for a view that shows one.
    chart : int, default 1
        Which of the view's charts, counted from the top.
    **settings
        The view's settings, as the Python under the view spells them. A wrong one gets the list.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> import forecastlab as fl
    >>> from forecastlab import plots
    >>> figure = plots.view("The curve", fl.simulated_record("club"), who=["Bold", "Timid"], bins=5)
    >>> [trace.name for trace in figure.update_layout(title="Our club").data[:2]]
    ['Bold', 'Timid']
    """
    if not (shown := _VIEWS.get(title)):
        raise InputError(f"title must be one of {list(_VIEWS)}; got {title!r}.")
    if table is not None and not shown.data:
        raise InputError(f"The view {title!r} shows no record, so it takes no table.")
    dataset = None if table is None else Dataset("Your forecasts", as_table(table))
    link = {shown.data.key: shown.data.parameters("data")} if dataset and isinstance(shown.data, Source) else {}
    given = Watched(link, dataset, wanted=settings)
    charts = each_chart(shown.scene, given)
    if unused := sorted(settings.keys() - given.asked.keys()):
        raise InputError(f"The settings of {title!r} are now {list(given.asked)}; got {unused}.")
    if chart not in range(1, len(charts) + 1):
        said = shown.scene(given).finding.headline
        raise InputError(f"The view has {len(charts)} charts; got chart={chart!r}. It says: {said}")
    return _editable(charts[chart - 1](given).figure)


def result(found: Any, /) -> go.Figure:
    """The chart of a result that you already have.

    Parameters
    ----------
    found
        What `calibration_curve`, `isotonic_curve`, `compare_forecasters`, `luck_test`,
        `simulate_tournament` or `tournament.plan_questions` gave.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> import forecastlab as fl
    >>> from forecastlab import plots
    >>> list(plots.result(fl.calibration_curve([0.1, 0.1, 0.9, 0.9], [0, 1, 1, 1])).data[0].y)
    [0.5, 1.0]
    """
    if isinstance(found, pd.DataFrame) and {"forecast", "observed"} <= set(found):
        return _editable(calibration_chart({"Forecasts": found}))
    if type(found) not in _CHARTS:
        raise InputError(f"A {type(found).__name__} has no chart. help(plots.result) lists the results that do.")
    return _editable(_CHARTS[type(found)](found))


def _editable(figure: Any) -> go.Figure:
    """A copy, as the figure may be a cached one, in plain lists."""
    return go.Figure(json.loads(as_json(figure))).update_layout(template="plotly_white")
