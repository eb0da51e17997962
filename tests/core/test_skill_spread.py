import numpy as np
from pytest import approx
from scipy import stats

from forecastlab.core.ranking.luck import skill_spread
from forecastlab.core.ranking.scorecard import Scorecard


def test_the_interval_is_the_jackknife_of_the_variance_that_luck_leaves():
    scores = np.random.default_rng(0).random((5, 12)) + np.arange(5)[:, None] / 4

    def left(scores):
        centred = scores - scores.mean(axis=0)
        return centred.mean(axis=1).var() - centred.var(axis=1, ddof=1).mean() / scores.shape[1]

    without = [left(np.delete(scores, question, axis=1)) for question in range(12)]
    skill, reach = left(scores), stats.t.ppf(0.975, 11) * np.sqrt(11 * np.var(without))
    card, everyone = Scorecard(*np.indices(scores.shape).reshape(2, -1), scores.ravel(), 5, 12), np.ones(5, bool)
    assert skill_spread(card, everyone, is_real=True)[1:] == approx(
        (skill, skill / np.exp(reach / skill), skill + reach)
    )
    assert skill_spread(card, everyone, is_real=False).least == 0
