"""Simulated participants, to practise with or to compete against."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from forecastlab.checks import Floats
from forecastlab.forecaster import as_typed, distorted

NOISE = (0.3, 1.1)
"""The range of the participants' errors, as standard deviations in log odds."""
CONFIDENCE = (0.75, 1.3)


def simulated_answers(truths: Sequence[float | None], people: int, rng: np.random.Generator) -> Floats:
    """Whole percents, a row a person. Where no true probability is known, one is made up for all of them to aim at."""
    aim = logit([rng.uniform(0.1, 0.9) if truth is None else truth for truth in truths])
    noise, confidence = (rng.uniform(*limits, (people, 1)) for limits in (NOISE, CONFIDENCE))
    return as_typed(distorted(aim, confidence, noise * rng.standard_normal((people, len(truths)))))
