"""Four rain forecasters who are all calibrated, and far from equally good."""

import numpy as np
from scipy.special import expit, logit

from forecastlab import checks
from forecastlab.checks import Floats

BASE_RATE = 0.24
MONTHLY_CHANCE = BASE_RATE + 0.21 * np.cos(2 * np.pi * np.arange(12) / 12)


def rain_forecasts(insight: float = 1.5, days: int = 7200, seed: int = 0) -> tuple[dict[str, Floats], Floats]:
    """Each forecaster's chance of rain for each day, and whether it rained.

    The informed one reads a signal that sits `insight` standard deviations higher on wet days, and applies Bayes' rule.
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
