"""Scores by any column, by date or by lead time, and whether the parts really differ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError, Ints
from forecastlab.core.codes import changes, codes_of, compact, ratio, sums
from forecastlab.core.intervals import t_margin
from forecastlab.core.options import Options, variance_between_equals
from forecastlab.core.ranking import contrasts
from forecastlab.core.ranking.contrasts import Contrast, OutcomeVariance
from forecastlab.core.ranking.scorecard import Scorecard
from forecastlab.core.ranking.spans import Spans
from forecastlab.core.ranking.standings import TIE
from forecastlab.core.scores import Rule
from forecastlab.core.wording import all_quoted, quoted
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.moments import Counted
from forecastlab.records.analysis.scoring import Scored
from forecastlab.records.table import ForecastTable
from forecastlab.records.updates import DAY, NEVER, Updates

DATES, LEAD_TIME = {"month": "M8[M]", "year": "M8[Y]"}, "lead time"
LEADS = {"Under a day": 1, "1 to 7 days": 7, "1 to 4 weeks": 28, "1 to 3 months": 91, "Longer": np.inf}
MOST_VALUES, RANGES = 12, 5
"""A column with more different numbers is cut into that many ranges."""
MOST_COMPARED = 24
"""Only the largest parts are compared and charted."""
PEOPLE, SAME_QUESTIONS, OTHER_QUESTIONS = "people", "same questions", "other questions"
_NOT_PARTS = ("forecaster", "question", "option", "probability", "outcome", "time", "until", "question_text")


@dataclass(frozen=True, eq=False)
class Breakdown:
    by: str
    parts: pd.DataFrame
    """What `breakdown` gives."""
    compares: str
    """People, forecasts of the same questions, or different questions."""
    every_forecast: bool = False
    """Whether superseded forecasts count too."""
    members: pd.DataFrame | None = None
    """Where people are compared: each `forecaster`, their `part` and their `score`."""

    @property
    def largest(self) -> pd.DataFrame:
        return self.parts.loc[_largest(self.parts)]

    @property
    def clearest(self) -> pd.Series | None:
        """The part that stands out most against its own interval; of two, the better. None if none can be compared."""
        parts = self.parts.dropna(subset="difference_low").sort_values("difference", kind="stable")
        clearness = (parts["difference"] / (parts["difference_high"] - parts["difference"])).abs().round(9)
        return parts.iloc[0 if len(self.parts) == 2 else clearness.argmax()] if len(parts) else None


def ways_to_break_down(table: ForecastTable) -> list[str]:
    ways = [str(name) for name in table.history if name not in _NOT_PARTS]
    return list(dict.fromkeys([*ways, *[*DATES] * table.is_timed, *[LEAD_TIME] * table.has_ends]))


def breakdown(
    table: TableLike, by: str, forecaster: str | None = None, *, rule: str = "brier", at: str | None = None
) -> pd.DataFrame:
    """Mean scores by a column of the record, by date or by lead time, and whether they really differ.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    by : str
        A column, "month", "year" or "lead time". A column of more than 12 different numbers is cut into five ranges.
    forecaster : str, optional
        Whose scores. By default, everyone's but the benchmarks'.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.

    Returns
    -------
    DataFrame
        A row a `part`.

        - `questions`, `people`, `forecasts`: how many it has.
        - `score`, `low`, `high`: its mean score, with a 95% interval. For people, it holds on these questions.
        - `difference`, `difference_low`, `difference_high`: its score less that of the rest, with a 95% interval that
          allows for the number of parts. Only the 24 largest are compared.
        - `verdict`: "better" or "worse" where that interval leaves out 0, and otherwise "unclear".

    Notes
    -----
    The unit follows the column. A trait of people, such as their training, compares people on the questions that the
    groups share, each scored against the mean there. Otherwise each question counts once in a part, and parts that
    share most of their questions are compared on those. Where the column changes between a person's updates, as a
    horizon does, every forecast is scored, whatever `at` is. A log score holds forecasts within 0.001–0.999.

    Examples
    --------
    >>> import forecastlab as fl
    >>> parts = fl.breakdown(fl.simulated_record("club"), "group", "Careful")
    >>> parts[["part", "questions", "score", "low", "high", "verdict"]].round(3)
          part  questions  score    low   high  verdict
    0  Economy        123  0.145  0.112  0.179  unclear
    1  Science        120  0.215  0.177  0.253    worse
    2    Sport        118  0.166  0.132  0.201  unclear
    """
    return breakdown_of(Scored.of(as_table(table), rule, at), by, forecaster).parts


def breakdown_of(scored: Scored, by: str, forecaster: str | None) -> Breakdown:
    counted, table = scored.counted, scored.counted.table
    column = "group" if by == table.understood.group else by
    if column not in (ways := ways_to_break_down(table)):
        raise InputError(
            f"Scores here can be broken down by {all_quoted(ways, 20) or 'nothing'}; got {quoted(str(by))}."
        )
    whose = table.in_crowd
    if forecaster is not None:
        whose = table.history["forecaster"].cat.categories == scored.names[scored.place_of(forecaster)]
    made = table.updates.take(table.updates.resolved & whose[table.updates.forecaster])
    parts = _parts(table, made, column)
    if every_forecast := bool((changes(codes_of(parts)) & ~made.first).any()):
        counted = Counted(table, made, Spans(made.event, made.forecaster, whose[made.forecaster], None))
        weight = np.ones(made.row.size)
    else:
        parts = parts.take(np.searchsorted(made.row, counted.updates.row).clip(max=made.row.size - 1))
        weight = counted.spans.share / np.repeat(counted.spans.stood, counted.spans.sizes)
    updates = counted.updates
    score = counted.options.actual(scored.rule, counted.p, counted.y).clip(*scored.rule.bounds)
    columns = {"part": codes_of(parts), "person": updates.forecaster, "question": updates.question}
    weighted = {"weight": weight, "total": weight * score, "swing": weight * _swings(counted, scored.rule)}
    rows = pd.DataFrame(columns | weighted)[whose[updates.forecaster]]
    names = parts.cat.categories.astype("str")

    cells = rows.groupby(["part", "question"])
    totals, cell = cells[list(weighted)].sum(), np.asarray(cells.ngroup(), np.intp)
    part, question = (totals.index.get_level_values(level).to_numpy(np.intp) for level in (0, 1))
    card = Scorecard(part, question, (totals["total"] / totals["weight"]).to_numpy(), len(names), len(table.asked))
    is_shared = card.crowd_size > 1
    if is_shared.any() and (rows.groupby("person")["part"].nunique() == 1).all():
        return _of_people(scored, by, rows[is_shared[rows["question"]]], names)

    if paired := bool(is_shared[question].mean() >= 0.5):
        share = rows["weight"].to_numpy() / totals["weight"].to_numpy()[cell]
        by_outcomes = _outcome_variance(counted, scored.rule, rows.index.to_numpy(), cell, share)
        contrast = partial(contrasts.within_questions, by_outcomes=by_outcomes)
    else:
        contrast = partial(contrasts.across_questions)
    units = pd.DataFrame({"score": card.score, "least_variance": (totals["swing"] / totals["weight"]) ** 2})
    summary = _summary(rows, units, names, scored.rule, lambda each: contrast(card, part == each))
    return Breakdown(by, summary, SAME_QUESTIONS if paired else OTHER_QUESTIONS, every_forecast)


def _of_people(scored: Scored, by: str, rows: pd.DataFrame, names: pd.Index) -> Breakdown:
    """`rows` are the updates on the questions that the groups share."""
    spans, update = scored.counted.spans, rows.index.to_numpy()
    entry = np.repeat(scored.entry_of_run, spans.sizes)[update]
    place, used = compact(entry, scored.forecaster.size)
    card, part = scored.card.take(used), np.full(len(scored.names), -1)
    part[scored.forecaster[entry]] = rows["part"]
    share = spans.share[update] / np.bincount(scored.entry_of_run)[entry]
    by_outcomes = _outcome_variance(scored.counted, scored.rule, update, place, share)
    own = np.nanmean(card.question_means(card.score)) + card.forecaster_means(card.centred(card.score))
    scores = pd.Series(own, part)[part >= 0]
    units = pd.DataFrame({"score": scores, "least_variance": 0.0})
    summary = _summary(
        rows, units, names, scored.rule, lambda each: contrasts.between_people(card, part == each, by_outcomes)
    )
    columns = {"forecaster": scored.names[part >= 0], "part": names[scores.index], "score": scores.to_numpy()}
    return Breakdown(by, summary, PEOPLE, members=pd.DataFrame(columns))


def _summary(
    rows: pd.DataFrame, units: pd.DataFrame, names: pd.Index, rule: Rule, contrast: Callable[[int], Contrast]
) -> pd.DataFrame:
    """`units` has a row for each person or question, under the number of its part."""
    counts = {"questions": ("question", "nunique"), "people": ("person", "nunique"), "forecasts": ("person", "size")}
    parts, by_part = rows.groupby("part").agg(**counts), units.groupby(level=0)
    variance, size = np.maximum(by_part["score"].var(), by_part["least_variance"].mean()), by_part.size()
    score, reach = by_part["score"].mean(), t_margin(np.sqrt(variance / size), size - 1)
    parts[["score", "low", "high"]] = np.clip([score, score - reach, score + reach], 0, rule.bounds[1]).T

    compared = _largest(parts)
    found = pd.DataFrame(map(contrast, compared), compared)
    tests = max(found["difference"].count() if len(parts) > 2 else 1, 1)
    reach = t_margin(np.sqrt(found["variance"]), found["freedom"], tests) + TIE
    difference = parts["difference"] = found["difference"]
    parts["difference_low"], parts["difference_high"] = difference - reach, difference + reach
    is_clear = [parts["difference_high"] < 0, parts["difference_low"] > 0]
    parts["verdict"] = np.select(is_clear, ["better", "worse"], "unclear")
    return parts.set_axis(names[parts.index].rename("part")).reset_index()


def _largest(parts: pd.DataFrame) -> pd.Index:
    return parts["forecasts"].nlargest(MOST_COMPARED).index.sort_values()


def _swings(counted: Counted, rule: Rule) -> Floats:
    """Each score's standard deviation if its forecast is right. Until an upset comes, real scores vary much less."""
    forecast, _, chance, score = counted.options.possible(rule, counted.p)
    return np.sqrt(variance_between_equals(forecast, chance, chance, score.clip(*rule.bounds)))


def _outcome_variance(counted: Counted, rule: Rule, update: Ints, entry: Ints, share: Floats) -> OutcomeVariance:
    """Each of these updates makes up this share of this entry of a scorecard. The truth is their mean forecast."""
    options, event = Options(counted.options.sizes[update]), np.cumsum(changes(counted.updates.event[update])) - 1
    possible = options.possible(rule, counted.p[counted.options.entries_of(update)])
    ways = options.ways[changes(event)]
    outcome = (np.cumsum(ways) - ways)[event[possible.forecast]] + possible.option
    chance, score = sums(outcome, possible.chance) / np.bincount(outcome), possible.score.clip(*rule.bounds)

    def variance(of_entry: Floats) -> float:
        weight = of_entry[entry] * share
        weight -= share * ratio(sums(event, weight), sums(event, share))[event]  # against the mean on the question
        stakes = sums(outcome, weight[possible.forecast] * score)
        return float(variance_between_equals(np.repeat(np.arange(ways.size), ways), chance, chance, stakes).sum())

    return variance


def _parts(table: ForecastTable, updates: Updates, by: str) -> pd.Series:
    """For each update, as categories in their order."""
    if by in table.history:
        values = table.history[by].take(updates.row).reset_index(drop=True)
    elif by in DATES:
        dates = table.history["time"].to_numpy()[updates.row].astype(DATES[by])
        codes, distinct = pd.factorize(dates.view(np.int64), sort=True)
        values = pd.Series(pd.Categorical.from_codes(codes, pd.Index(distinct.view(DATES[by]).astype(str))))
        values = values.mask(values == "NaT")
    else:
        known = (updates.made > -NEVER) & table.end_is_stated[updates.question]
        days = np.where(known, (table.ends[updates.question] - updates.made) / DAY, np.nan)
        values = pd.cut(pd.Series(days), [-np.inf, *LEADS.values()], right=False, labels=list(LEADS))
    if values.dtype.kind in "iuf":
        values = _in_ranges(values)
    values = values.astype("category")
    blank = values.isna() | values.isin([""])
    return values.cat.add_categories(pd.Index(["(empty)"]).difference(values.cat.categories)).mask(blank, "(empty)")


def _in_ranges(numbers: pd.Series) -> pd.Series:
    parts = numbers if numbers.nunique() <= MOST_VALUES else pd.qcut(numbers, RANGES, labels=False, duplicates="drop")
    ends = numbers.groupby(parts).agg(["min", "max"])
    labels = [f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}" for low, high in ends.to_numpy()]
    return pd.Series(pd.Categorical.from_codes(ends.index.get_indexer(pd.Index(parts)), pd.Index(labels, dtype="str")))
