"""One person's results."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import forecastlab as fl
from forecastlab.records.analysis.review import Review
from forecastlab.scenes.your_forecasts import person as said
from tests.fields import table_of


def test_calls_are_set_against_the_others():
    table = table_of(
        {"A": [0.9, 0.2, 0.6], "B": [0.5, 0.6, None], "C": [0.7, 0.8, None], "Site": [0, 0, 0]}, [1] * 3, ["Site"]
    )
    person = Review.of(table).person("A")
    assert person.calls["difference"].tolist() == approx([0.01 - 0.17, 0.64 - 0.1])
    assert said.best_and_worst(person) == [
        ("Best calls", "“q0”: 90% for what happened, against the others’ 60%."),
        ("Worst calls", "“q1”: 20% for what happened, against the others’ 70%."),
    ]


def test_a_trend_follows_the_dates_and_not_the_rows():
    days = pd.date_range("2024-01-01", periods=40)
    log = pd.DataFrame({"probability": np.linspace(0.5, 0.95, 40), "outcome": 1, "date": days})[::-1]
    headline, explanation = said.whether_improving(Review.of(fl.read_forecasts(log)).person("You"))
    assert headline == "You are improving."
    assert f"from {np.mean((1 - log['probability'][20:]) ** 2):.3f} on the earlier half" in explanation
    assert (
        "doing worse" in said.whether_improving(Review.of(fl.read_forecasts(log.drop(columns="date"))).person("You"))[0]
    )


@pytest.mark.slow
def test_a_steady_forecaster_is_rarely_given_a_trend():
    rng = np.random.default_rng(0)
    logs = (table_of({"A": (p := rng.random(30))}, rng.random(30) < p) for _ in range(200))
    assert np.mean([Review.of(log).person("A").trend.is_clear for log in logs]) <= 0.06
