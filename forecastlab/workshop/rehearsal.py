"""Simulated participants, to practise with or to compete against."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from forecastlab.core.checks import Floats
from forecastlab.core.forecaster import as_typed, distorted
from forecastlab.workshop.packs import Question
from forecastlab.workshop.ranges import LARGEST

NOISE = (0.3, 1.1)
"""The range of the participants' errors, as standard deviations in log odds."""
CONFIDENCE = (0.75, 1.3)
QUIZ_BOLDNESS = 1.2
SHARED_ERROR = 0.4
"""Of a whole class's guesses, against 1 for each person's own."""
RANGE_REACH = 0.6
"""Of a range each way, against 1 for its owner's error: it holds the truth a little under half the time."""


def simulated_round(questions: Sequence[Question], people: int, rng: np.random.Generator) -> Floats:
    """Answers that a phone could have given to these questions, a row a person."""
    first = questions[0]
    if "unit" in first.form:
        errors = rng.standard_normal((people, len(questions), 1)) + np.array([-RANGE_REACH, RANGE_REACH])
        ends = np.array([[each.truth] for each in questions]) * np.exp(rng.uniform(*NOISE, (people, 1, 1)) * errors)
        return np.sort(np.char.mod("%.2g", ends.clip(-LARGEST, LARGEST)).astype(float))
    if scale := first.form.get("scale"):
        low, high, step = scale["low"], scale["high"], scale["step"]
        aim = np.clip(((first.truth or 0) - low) / (high - low), 0.05, 0.95)
        shares = expit(logit(aim) + SHARED_ERROR * rng.standard_normal() + rng.standard_normal((people, 1)))
        return np.clip(low + step * np.round(shares * (high - low) / step), low, high)
    if "sides" in first.form:
        # What the class knows is right as often as it claims, and each member is bolder than that.
        sure = rng.uniform(0.5, 0.9, len(questions))
        favours_first = (rng.random(len(questions)) < sure) == [bool(each.outcome) for each in questions]
        bold = expit(QUIZ_BOLDNESS * logit(np.where(favours_first, sure, 1 - sure)))
        return simulated_answers(bold.tolist(), people, rng).round(1)
    return simulated_answers([each.truth for each in questions], people, rng)


def simulated_answers(truths: Sequence[float | None], people: int, rng: np.random.Generator) -> Floats:
    """Whole percents, a row a person. Where no true probability is known, one is made up for all of them to aim at."""
    aim = logit([rng.uniform(0.1, 0.9) if truth is None else truth for truth in truths])
    noise, confidence = (rng.uniform(*limits, (people, 1)) for limits in (NOISE, CONFIDENCE))
    return as_typed(distorted(aim, confidence, noise * rng.standard_normal((people, len(truths)))))
