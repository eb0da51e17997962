"""Forecast tables for the tests and benchmarks of ranking."""

import numpy as np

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
