import itertools
import math

import pandas as pd
import pytest

import forecastlab as fl

# Dimitriadis, Gneiting, Jordan and Vogel, "Evaluating probabilistic classifiers: the triptych", replication tables.
SOLAR_FLARES = {
    "NOAA": {"brier": (0.144, 0.006, 0.073, 0.211), "log": (0.449, 0.027, 0.191, 0.614)},
    "SIDC": {"brier": (0.172, 0.014, 0.053, 0.211), "log": (0.515, 0.036, 0.135, 0.614)},
    "ASSA": {"brier": (0.184, 0.007, 0.035, 0.211), "log": (math.inf, math.inf, 0.085, 0.614)},
    "MCSTAT": {"brier": (0.193, 0.034, 0.052, 0.211), "log": (0.587, 0.101, 0.128, 0.614)},
}


@pytest.mark.parametrize("rule", ["brier", "log"])
@pytest.mark.parametrize("method", SOLAR_FLARES)
def test_the_published_solar_flare_table(real_data, method, rule):
    rows = pd.read_csv(real_data / "tidy" / "solar_flares_c1.csv").query("forecaster == @method")
    assert fl.decompose(rows.probability, rows.outcome, rule) == pytest.approx(SOLAR_FLARES[method][rule], abs=0.001)


def test_ties_are_pooled_in_any_row_order():
    for rows in itertools.permutations([(0.2, 0), (0.2, 1), (0.2, 1), (0.6, 0), (0.9, 1)]):
        assert fl.decompose(*zip(*rows, strict=True)) == pytest.approx((0.338, 0.138, 0.04, 0.24))


def test_one_kind_of_outcome():
    assert fl.decompose([0.9, 0.8], [1, 1]) == pytest.approx((0.025, 0.025, 0, 0))
    assert fl.decompose([0.9, 0.8], [1, 1], "log") == pytest.approx((0.16425, 0.16425, 0, 0), abs=1e-5)


def test_negative_zero_is_zero():
    assert fl.decompose([-0.0, 0.0, 0.5], [1, 0, 1]) == fl.decompose([0.0, 0.0, 0.5], [1, 0, 1])
