"""The tour of what a score means."""

import numpy as np

from forecastlab.core.experiments import gaming_path, score_spreads
from forecastlab.core.forecaster import Forecaster, gamed_scores
from forecastlab.core.scores import RULES, implied_probability
from forecastlab.scenes.forecaster import habits
from forecastlab.scenes.subjective.gaming import gaming_chart
from forecastlab.scenes.subjective.many_forecasts import score_histograms
from forecastlab.scenes.subjective.meaning import ease_chart
from forecastlab.scenes.subjective.one_forecast import FORECASTS, outcomes_chart, sweep_chart, with_counted_on
from forecastlab.scenes.tours.step import PERCENT, Scale, Step, Tour

BOLD = Forecaster(confidence=1.4)
BRIER = RULES["brier"]


def an_impressive_score() -> Step:
    score = 0.085
    implied = implied_probability(score)
    return Step(
        f"A perfect forecaster averages a Brier score of {score}. How sure a thing was each question?",
        "The Brier score is a penalty for missing what happened: coin flips cost 0.25 and sure things nothing. "
        "Suppose that every question had an equally strong favourite, and guess its chance.",
        PERCENT._replace(low=50),
        implied,
        f"Even knowing the true chances, it takes a {implied:.0%} favourite on every question to average {score}.",
        "A good score may only mean easy questions.",
        ease_chart(BRIER, score, None, with_curve=False),
        ease_chart(BRIER, score, implied),
        "x",
        {"view": "What does this score mean?", "score": str(score)},
    )


def the_best_forecast() -> Step:
    truth = 0.8
    expected = BRIER.expected(FORECASTS, np.array(truth))
    best = float(FORECASTS[expected.argmin()])
    return Step(
        f"Rain really has an {truth:.0%} chance. Which forecast scores best in the long run?",
        "It will usually rain, and on those days a bolder forecast pays a smaller penalty. Does boldness pay overall?",
        PERCENT,
        best,
        f"What you would really average is lowest at {best:.0%}, where it is {expected.min():.2f}. Only there, and at "
        "50%, does it meet the score that you count on by believing yourself.",
        "The best forecast is the honest one.",
        outcomes_chart(BRIER, truth),
        with_counted_on(sweep_chart(BRIER, truth), BRIER, truth),
        "x",
        {"view": "One forecast", "truth": f"{100 * truth:.0f}", "forecast": f"{100 * best:.0f}", "counted_on": "true"},
    )


def the_cost_of_boldness() -> Step:
    actual, subjective = score_spreads(BOLD, "all", "brier", 0)
    ideal = Forecaster().mean_scores().actual
    return Step(
        f"An overconfident forecaster counts on a score of {subjective.exact:.3f}. What do they really get?",
        f"We made up someone who {habits(BOLD)}. On the same questions a perfect forecaster scores {ideal:.3f}.",
        Scale(0.12, 0.24, 0.002, "%.3f"),
        actual.exact,
        f"They are only {actual.exact - ideal:.3f} worse than perfect, yet {actual.exact - subjective.exact:.3f} worse "
        "than they counted on. That difference is the gap.",
        "Overconfidence hides in the score, and stands out in the gap.",
        score_histograms(None, subjective, "Brier", [0.115, 0.245]),
        score_histograms(actual, subjective, "Brier", [0.115, 0.245]),
        "x",
        {"view": "Many forecasts", "confidence": str(BOLD.confidence)},
    )


def closing_the_gap() -> Step:
    share, honest = 0.75, BOLD.mean_scores()
    gamed, path = gamed_scores(honest, share), gaming_path(honest, "brier")
    return Step(
        f"To shrink the gap, they answer 50% on {share:.0%} of the questions. What is their real score now?",
        f"Trying their best, they scored {honest.actual:.3f}. A forecast of 50% always scores just what it counts on.",
        Scale(0.12, 0.26, 0.002, "%.3f"),
        gamed.actual,
        f"The gap falls from {honest.gap:.3f} to {gamed.gap:.3f}, while their real score gets "
        f"{gamed.actual - honest.actual:.3f} worse.",
        "Use the gap to understand a score, never to rank people.",
        gaming_chart(path[:1], share, None, "Brier"),
        gaming_chart(path, share, gamed, "Brier"),
        "y",
        {"view": "Gaming the gap", "shrugs": f"{100 * share:.0f}", "confidence": str(BOLD.confidence)},
    )


TOUR = Tour(
    "What a score means",
    "Why a good score may only mean easy questions, and what a forecaster's own expectations give away.",
    [an_impressive_score, the_best_forecast, the_cost_of_boldness, closing_the_gap],
)
