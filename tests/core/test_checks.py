"""What the array functions take from other libraries, and what they refuse."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import forecastlab as fl

WITH_A_SKIP = {"Ann": [0.2, None], "Bob": [0.4, 0.6]}


@pytest.mark.parametrize(
    "matrix",
    [
        pd.DataFrame(WITH_A_SKIP, dtype="Float64"),
        pd.DataFrame(WITH_A_SKIP, dtype="double[pyarrow]"),
        pd.DataFrame(WITH_A_SKIP, dtype="Float64").astype({"Ann": object}),
        pl.DataFrame(WITH_A_SKIP),
        np.ma.masked_equal([[0.2, 0.4], [-99, 0.6]], -99),
        [[0.2, 0.4], [pd.NA, 0.6]],
    ],
)
def test_every_kind_of_gap_is_a_skip(matrix):
    assert fl.aggregate(matrix)["mean"] == pytest.approx([0.3, 0.6])
    assert np.isnan(fl.replace_certainties(matrix)[1, 0])


@pytest.mark.parametrize(
    "gapped", [pd.Series([1, None], dtype="boolean"), pl.Series([True, None]), np.ma.array([1, 0], mask=[0, 1])]
)
def test_a_gap_is_refused_where_nothing_may_be_skipped(gapped):
    with pytest.raises(fl.InputError, match="got nan at position 1"):
        fl.brier_score([0.2, 0.4], gapped)
    with pytest.raises(fl.InputError, match="got nan at position 1"):
        fl.calibration_curve(gapped, [1, 0])


def test_polars_series_serve_as_forecasts_outcomes_and_labels():
    p, y = pl.Series([0.7, 0.75, 0.2], dtype=pl.Float32), pl.Series([True, False, False])
    assert fl.calibration_curve(p, y)["count"].tolist() == [1, 2]
    tests = fl.calibration_tests(p, y, pl.Series(["Bob", "Ann", "Bob"]))
    assert tests.set_index("forecaster")["forecasts"].to_dict() == {"Ann": 1, "Bob": 2}


@pytest.mark.parametrize("function", [fl.brier_score, fl.expected_log, fl.calibration_curve, fl.recalibrate])
def test_a_classifiers_two_columns_get_a_hint(function):
    with pytest.raises(fl.InputError, match=r"predict_proba, give p\[:, 1\]"):
        function([[0.2, 0.8], [0.6, 0.4], [0.5, 0.5]], [1, 0, 1])


def test_labels_in_another_order_are_refused():
    p, names = pd.Series([0.9, 0.1]), pd.Series(["Bob", "Ann"], index=[1, 0])
    with pytest.raises(fl.InputError, match="same labels in different orders"):
        fl.calibration_tests(p, [1, 0], names)
    with pytest.raises(fl.InputError, match="same labels in different orders"):
        fl.calibration_curve(p, [1, 0], question=names)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fl.neyman(np.array([0.2 + 1j])), "must be numbers: got complex"),
        (lambda: fl.brier_score([0.2], np.array([1], "datetime64[D]")), "must be numbers: got datetime"),
        (lambda: fl.neyman(pd.DataFrame({"day": pd.to_datetime([0]), "Ann": [0.2]})), "must be numbers"),
        (lambda: fl.simulate_crowds(0.5), "model must be a CrowdModel; got float"),
        (lambda: fl.simulate_crowds(fl.CrowdModel(), 20), "sizes must be a list of at least one; got 20"),
        (lambda: fl.first_forecasts(1.4, 10), "must be a Forecaster"),
        (lambda: fl.gamed_scores(0.2, 0.5), "an actual and a subjective score; got 0.2"),
        (lambda: fl.tournament.prospects(100), "field must be a Field; got int"),
        (lambda: fl.tournament.exaggeration(factors=[]), "factors must be a list of at least one"),
    ],
)
def test_the_wrong_kind_of_thing_is_refused(call, message):
    with pytest.raises(fl.InputError, match=message):
        call()
