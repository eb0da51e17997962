"""The lesson on combining forecasts."""

from collections.abc import Callable, Mapping

from forecastlab.aggregation.methods import aggregate
from forecastlab.aggregation.probes import show_working
from forecastlab.aggregation.simulation import QUESTIONS, CrowdModel
from forecastlab.charts.aggregation import crowd_chart
from forecastlab.charts.aggregator_scores import sharing_chart
from forecastlab.reading.typed_crowd import read_crowd
from forecastlab.ui.aggregators import simulated
from forecastlab.ui.aggregators.controls import PRESETS, TYPED
from forecastlab.ui.aggregators.one_crowd import METHOD
from forecastlab.ui.lessons.step import PERCENT, Lesson, Step


def _about_a_crowd(
    preset: str, method: str, question: str, background: str, explain: Callable[[Mapping[str, float]], str]
) -> Step:
    forecasts = read_crowd(PRESETS[preset], "auto").forecasts
    aggregates = aggregate(forecasts)
    return Step(
        question,
        f"They say {', '.join(f'{each:.0%}' for each in forecasts)}. {background}",
        PERCENT,
        aggregates[method],
        explain(aggregates),
        crowd_chart(show_working(forecasts, method), aggregates, method, False),
        "x",
        "One crowd",
        {TYPED: PRESETS[preset], METHOD: method},
    )


def an_outlier() -> Step:
    return _about_a_crowd(
        "An outlier",
        "trimmed_mean",
        "Ten people forecast one event. What is their average, once the highest and lowest are dropped?",
        "Dropping the ends first is called trimming.",
        lambda says: (
            f"The plain mean is {says['mean']:.0%}, pulled down by one voice. Trimming gives "
            f"{says['trimmed_mean']:.0%}. That guards against a slip of the finger, and also silences the one person "
            "who may know something."
        ),
    )


def all_agree() -> Step:
    return _about_a_crowd(
        "All agree",
        "neyman",
        "Ten people agree, each partly for reasons of their own. What should the crowd say?",
        "Guess the answer of Neyman and Roughgarden's method, which is built for members who know different things.",
        lambda says: (
            f"Any average stays at {says['mean']:.0%}. But several separate reasons to believe something justify more "
            f"belief than one does, so this method moves out to {says['neyman']:.0%}. That is called extremizing."
        ),
    )


def one_is_certain() -> Step:
    return _about_a_crowd(
        "One certain",
        "geo_mean_of_odds",
        "One of four people is certain that it will not happen. What does averaging their odds give?",
        "This method multiplies odds instead of adding chances, and counts 0% as one in a thousand.",
        lambda says: (
            f"The plain mean is {says['mean']:.0%}, but the geometric mean of odds falls to "
            f"{says['geo_mean_of_odds']:.0%}. Odds treat a certainty as overwhelming evidence: right if it was earned, "
            "and costly if it was a figure of speech."
        ),
    )


def shared_evidence() -> Step:
    size = simulated.SIZE.default
    neyman = simulated.neyman_by_sharing(CrowdModel(shared=0), size, QUESTIONS, "brier", 0)
    turning = float(neyman.index[neyman["difference"] > 0][0])
    return Step(
        "How much of their evidence must a crowd share before extremizing does harm?",
        f"There are {size} simulated members, each calibrated. At 0% each knows something that nobody else does; at "
        "100% they have all read the same news.",
        PERCENT._replace(step=10),
        turning,
        f"In this simulation extremizing first scores worse than the plain mean at {turning:.0%}. One reason repeated "
        f"{size} times is still one reason. No method wins everywhere, so test them on your own crowd's record.",
        sharing_chart(neyman, turning, "Brier"),
        "x",
        "Which method wins?",
        {simulated.SHARED: turning},
    )


LESSON = Lesson(
    "Many forecasts into one",
    "What to do about outliers and certainties, and when a crowd should be bolder than any of its members.",
    [an_outlier, all_agree, one_is_certain, shared_evidence],
)
