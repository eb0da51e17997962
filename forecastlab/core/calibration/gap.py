"""Is the gap between the actual and the subjective score more than luck?"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.calibration.pooling import Ordered
from forecastlab.core.checks import Floats
from forecastlab.core.options import Options
from forecastlab.core.printing import brief
from forecastlab.core.scores import Rule, scoring_rule

CELLS = 300
MOST_REDRAWN = 1000


@brief()
class GapTest(NamedTuple):
    actual: float
    subjective: float
    predicted: Floats
    """Mean scores that the forecaster would get if their own probabilities were the truth."""
    p_value: float
    """Twice the share of those that are as far out as the actual score, on its side."""


def gap_test(p: ArrayLike, y: ArrayLike, rule: str = "brier", draws: int = 2000, seed: int = 0) -> GapTest:
    """Whether the actual score is further from the subjective one than luck would put it.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    rule : {"brier", "log"}, default "brier"
        The scoring rule.
    draws : int, default 2000
        How many times the outcomes are redrawn; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.

    Returns
    -------
    GapTest
        The mean `actual` and `subjective` scores; `predicted`, the mean score in each draw; and the two-sided
        `p_value`.

    Notes
    -----
    Outcomes are redrawn from the forecasts themselves, with neighbours merged into at most 300 cells. If k draws are as
    far out as the actual score on its side, p = 2(k + 1)/(draws + 1), at most 1. It is Spiegelhalter's test with
    simulation in place of his normal approximation, which fails on few or extreme forecasts.

    References
    ----------
    Spiegelhalter, D. J. (1986). Probabilistic prediction in patient management and clinical trials. Statistics in
    Medicine 5(5), 421–433. doi:10.1002/sim.4780050506

    Phipson, B. and Smyth, G. K. (2010). Permutation p-values should never be zero: calculating exact p-values when
    permutations are randomly drawn. Statistical Applications in Genetics and Molecular Biology 9(1), article 39.
    doi:10.2202/1544-6115.1585

    Examples
    --------
    >>> import forecastlab as fl
    >>> one_miss = fl.gap_test([0.99] * 10, [1] * 9 + [0])
    >>> round(one_miss.actual, 3), round(one_miss.subjective, 3), round(one_miss.p_value, 1)
    (0.098, 0.01, 0.2)
    """
    p, y = checks.forecasts_and_outcomes(p, y)
    scoring = scoring_rule(rule)
    actual, subjective = float(scoring.actual(p, y).mean()), float(scoring.subjective(p).mean())
    cells = Ordered.of(p, y).pools(CELLS)
    uncertain = np.where((cells.forecast > 0) & (cells.forecast < 1), cells.forecast, 0.5)  # a certainty never varies
    cost_of_yes = scoring.actual(uncertain, np.ones(1)) - scoring.actual(uncertain, np.zeros(1))
    surplus = cells.redrawn_yeses(checks.count(draws, "draws"), seed) - cells.size * cells.forecast
    return _placed(actual, subjective, subjective + surplus @ cost_of_yes / p.size)


def options_gap_test(options: Options, p: Floats, y: Floats, scoring: Rule, draws: int, seed: int) -> GapTest:
    """The same for checked forecasts of several options, of which one is redrawn to happen."""
    random, count = checks.generator(seed), options.sizes.size
    expected = options.subjective(scoring, p)
    possible = options.possible(scoring, p)
    # A long record is stood in for by a sample of its forecasts, with the luck scaled down to the whole.
    sample = np.sort(random.permutation(count)[:MOST_REDRAWN])
    drawn = np.searchsorted(np.cumsum(possible.chance), sample[:, None] + random.random((sample.size, draws)))
    luck = (possible.score[drawn.clip(max=possible.score.size - 1)] - expected[sample, None]).mean(axis=0)
    subjective = float(expected.mean())
    actual = float(options.actual(scoring, p, y).mean())
    return _placed(actual, subjective, subjective + luck * np.sqrt(sample.size / count))


def _placed(actual: float, subjective: float, predicted: Floats) -> GapTest:
    as_far = min((predicted >= actual - 1e-12).sum(), (predicted <= actual + 1e-12).sum())
    return GapTest(actual, subjective, predicted, min(1.0, 2 * (int(as_far) + 1) / (predicted.size + 1)))
