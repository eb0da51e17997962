"""One person's results: their calls against everyone else's, and whether they are improving."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats
from forecastlab.core.codes import ratio
from forecastlab.core.intervals import standard_error, t_margin
from forecastlab.records.analysis.contest import Contest
from forecastlab.records.analysis.moments import times_of
from forecastlab.records.table import place_among

FEWEST_FOR_A_TREND = 10


class Trend(NamedTuple):
    """The mean `difference` on the earlier and the later half of someone's questions."""

    earlier: float
    later: float
    margin: float
    """Half the change's 97.5% interval, which leaves some room for the luck that neighbouring questions share."""
    by_year: dict[Any, float]
    """The mean of each year with enough questions, if there are three such years or more."""

    @property
    def is_clear(self) -> bool:
        return abs(self.later - self.earlier) > self.margin


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    calls: pd.DataFrame
    """Their rows of `every_call`, earliest first. Where the record has dates, with a `date`; blanks come last."""
    against_others: bool
    """If not, nobody shares a question with them, and `difference` is their own score."""
    trend: Trend | None


def every_call(contest: Contest) -> pd.DataFrame:
    """A row for each `forecaster` and `question`: the chance `given` to what happened, the `others`' mean of that,
    and the score's `difference` from the others' mean (NaN with none)."""
    scored, card = contest.scored, contest.scored.card
    is_person = ~scored.benchmark[scored.forecaster]
    company = card.question_totals(is_person.astype(float))[card.question] - is_person

    def of_the_others(values: Floats) -> Floats:
        return ratio(card.question_totals(values * is_person)[card.question] - values * is_person, company)

    given = scored.given()
    columns = {
        "forecaster": pd.Categorical.from_codes(scored.forecaster, scored.names),
        "question": scored.wordings()[scored.question],
        "outcome": scored.outcomes_shown()[scored.question],
        "given": given,
        "others": of_the_others(given),
        "score": card.score,
        "difference": card.score - of_the_others(card.score),
    }
    return pd.DataFrame(columns, copy=False)


def person_in(contest: Contest, calls: pd.DataFrame, name: str) -> Person:
    scored, place = contest.scored, contest.scored.place_of(name)
    counted, heads = scored.counted, scored.counted.spans.heads
    is_own = counted.updates.forecaster[heads] == place_among(counted.table.history["forecaster"].cat.categories, name)
    times = np.zeros(heads.size)
    times[is_own], dated = times_of(counted.table, counted.updates.take(heads[is_own]))
    own = calls.assign(date=scored.by_entry(times))[scored.forecaster == place].sort_values(["date", "question"])
    own = own.assign(date=pd.to_datetime(own["date"].round(), unit="ms")) if dated else own.drop(columns="date")
    against_others = bool(own["difference"].notna().any())
    own = own.dropna(subset="difference") if against_others else own.assign(difference=own["score"])
    return Person(name, own.reset_index(drop=True), against_others, _trend(own.dropna(subset="date") if dated else own))


def _trend(calls: pd.DataFrame) -> Trend | None:
    if len(calls) < FEWEST_FOR_A_TREND:
        return None
    earlier, later = np.array_split(calls["difference"].to_numpy(), 2)
    margin = float(t_margin(np.hypot(standard_error(earlier), standard_error(later)), later.size - 1, 2)) + 1e-9
    by_year = {}
    if "date" in calls:
        years = calls.groupby(calls["date"].dt.year)["difference"]
        by_year = years.mean()[years.size() >= FEWEST_FOR_A_TREND].to_dict()
    return Trend(float(earlier.mean()), float(later.mean()), margin, by_year if len(by_year) > 2 else {})
