"""Simulated fields whose true ranks are known, and the measures that the tests and the studies share."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import spearmanr

import forecastlab as fl
from tests.conftest import SHARED


def paper(place, questions, rng):
    field = fl.tournament.Field(len(place), questions)
    return field.truth + field.draw_errors(rng), rng.random(questions) < field.truth


def noise(place, questions, rng):
    truth = rng.uniform(0.02, 0.98, questions)
    errors = (0.2 + 1.5 * place) * rng.standard_normal((len(place), questions))
    return expit(logit(truth) + errors), rng.random(questions) < truth


def private(place, questions, rng):
    """Everyone is calibrated, on some shared evidence and more or less of their own."""
    happened, strength = rng.random(questions) < 0.5, 2 - 1.9 * place
    shared = rng.normal((happened - 0.5) * 0.7, 0.7**0.5)
    return expit(shared + rng.normal((happened - 0.5) * strength, strength**0.5)), happened


def expert(place, questions, rng):
    """The first knows the true chances, and the rest next to nothing."""
    truth = rng.beta(0.3, 0.3, questions).clip(0.02, 0.98)
    p = expit(0.15 * logit(truth) + (0.4 + 0.4 * place) * rng.standard_normal((len(place), questions)))
    p[0] = truth
    return p, rng.random(questions) < truth


KINDS = {kind.__name__: kind for kind in (paper, noise, private, expert)}


def boards(kind, people, questions, trials):
    """Each with the `true_rank` of its forecasters."""
    rng = np.random.default_rng([people, questions])
    for _ in range(trials):
        p, happened = KINDS[kind](np.arange(people)[:, None] / people, questions, rng)
        who, which = np.indices(p.shape).reshape(2, -1)
        names = rng.permutation(people)
        table = fl.ForecastTable.from_columns(names[who], which, p.ravel().round(2).clip(0, 1), happened[which])
        board = fl.leaderboard(table, resamples=200)
        yield board.assign(true_rank=np.argsort(names)[board["forecaster"].astype(int)] + 1)


def range_coverage(kind, people, questions, trials):
    rows = []
    for board in boards(kind, people, questions, trials):
        low, true, high = board[["rank_low", "true_rank", "rank_high"]].to_numpy(int).T
        holds = (low <= true) & (true <= high)
        rows.append([holds.mean(), holds[0], (high - low + 1).mean() / people])
    return np.mean(rows, axis=0)


def pick_ranks(kind, people, questions, trials):
    """A row a trial: the true rank of the estimated best, and of the winner."""
    played = boards(kind, people, questions, trials)
    return np.array([board["true_rank"].to_numpy()[[board["skill"].argmin(), 0]] for board in played])


def panels():
    columns, folder = ["forecaster", "question", "probability", "outcome"], SHARED / "data" / "tidy"
    found = {
        "repliCATS": pd.read_csv(folder / "replicats_round2.csv"),
        "flares": pd.read_csv(folder / "solar_flares_c1.csv"),
    }
    found |= dict(list(pd.read_csv(folder / "replication_surveys.csv").groupby("group")))
    return {name: frame[columns] for name, frame in found.items()}


def predictive(frame, splits):
    """From half of the questions, the rank correlation with scores on the rest: of the estimate, and of the score."""
    rng, rows = np.random.default_rng(0), []
    for _ in range(splits):
        questions = rng.permutation(frame["question"].unique().tolist())
        seen = frame["question"].isin(questions[: len(questions) // 2])
        first, second = (
            fl.leaderboard(fl.ForecastTable.from_columns(**half), 3, 1).set_index("forecaster")
            for half in (frame[seen], frame[~seen])
        )
        both = first.join(second.dropna(subset="rank")["adjusted_brier"].rename("later"), how="inner").dropna(
            subset="rank"
        )
        rows.append([spearmanr(both[name], both["later"])[0] for name in ("skill", "adjusted_brier")])
    return np.mean(rows, axis=0)
