"""Who wins, by ability rank, and how many questions it takes until the winner is one of the best."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from forecastlab.core import checks
from forecastlab.core.checks import Floats, Ints
from forecastlab.core.printing import brief
from forecastlab.core.tournament.brier import BrierTournaments
from forecastlab.core.tournament.field import PAPER, Field
from forecastlab.core.tournament.tally import Progress, Tally, stage, tally, tournaments_per_field, unwatched

PRIZES = {"wins": 1, "top_ten": 10}
"""How many places each goes to."""
MOST_GROUPS = 30
TOURNAMENTS_SHOWN = 10_000
"""How many a picture of the winners counts."""
FEWEST_QUESTIONS = 10


@brief("field", "tournaments", "median_winner_rank", "win_share", "top_ten_share")
@dataclass(frozen=True)
class TournamentResult:
    """What `simulate_tournament` found. Arrays run by ability rank, the most accurate contestant first.

    Attributes
    ----------
    field : Field
        Who played.
    tournaments : int
        How many were played.
    win_share, top_ten_share : ndarray
        Each contestant's share of the wins, and of all top-ten places. Each sums to 1.
    median_winner_rank : int
        The ability rank, from 1, by which half the wins are reached.
    wins, top_ten : Tally
        The same shares with 95% intervals: see `by_rank`, `among_best` and `median_rank`.

    Examples
    --------
    >>> import forecastlab as fl
    >>> result = fl.simulate_tournament()
    >>> result.top_ten_share[:100].sum().round(2).item()
    0.66
    """

    field: Field
    tournaments: int
    wins: Tally
    top_ten: Tally

    @property
    def win_share(self) -> Floats:
        return self.wins.mean

    @property
    def top_ten_share(self) -> Floats:
        """Each contestant's share of all top-ten places. Like `win_share`, it sums to 1."""
        return self.top_ten.mean

    @property
    def median_winner_rank(self) -> int:
        """Counted from 1. `wins.median_rank()` adds its interval."""
        return self.wins.median_rank()[0]

    def winners(self, seed: int = 0) -> Ints:
        """The ability rank of each tournament's winner. Shared wins are dealt out in proportion.

        Parameters
        ----------
        seed : int, default 0
            Fixes their random order; at least 0.

        Returns
        -------
        ndarray
            A rank, from 1, for each tournament.

        Examples
        --------
        >>> import forecastlab as fl
        >>> winners = fl.simulate_tournament().winners()
        >>> (winners <= 100).mean().round(1).item()
        0.4
        """
        return self.wins.in_turn(seed)


@dataclass(frozen=True)
class RankSummary:
    """How a prize fell over the ability ranks."""

    by_rank: pd.DataFrame
    """For each run of ranks from `first` to `last`: its `share`, with `low` and `high` where they are known."""
    median: int
    best: float
    """The most accurate contestant's share."""
    best_tenth: float

    @classmethod
    def of(cls, prizes: Tally, field: Field) -> "RankSummary":
        shares = prizes.mean
        by_rank = prizes.by_rank(_ranks_a_group(field.contestants))
        return cls(by_rank, prizes.median_rank()[0], shares[0], shares[: field.best_tenth].sum().round(12))

    @classmethod
    def of_winners(cls, winners: Ints, field: Field) -> "RankSummary":
        wins = np.bincount(winners - 1, minlength=field.contestants).astype(np.float64)
        summary = cls.of(Tally(wins[None], np.array([float(len(winners))])), field)
        return replace(summary, by_rank=summary.by_rank.drop(columns=["low", "high"]))


def _ranks_a_group(contestants: int) -> int:
    """A number that divides the field evenly, if one is near enough to give about `MOST_GROUPS`."""
    fewest = -(-contestants // MOST_GROUPS)
    return next((size for size in range(fewest, 2 * fewest + 1) if contestants % size == 0), fewest)


def simulate_tournament(
    contestants: int = Field.contestants,
    questions: int = Field.questions,
    min_error: float = Field.min_error,
    max_error: float = Field.max_error,
    error_model: str = Field.error_model,
    shared_error: float = Field.shared_error,
    tournaments: int = 20_000,
    seed: int = 0,
    progress: Progress = unwatched,
) -> TournamentResult:
    """Play many tournaments of one field, and count who wins by ability rank.

    Parameters
    ----------
    contestants : int, default 300
        How many; at least 1.
    questions : int, default 100
        How many each answers; at least 1.
    min_error : float, default 0.0
        The most accurate contestant's root-mean-square error, from 0 to 1.
    max_error : float, default 0.3
        What the others' errors rise towards in even steps, from `min_error` to 1.
    error_model : {"plus_minus", "uniform", "one_sided", "split"}, default "plus_minus"
        Errors go up or down by a fixed amount; up or down by any amount; all up; or up for half the contestants and
        down for the rest.
    shared_error : float, default 0.0
        From 0, where contestants err independently, to 1, where they all err together.
    tournaments : int, default 20,000
        How many to play; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    TournamentResult
        `win_share` and `top_ten_share` by ability rank, the `median_winner_rank`, and intervals from `wins` and
        `top_ten`.

    Notes
    -----
    The model is that of `tournament.Field`. The lowest total Brier score wins, and tied winners share the win. Memory
    does not grow with the number of tournaments.

    References
    ----------
    Aldous, D. J. (2021). A prediction tournament paradox. The American Statistician 75(3), 243–248.
    doi:10.1080/00031305.2019.1604430; arXiv:1903.02131 (2019).

    Examples
    --------
    >>> import forecastlab as fl
    >>> result = fl.simulate_tournament()
    >>> result.median_winner_rank, result.win_share[0].item()
    (116, 0.0)
    """
    field = Field(contestants, questions, min_error, max_error, error_model, shared_error)
    return TournamentResult(field, tournaments, *simulate_prizes(field, PRIZES, tournaments, seed, progress))


def simulate_prizes(
    field: Field, prizes: Iterable[str], tournaments: int, seed: int, progress: Progress = unwatched
) -> list[Tally]:
    """Only these of the `PRIZES`, which saves time. The tournaments are the same whichever are asked for."""
    engine = BrierTournaments(field, checks.generator(seed), [PRIZES[prize] for prize in prizes])
    counts = tally(engine.play, tournaments, tournaments_per_field(field), progress)
    return [Tally(counts.totals[:, row] / places, counts.sizes) for row, places in enumerate(engine.places)]


@brief()
@dataclass(frozen=True)
class Plan:
    """Numbers of questions. None stands for more than the limit."""

    goal: float
    questions: int | None
    low: int | None
    high: int | None
    """With `low`, the range that Monte Carlo error leaves open."""
    trials: pd.DataFrame
    """Each size tried: questions, chance, low, high."""


def plan_questions(
    field: Field = PAPER,
    goal: float = 0.5,
    max_questions: int = 10_000,
    tournaments: int = 4_000,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Plan:
    """How many questions it takes for the winner to be among the most accurate tenth.

    Parameters
    ----------
    field : Field, default the paper's
        The contestants. Its own number of questions plays no part.
    goal : float, default 0.5
        The chance wanted of such a winner, from 0.01 to 0.99.
    max_questions : int, default 10,000
        The most to try; at least 10.
    tournaments : int, default 4,000
        How many to play at each size; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    Plan
        The `goal`; the `questions` needed, and the range from `low` to `high` that the simulation leaves open, each
        None if over `max_questions`; and `trials`, a row for each size tried: `questions`, `chance`, `low`, `high`.

    Notes
    -----
    The method is our own. It doubles the questions from 10 until the goal is clearly passed, interpolates the probit of
    the chance against the log of the questions, and rounds up to a multiple of ten.

    Examples
    --------
    >>> import forecastlab as fl
    >>> plan = fl.tournament.plan_questions(goal=0.5)
    >>> plan.low, plan.questions, plan.high
    (840, 880, 910)
    """
    checks.instance(field, "field", Field)
    goal = checks.number(goal, "goal", 0.01, 0.99)
    checks.count(max_questions, "max_questions", low=FEWEST_QUESTIONS)
    doublings = math.ceil(math.log2(max_questions / FEWEST_QUESTIONS))
    sizes = [min(FEWEST_QUESTIONS * 2**step, max_questions) for step in range(doublings + 1)]
    rows = []
    for step, size in enumerate(sizes):
        watch = stage(progress, step, len(sizes))
        (wins,) = simulate_prizes(replace(field, questions=size), ["wins"], tournaments, seed, watch)
        chance = wins.among_best(field.best_tenth)
        rows.append((size, float(chance.share), float(chance.low), float(chance.high)))
        if chance.low >= goal:
            break
    progress(1.0)
    return plan_from(pd.DataFrame(rows, columns=["questions", "chance", "low", "high"]), goal)


def plan_from(trials: pd.DataFrame, goal: float) -> Plan:
    """Trials that reach one goal serve any lower one."""
    questions, fewest, most = (_crossing(trials, column, goal) for column in ("chance", "high", "low"))
    return Plan(goal, questions, fewest, most, trials)


def _crossing(trials: pd.DataFrame, column: str, goal: float) -> int | None:
    """Where the column first reaches the goal, rounded up to a multiple of ten."""
    sizes, chances = trials["questions"].to_numpy(), trials[column].to_numpy()
    reached = np.flatnonzero(chances >= goal)
    if not reached.size:
        return None
    pair = slice(max(reached[0] - 1, 0), reached[0] + 1)
    # On these scales the curve is nearly straight.
    questions = np.exp(np.interp(ndtri(goal), ndtri(chances[pair].clip(1e-4, 1 - 1e-4)), np.log(sizes[pair])))
    return min(10 * math.ceil(round(questions) / 10), int(sizes[reached[0]]))
