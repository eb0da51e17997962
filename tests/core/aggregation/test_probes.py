import numpy as np
import pytest

import forecastlab as fl
from forecastlab.core.aggregation.probes import show_working, swap_yes_and_no, sweep_member

CROWD = [0.7, 0.0, 0.6, 0.65, 0.9]


@pytest.mark.parametrize(
    ("method", "kept"),
    [
        ("mean", [0, 0.6, 0.65, 0.7, 0.9]),
        ("median", [0.65]),
        ("trimmed_mean", [0.6, 0.65, 0.7]),
        ("hd_trimmed_mean", [0.6, 0.65, 0.7, 0.9]),
        ("softened_mean", [0, 0.6, 0.65, 0.7]),
    ],
)
def test_the_kept_forecasts_average_to_the_result(method, kept):
    assert show_working(CROWD, method, p=0.2).query("kept")["forecast"].tolist() == kept
    assert fl.aggregate(CROWD, p=0.2)[method] == pytest.approx(np.mean(kept))


def test_the_working_shows_what_replaces_a_certainty():
    assert show_working(CROWD, "neyman")["used"][0] == 0.001
    assert show_working(CROWD, "neyman", q=0)["used"][0] == 0.6


def test_the_mean_follows_a_member_and_the_median_stops():
    sweep = sweep_member(CROWD, member=1)
    np.testing.assert_allclose(sweep["mean"], (2.85 + sweep.index) / 5)
    np.testing.assert_allclose(sweep["median"], np.clip(sweep.index, 0.65, 0.7))


def test_a_skip_keeps_its_place_among_the_members():
    assert sweep_member([None, 0.2, 0.8], member=1)["mean"].iloc[[0, -1]].tolist() == [0.4, 0.9]


def test_a_tied_narrowest_run_is_inconsistent():
    sides = swap_yes_and_no([0.1, 0.2, 0.3], p=0.34)
    assert sides.index[~sides["consistent"]].tolist() == ["hd_trimmed_mean", "geo_mean"]


@pytest.mark.parametrize(
    "call", [lambda: show_working([], "mean"), lambda: show_working(CROWD, "mode"), lambda: sweep_member(CROWD, 5)]
)
def test_bad_input_is_refused(call):
    with pytest.raises(fl.InputError, match="got"):
        call()


def test_a_large_crowd_is_swept_a_part_at_a_time():
    sweep = sweep_member(np.full(25_000, 0.5), member=7)
    np.testing.assert_allclose(sweep["mean"], 0.5 + (np.linspace(0, 1, 101) - 0.5) / 25_000, rtol=1e-12)
