"""How much of the variance among people's scores is skill, and how sure that is."""

from typing import NamedTuple

import numpy as np

from forecastlab.core.checks import Mask
from forecastlab.core.intervals import t_margin
from forecastlab.core.ranking.scorecard import Scorecard
from forecastlab.core.ranking.standings import TIE


class SkillSpread(NamedTuple):
    """Variances among the forecasters' mean scores."""

    luck: float
    """What their swings from question to question explain."""
    skill: float
    """What that leaves."""
    least: float
    most: float
    """The 95% interval of `skill`."""

    def share_of_luck(self, skill: float) -> float:
        return self.luck / (self.luck + skill) if skill > TIE**2 else 1.0


def skill_spread(scores: Scorecard, judged: Mask, *, is_real: bool) -> SkillSpread:
    """The interval leaves out 0 just if a test has found that the differences are real."""
    centred, answered, known = scores.centred(scores.score), scores.answered, judged & (scores.answered > 1)
    if not known.any():
        return SkillSpread(0.0, 0.0, 0.0, np.inf)
    means = scores.forecaster_means(centred)
    luck = float(np.mean((scores.forecaster_means(centred**2) - means**2)[known] / (answered[known] - 1)).clip(0))
    skill, reach = max(float(means[judged].var()) - luck, 0), _reach(scores, judged)
    # A variance cannot pass 0, so the lower end is taken on a log scale.
    least = skill * np.exp(-reach / skill) if is_real and skill else 0.0
    return SkillSpread(luck, skill, float(least), skill + reach)


def _reach(scores: Scorecard, judged: Mask) -> float:
    """From the jackknife over questions, as people who err alike are lucky together."""
    judged, centred = judged & (scores.answered > 2), scores.centred(scores.score)
    if not judged.any():
        return np.inf
    kept = judged[scores.forecaster]
    scores, value = scores.take(kept), centred[kept] - centred[kept].mean()
    total, squares = (scores.forecaster_totals(each)[scores.forecaster] for each in (value, value**2))
    count = scores.answered[scores.forecaster]
    # Luck on two different questions is independent, so the product of their scores estimates squared skill.
    with_all = (total**2 - squares) / (count * (count - 1))
    without = ((total - value) ** 2 - squares + value**2) / ((count - 1) * (count - 2))
    shifts = scores.question_totals(without - with_all)[scores.crowd_size > 0] / judged.sum()
    return float(t_margin(np.sqrt((shifts.size - 1) * shifts.var()), shifts.size - 1))
