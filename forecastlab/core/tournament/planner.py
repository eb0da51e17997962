"""For organisers: how many questions until the winner is one of the best?"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from forecastlab.core import checks
from forecastlab.core.printing import brief
from forecastlab.core.tournament.field import PAPER, Field
from forecastlab.core.tournament.tally import Progress, stage, unwatched
from forecastlab.core.tournament.winners import simulate_prizes

FEWEST_QUESTIONS = 10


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
