"""Is the gap between the actual and the subjective score more than luck?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from forecastlab import checks
from forecastlab.calibration.pooling import Pools
from forecastlab.checks import Floats
from forecastlab.scores import scoring_rule

CELLS = 300


class GapTest(NamedTuple):
    actual: float
    subjective: float
    predicted: Floats
    """Mean scores that the forecaster would get if their own probabilities were the truth."""
    p_value: float
    """Twice the share of those that are as far out as the actual score, on its side."""


def gap_test(p: ArrayLike, y: ArrayLike, rule: str = "brier", draws: int = 2000, seed: int = 0) -> GapTest:
    """Redraw the outcomes from the forecasts themselves, and place the actual score among the results.

    >>> gap_test([0.99] * 10, [1] * 9 + [0]).p_value > 0.05
    True
    """
    p, y = checks.track_record(p, y)
    scoring = scoring_rule(rule)
    actual, subjective = float(scoring.actual(p, y).mean()), float(scoring.subjective(p).mean())
    cells = Pools.of_equal(p, y).at_most(CELLS)
    uncertain = np.where((cells.forecast > 0) & (cells.forecast < 1), cells.forecast, 0.5)  # a certainty never varies
    cost_of_yes = scoring.actual(uncertain, np.ones(1)) - scoring.actual(uncertain, np.zeros(1))
    surplus = cells.redrawn_yeses(checks.count(draws, "draws"), seed) - cells.size * cells.forecast
    predicted = subjective + surplus @ cost_of_yes / p.size
    as_far = min((predicted >= actual - 1e-12).sum(), (predicted <= actual + 1e-12).sum())
    return GapTest(actual, subjective, predicted, min(1.0, 2 * (int(as_far) + 1) / (draws + 1)))
