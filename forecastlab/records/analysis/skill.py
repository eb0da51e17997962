"""Luck or skill, for a whole table."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.core.checks import Floats
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.printing import brief
from forecastlab.core.ranking import luck
from forecastlab.core.ranking.luck import SkillSpread, skill_spread
from forecastlab.records.analysis.comparison import Comparison, comparison_in
from forecastlab.records.analysis.contest import Contest, NothingToCompareError, Terms
from forecastlab.records.analysis.intake import TableLike, as_table
from forecastlab.records.analysis.scoring import what_if

SPLITS = 100
CLEAR_WINNER, SKILL_DIFFERS, COULD_BE_LUCK = "clear winner", "skill differs", "could be luck"


@brief("verdict", "p_value", "luck_share", "luck_share_low", "luck_share_high", "leader", "spread", "replayed_spread")
@dataclass(frozen=True, eq=False)
class LuckTest:
    spread: luck.AgainstLuck
    """How far the ranked forecasters' scores lie from the average, against shuffled forecasts."""
    replayed_spread: luck.AgainstLuck
    """The same spread against replayed questions, which allows for forecasters having habits."""
    leader: str
    lead: luck.AgainstLuck
    """The leader's margin over the next best, against that of each shuffle's winner. In the largest group."""
    top_two: Comparison | None
    """The leader against the runner-up, if they share a question."""
    rivals: luck.Rivals

    @property
    def deciding(self) -> luck.AgainstLuck:
        """A spread is real only if neither kind of luck explains it."""
        return max(self.spread, self.replayed_spread, key=lambda trial: trial.p_value)

    @property
    def rests_on_top_two(self) -> bool:
        """Their comparison decides if they are the whole field, or are told apart where the field is not."""
        pair, is_duel = self.top_two, self.rivals.judged.sum() == 2
        return pair is not None and (is_duel or (pair.separated and self.deciding.p_value > SIGNIFICANCE))

    @property
    def p_value(self) -> float:
        return self.top_two.adjusted_p_value if self.top_two and self.rests_on_top_two else self.deciding.p_value

    @property
    def real_differences(self) -> bool:
        return self.p_value <= SIGNIFICANCE

    @property
    def verdict(self) -> str:
        if self.top_two and self.top_two.separated and self.top_two.difference < 0:
            return CLEAR_WINNER
        return SKILL_DIFFERS if self.real_differences else COULD_BE_LUCK

    @cached_property
    def variances(self) -> SkillSpread:
        return skill_spread(self.rivals.scores, self.rivals.judged, is_real=self.real_differences)

    @property
    def luck_share(self) -> float:
        """About how much of the variance among the ranked forecasters' scores is luck."""
        return self.variances.share_of_luck(self.variances.skill)

    @property
    def luck_share_low(self) -> float:
        return self.variances.share_of_luck(self.variances.most)

    @property
    def luck_share_high(self) -> float:
        return self.variances.share_of_luck(self.variances.least)


@brief()
@dataclass(frozen=True, eq=False)
class Halves:
    correlation: float
    """The median over random splits of the questions."""
    correlations: Floats
    scores: pd.DataFrame
    """A typical split: each `forecaster`'s score, less the questions' average, on the `first` and `second`."""


def luck_test(
    table: TableLike,
    min_questions: int | None = None,
    shuffles: int | None = None,
    seed: int = 0,
    *,
    rule: str = "brier",
    at: str | None = None,
    skips: str = "adjust",
) -> LuckTest:
    """Test whether the ranked forecasters' scores differ by more than luck gives.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    min_questions : int, optional
        Shared answers needed to be ranked, at least 1. By default, half the usual number.
    shuffles : int, optional
        Draws of each kind, at least 1. By default 1,000, and as few as 100 on a large record.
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
    LuckTest
        - `verdict`: "clear winner", "skill differs" (but first place is not settled) or "could be luck".
        - `real_differences`, `p_value`: whether that is not "could be luck", and the p-value that decides.
        - `luck_share`: about how much of the variance among the scores is luck, from 0 to 1; with a 95% interval
          (`luck_share_low`, `luck_share_high`), which reaches 1 unless the differences are real.
        - `top_two`: `compare_forecasters` of the leader and the runner-up. None if they share no question.
        - `spread`, `replayed_spread`: the spread against shuffling, and against replaying.
        - `leader`, `lead`: who came first in the largest group, and their margin against each shuffle's winner's.

        Each of the three trials has the `observed` figure, that of each draw `by_luck`, and a `p_value`.

    Notes
    -----
    The spread is the root mean square of people's scores, less each question's mean, weighted by their answers.
    Shuffling deals each question's forecasts among those who answered it. Replaying, our own addition, redraws the
    outcomes, which allows for people with one habit being lucky together. Benchmarks take no part.
    p = (1 + draws at least as large) / (1 + draws), and the larger of the two decides. But the comparison of the top
    two decides where they are the whole field, or where it alone finds a difference.

    References
    ----------
    Phipson, B. and Smyth, G. K. (2010). Permutation p-values should never be zero: calculating exact p-values when
    permutations are randomly drawn. Statistical Applications in Genetics and Molecular Biology 9(1), article 39.
    doi:10.2202/1544-6115.1585

    Examples
    --------
    >>> import forecastlab as fl
    >>> club, equals = (fl.luck_test(fl.simulated_record(name)) for name in ("club", "equals"))
    >>> club.real_differences, round(club.luck_share, 1), equals.real_differences, round(equals.luck_share, 1)
    (True, 0.3, False, 0.8)
    """
    return luck_in(Contest.of(as_table(table), Terms(rule, at, skips, min_questions)), shuffles, seed)


def split_halves(
    table: TableLike,
    min_questions: int | None = None,
    seed: int = 0,
    *,
    rule: str = "brier",
    at: str | None = None,
    skips: str = "adjust",
) -> Halves:
    """How well scores on a random half of the questions predict scores on the other half.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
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
    Halves
        - `correlation`: the median over 100 splits, where 0 is pure luck and 1 pure skill.
        - `correlations`: that of each split.
        - `scores`: a typical split, with each `forecaster`'s score on the `first` and `second` half.

    Notes
    -----
    Pearson's correlation across the ranked forecasters, of whom it takes four. Scores are less each question's mean.

    Examples
    --------
    >>> import forecastlab as fl
    >>> round(fl.split_halves(fl.simulated_record("club")).correlation, 2)
    0.69
    """
    contest = Contest.of(as_table(table), Terms(rule, at, skips, min_questions))
    if not (halves := luck.split_halves(_rivals(contest), SPLITS, checks.generator(seed))):
        raise NothingToCompareError(
            f"Splitting the questions in two needs at least {luck.FEWEST_TO_CORRELATE} ranked forecasters, with "
            "differing scores, who answered in both halves."
        )
    correlations, (first, second) = halves
    scores = pd.DataFrame({"forecaster": contest.scored.names, "first": first, "second": second})
    return Halves(float(np.median(correlations)), correlations, scores.dropna(ignore_index=True))


def luck_in(contest: Contest, shuffles: int | None, seed: int) -> LuckTest:
    standings, rivals = contest.standings, _rivals(contest)
    contenders = rivals.judged & (standings.group == standings.group[rivals.judged].min())
    leader, second = contest.order[contenders[contest.order]][:2]
    draws, rng = contest.draws(shuffles, "shuffles", luck.affordable_draws(rivals.scores)), checks.generator(seed)
    spread, lead = luck.shuffled(rivals, contenders, leader, draws, rng)
    possible, scores = what_if(contest.scored), rivals.scores
    is_shared = (scores.crowd_size > 0)[possible.question]
    possible = possible.take((scores.answered > 0)[possible.parts.forecaster] & is_shared[possible.parts.question])
    replayed = luck.replayed(rivals, possible, draws, rng)
    names, top_two = contest.scored.names, None
    with suppress(NothingToCompareError):
        top_two = comparison_in(contest, names[leader], names[second])
    return LuckTest(spread, replayed, names[leader], lead, top_two, rivals)


def _rivals(contest: Contest) -> luck.Rivals:
    standings, judged = contest.standings, contest.has_rival
    if not judged.any():
        raise NothingToCompareError("Telling luck from skill needs two ranked forecasters with questions in common.")
    takes_part = np.isin(standings.group, standings.group[judged]) & ~contest.scored.benchmark
    return luck.Rivals(standings.compared.take(takes_part[standings.compared.forecaster]), judged, standings.out_of)
