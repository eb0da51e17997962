import numpy as np
import pytest

import forecastlab as fl
from forecastlab.core.experiments import EXPERIMENTS, Spread


@pytest.mark.parametrize("experiment", EXPERIMENTS.values(), ids=EXPERIMENTS)
def test_an_experiment_moves_its_fault_one_way_and_includes_the_perfect_forecaster(experiment):
    assert sorted(set(experiment.levels)) in (list(experiment.levels), list(experiment.levels)[::-1])
    assert fl.Forecaster().mean_scores() in [
        pytest.approx(experiment.forecaster(level).mean_scores()) for level in experiment.levels
    ]


def test_a_histogram_of_scores_spans_them_and_no_more():
    spread = Spread.of(np.array([0.1, 0.1, 0.15, 0.2]), 0.15)
    assert spread.edges[[0, -1]] == pytest.approx([0.1, 0.2], abs=1e-4)
    assert (spread.counts[[0, 12, 24]].tolist(), spread.counts.sum()) == ([2, 1, 1], 4)


def test_scores_that_never_vary_fall_in_one_bar_with_a_width():
    spread = Spread.of(np.full(9, 0.25), 0.25)
    assert spread.counts.max() == 9
    assert 0.249 < spread.edges[0] < 0.25 < spread.edges[-1] < 0.251
