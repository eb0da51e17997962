"""Test yourself's verdicts, looked at after every round, and a class's before and after."""

import random

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from forecastlab.core.calibration.verdict import NO_EVIDENCE, running_verdict
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.workshop.range_questions import range_round, shelves
from forecastlab.workshop.ranges import hits_change, range_verdict
from tests.benchmarks.verdicts import Row

TRIALS, ROUNDS = 2000, 20
PEOPLE_SPREAD, QUESTION_SPREAD = 0.7, 0.8
"""Standard deviations, in log odds, of how often a person's ranges hold and of how often a question's do."""


def ever_faulted(p, y):
    return any(running_verdict(p[:end], y[:end]).verdict != NO_EVIDENCE for end in range(10, len(p) + 1, 10))


def ranges_faulted(hit_rate, rounds):
    """The exact chance of a verdict within so many rounds, as it depends on the count of hits alone."""
    unfaulted = np.ones(1)
    for size in range(10, 10 * rounds + 1, 10):
        for _ in range(10):
            unfaulted = np.convolve(unfaulted, [1 - hit_rate, hit_rate])
        unfaulted *= [range_verdict(np.arange(size) < held).verdict == NO_EVIDENCE for held in range(size + 1)]
    return 1 - unfaulted.sum()


def choices_faulted(slope, rounds, trials):
    rng = np.random.default_rng(0)
    said = rng.choice([0.5, 0.6, 0.7, 0.8, 0.9], (trials, 10 * rounds))
    return np.mean([ever_faulted(p, rng.random(p.size) < expit(slope * logit(p))) for p in said])


def changes_shown(before, after, people, trials):
    """Each person is dealt their own rounds from the real questions, of which some are harder than others."""
    rng, chance = np.random.default_rng(0), random.Random(0)
    ease = {each.text: rng.normal(0, QUESTION_SPREAD) for shelf in shelves().values() for each in shelf}
    dealt = np.array([[ease[each.text] for each in range_round(chance)] for _ in range(1000)])
    everyone = dealt + rng.normal(0, PEOPLE_SPREAD, dealt.shape)
    levels = [brentq(lambda x, rate=rate: expit(everyone + x).mean() - rate, -9, 9) for rate in (before, after)]
    shown = 0
    for _ in range(trials):
        skill, rounds = rng.normal(0, PEOPLE_SPREAD, (people, 1)), []
        for level in levels:
            is_held = rng.random((people, 10)) < expit(level + skill + rng.choice(dealt, people))
            columns = {"forecaster": np.arange(people).repeat(10), "low": 1, "high": 2, "truth": is_held.ravel() * 1.5}
            rounds.append(pd.DataFrame(columns))
        change = hits_change(*rounds)
        shown += change.p_value <= SIGNIFICANCE and (after == before or change.shift > 0)
    return shown / trials


def rows():
    powers = {"46% held, one round": (0.46, 1), "two rounds": (0.46, 2), "68% held, five rounds": (0.68, 5)}
    yield Row(
        "Your ranges are too narrow, or too wide",
        f"A look after each of {ROUNDS} rounds",
        0,
        {"calibrated": ranges_faulted(0.9, ROUNDS)},
        power={effect: ranges_faulted(*settings) for effect, settings in powers.items()},
    )
    yield Row(
        "You are over- or underconfident, on two choices",
        f"A look after each of {ROUNDS} rounds",
        TRIALS,
        {"calibrated": choices_faulted(1, ROUNDS, TRIALS)},
        power={"Log odds doubled, ten rounds": choices_faulted(0.5, 10, TRIALS)},
    )
    classes = [(5, 0.46), (25, 0.46), (25, 0.8), (100, 0.46)]
    yield Row(
        "A class's ranges changed",
        "5 to 100 people, each with their own questions",
        TRIALS,
        {f"{people} people at {rate:.0%}": changes_shown(rate, rate, people, TRIALS) for people, rate in classes},
        power={"25 people, 46% to 62%": changes_shown(0.46, 0.62, 25, TRIALS)},
    )
