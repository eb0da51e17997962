"""One forecaster's record, and its verdict."""

import pytest

import forecastlab as fl


def test_calibration_takes_each_forecast_for_as_long_as_it_stood():
    # Of each question's ten days, 20% stands for one and 90% for nine.
    updates = (("0.2", "2024-03-01"), ("0.9", "2024-03-02"))
    rows = "".join(f"A,q{n},{p},1,{day},2024-03-10\n" for n in range(1000) for p, day in updates)
    table = fl.read_forecasts(f"forecaster,question,probability,outcome,time,closes\n{rows}".encode())
    assert (fl.track_record(table).p == 0.9).mean() == pytest.approx(0.9, abs=0.03)
