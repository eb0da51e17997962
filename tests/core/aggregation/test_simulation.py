import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

import forecastlab as fl
from forecastlab.core.aggregation.simulation import EVIDENCE, CrowdModel, simulate_crowds


@pytest.mark.parametrize("shared", [0, 0.5, 1])
def test_every_member_is_calibrated(shared):
    forecasts, y = CrowdModel(shared).draw(200_000, 2, np.random.default_rng(0))
    bins = pd.DataFrame({"said": forecasts[:, 1], "happened": y}).groupby(pd.qcut(forecasts[:, 1], 8)).mean()
    np.testing.assert_allclose(bins["said"], bins["happened"], atol=0.01)


@pytest.mark.parametrize("size", [1, 10])
def test_scores_match_quadrature(size):
    model = CrowdModel(shared=0.3, noise=0.5, confidence=0.8)
    spread = np.sqrt(0.3 * EVIDENCE + (0.7 * EVIDENCE + 0.5**2) / size)
    factor = 0.8 * fl.neyman_factor(size)
    exact = stats.norm(EVIDENCE / 2, spread).expect(lambda log_odds: expit(-factor * log_odds) ** 2)
    row = simulate_crowds(model, [1, 10], questions=50_000).loc[(size, "neyman")]
    assert row["score"] == pytest.approx(exact, abs=row["high"] - row["low"])


@pytest.mark.parametrize(("shared", "verdict"), [(0, "better"), (1, "worse")])
def test_extremizing_helps_only_when_evidence_is_private(shared, verdict):
    assert simulate_crowds(CrowdModel(shared), [20]).loc[(20, "neyman"), "verdict"] == verdict


def test_outliers_are_uniform_and_as_common_as_asked():
    forecasts, _ = CrowdModel(confidence=0, outliers=0.2).draw(1000, 20, np.random.default_rng(0))
    wild = forecasts[forecasts != 0.5]
    assert wild.size / forecasts.size == pytest.approx(0.2, abs=0.01)
    assert stats.kstest(wild, "uniform").pvalue > 0.01


def test_a_seed_repeats_exactly():
    first, again, other = (simulate_crowds(CrowdModel(), questions=50, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize(
    "call",
    [
        lambda: CrowdModel(shared=1.01),
        lambda: CrowdModel(noise=-0.1),
        lambda: simulate_crowds(CrowdModel(), []),
        lambda: simulate_crowds(CrowdModel(), [0]),
        lambda: simulate_crowds(CrowdModel(), questions=0),
    ],
)
def test_bad_settings_are_refused(call):
    with pytest.raises(fl.InputError, match="got"):
        call()
