"""Each forecaster's own record, taken from a table, for the questions that need no rival: calibration and its parts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core import calibration
from forecastlab.core.calibration.confidence import ConfidenceFactor
from forecastlab.core.calibration.decomposition import Decomposition
from forecastlab.core.calibration.gap import GapTest, options_gap_test
from forecastlab.core.calibration.pooling import independent, one_each
from forecastlab.core.calibration.recalibration import Correction, Recalibration
from forecastlab.core.calibration.verdict import CalibrationTest
from forecastlab.core.checks import Floats, InputError, Ints
from forecastlab.core.codes import changes, codes_of, picked, sorting_order, sums
from forecastlab.core.options import Options
from forecastlab.core.printing import brief
from forecastlab.core.scores import scoring_rule
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.moments import forecasts_at, rows_standing
from forecastlab.records.analysis.scoring import Scored
from forecastlab.records.table import ForecastTable, pair_codes, place_among


@brief("p", "y", "question", "rows")
@dataclass(frozen=True, eq=False)
class TrackRecord:
    """Forecasts to judge together. Each option of a question is a row."""

    rows: pd.DataFrame
    options: Options | None = None
    """Where a question has several options, how the rows make up its forecasts."""

    @property
    def p(self) -> Floats:
        return self.rows["probability"].to_numpy()

    @property
    def y(self) -> Floats:
        return self.rows["outcome"].to_numpy()

    @property
    def question(self) -> Ints | None:
        """For `question=`: None unless some question has several rows."""
        return None if self.rows["question"].is_unique else codes_of(self.rows["question"])

    @property
    def wrong_certainties(self) -> pd.DataFrame:
        """The forecasts that make a log score infinite."""
        among_several = np.repeat(self.options.sizes > 1, self.options.sizes) if self.options else False
        return self.rows[(self.p == 1 - self.y) & ~(among_several & (self.y == 0))]

    def gap_test(self, rule: str = "brier", draws: int = 2000, seed: int = 0) -> GapTest:
        """Of one person's record."""
        if self.options is None or self.options.all_yes_or_no:
            return calibration.gap_test(*independent(self.p, self.y, self.question, seed), rule, draws, seed)
        return options_gap_test(self.options, self.p, self.y, scoring_rule(rule), draws, seed)

    def recalibration(self, rule: str, seed: int) -> Recalibration:
        return calibration.recalibrate(self.p, self.y, seed, rule=rule, question=self.question)

    def verdict(self, seed: int) -> "Verdict":
        tested = independent(self.p, self.y, self.question, seed)
        test, factor = calibration.calibration_test(*tested), calibration.confidence_factor(*tested)
        return Verdict(test, factor, float(self.p.mean()), float(self.y.mean()), self.question is not None)


class Verdict(NamedTuple):
    test: CalibrationTest
    factor: ConfidenceFactor | None
    mean_forecast: float
    came_true: float
    sampled: bool
    """Whether one forecast was picked from each question."""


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
        Draws the moments for "average", as in `forecasts_at`; at least 0.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.

    Returns
    -------
    TrackRecord
        - `p`, `y`: the forecasts and their outcomes. Each option of a question is one of them.
        - `question`: what to pass as `question=`. None unless some question has several.
        - `rows`: the same as rows of `forecasts_at`.
        - `gap_test(rule, draws, seed)`: `gap_test` of one person's record, which allows for options.

    Examples
    --------
    >>> import forecastlab as fl
    >>> record = fl.track_record(fl.simulated_record("club"), "Bold")
    >>> record.p.size, fl.calibration_test(record.p, record.y, question=record.question).verdict
    (352, 'overconfident')
    """
    table = as_table(table)
    standing, who = rows_standing(table, at, seed), table.history["forecaster"]
    if forecaster is not None:
        place_among(who.cat.categories, forecaster)
    if group is not None and not ("group" in table.history and (table.history["group"] == group).any()):
        raise InputError(f"The group must be one in the table's group column; got {group!r}.")
    wanted = table.in_crowd[codes_of(who)] if forecaster is None else (who == forecaster).to_numpy()
    rows = table.rows_at(picked(standing, wanted[standing]))
    return _with_options(table, rows if group is None else rows[rows["group"] == group])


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
        (name, len(rows[name]), *calibration.decompose(p[rows[name]], y[rows[name]], rule))
        for name in _most_active_first(forecasts)[:most]
    ]
    frame = pd.DataFrame(parts, columns=["forecaster", "forecasts", *Decomposition._fields])
    return frame.astype(dict.fromkeys(Decomposition._fields, float))


def calibration_of_each(table: ForecastTable, at: str | None, seed: int) -> pd.DataFrame:
    """`calibration_tests`, on one forecast for each person and question; with `mean_forecast` and `came_true`."""
    standing, history = rows_standing(table, at, seed), table.history
    p, y = (picked(history[name].to_numpy(), standing) for name in ("probability", "outcome"))
    who = picked(codes_of(history["forecaster"]), standing)
    if table.has_options:
        chosen = one_each(p, y, np.unique(pair_codes(history)[standing], return_inverse=True)[1], seed)
        p, y, who = p[chosen], y[chosen], who[chosen]
    tests = calibration.calibration_tests(p, y, who)
    tested, forecasts = tests["forecaster"].to_numpy(), tests["forecasts"].to_numpy()
    return tests.assign(
        forecaster=history["forecaster"].cat.categories[tested],
        mean_forecast=sums(who, p)[tested] / forecasts,
        came_true=sums(who, y)[tested] / forecasts,
    )


def open_forecasts_corrected(table: ForecastTable, forecaster: str, correction: Correction) -> pd.DataFrame:
    """Options that exclude each other still sum to 1."""
    own = table.open_forecasts[table.open_forecasts["forecaster"] == forecaster]
    corrected = pd.Series(correction(own["probability"]), own.index)
    asked = table.asked.loc[own["question"].tolist()]
    in_a_set = (asked["exclusive"] & (asked["options"] > 1)).to_numpy()
    corrected /= corrected.groupby(own["question"]).transform("sum").where(in_a_set, 1)
    return own.filter(["question", "question_text", "option", "probability"]).assign(corrected=corrected)


def wrong_certainties(table: ForecastTable, rows: pd.DataFrame) -> pd.DataFrame:
    """Of rows that gave 0 to what happened or 1 to what did not, one for each such forecast."""
    return rows[(rows["outcome"] == 1) | (_options_of(table, rows) == 1)].sort_index()


def _options_of(table: ForecastTable, rows: pd.DataFrame) -> Ints:
    """How many rows each row's forecast has in `forecasts_at`."""
    asked = table.asked.loc[rows["question"].cat.categories]
    return np.where(asked["exclusive"] & (asked["options"] > 2), asked["options"], 1)[codes_of(rows["question"])]


def _with_options(table: ForecastTable, rows: pd.DataFrame) -> TrackRecord:
    if not table.has_options or rows.empty:
        return TrackRecord(rows)
    rows = rows.take(sorting_order(pair_codes(rows)))
    sizes = _options_of(table, rows)
    return TrackRecord(rows, Options(sizes[changes(pair_codes(rows)) | (sizes == 1)]))
