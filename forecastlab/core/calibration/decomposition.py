"""A mean score, split into what the forecaster lost, what they earned, and what the questions cost anyone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from forecastlab.core import checks
from forecastlab.core.calibration.pooling import Ordered
from forecastlab.core.printing import brief
from forecastlab.core.scores import scoring_rule


@brief()
class Decomposition(NamedTuple):
    """score = miscalibration − discrimination + uncertainty."""

    score: float
    miscalibration: float
    discrimination: float
    uncertainty: float


def decompose(p: ArrayLike, y: ArrayLike, rule: str = "brier") -> Decomposition:
    """Split a mean score into what the forecaster lost, what they earned, and what the questions cost anyone.

    Parameters
    ----------
    p : array_like
        A flat list of forecasts, from 0 to 1.
    y : array_like
        The outcome of each: 1 or True for yes, 0 or False for no.
    rule : {"brier", "log"}, default "brier"
        The scoring rule.

    Returns
    -------
    Decomposition
        Four floats, with `score` = `miscalibration` − `discrimination` + `uncertainty`.

    Notes
    -----
    The CORP decomposition. With S the mean score, Sc that of the `isotonic_curve` and Sr that of always giving the base
    rate: miscalibration = S − Sc, discrimination = Sr − Sc and uncertainty = Sr. The curve is fitted with hindsight, so
    on few forecasts the first two are both too large.

    References
    ----------
    Dimitriadis, T., Gneiting, T. and Jordan, A. I. (2021). Stable reliability diagrams for probabilistic classifiers.
    Proceedings of the National Academy of Sciences 118(8), e2016191118. doi:10.1073/pnas.2016191118

    Examples
    --------
    >>> import forecastlab as fl
    >>> fl.decompose([0.2, 0.2, 0.2, 0.6, 0.9], [0, 1, 1, 0, 1])
    Decomposition
      score           0.338
      miscalibration  0.138
      discrimination  0.04
      uncertainty     0.24
    """
    p, y = checks.forecasts_and_outcomes(p, y)
    scoring = scoring_rule(rule)
    fit = Ordered.of(p, y).pools().isotonic_fit()
    score = float(scoring.actual(p, y).mean())
    # A fitted value is its own block's frequency, so its mean score there is its subjective score.
    recalibrated = float(scoring.subjective(fit.x[fit.blocks[:-1]].clip(0, 1)) @ fit.weights / p.size)
    uncertainty = float(scoring.subjective(np.asarray(y.mean())))
    return Decomposition(score, max(score - recalibrated, 0.0), max(uncertainty - recalibrated, 0.0), uncertainty)
