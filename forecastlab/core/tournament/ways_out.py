"""Other ways to pick a winner, and a way to game the usual one."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from forecastlab.core import checks
from forecastlab.core.checks import Floats
from forecastlab.core.options import Options
from forecastlab.core.ranking.real_skill import Said, estimate_skill
from forecastlab.core.ranking.scorecard import Scorecard
from forecastlab.core.scores import RULES, held_from_certainty
from forecastlab.core.tournament.field import PAPER, Field, coin_flips, excess_brier
from forecastlab.core.tournament.tally import (
    TIE,
    Progress,
    place_shares,
    stage,
    tally,
    tournaments_per_field,
    unwatched,
)

Outcomes = NDArray[np.bool_]


def _brier(errors: Floats, truth: Floats, outcomes: Outcomes, rng: np.random.Generator) -> Floats:
    return excess_brier(errors, truth, outcomes)


def _log(errors: Floats, truth: Floats, outcomes: Outcomes, rng: np.random.Generator) -> Floats:
    forecasts = held_from_certainty(truth + errors)
    if_no = -np.log(1 - forecasts)
    return if_no.sum(axis=1) - outcomes @ (np.log(forecasts) + if_no).T


def _crowd(errors: Floats, truth: Floats, outcomes: Outcomes, rng: np.random.Generator) -> Floats:
    apart = errors - errors.mean(axis=0)
    return np.tile(np.vecdot(apart, apart), (len(outcomes), 1))


def _lotteries(errors: Floats, truth: Floats, outcomes: Outcomes, rng: np.random.Generator) -> Floats:
    """Each question's one point goes to j with chance (1 + Rj − the others' mean R) / n, where R = 1 − Brier."""
    (contestants, questions), draws = errors.shape, len(outcomes)
    forecasts = (truth + errors).T
    brier = np.concatenate([forecasts, 1 - forecasts]) ** 2
    tickets = 1 + (brier.mean(axis=1, keepdims=True) - brier) * contestants / max(contestants - 1, 1)
    # A lottery for each question and outcome. Each holds n tickets in all, so one running sum serves them all.
    starts = (np.arange(questions) + questions * outcomes) * contestants
    drawn = np.searchsorted(tickets.cumsum(), starts + contestants * rng.random(outcomes.shape)) - starts
    cells = drawn.clip(0, contestants - 1) + contestants * np.arange(draws)[:, None]
    points = np.bincount(cells.ravel(), minlength=draws * contestants).reshape(draws, contestants)
    return -points.astype(np.float64)


def _real_skill(errors: Floats, truth: Floats, outcomes: Outcomes, rng: np.random.Generator) -> Floats:
    (contestants, questions), p = errors.shape, (truth + errors).ravel().clip(0, 1)
    who, which = np.divmod(everyone := np.arange(p.size), questions)
    estimates = []
    for y in outcomes[:, which].astype(float):
        said = Said(everyone, which, np.ones(p.size), Options(np.ones(p.size, np.intp)), p, y)
        scores = Scorecard(who, which, (p - y) ** 2, contestants, questions)
        estimates.append(estimate_skill(scores, said, RULES["brier"], np.ones(contestants, bool)).estimate)
    return questions * np.array(estimates)


@dataclass(frozen=True)
class WinningRule:
    label: str
    scores: Callable[[Floats, Floats, Outcomes, np.random.Generator], Floats] = dataclasses.field(repr=False)
    """A row a tournament and a column a contestant. The lowest wins."""
    cost: int = 1
    """Above 1, it needs fresh forecasts or a fit for every tournament, and plays this many times fewer."""


WINNING_RULES = {
    "brier": WinningRule("Brier score", _brier),
    "log": WinningRule("Log score", _log),
    "crowd": WinningRule("Closest to the crowd", _crowd, cost=5),
    "lotteries": WinningRule("Event lotteries", _lotteries),
    "real_skill": WinningRule("Estimate of real skill", _real_skill, cost=40),
}
"""The ways to pick a winner that `compare_rules` tries, each with a `label` in words."""


def compare_rules(
    field: Field = PAPER,
    shared_errors: Sequence[float] = (0, 0.1, 0.3, 0.5, 0.7, 0.9),
    tournaments: int = 2_000,
    seed: int = 0,
    progress: Progress = unwatched,
) -> pd.DataFrame:
    """How able the winner is under each way of picking one, as contestants share more of their error.

    Parameters
    ----------
    field : Field, default the paper's
        The contestants and questions. Its own shared error plays no part.
    shared_errors : list of float, default (0, 0.1, 0.3, 0.5, 0.7, 0.9)
        The levels to try, each from 0 to 1.
    tournaments : int, default 2,000
        How many to play for each rule and level; at least 1. Closeness to the crowd plays a fifth as many, and the
        estimate of real skill a fortieth.
    seed : int, default 0
        Fixes the random draws; at least 0.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    DataFrame
        A row for each `rule` of `WINNING_RULES` and `shared_error`: the `tournaments` played, and the winner's
        `median_rank` in ability, with a 95% interval from `low` to `high`.

    Notes
    -----
    The log score holds forecasts within 0.001 to 0.999. Closeness to the crowd is squared distance from the mean
    forecast. An event lottery gives each question's point to contestant j of n with chance (1 + Rj − the others' mean
    R)/n, where R = 1 − Brier. Real skill is the leaderboard's estimate.

    References
    ----------
    Witkowski, J., Freeman, R., Vaughan, J. W., Pennock, D. M. and Krause, A. (2023). Incentive-compatible forecasting
    competitions. Management Science 69(3), 1354–1374. doi:10.1287/mnsc.2022.4410

    Examples
    --------
    >>> import forecastlab as fl
    >>> ranks = fl.tournament.compare_rules(fl.tournament.Field(contestants=30), shared_errors=[0])
    >>> ranks.set_index("rule")["median_rank"][["brier", "crowd", "lotteries"]].to_dict()
    {'brier': 8, 'crowd': 1, 'lotteries': 15}
    """
    checks.instance(field, "field", Field)
    rng = checks.generator(seed)
    cases = list(product(WINNING_RULES.items(), checks.several(shared_errors, "shared_errors")))
    checks.count(tournaments, "tournaments")

    def wins(rule: WinningRule, field: Field, draws: int) -> Floats:
        scores = rule.scores(field.draw_errors(rng), field.truth, coin_flips(field.truth, draws, rng), rng)
        return place_shares(scores, 1, np.abs(scores).max() + field.score_scale).sum(axis=0)

    rows = []
    for index, ((name, rule), shared) in enumerate(cases):
        sharing = replace(field, shared_error=shared)
        played, per_field = -(-tournaments // rule.cost), tournaments_per_field(sharing) if rule.cost == 1 else 1
        counts = tally(partial(wins, rule, sharing), played, per_field, stage(progress, index, len(cases)))
        rows.append((name, shared, played, *counts.median_rank()))
    return pd.DataFrame(rows, columns=["rule", "shared_error", "tournaments", "median_rank", "low", "high"])


def exaggeration(
    field: Field = PAPER,
    factors: Sequence[float] = (1, 1.25, 1.5, 2, 2.5, 3, 4, 6),
    tournaments: int = 20_000,
    seed: int = 0,
    progress: Progress = unwatched,
) -> pd.DataFrame:
    """What the most accurate contestant gains by exaggerating, while the others stay honest.

    Parameters
    ----------
    field : Field, default the paper's
        The contestants, at least two, and the questions.
    factors : list of float, default (1, 1.25, 1.5, 2, 2.5, 3, 4, 6)
        What they multiply their log odds by, each from 0.01 to 100.
    tournaments : int, default 20,000
        How many to play; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    DataFrame
        A row a `factor`: their `win_share`, with a 95% interval from `low` to `high`, and the `expected_score`, a total
        Brier score.

    Notes
    -----
    A proper score rewards honesty on average, but a prize for first place also rewards spread.

    References
    ----------
    Witkowski, J., Freeman, R., Vaughan, J. W., Pennock, D. M. and Krause, A. (2023). Incentive-compatible forecasting
    competitions. Management Science 69(3), 1354–1374. doi:10.1287/mnsc.2022.4410

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.tournament.exaggeration(factors=[1, 2])[["factor", "win_share", "expected_score"]].round(2)
       factor  win_share  expected_score
    0     1.0       0.00           16.75
    1     2.0       0.01           17.89
    """
    checks.instance(field, "field", Field)
    checks.count(field.contestants, "contestants", low=2)
    stretch = np.array([[checks.number(each, "A factor", 0.01, 100)] for each in checks.several(factors, "factors")])
    rng, truth, slack = checks.generator(seed), field.truth, TIE * (field.score_scale + field.questions)

    def count(draws: int) -> Floats:
        errors, outcomes = field.draw_errors(rng), coin_flips(truth, draws, rng)
        bolder = expit(stretch * logit((truth + errors[0]).clip(0, 1))) - truth
        mine, rivals = excess_brier(bolder, truth, outcomes), excess_brier(errors[1:], truth, outcomes)
        best = rivals.min(axis=1, keepdims=True)
        level = (rivals <= best + slack).sum(axis=1, keepdims=True)
        wins = np.where(mine < best - slack, 1, (mine <= best + slack) / (level + 1))
        return np.array([wins.sum(axis=0), draws * (bolder**2).mean(axis=1)])

    counts = tally(count, tournaments, tournaments_per_field(field), progress)
    wins = counts.part(0).estimate()
    expected = truth @ (1 - truth) + field.questions * counts.part(1).mean
    return pd.DataFrame(
        {
            "factor": stretch[:, 0],
            "win_share": wins.share,
            "low": wins.low,
            "high": wins.high,
            "expected_score": expected,
        }
    )
