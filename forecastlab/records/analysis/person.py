"""One person's results: their calls against everyone else's, and whether they are improving."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from forecastlab.core.checks import Floats
from forecastlab.core.codes import ratio
from forecastlab.records.analysis.contest import Contest
from forecastlab.records.analysis.scoring import Scored
from forecastlab.records.updates import NEVER

FEWEST_FOR_A_TREND = 10


class Trend(NamedTuple):
    """The mean `difference` on the earlier and the later half of someone's questions."""

    earlier: float
    later: float
    margin: float
    """Half the 95% interval of the change."""
    dated: bool
    """If not, the order is the file's."""

    @property
    def is_clear(self) -> bool:
        return abs(self.later - self.earlier) > self.margin


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    calls: pd.DataFrame
    """Their rows of `every_call`, earliest first."""
    against_others: bool
    """If not, nobody shares a question with them, and `difference` is their own score."""
    trend: Trend | None


def every_call(contest: Contest) -> pd.DataFrame:
    """A row for each `forecaster` and `question`: the chance `given` to what happened, the `others`' mean of that,
    the score's `difference` from the others' mean (NaN with none), and the `order` in which they were made."""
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
        "order": _order(scored),
    }
    return pd.DataFrame(columns, copy=False)


def person_in(contest: Contest, calls: pd.DataFrame, name: str) -> Person:
    own = calls[contest.scored.forecaster == contest.scored.place_of(name)].sort_values(
        ["order", "question"], ignore_index=True
    )
    against_others = bool(own["difference"].notna().any())
    own = own.dropna(subset="difference", ignore_index=True) if against_others else own.assign(difference=own["score"])
    return Person(name, own, against_others, _trend(own["difference"].to_numpy(), _is_dated(contest.scored)))


def _is_dated(scored: Scored) -> bool:
    made = scored.counted.updates.made
    return bool(-NEVER < made.min() < made.max())


def _order(scored: Scored) -> Floats:
    """By time where the record has any, and otherwise as in the file."""
    table, updates, heads = scored.counted.table, scored.counted.updates, scored.counted.spans.heads
    order = updates.made[heads] if _is_dated(scored) else table.history.index.to_numpy()[updates.row[heads]]
    return scored.by_entry(order.astype(float))


def _trend(differences: Floats, dated: bool) -> Trend | None:
    if differences.size < FEWEST_FOR_A_TREND:
        return None
    earlier, later = np.array_split(differences, 2)
    error = np.sqrt(earlier.var(ddof=1) / earlier.size + later.var(ddof=1) / later.size)
    margin = float(stdtrit(later.size - 1, 0.975) * error) + 1e-9
    return Trend(float(earlier.mean()), float(later.mean()), margin, dated)
