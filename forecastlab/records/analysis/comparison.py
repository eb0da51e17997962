"""One forecaster against another, or against the base rate."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core.checks import Floats, InputError
from forecastlab.core.codes import codes_of, sums
from forecastlab.core.options import variance_between_equals
from forecastlab.core.printing import brief
from forecastlab.core.ranking.contrasts import PairedTest, paired_test
from forecastlab.core.ranking.scorecard import WhatIf
from forecastlab.core.ranking.standings import TIE
from forecastlab.records.analysis.contest import Contest, NothingToCompareError, Terms
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.scoring import Scored, what_if
from forecastlab.records.table import ForecastTable

FEWEST_FOR_A_BASE_RATE = 10
"""With fewer questions that offer the same options, the base rate of each is an equal share."""


@brief(
    "first",
    "second",
    "first_score",
    "second_score",
    "difference",
    "low",
    "high",
    "adjusted_p_value",
    "separated",
    "questions",
    "more_questions",
    "by_question",
)
@dataclass(frozen=True)
class Comparison(PairedTest):
    first: str
    second: str
    first_score: float
    second_score: float
    rule: str
    adjusted: bool
    """Whether the scores are other than plain means: they count time, or questions, without a forecast."""
    shared: int
    """How many questions both answered."""
    pairs: int
    """How many pairs the table's forecasters make."""
    by_question: pd.DataFrame
    """For those: `question`, `outcome`, the `first` and `second` forecasts, and the `difference` in score. Updates
    are averaged, and with options the forecast is that of what happened."""


@dataclass(frozen=True)
class AgainstBaseRate(PairedTest):
    base_rate_score: float


def compare_forecasters(
    table: TableLike, first: str, second: str, *, rule: str = "brier", at: str | None = None, skips: str = "adjust"
) -> Comparison:
    """Test whether one forecaster beat another by more than luck explains.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    first, second : str
        Two different forecasters with a question in common.
    rule : {"brier", "log", "ranked"}, default "brier"
        The score; lower is better. "ranked" is for options in an order.
    at : str, optional
        Which forecasts count: "average", "latest", "first" or a lead time such as "7d". By default, `table.at`.
    skips : {"adjust", "average"}, default "adjust"
        Compare on the questions that both answered, or on all, with a skip as the mean score on its question.

    Returns
    -------
    Comparison
        - `first`, `second`, `first_score`, `second_score`, `rule`: the two names and their mean scores.
        - `difference`, `low`, `high`: the first's less the second's, so negative if the first did better; and its
          95% interval.
        - `p_value`, `adjusted_p_value`, `pairs`: for this pair alone, and allowing for all the table's pairs.
        - `separated`: whether the adjusted p-value is at most 0.05.
        - `more_questions`: about how many more would give an 80% chance to separate them. None if they are level.
        - `questions`, `shared`: how many they are judged on, and how many both answered.
        - `adjusted`: whether the scores count time, or questions, without a forecast.
        - `by_question`: a row a shared `question`, with `outcome`, `first`, `second` and `difference`.

    Notes
    -----
    A paired t-test, t = mean(d) / sqrt(var(d) / n), on each question's difference in score d. The interval and the
    verdict allow for every pair that could have been picked (Bonferroni). Our own addition is a floor under var(d),
    the variance that outcomes would give two equals, since a bold forecaster wins every time until the first upset.

    References
    ----------
    Diebold, F. X. and Mariano, R. S. (1995). Comparing predictive accuracy. Journal of Business & Economic Statistics
    13(3), 253–263. doi:10.1080/07350015.1995.10524599

    Examples
    --------
    >>> import forecastlab as fl
    >>> pair = fl.compare_forecasters(b"question,outcome,A,B\\nrain,yes,0.9,0.6\\nsnow,no,0.2,0.3", "A", "B")
    >>> round(pair.difference, 3), pair.separated, pair.more_questions
    (-0.1, False, 30)
    """
    return comparison_in(Contest.of(as_table(table), Terms(rule, at, skips)), first, second)


def comparison_in(contest: Contest, first: str, second: str) -> Comparison:
    scored, standings = contest.scored, contest.standings
    people = np.array([scored.place_of(first), scored.place_of(second)])
    if first == second:
        raise InputError(f"A comparison needs two different forecasters; got {first} twice.")

    def of_both(values: Floats) -> Floats:
        """A row for each of the two, with NaN for a skip."""
        rows = np.full((2, len(scored.questions)), np.nan)
        for row, is_own in zip(rows, scored.forecaster == people[:, None], strict=True):
            row[scored.question[is_own]] = values[is_own]
        return rows

    scores = of_both(scored.card.score)
    shared = judged = ~np.isnan(scores).any(axis=0)
    if not shared.any():
        raise NothingToCompareError(f"{first} and {second} have no question in common, so they cannot be compared.")
    if standings.skips == "average":
        on_offer = ~np.isnan(standings.difficulty) & (standings.question_group == standings.group[people].max())
        judged = on_offer | (shared & ~on_offer.any())
        scores = np.where(np.isnan(scores), standings.difficulty, scores)
    differences, pairs = scores[0] - scores[1], math.comb(len(scored.names), 2)

    outcome = scored.outcomes_shown()
    given = of_both(scored.given())
    said = np.where(outcome == 1, given, 1 - given).round(12)
    by_question: dict[str, Any] = {"question": scored.questions, "outcome": outcome}
    by_question |= {"first": said[0], "second": said[1], "difference": differences}
    means, plain = (each[:, judged].mean(axis=1) for each in (scores, of_both(scored.plain(scored.rule))))
    return Comparison(
        **asdict(paired_test(differences[judged], _variance_between(scored, *people) / judged.sum(), pairs)),
        first=first,
        second=second,
        first_score=float(means[0]),
        second_score=float(means[1]),
        rule=contest.terms.rule,
        adjusted=not np.allclose(means, plain, rtol=0, atol=TIE),
        shared=int(shared.sum()),
        pairs=pairs,
        by_question=pd.DataFrame({name: each[shared] for name, each in by_question.items()}, copy=False),
    )


def against_base_rate(contest: Contest, name: str) -> AgainstBaseRate:
    """A forecaster against always giving the share of their questions that went each way."""
    scored, table = contest.scored, contest.scored.counted.table
    person = scored.place_of(name)
    at_base_rates = replace(table, history=table.history.assign(probability=_base_rates(table, name)))
    rival = replace(scored, counted=replace(scored.counted, table=at_base_rates))
    mine, base = (each.plain_held()[scored.forecaster == person] for each in (scored, rival))
    variance = _variance(*(what_if(each, scored.authors == person) for each in (scored, rival)))
    return AgainstBaseRate(**asdict(paired_test(mine - base, variance / mine.size, 1)), base_rate_score=base.mean())


def _variance_between(scored: Scored, first: int, second: int) -> float:
    event, author = scored.counted.spans.event, scored.authors
    wanted = np.isin(event, event[author == first]) & np.isin(event, event[author == second])
    if scored.counted.spans.clock is None:  # through time, a score rests on the others' forecasts too
        wanted &= (author == first) | (author == second)
    possible = what_if(scored, wanted)
    return _variance(*(possible.take(possible.parts.forecaster == person) for person in (first, second)))


def _variance(first: WhatIf, second: WhatIf) -> float:
    """What outcomes alone give the difference between two equals' totals on the same events."""
    event, differences = first.event[first.parts.question], first.parts.score - second.parts.score
    return float(variance_between_equals(event, first.chance, second.chance, differences).sum())


def _base_rates(table: ForecastTable, name: str) -> Floats:
    """For each row of the history, from one person's questions."""
    history, updates = table.history, table.updates
    options = np.repeat(updates.options, updates.options)
    kind = np.zeros(len(history), np.intp)
    if table.has_options:
        # Base rates are kept apart for each set of options. A sum of random marks, one an option, identifies the set.
        option = codes_of(history["option"])
        marks = np.random.default_rng(0).integers(2**30, size=option.max() + 2)[option]
        rivals = np.repeat(np.add.reduceat(marks, updates.row), updates.options)
        kind = np.where(options > 1, rivals * 7 + marks, 0)
    kind = pd.factorize(kind)[0]
    once = np.repeat(updates.last & updates.resolved, updates.options) & (history["forecaster"] == name).to_numpy()
    count = sums(kind, once)[kind]
    rate = sums(kind, np.where(once, history["outcome"], 0))[kind] / np.maximum(count, 1)
    return np.where((options == 1) | (count >= FEWEST_FOR_A_BASE_RATE), rate, 1 / options)
