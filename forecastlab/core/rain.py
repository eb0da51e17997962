"""Four rain forecasters who are all calibrated, and far from equally good."""

import numpy as np
from scipy.special import expit, logit

from forecastlab.core import checks
from forecastlab.core.checks import Floats

BASE_RATE = 0.24
MONTHLY_CHANCE = BASE_RATE + 0.21 * np.cos(2 * np.pi * np.arange(12) / 12)


def rain_forecasts(insight: float = 1.5, days: int = 7200, seed: int = 0) -> tuple[dict[str, Floats], Floats]:
    """Four simulated rain forecasters who are all calibrated, and far from equally good.

    Parameters
    ----------
    insight : float, default 1.5
        How many standard deviations higher the informed forecaster's signal sits on wet days; at least 0.
    days : int, default 7200
        How many; at least 1.
    seed : int, default 0
        Fixes the random draws; at least 0.

    Returns
    -------
    forecasts : dict of ndarray
        Each day's chance of rain, by "Base rate", "Seasonal", "Informed" and "All-knowing".
    rained : ndarray
        1 for a wet day and 0 for a dry one.

    Notes
    -----
    The days go round the months in turn, and month m has the chance 0.24 + 0.21 cos(2πm/12). The informed forecaster
    updates that by Bayes' rule. The four are from a footnote of the essay; the numbers are ours.

    References
    ----------
    nikos (2023). Mirror, mirror on the wall: how do forecasters fare by their own call? Metaculus Journal, and the
    Effective Altruism Forum, 7 November. https://forum.effectivealtruism.org/posts/infHe2LiNuKThkonh

    Examples
    --------
    >>> import forecastlab as fl
    >>> forecasts, rained = fl.rain_forecasts()
    >>> {name: fl.brier_score(p, rained).mean().round(2).item() for name, p in forecasts.items()}
    {'Base rate': 0.18, 'Seasonal': 0.16, 'Informed': 0.1, 'All-knowing': 0.0}
    """
    random = checks.generator(seed)
    seasonal = np.resize(MONTHLY_CHANCE, checks.count(days, "days"))
    rained = (random.random(days) < seasonal).astype(float)
    signal = checks.number(insight, "insight", low=0) * rained + random.standard_normal(days)
    return {
        "Base rate": np.full(days, BASE_RATE),
        "Seasonal": seasonal,
        "Informed": expit(logit(seasonal) + insight * (signal - insight / 2)),
        "All-knowing": rained,
    }, rained
