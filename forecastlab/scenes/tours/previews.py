"""Each page's idea in one sentence and one small picture."""

import numpy as np

from forecastlab.core.aggregation.methods import aggregate
from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS, show_working
from forecastlab.core.calibration import calibration_curve
from forecastlab.core.experiments import first_forecasts
from forecastlab.core.scores import implied_probability
from forecastlab.core.tournament.field import PAPER
from forecastlab.core.tournament.winners import TOURNAMENTS_SHOWN
from forecastlab.scenes.aggregators.one_crowd import crowd_chart
from forecastlab.scenes.calibration.charts import small_calibration_chart
from forecastlab.scenes.style import Figure, thumbnail
from forecastlab.scenes.subjective.meaning import ease_chart
from forecastlab.scenes.tournament.winners import rank_chart
from forecastlab.scenes.tours.scores import BOLD, BRIER
from forecastlab.scenes.tours.tournament import winners

Preview = tuple[str, Figure]


def previews() -> dict[str, Preview]:
    """By the name of their page."""
    return {"subjective_scores": _score(), "calibration": _curve(), "aggregators": _crowd(), "tournament": _winners()}


def _score() -> Preview:
    score = 0.085
    implied = implied_probability(score)
    return (
        f"A score is a penalty for missing. Even a perfect forecaster needs {implied:.0%} favourites to get it down to "
        f"{score}.",
        thumbnail(ease_chart(BRIER, score, implied), "The favourite's chance", "Penalty"),
    )


def _curve() -> Preview:
    curve = calibration_curve(*first_forecasts(BOLD, 1000))
    point = curve.iloc[-2]
    return (
        f"When our made-up forecaster said {point.forecast:.0%}, it happened {point.observed:.0%} of the time.",
        thumbnail(small_calibration_chart(curve), "They said", "It happened"),
    )


def _crowd() -> Preview:
    forecasts = np.array(EXAMPLE_CROWDS["An outlier"]) / 100
    says = {name: value for name, value in aggregate(forecasts).items() if name in ("mean", "median")}
    return (
        f"One odd voice pulls the average of {len(forecasts)} people to {says['mean']:.0%}. The middle forecast, or "
        f"median, is {says['median']:.0%}.",
        thumbnail(crowd_chart(show_working(forecasts, "mean"), says), "Each one's chance of yes", ""),
    )


def _winners() -> Preview:
    ranks = winners(PAPER)
    return (
        f"Of {PAPER.contestants} made-up contestants, the typical winner ranks only {ranks.median} in real ability.",
        thumbnail(rank_chart(ranks, TOURNAMENTS_SHOWN), "Rank in ability", "Wins"),
    )
