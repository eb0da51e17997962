"""Simulated crowds, from members who all see the same evidence to members who each see their own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from forecastlab.core import checks
from forecastlab.core.aggregation.methods import AGGREGATORS, TRIM, aggregate
from forecastlab.core.aggregation.recommendation import Judge
from forecastlab.core.checks import Floats
from forecastlab.core.scores import held_from_certainty, scoring_rule

EVIDENCE = 1.0
"""The variance of the log odds that one member's evidence warrants, given the outcome. Worth a Brier score of 0.2."""
QUESTIONS = 5000
BLOCK = 200_000
"""Forecasts drawn at a time."""


@dataclass(frozen=True)
class CrowdModel:
    """A kind of simulated crowd, for `simulate_crowds`.

    Parameters
    ----------
    shared : float, default 0.5
        The share of a member's evidence that every member sees, from 0 to 1. The rest is private and independent.
    noise : float, default 0.0
        The standard deviation of a random error in each forecast's log odds; at least 0.
    confidence : float, default 1.0
        At least 0. Above 1 the members are too bold, and below 1 too timid.
    outliers : float, default 0.0
        The share of forecasts that are random numbers instead, from 0 to 1.

    Notes
    -----
    The model is our own. Every question starts at even odds. A member's evidence E is a normal log likelihood ratio
    with variance 1 and mean ±½, and logit p = confidence × (E + noise × Z), held within 0.001 to 0.999. With the
    default noise, confidence and outliers every member is calibrated, whatever they share.

    Examples
    --------
    >>> import forecastlab as fl
    >>> models = fl.CrowdModel(shared=0), fl.CrowdModel(shared=1)
    >>> [fl.simulate_crowds(model, [20]).loc[(20, "neyman"), "verdict"] for model in models]
    ['better', 'worse']
    """

    shared: float = 0.5
    """The share of a member's evidence that every member sees. The rest is private and independent."""
    noise: float = 0.0
    confidence: float = 1.0
    outliers: float = 0.0
    """The share of forecasts that are random numbers from 0 to 1."""

    def __post_init__(self) -> None:
        checks.number(self.shared, "shared", 0, 1)
        checks.number(self.noise, "noise", 0)
        checks.number(self.confidence, "confidence", 0)
        checks.number(self.outliers, "outliers", 0, 1)

    def draw(self, questions: int, size: int, generator: np.random.Generator) -> tuple[Floats, Floats]:
        """Forecasts with a row a question and a column a member, and the outcomes."""
        y = generator.integers(0, 2, questions).astype(np.float64)
        # A normal log likelihood ratio of variance v has mean ±v/2.
        common = EVIDENCE * (y - 0.5) + np.sqrt(self.shared * EVIDENCE) * generator.standard_normal(questions)
        own = np.hypot(np.sqrt((1 - self.shared) * EVIDENCE), self.noise) * generator.standard_normal((questions, size))
        forecasts = expit(self.confidence * (common[:, None] + own))
        chance = generator.random(forecasts.shape)
        # Given that it fell below the share of outliers, a draw over that share is itself uniform on (0, 1).
        np.divide(chance, self.outliers, out=forecasts, where=chance < self.outliers)
        return held_from_certainty(forecasts), y


def simulate_crowds(
    model: CrowdModel,
    sizes: Sequence[int] = (1, 2, 3, 5, 10, 20, 50),
    *,
    questions: int = QUESTIONS,
    rule: str = "brier",
    p: float = TRIM,
    seed: int = 0,
) -> pd.DataFrame:
    """Score every way of combining forecasts on simulated crowds of several sizes.

    Parameters
    ----------
    model : CrowdModel
        The kind of crowd.
    sizes : list of int, default (1, 2, 3, 5, 10, 20, 50)
        Numbers of members, each at least 1. A larger crowd includes the smaller ones.
    questions : int, default 5000
        How many; at least 1.
    rule : {"brier", "log"}, default "brier"
        The scoring rule.
    p : float, default 0.1
        The share that the trimming methods drop, from 0 to 0.5.
    seed : int, default 0
        Fixes the random draws; at least 0.

    Returns
    -------
    DataFrame
        Indexed by `size` and `method`: the method's `label`; its mean `score`, with a 95% interval from `low` to
        `high`; that less the plain mean's (`difference`, `difference_low`, `difference_high`); and a `verdict` of
        "better", "worse" or "unclear".

    Notes
    -----
    Intervals are t intervals over questions. That of a difference, and so the verdict, has a Bonferroni allowance for
    the number of methods.

    Examples
    --------
    >>> import forecastlab as fl
    >>> scores = fl.simulate_crowds(fl.CrowdModel(shared=0), sizes=[20])
    >>> scores.loc[20, "score"][["mean", "neyman"]].round(2).to_dict()
    {'mean': 0.16, 'neyman': 0.1}
    """
    checks.instance(model, "model", CrowdModel)
    sizes = sorted({checks.count(size, "A crowd's size") for size in checks.several(sizes, "sizes")})
    largest = max(sizes)
    questions, scoring, generator = checks.count(questions, "questions"), scoring_rule(rule), checks.generator(seed)
    step = max(BLOCK // largest, 1)
    y = np.empty(questions)
    aggregates = {size: {name: np.empty(questions) for name in AGGREGATORS} for size in sizes}
    for start in range(0, questions, step):
        block = slice(start, start + step)
        forecasts, y[block] = model.draw(len(y[block]), largest, generator)
        for size in sizes:
            for name, values in aggregate(forecasts[:, :size], p).items():
                aggregates[size][name][block] = values
    return pd.concat({size: Judge(aggregates[size], y, scoring).table() for size in sizes}, names=["size"])
