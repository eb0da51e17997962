"""Each page's idea in one sentence and one small picture."""

import numpy as np

from forecastlab.core.aggregation.methods import aggregate
from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS
from forecastlab.core.calibration.curves import calibration_curve
from forecastlab.core.experiments import first_forecasts
from forecastlab.core.tournament.field import PAPER
from forecastlab.core.tournament.winners import TOURNAMENTS_SHOWN
from forecastlab.core.wording import ordinal
from forecastlab.scenes.aggregators.charts import crowd_chart
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.style import Figure, thumbnail
from forecastlab.scenes.subjective.one_forecast import FORECASTS, sweep_chart
from forecastlab.scenes.tournament.winners import rank_chart, simulated
from forecastlab.scenes.tours.scores import BOLD, BRIER

Preview = tuple[str, Figure]


def previews() -> dict[str, Preview]:
    """By the name of their page."""
    return {"subjective_scores": _score(), "calibration": _curve(), "aggregators": _crowd(), "tournament": _winners()}


def _score() -> Preview:
    truth = 0.8
    best = FORECASTS[BRIER.expected(FORECASTS, np.array(truth)).argmin()]
    return (
        f"A miss costs you a penalty. If rain has an {truth:.0%} chance, you pay least by saying {best:.0%}.",
        thumbnail(sweep_chart(BRIER, truth), "What you say", "What you pay"),
    )


def _curve() -> Preview:
    curve = calibration_curve(*first_forecasts(BOLD, 1000))
    point = curve.iloc[-2]
    return (
        f"When our made-up forecaster said {point.forecast:.0%}, it happened {point.observed:.0%} of the time.",
        thumbnail(calibration_chart({"": curve}), "They said", "It happened"),
    )


def _crowd() -> Preview:
    forecasts = np.array(EXAMPLE_CROWDS["An outlier"]) / 100
    says = {name: value for name, value in aggregate(forecasts).items() if name in ("mean", "median")}
    return (
        f"One odd voice pulls the average of {len(forecasts)} people to {says['mean']:.0%}. The middle forecast, or "
        f"median, is {says['median']:.0%}.",
        thumbnail(crowd_chart(forecasts, says), "Each one's chance of yes", ""),
    )


def _winners() -> Preview:
    ranks = simulated(PAPER, 0, "wins").ranks
    return (
        f"Of {PAPER.contestants} made-up forecasters, the winner is typically only the {ordinal(ranks.median)} best.",
        thumbnail(rank_chart(ranks, TOURNAMENTS_SHOWN), "From best forecaster to worst", "Wins"),
    )
