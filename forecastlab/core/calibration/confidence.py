"""How much too extreme, or too timid, a forecaster is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from forecastlab.core.calibration.pooling import Evidence
from forecastlab.core.fitting import logistic
from forecastlab.core.intervals import Z_95
from forecastlab.core.printing import brief
from forecastlab.core.scores import NEAR_CERTAIN

CELLS = 50_000


@brief()
class ConfidenceFactor(NamedTuple):
    """1 is calibrated; at 1.4 the log odds are 1.4 times as far from even as they should be. With a 95% interval."""

    factor: float
    low: float
    high: float


def confidence_factor(
    p: ArrayLike, y: ArrayLike, seed: int = 0, *, question: ArrayLike | None = None
) -> ConfidenceFactor | None:
    """How many times too extreme a forecaster's log odds are.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    seed : int, default 0
        Has no effect: nothing is drawn at random.
    question : array_like, optional
        A label for each forecast. Give it when pooling forecasters or options, as forecasts of one question share an
        outcome: each question then counts once.

    Returns
    -------
    ConfidenceFactor or None
        The `factor`, with its 95% interval from `low` to `high`: 1 is calibrated, more is too bold and less too timid.
        None when the slope's interval reaches 0, or there is no finite fit.

    Notes
    -----
    The factor is 1/b in the logistic regression logit P(yes) = a + b logit p, with a Wald interval. Forecasts of 0 and
    1 count as 0.001 and 0.999, and neighbours are merged into at most 50,000 cells. Noise also makes forecasts too
    extreme, so it raises the factor.

    References
    ----------
    Cox, D. R. (1958). Two further applications of a model for binary regression. Biometrika 45(3–4), 562–565.
    doi:10.1093/biomet/45.3-4.562

    Examples
    --------
    >>> import forecastlab as fl
    >>> p, y = fl.Forecaster(confidence=1.4).record(5000)
    >>> fl.confidence_factor(p, y)
    ConfidenceFactor
      factor  1.375
      low     1.298
      high    1.462
    """
    return factor_of(Evidence.of(p, y, question))


def factor_of(record: Evidence) -> ConfidenceFactor | None:
    forecast, size, yeses = record.pools(CELLS)
    log_odds = logit(np.select([forecast == 0, forecast == 1], [NEAR_CERTAIN, 1 - NEAR_CERTAIN], forecast))
    of_yeses, of_noes = log_odds[yeses > 0], log_odds[yeses < size]
    if not (of_yeses.size and of_noes.size and of_yeses.min() < of_noes.max() and of_noes.min() < of_yeses.max()):
        return None  # a threshold separates the outcomes, so the best slope is infinite
    fit = logistic(np.stack([np.ones_like(log_odds), log_odds]), yeses, size)
    slope, reach = float(fit.coefficients[1]), Z_95 * float(np.sqrt(fit.covariance[1, 1]))
    if not fit.converged or slope <= reach:
        return None
    return ConfidenceFactor(1 / slope, 1 / (slope + reach), 1 / (slope - reach))
