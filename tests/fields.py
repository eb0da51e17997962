"""Forecast tables for the tests and benchmarks of ranking."""

import numpy as np
import pandas as pd

import forecastlab as fl

AWKWARD_NAMES = ["NA", "007", "<b>x</b>", "**x**", "=1+1", "</script><i>"]


def table_of(forecasts, outcomes, benchmarks=()):
    """From each forecaster's list of probabilities, None for a skip."""
    rows = [
        (name, f"q{question}", p, outcomes[question])
        for name, said in forecasts.items()
        for question, p in enumerate(said)
        if p is not None
    ]
    return fl.ForecastTable.from_columns(*map(list, zip(*rows, strict=True))).with_benchmarks(benchmarks)


def grid(p, outcomes, **columns):
    """From a row of probabilities a forecaster, NaN for a skip. Other columns are broadcast to that shape."""
    who, which = np.nonzero(~np.isnan(p))
    others = {name: np.broadcast_to(values, p.shape)[who, which] for name, values in columns.items()}
    return fl.ForecastTable.from_columns(who, which, p[who, which], outcomes[which], **others)


def simulated(forecasters, questions, each=None, most_noise=1.0, seed=0, names=None):
    """Everyone answers every question, or about `each` of them. Noise rises from the first forecaster to the last."""
    rng = np.random.default_rng(seed)
    cells = np.arange(forecasters * (each or questions))
    if each:
        cells = np.unique(cells // each * questions + rng.integers(questions, size=cells.size))
    who, which = np.divmod(cells, questions)
    truth = rng.logistic(size=questions)
    happened = truth > rng.logistic(size=questions)
    log_odds = truth[which] + np.linspace(0.3, most_noise, forecasters)[who] * rng.standard_normal(who.size)
    p = (1 / (1 + np.exp(-log_odds))).round(2).clip(0.01, 0.99)
    return fl.ForecastTable.from_columns(np.array(names)[who] if names else who, which, p, happened[which])


def awkward():
    return simulated(len(AWKWARD_NAMES), 300, most_noise=2.5, names=AWKWARD_NAMES)


def with_updates(forecasters, questions, updates=3, days=30, noise=0.7, seed=0):
    """Equals, who each forecast every question on a few days of its life. A frame, as a user would bring it."""
    rng = np.random.default_rng(seed)
    who, which, turn = np.indices((forecasters, questions, updates)).reshape(3, -1)
    day = turn * (days // updates) + rng.integers(days // updates, size=who.size)
    truth = rng.logistic(size=questions)
    log_odds = truth[which] * (0.5 + 0.5 * day / days) + noise * rng.standard_normal(who.size)
    columns = {
        "forecaster": "P" + pd.Series(who).astype("str"),
        "question": "Q" + pd.Series(which).astype("str"),
        "probability": (1 / (1 + np.exp(-log_odds))).round(2),
        "outcome": (truth > rng.logistic(size=questions)).astype(int)[which],
        "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"),
        "closes": pd.Timestamp("2024-01-01") + pd.Timedelta(days=days - 1),
    }
    return pd.DataFrame(columns)


def with_options(forecasters, questions, noise=0.7, seed=0):
    """Equals, who each give a chance to the three options of every question."""
    rng = np.random.default_rng(seed)
    who, which, option = np.indices((forecasters, questions, 3)).reshape(3, -1)
    truth = rng.normal(size=(questions, 3))
    weights = np.exp(truth + noise * rng.standard_normal((forecasters, questions, 3)))
    columns = {
        "forecaster": "P" + pd.Series(who).astype("str"),
        "question": "Q" + pd.Series(which).astype("str"),
        "option": np.array(["a", "b", "c"])[option],
        "probability": (weights / weights.sum(axis=2, keepdims=True)).ravel(),
        "outcome": ((truth + rng.gumbel(size=truth.shape)).argmax(axis=1)[which] == option).astype(int),
    }
    return pd.DataFrame(columns)


def equals(rng, forecasters, questions, answer_rate, styles):
    """Everyone is 0.1 from the truth: at random or, with styles, always too bold or always too shy."""
    truth = rng.uniform(0.1, 0.9, questions)
    side = rng.choice([-1, 1], (forecasters, questions))
    if styles:
        side = np.resize([-1, 1], forecasters)[:, None] * np.sign(truth - 0.5)
    who, which = np.nonzero(rng.random(side.shape) < answer_rate)
    happened = rng.random(questions) < truth
    return fl.ForecastTable.from_columns(who, which, (truth + 0.1 * side)[who, which], happened[which])
