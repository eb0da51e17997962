"""The leaderboard: every forecaster's scores, rank and range of ranks."""

from typing import Any

import numpy as np
import pandas as pd

from forecastlab.core import checks
from forecastlab.core.checks import Floats
from forecastlab.core.codes import ratio, sums
from forecastlab.core.ranking.real_skill import Skill, affordable_draws, estimate_skill, likely_ranks
from forecastlab.core.ranking.standings import TIE
from forecastlab.core.scores import RULES
from forecastlab.records.analysis.contest import Contest, Terms
from forecastlab.records.analysis.intake import TableLike, as_table

RANKED, TOO_FEW, BENCHMARK = "ranked", "too few answers", "benchmark"


def leaderboard(
    table: TableLike,
    min_questions: int | None = None,
    resamples: int | None = None,
    seed: int = 0,
    *,
    rule: str = "brier",
    at: str | None = None,
    skips: str = "adjust",
) -> pd.DataFrame:
    """Rank the forecasters, allowing for the questions that each one skipped.

    Parameters
    ----------
    table : ForecastTable, DataFrame, path or bytes
        The record. Anything but a table is first read by `read_forecasts`.
    min_questions : int, optional
        Shared answers needed to be ranked, at least 1. By default, half the usual number.
    resamples : int, optional
        Draws behind the real ranks, at least 1. By default 1,000, and fewer on a large record.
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
    DataFrame
        A row a forecaster, best first within each group.

        - `forecaster`, `rank`: equal scores share a rank. It is missing unless `status` is "ranked".
        - `questions`, `coverage`: how many they answered, and that as a share of their group's.
        - `adjusted_brier` (named after the rule): the score to expect on all the shared questions. It decides the rank.
        - `brier`, `log`, `subjective_brier`, and `ranked` under that rule: plain means over their own answers.
        - `baseline`, `peer`: Metaculus' scores, where higher is better.
        - `skill`: a second opinion, the score to expect with luck set aside. It leans on the crowd.
        - `rank_low`, `rank_high`: by it, a 90% range of the real rank. All three are missing with no ranked rival.
        - `group`: people with no chain of shared questions between them are ranked apart, in groups from 1.
        - `min_questions`, `status`: the answers needed; and "ranked", "too few answers" or "benchmark".

    Notes
    -----
    Skips are adjusted for by a Poisson fit of score = forecaster's factor × question's factor. With no skips that is
    the mean score. The estimate of `skill` is our own; do not give prizes by it, as that rewards copying.

    Examples
    --------
    >>> import forecastlab as fl
    >>> # A has the worse mean, but only because B skipped the hard question.
    >>> board = fl.leaderboard(b"question,outcome,A,B\\neasy,yes,0.95,0.9\\nhard,yes,0.6,")
    >>> board[["forecaster", "rank", "coverage", "adjusted_brier", "brier"]]
      forecaster  rank  coverage  adjusted_brier    brier
    0          A     1       1.0          0.0025  0.08125
    1          B     2       0.5          0.0100  0.01000
    """
    return board_of(Contest.of(as_table(table), Terms(rule, at, skips, min_questions)), resamples, seed)


def board_of(contest: Contest, resamples: int | None, seed: int) -> pd.DataFrame:
    return joined(result_of(contest), second_opinion(contest, resamples, seed))


def joined(result: pd.DataFrame, opinion: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([result.loc[:, :"peer"], opinion, result.loc[:, "group":]], axis=1)


def result_of(contest: Contest) -> pd.DataFrame:
    """The columns that take no random draws."""
    scored, standings, rule = contest.scored, contest.standings, contest.terms.rule
    card, rank = scored.card, standings.rank
    plain = {name: card.forecaster_means(scored.plain(RULES[name])) for name in dict.fromkeys(["brier", "log", rule])}
    baseline, peer = scored.metaculus()
    has_peer = ~np.isnan(peer)
    # A fitted score can pass the worst possible, and a benchmark may answer questions outside its group.
    adjusted = standings.adjusted.clip(*scored.rule.bounds)
    on_offer = np.bincount(standings.question_group, minlength=standings.group.max() + 1)[standings.group]
    columns: dict[str, Any] = {
        "forecaster": scored.names,
        "rank": _whole(rank),
        "questions": card.answered,
        "coverage": card.answered / np.maximum(on_offer, card.answered),
        # Where there is nothing to adjust, rounding error must not make the two print differently.
        f"adjusted_{rule}": np.where(np.abs(adjusted - plain[rule]) < TIE, plain[rule], adjusted),
        "brier": plain.pop("brier"),
        "subjective_brier": card.forecaster_means(scored.subjective(RULES["brier"])),
        **plain,
        "baseline": card.forecaster_means(baseline),
        "peer": card.take(has_peer).forecaster_means(peer[has_peer]),
        "group": standings.group + 1,
        "min_questions": standings.needed,
        "status": pd.Index([TOO_FEW, RANKED, BENCHMARK])[standings.ranked + 2 * scored.benchmark],
    }
    return pd.DataFrame({name: columns.pop(name)[contest.order] for name in list(columns)}, copy=False)


def _whole(ranks: Floats) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(np.nan_to_num(ranks).astype(np.int64), np.isnan(ranks))


def second_opinion(contest: Contest, resamples: int | None, seed: int) -> pd.DataFrame:
    """The other columns: estimated skill, and the ends of the range of real ranks."""
    standings, judged, rule = contest.standings, contest.has_rival, contest.scored.rule
    draws, rng = contest.draws(resamples, "resamples", affordable_draws(int(judged.sum()) or 1)), checks.generator(seed)
    found = np.full((3, judged.size), np.nan)
    if judged.any():
        skill = Skill(*(each[judged] for each in estimate_skill(*contest.shared(), rule, judged)))
        group = standings.group[judged]
        level = ratio(sums(group, standings.adjusted[judged] - skill.estimate), np.bincount(group))[group]
        found[:, judged] = [level + skill.estimate, *likely_ranks(skill, group, draws, rng)]
    estimate, low, high = found[:, contest.order]
    return pd.DataFrame({"skill": estimate.clip(*rule.bounds), "rank_low": _whole(low), "rank_high": _whole(high)})
