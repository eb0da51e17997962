"""The lesson on what a score means."""

import numpy as np

from forecastlab.charts.experiments import score_histograms
from forecastlab.charts.sweep import sweep_chart
from forecastlab.forecaster import Forecaster
from forecastlab.scores import implied_probability
from forecastlab.ui.forecaster_settings import CONFIDENCE
from forecastlab.ui.lessons.step import PERCENT, Lesson, Scale, Step
from forecastlab.ui.subjective import gaming, many_forecasts, meaning, one_forecast

BOLD = Forecaster(confidence=1.4)


def an_impressive_score() -> Step:
    score = 0.085
    implied = implied_probability(score)
    return Step(
        f"A flawless forecaster averages a Brier score of {score}. How sure a thing was each question?",
        "The Brier score is the squared distance between a forecast and what happened: 0 is perfect, and always "
        "saying 50% scores 0.25. Suppose that all were equally easy: guess the favourite's chance.",
        PERCENT._replace(low=50),
        implied,
        f"Even knowing the true chances, it takes a {implied:.0%} favourite on every question to average {score}. "
        "A good score may only mean easy questions, so it needs something to be compared with.",
        meaning.reading(score, "brier")[2],
        "x",
        "What does this score mean?",
        {meaning.SCORE: score},
    )


def the_best_forecast() -> Step:
    truth, sweep = 0.8, one_forecast.sweep("brier")
    best = float(sweep.forecasts[np.argmin(sweep.expected[truth])])
    return Step(
        f"Rain really has an {truth:.0%} chance. Which forecast scores best in the long run?",
        "It will usually rain, and on those days a bolder forecast scores better. Does boldness pay on balance?",
        PERCENT,
        best,
        f"The solid line, what you would really average, is lowest at {best:.0%}: the rule rewards honesty. The dashed "
        "line is your subjective score, what you count on if you believe yourself. The gap between them is above zero "
        "if you are too bold or on the wrong side, and below zero if you are too timid.",
        sweep_chart(sweep, truth, best, "Brier"),
        "x",
        "One forecast",
        {one_forecast.TRUTH: round(100 * truth), one_forecast.FORECAST: round(100 * best)},
    )


def the_cost_of_boldness() -> Step:
    actual, subjective = many_forecasts.spreads(BOLD, "all", "brier", 0)
    ideal = Forecaster().mean_scores().actual
    return Step(
        f"An overconfident forecaster expects to score {subjective.exact:.3f}. What do they really get?",
        f"They push every forecast toward 0% or 100%. On the same questions an ideal forecaster scores {ideal:.3f}.",
        Scale(0.12, 0.24, 0.002, "%.3f"),
        actual.exact,
        f"They are only {actual.exact - ideal:.3f} worse than ideal, yet {actual.exact - subjective.exact:.3f} worse "
        "than they expected. Overconfidence hides in the score alone, and stands out in the gap.",
        score_histograms(actual, subjective, "Brier"),
        "x",
        "Many forecasts",
        {CONFIDENCE: BOLD.confidence},
    )


def closing_the_gap() -> Step:
    share = 0.75
    headline, explanation, figure, path = gaming.demonstration(BOLD, share, "brier")
    return Step(
        f"To shrink the gap, they answer 50% on {share:.0%} of the questions. What is their real score now?",
        f"Trying their best, they scored {path['actual'].iloc[0]:.3f}. A forecast of 50% scores just what it expects.",
        Scale(0.12, 0.26, 0.002, "%.3f"),
        float(np.interp(share, path["share"], path["actual"])),
        f"{headline} {explanation}",
        figure,
        "y",
        "Gaming the gap",
        {gaming.SHRUGS: round(100 * share), CONFIDENCE: BOLD.confidence},
    )


LESSON = Lesson(
    "What a score means",
    "Why a good score may only mean easy questions, and what a forecaster's own expectations give away.",
    [an_impressive_score, the_best_forecast, the_cost_of_boldness, closing_the_gap],
)
