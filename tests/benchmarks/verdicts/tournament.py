"""The intervals of the simulated tournament, each held against the mean of all the runs."""

from functools import partial

import numpy as np

import forecastlab as fl
from tests.benchmarks.verdicts import Row

TRIALS = 100
FIELDS = {
    "the paper's errors": fl.tournament.Field(30, 50),
    "shared errors": fl.tournament.Field(30, 50, shared_error=0.7),
    "few, with one-sided errors": fl.tournament.Field(8, 20, 0.1, 0.3, "one_sided"),
}


def shares_of_wins(field, seed):
    return fl.simulate_tournament(**vars(field), tournaments=2000, seed=seed).wins.by_rank(3)[["share", "low", "high"]]


def median_ranks(field, seed):
    return fl.tournament.compare_rules(field, [field.shared_error], 400, seed)[["median_rank", "low", "high"]]


def exaggerators_wins(field, seed):
    return fl.tournament.exaggeration(field, (1, 2, 4), 2000, seed)[["win_share", "low", "high"]]


def duels(field, seed):
    beats = fl.tournament.head_to_head(field, 2000, seed).beats
    return np.column_stack([each[np.triu_indices_from(each, 1)] for each in (beats.share, beats.low, beats.high)])


def questions_needed(field, seed):
    plan = fl.tournament.plan_questions(field, 0.5, 3000, 1000, seed)
    return [[plan.questions or np.inf, plan.low or np.inf, plan.high or np.inf]]


def holds(estimates, centre):
    found, low, high = np.array([estimates(seed) for seed in range(TRIALS)], float).T
    truth = centre(found, axis=1, keepdims=True)
    return float(np.mean((low <= truth) & (truth <= high)))


def rows():
    from_runs = {
        "A simulated share of wins, 95%": ([shares_of_wins, exaggerators_wins, duels], np.mean),
        "The winner's median rank under each rule, and the questions needed, 95%": (
            [median_ranks, questions_needed],
            partial(np.quantile, q=0.5, method="nearest"),
        ),
    }
    for statement, (measures, centre) in from_runs.items():
        coverage = {
            f"{measure.__name__}, {name}": holds(partial(measure, field), centre)
            for measure in measures
            for name, field in FIELDS.items()
        }
        yield Row(statement, "8 or 30 contestants; separate, shared or one-sided errors", TRIALS, coverage=coverage)
