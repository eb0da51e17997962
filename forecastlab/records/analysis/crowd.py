"""The crowd of a forecast table, through time or at one moment. Benchmarks stay out of it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.core.aggregation.methods import TRIM, checked_quantile, checked_trim
from forecastlab.core.aggregation.panels import Panels
from forecastlab.core.aggregation.recommendation import NEW, Choices, MethodScores, compare_aggregators, recommend
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.codes import changes, compact, places_within, rows_from, sums
from forecastlab.core.options import Options
from forecastlab.core.ranking.standings import SKIPS
from forecastlab.core.scores import Rule
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.moments import Counted, checked_moment, counted_at
from forecastlab.records.analysis.scoring import checked_rule
from forecastlab.records.table import ForecastTable

MOST_ENTRIES = 2_000_000
"""A crowd is combined anew whenever someone updates, until that would make about this many forecasts in all."""
FEWEST_MOMENTS = 4


def crowd_forecasts(
    table: TableLike,
    *,
    at: str | None = "now",
    p: float = TRIM,
    q: float | None = None,
    rule: str = "brier",
    seed: int = 0,
) -> pd.DataFrame:
    """Combine the forecasts of each question, open ones included, by every method.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    at : str or None, default "now"
        Which forecasts of resolved questions count, as in `score_aggregators`. "now" combines the latest, by the method
        recommended for the table's own moment. An open question always takes the forecasts that stand now.
    p : float, default 0.1
        The share that the trimming methods trim or soften, as in `aggregate`.
    q : float, optional
        The quantile that stands in for a forecast of 0 or 1, as in `aggregate`.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score by which the recommended method is chosen.
    seed : int, default 0
        Deals the questions into ten parts, each held out in turn; at least 0.

    Returns
    -------
    DataFrame
        A row a `question` (and `option`), open ones last: its `outcome` (NaN if open), the number of `forecasts`, a
        column for each method in `AGGREGATORS`, the `recommended` forecast, the `recommended_method`, and the
        `held_out_method`. Benchmarks are no part of the crowd.

    Notes
    -----
    `recommended_method` is the one that `score_aggregators` recommends, and gives `recommended` on open questions. A
    resolved question is forecast by the method and the fit that the other questions lead to: its `held_out_method`,
    which may differ. Each method's forecasts of options that exclude each other sum to 1.

    Examples
    --------
    >>> import forecastlab as fl
    >>> crowd = fl.crowd_forecasts(b"question,outcome,A,B,C\\nrain,yes,0.6,0.7,0.8\\nsnow,,0.1,0.2,0.6")
    >>> crowd[["question", "outcome", "mean", "median", "neyman"]].round(2)
      question  outcome  mean  median  neyman
    0     rain      1.0   0.7     0.7    0.78
    1     snow      NaN   0.3     0.2    0.18
    """
    table = as_table(table, uses_open=True)
    judged_at = checked_moment(table, None if at == "now" else at)
    judged = _crowds(table, judged_at, p, q, resolved=True)
    part, choices = np.full(len(table.asked), NEW), Choices(np.empty(0, np.intp), ["mean"] * (NEW + 1), [])
    if judged.counted.p.size:
        choices = recommend(judged.panels, judged.y, judged.scoring(rule), seed)[2].choices
        part[np.unique(judged.question)] = choices.part
    resolved = _crowds(table, "latest", p, q, resolved=True) if at == "now" and judged_at != "latest" else judged
    both = resolved, _crowds(table, "latest", p, q, resolved=False)
    return pd.concat([_combined(crowds, choices, part[crowds.question]) for crowds in both], ignore_index=True)


def score_aggregators(
    table: TableLike,
    *,
    rule: str = "brier",
    at: str | None = None,
    skips: str = "adjust",
    p: float = TRIM,
    q: float | None = None,
    seed: int = 0,
) -> MethodScores:
    """Score every way of combining the crowd on the resolved questions, and recommend one.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.
    skips : {"adjust", "average"}, default "adjust"
        For `beats`: meet each member on the questions that they answered, or on all, with a skip as the mean score.
    p : float, default 0.1
        The share that the trimming methods trim or soften, as in `aggregate`.
    q : float, optional
        The quantile that stands in for a forecast of 0 or 1, as in `aggregate`.
    seed : int, default 0
        Deals the questions into ten parts, each held out in turn; at least 0.

    Returns
    -------
    MethodScores
        - `methods`: a row a method, with its `label`; its `score` and 95% interval (`low`, `high`); its `difference`
          from the plain mean (`difference_low`, `difference_high`); a `verdict` of "better", "worse" or "unclear";
          and `beats`, the share of members that it outscores.
        - `recommended`: the `method` to use. Its `score`, `difference`, their intervals and its `verdict` are those of
          the whole advice, choice included, on held-out questions. `best_member_score` is there to set beside it.
        - `tuned`: the trim and the extremizing factor that scored best. Empty with under 10 questions.
        - `individual_score`: the score of a member picked at random for each question. Under the log rule, no
          forecast costs more than giving 0.1% to what happened.
        - `questions`, `forecasters`, `largest_crowd`: counts.

    Notes
    -----
    Each question counts once. Intervals are t intervals over questions, and those of differences allow for the number
    of methods (Bonferroni). With 10 or more questions fitted methods join in, each scored by 10-fold cross-validation.
    The weighting by record and the rule for recommending are our own.

    Examples
    --------
    >>> import forecastlab as fl
    >>> scores = fl.score_aggregators(fl.simulated_record("club"))
    >>> round(scores.individual_score, 3), round(float(scores.methods.loc["mean", "score"]), 3)
    (0.186, 0.17)
    """
    table = as_table(table)
    crowds = _crowds(table, checked_moment(table, at), p, q, resolved=True)
    if not crowds.counted.p.size:
        raise checks.InputError("Scoring the methods needs a resolved question that someone forecast; got none.")
    skips_count = checks.one_of(skips, "skips", SKIPS) == "average"
    return compare_aggregators(crowds.panels, crowds.y, crowds.scoring(rule), seed, skips_count=skips_count)


def for_a_spreadsheet(combined: pd.DataFrame) -> pd.DataFrame:
    """`crowd_forecasts` without its rounding error, and with question 2 before question 10."""
    padded = combined["question"].str.replace(r"(\d+)", "0" * 12 + r"\1", regex=True)
    keys = pd.DataFrame(
        {"open": combined["outcome"].isna(), "name": padded.str.replace(r"0*(\d{12})", r"\1", regex=True)}
    )
    return combined.loc[keys.sort_values(["open", "name"]).index].round(12)


def most_answered(table: ForecastTable, most: int) -> list[str]:
    """The questions with the largest crowds, open or not."""
    standing, names = _standing(table), table.history["question"].cat.categories
    members = standing.drop_duplicates(["question", "forecaster"])["question"].cat.codes
    sizes = pd.Series(np.bincount(members, minlength=names.size), names.astype("str"))
    return sizes[sizes > 0].sort_index().nlargest(most).index.tolist()


def question_crowd(table: ForecastTable, question: str) -> pd.DataFrame:
    """The members' forecasts of one question: at the table's moment or, in place of an average, the latest."""
    standing = _standing(table)
    return standing[standing["question"] == question].sort_index()


def _standing(table: ForecastTable) -> pd.DataFrame:
    resolved = _members(table, "latest" if table.at == "average" else table.at, resolved=True)
    return table.history.take(np.append(resolved.rows, _members(table, "latest", resolved=False).rows))


def _members(table: ForecastTable, at: str, *, resolved: bool) -> Counted:
    return counted_at(table, at, table.in_crowd[table.updates.forecaster] & (table.updates.resolved == resolved))


class _Crowds(NamedTuple):
    """The crowd of each event at each of its moments."""

    counted: Counted
    panels: Panels
    question: Ints
    first_rows: Ints
    """For each panel: its question in the table, and where one of its forecasts starts in the history."""

    @property
    def y(self) -> Floats:
        return self.counted.table.history["outcome"].to_numpy()[rows_from(self.first_rows, self.panels.options.sizes)]

    def scoring(self, rule: str) -> Rule:
        return checked_rule(self.counted.table, rule, np.unique(self.question))


def _crowds(table: ForecastTable, at: str, trim: float, quantile: float | None, *, resolved: bool) -> _Crowds:
    counted = _members(table, at, resolved=resolved)
    updates, sizes = counted.updates, counted.options.sizes
    forecast, panel, weight = _moments(counted)
    example = np.empty(weight.size, np.intp)
    example[panel] = forecast
    question, _ = compact(updates.question[example], len(counted.table.asked))
    member, members = updates.forecaster[forecast], len(counted.table.history["forecaster"].cat.categories)
    p = counted.table.history["probability"].to_numpy()[rows_from(updates.row[forecast], sizes[forecast])]
    weight = weight / sums(question, weight)[question]
    settings = checked_trim(trim), checked_quantile(quantile)
    panels = Panels(Options(sizes[example]), question, weight, panel, member, p, members, *settings)
    return _Crowds(counted, panels, updates.question[example], updates.row[example])


def _moments(counted: Counted) -> tuple[Ints, Ints, Floats]:
    """Each forecast once for each moment at which it stands; that moment; and each moment's share of its event."""
    spans = counted.spans
    if spans.clock is None or not spans.event.size:
        panel = np.cumsum(changes(spans.event)) - 1
        return np.arange(panel.size), panel, np.ones(panel.max(initial=-1) + 1)
    line = spans.sweep
    share = line.width * (line.standing(np.ones(spans.event.size)) > 0.5)
    share /= np.maximum(sums(line.event, share), 1e-300)[line.event]
    # A slice of time is kept if it holds one of these evenly spaced moments, and stands in for those that do not.
    moments = max(MOST_ENTRIES // int(counted.options.sizes[spans.heads].sum()), FEWEST_MOMENTS)
    kept = (np.diff(np.floor(np.cumsum(share) * moments + 0.5 + 1e-7), prepend=0) > 0) & (share > 0)
    before: Ints = np.cumsum(kept) - kept
    first_of_event = np.maximum.accumulate(before * changes(line.event))
    weight = sums(np.maximum(before + kept - 1, first_of_event)[share > 0], share[share > 0])
    repeats = before[line.after] - before[line.first]
    forecast = np.repeat(np.arange(repeats.size), repeats)
    return forecast, before[line.first][forecast] + places_within(repeats), weight


def _combined(crowds: _Crowds, choices: Choices, part: Ints) -> pd.DataFrame:
    """A row for each event and option, with its panels averaged. `part` is that of each panel."""
    counted, panels, _, first_rows = crowds
    table, aggregates = counted.table, panels.aggregates | {"recommended": choices.forecast(panels, part)}
    event = table.updates.event[np.searchsorted(table.updates.row, first_rows)]
    heads = np.flatnonzero(changes(event))
    run, sizes = np.cumsum(changes(event)) - 1, panels.options.sizes
    column = (np.cumsum(sizes[heads]) - sizes[heads])[run][panels.options.forecast] + places_within(sizes)
    weight = panels.weight[panels.options.forecast]
    columns = {name: sums(column, each * weight) / sums(column, weight) for name, each in aggregates.items()}
    members = np.unique(counted.spans.event[counted.spans.heads], return_counts=True)[1]
    combined = pd.DataFrame({"forecasts": np.repeat(members, sizes[heads]), **columns})
    combined["recommended_method"] = choices.methods[NEW]
    combined["held_out_method"] = pd.array([*choices.methods[:NEW], None], "str")[np.repeat(part[heads], sizes[heads])]

    # The second of two options is what the first leaves.
    rows = rows_from(first_rows[heads], sizes[heads])
    asked = table.asked.iloc[table.history["question"].cat.codes.to_numpy()[rows]]
    repeats = 1 + ((asked["options"] == 2) & asked["exclusive"]).to_numpy()
    is_second = places_within(repeats)
    combined = combined.take(np.repeat(np.arange(rows.size), repeats)).reset_index(drop=True)
    combined.loc[is_second == 1, list(columns)] = 1 - combined.loc[is_second == 1, list(columns)]
    facts = table.history.filter(["question", "question_text", "option", "outcome"])
    facts = facts.take(np.repeat(rows, repeats) + is_second).reset_index(drop=True)
    return pd.concat([facts.astype(dict.fromkeys(facts.columns[:-1], "str")), combined], axis=1)
