"""Each forecaster's own record, taken from a table, for the questions that need no rival: calibration and its parts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import exprel

from forecastlab.core.calibration.curves import Decomposition, decompose
from forecastlab.core.calibration.gap import GapTest, gap_test, options_gap_test
from forecastlab.core.calibration.pooling import Evidence
from forecastlab.core.calibration.recalibration import Recalibration, recalibration_of, scores_by_question
from forecastlab.core.calibration.verdict import Verdict, verdicts_on
from forecastlab.core.checks import Floats, InputError, Ints, Mask
from forecastlab.core.codes import changes, codes_of, compact, picked, ratio, rows_from, sorting_order, sums
from forecastlab.core.intervals import SIGNIFICANCE, standard_error, t_margin
from forecastlab.core.options import Options
from forecastlab.core.printing import brief
from forecastlab.core.ranking.spans import Clock
from forecastlab.core.scores import scoring_rule
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.moments import Counted, forecasts_at, resolved_at, rows_standing, times_of
from forecastlab.records.analysis.scoring import Scored
from forecastlab.records.table import ForecastTable, pair_codes, place_among


@brief("p", "y", "question", "rows")
@dataclass(frozen=True, eq=False)
class TrackRecord:
    """Forecasts to judge together. Each option of a question is a row."""

    rows: pd.DataFrame
    evidence: Evidence
    """Every forecast that counts, where `rows` has one for each person and question."""
    options: Options | None = None
    """Where a question has several options, how the rows make up its forecasts."""
    later: Mask | None = None
    """Which of the evidence came in the later half."""
    dated: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def p(self) -> Floats:
        return self.rows["probability"].to_numpy()

    @property
    def y(self) -> Floats:
        return self.rows["outcome"].to_numpy()

    @cached_property
    def question(self) -> Ints | None:
        """For `question=`: None unless some question has several rows."""
        return None if self.rows["question"].is_unique else codes_of(self.rows["question"])

    @property
    def wrong_certainties(self) -> pd.DataFrame:
        return self.rows[certain_and_wrong(self.p, self.y, self.options)]

    @cached_property
    def calibration(self) -> Verdict:
        return Verdict.of(self.evidence)

    def gap_test(self, rule: str = "brier", draws: int = 2000, seed: int = 0) -> GapTest:
        """Of one person's record."""
        if self.options is None or self.options.all_yes_or_no:
            return gap_test(*Evidence.of(self.p, self.y, self.question).one_each(seed), rule, draws, seed)
        return options_gap_test(self.options, self.p, self.y, scoring_rule(rule), draws, seed)

    def recalibration(self, rule: str = "brier") -> Recalibration:
        """Not advised if it would have harmed the later half: beyond luck, if that is only the file's order."""
        fix = recalibration_of(self.evidence, rule)
        if not fix.needed or self.later is None or not self.later.any():
            return fix
        later = self.evidence.take(self.later)
        harm = scores_by_question(later, fix(later.p), rule) - scores_by_question(later, later.p, rule)
        doubt = 0 if self.dated else t_margin(standard_error(harm), harm.size - 1)
        return replace(fix, objection="outgrown") if harm.mean() > doubt else fix


def track_record(
    table: TableLike, forecaster: str | None = None, group: str | None = None, seed: int = 0, at: str | None = None
) -> TrackRecord:
    """One person's resolved forecasts, or everyone's, ready for the calibration functions.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    forecaster : str, optional
        Whose record. By default, everyone's but the benchmarks'.
    group : str, optional
        Only the forecasts with this value in the table's `group` column. By default, all.
    seed : int, default 0
        Draws the moments of `p` for "average", as in `forecasts_at`; at least 0. No verdict depends on it.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.

    Returns
    -------
    TrackRecord
        - `p`, `y`: the forecasts and their outcomes. Each option of a question is one of them.
        - `question`: what to pass as `question=`. None unless some question has several.
        - `rows`: the same as rows of `forecasts_at`.
        - `calibration`: the `verdict` that every page and report gives, with its `p_value` and confidence `factor`. It
          is `calibration_test`, with each update weighted by how long it stood.
        - `recalibration(rule)`: `recalibrate` on those terms, which is not `needed` if it harms the later half.
        - `gap_test(rule, draws, seed)`: `gap_test` of one person's record, which allows for options.

    Examples
    --------
    >>> import forecastlab as fl
    >>> record = fl.track_record(fl.simulated_record("club"), "Bold")
    >>> record.p.size, record.calibration.verdict
    (352, 'overconfident')
    """
    table = as_table(table)
    counted, history, names = resolved_at(table, at), table.history, table.history["forecaster"].cat.categories
    people = table.in_crowd if forecaster is None else np.arange(names.size) == place_among(names, forecaster)
    wanted = people[codes_of(history["forecaster"])]
    if group is not None:
        if not ("group" in history and (in_group := (history["group"] == group).to_numpy()).any()):
            raise InputError(f"The group must be one in the table's group column; got {group!r}.")
        wanted &= in_group
    standing, updates = rows_standing(counted, seed), counted.updates.take(wanted[counted.updates.row])
    rows, options = _with_options(table, table.rows_at(picked(standing, wanted[standing])))
    times, dated = times_of(table, updates)
    later = np.repeat(times > np.nanmedian(times), updates.options) if times.size else None
    evidence = _evidence(counted, wanted[counted.updates.row], updates.question)
    return TrackRecord(rows, evidence, options, later, dated)


def _evidence(counted: Counted, wanted: Mask, unit: Ints) -> Evidence:
    """Of the wanted updates. Those of one `unit` share its weight: people equally, and a person's by time."""
    updates, spans = counted.updates.take(wanted), counted.spans
    rows = rows_from(updates.row, updates.options)
    p, y = (picked(counted.table.history[name].to_numpy(), rows) for name in ("probability", "outcome"))
    if rows.size == np.count_nonzero(np.bincount(unit)):
        return Evidence(p, y)
    runs = sums(unit, changes(updates.event, updates.forecaster))
    share = (_by_time(counted, spans.clock)[wanted] if spans.clock else 1) / runs[unit]
    option_of = np.where(updates.options > 1, np.arange(unit.size), -1)
    columns = [unit, share, *([option_of] if rows.size > unit.size else [])]
    return Evidence(p, y, *(np.repeat(each, updates.options) for each in columns))


def _by_time(counted: Counted, clock: Clock) -> Floats:
    """Each forecast's share of the time until its question's scheduled close, so that a person's sum to about 1.

    Shares of a life cut short would make too much of early yeses, and a calibrated forecaster would seem to lean no.
    The forecast that is cut short gets the time that it could expect to stand, at the rate that its author updates.
    A question with no scheduled close might have lived as long as the record's long ones.
    """
    spans, who, stood = counted.spans, counted.spans.forecaster, clock.stop - clock.start
    has_a_close = counted.table.asked["closes"].notna().to_numpy()[counted.updates.question]
    scheduled = np.where(has_a_close, clock.scheduled, np.quantile(clock.life[spans.heads], 0.9))
    is_last = np.roll(changes(spans.event, who), -1)
    unlived = np.maximum(scheduled - clock.life, 0) * (is_last & (clock.stop == clock.life))
    shortest = np.full(who.max() + 1, np.inf)
    np.minimum.at(shortest, who[~is_last], stood[~is_last].astype(float))
    # Someone who updates like clockwork has already waited part of their usual gap.
    wait = ratio(sums(who, stood), sums(who, ~is_last))[who] - np.minimum(stood, shortest[who])
    rate = np.nan_to_num(1 / np.maximum(wait, 1))
    share = (stood + unlived * exprel(-rate * unlived)) / np.repeat(spans.total(stood + unlived), spans.sizes)
    # Where most questions end early the shares are all small, and are scaled up as far as their sum's variance allows.
    whole, author = spans.total(share), who[spans.heads]
    return share * sums(author, whole)[who] / sums(author, whole**2)[who]


def by_activity(table: ForecastTable) -> list[str]:
    """The forecasters, those with most forecasts first."""
    return _most_active_first(forecasts_at(table))


def _most_active_first(forecasts: pd.DataFrame) -> list[str]:
    counts = forecasts["forecaster"].value_counts(sort=False)
    return counts.sort_values(ascending=False, kind="stable").index.tolist()


def mean_scores(table: TableLike, rule: str = "brier", *, at: str | None = None) -> pd.DataFrame:
    """Each forecaster's mean score, beside the one that they expected.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.

    Returns
    -------
    DataFrame
        A row a `forecaster`, those with most questions first: the plain `score`, and the `subjective` one.

    Notes
    -----
    The subjective score is the one to expect if the forecasts were the true chances: p(1 − p) for the Brier rule.

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.mean_scores(b"question,outcome,A,B\\nrain,yes,0.9,0.6\\nsnow,yes,0.1,0.5")
      forecaster  score  subjective
    0          A  0.410       0.090
    1          B  0.205       0.245
    """
    scored = Scored.of(as_table(table), rule, at)
    means = {"score": scored.plain(scored.rule), "subjective": scored.subjective(scored.rule)}
    columns = {name: scored.card.forecaster_means(values) for name, values in means.items()}
    frame = pd.DataFrame({"forecaster": scored.names, **columns})
    return frame.take(sorting_order(-scored.card.answered)).reset_index(drop=True)


def score_parts(table: ForecastTable, rule: str, most: int, seed: int = 0) -> pd.DataFrame:
    """The decomposed score of the `most` active forecasters, with each option taken as a yes/no forecast."""
    forecasts = forecasts_at(table, seed=seed)
    rows, p, y = forecasts.groupby("forecaster").indices, *forecasts[["probability", "outcome"]].to_numpy().T
    parts = [
        (name, len(rows[name]), *decompose(p[rows[name]], y[rows[name]], rule))
        for name in _most_active_first(forecasts)[:most]
    ]
    frame = pd.DataFrame(parts, columns=["forecaster", "forecasts", *Decomposition._fields])
    return frame.astype(dict.fromkeys(Decomposition._fields, float))


def calibration_of_each(table: ForecastTable, at: str | None) -> pd.DataFrame:
    """Each person's `TrackRecord.calibration`, and whether a fault `stands_out` even allowing for their number."""
    counted, names = resolved_at(table, at), table.history["forecaster"].cat.categories
    updates = counted.updates
    who, tested = compact(updates.forecaster, names.size)
    unit, pairs = pd.factorize(updates.question * names.size + who)
    record, of_row = _evidence(counted, np.ones(who.size, bool), unit), np.repeat(who, updates.options)
    tests = verdicts_on(record, of_row, names[tested])
    return tests.drop(columns="own_verdict").assign(
        forecasts=np.bincount(pairs % names.size),
        verdict=tests["own_verdict"],
        stands_out=tests["adjusted_p_value"] < SIGNIFICANCE,
    )


def open_forecasts_corrected(table: ForecastTable, forecaster: str, correction: Recalibration) -> pd.DataFrame:
    """Options that exclude each other still sum to 1."""
    own = table.open_forecasts[table.open_forecasts["forecaster"] == forecaster]
    corrected = pd.Series(correction(own["probability"]), own.index)
    asked = table.asked.loc[own["question"].tolist()]
    in_a_set = (asked["exclusive"] & (asked["options"] > 1)).to_numpy()
    corrected /= corrected.groupby(own["question"]).transform("sum").where(in_a_set, 1)
    return own.filter(["question", "question_text", "option", "probability"]).assign(corrected=corrected)


def certain_and_wrong(p: Floats, y: Floats, options: Options | None) -> Mask:
    """The rows that make a log score infinite. Among several options, only the one that happened can."""
    among_several = np.repeat(options.sizes > 1, options.sizes) if options else False
    return (p == 1 - y) & ~(among_several & (y == 0))


def _with_options(table: ForecastTable, rows: pd.DataFrame) -> tuple[pd.DataFrame, Options | None]:
    if not table.has_options or rows.empty:
        return rows, None
    rows = rows.take(sorting_order(pair_codes(rows)))
    asked = table.asked.loc[rows["question"].cat.categories]
    sizes = np.where(asked["exclusive"] & (asked["options"] > 2), asked["options"], 1)[codes_of(rows["question"])]
    return rows, Options(sizes[changes(pair_codes(rows)) | (sizes == 1)])
