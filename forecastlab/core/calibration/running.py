"""A verdict on confidence that may be looked at after every answer, and still cries wolf at most 5% of the time.

Rivals give the same answers with their log odds multiplied by a slope. The evidence is how much likelier the outcomes
were by the rivals' forecasts, on average. For a calibrated player it ever reaches 20 with a chance of at most 1 in 20
(Ville 1939), however often it is looked at.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, logit, logsumexp

from forecastlab.core import checks
from forecastlab.core.calibration.verdict import NO_EVIDENCE
from forecastlab.core.intervals import SIGNIFICANCE
from forecastlab.core.scores import held_from_certainty

RIVALS = dict.fromkeys((0.2, 0.35, 0.5, 0.65, 0.8), 0.75 / 5) | dict.fromkeys((1.25, 1.6, 2.0, 2.5), 0.25 / 4)
"""Each slope's weight. Most of it is on the less sure rivals, as overconfidence is the commoner fault."""
FURTHER_ANSWERS = np.arange(0, 2001, 10)


class RunningVerdict(NamedTuple):
    verdict: str
    """"overconfident", "underconfident" or `NO_EVIDENCE`."""
    p_value: float
    """One over the evidence."""
    more_answers: float
    """How many more just like these would show a fault, in tens. Infinite past the last of `FURTHER_ANSWERS`."""


def running_verdict(p: ArrayLike, y: ArrayLike) -> RunningVerdict:
    """From all the answers so far, in any order.

    >>> running_verdict([0.9] * 30, [1] * 18 + [0] * 12).verdict
    'overconfident'
    """
    p, y = checks.forecasts_and_outcomes(p, y)
    slopes, weights = np.array(list(RIVALS.items())).T
    for_what_happened = logit(held_from_certainty(p)) * (2 * y - 1)
    leads = (log_expit(np.outer(slopes, for_what_happened)) - log_expit(for_what_happened)).sum(axis=1)
    evidence = logsumexp(np.outer(1 + FURTHER_ANSWERS / p.size, leads), axis=1, b=weights)
    enough = evidence >= -math.log(SIGNIFICANCE)
    fault = "overconfident" if slopes[leads.argmax()] < 1 else "underconfident"
    more = float(FURTHER_ANSWERS[enough.argmax()]) if enough.any() else math.inf
    return RunningVerdict(fault if enough[0] else NO_EVIDENCE, math.exp(-max(evidence[0], 0)), more)
