"""The tour of combining forecasts."""

from collections.abc import Callable, Mapping

import numpy as np

from forecastlab.core.aggregation.methods import aggregate
from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS, show_working
from forecastlab.core.aggregation.scoring import LABELS
from forecastlab.core.aggregation.simulation import MEMBERS, CrowdModel, extremizing_by_sharing
from forecastlab.core.wording import listed
from forecastlab.scenes.aggregators.one_crowd import crowd_chart
from forecastlab.scenes.aggregators.simulated import sharing_chart
from forecastlab.scenes.tours.step import PERCENT, Step, Tour


def _about_a_crowd(
    example: str, method: str, question: str, background: str, explain: Callable[[Mapping[str, float]], str], moral: str
) -> Step:
    percents = EXAMPLE_CROWDS[example]
    forecasts = np.array(percents) / 100
    aggregates = aggregate(forecasts)
    said = (
        f"all say {percents[0]}%" if len(set(percents)) == 1 else f"say {listed([f'{each}%' for each in percents], 10)}"
    )
    return Step(
        question,
        f"They {said}. {background}",
        PERCENT,
        aggregates[method],
        explain(aggregates),
        moral,
        crowd_chart(show_working(forecasts, "mean"), {"mean": aggregates["mean"]}),
        crowd_chart(show_working(forecasts, method), {name: aggregates[name] for name in ("mean", method)}, method),
        "x",
        {"view": "One crowd", "crowd": ", ".join(map(str, percents)), "method": LABELS[method]},
    )


def an_outlier() -> Step:
    return _about_a_crowd(
        "An outlier",
        "trimmed_mean",
        "Ten people forecast one event. What is their average, once the highest and lowest are dropped?",
        "Dropping the ends first is called trimming.",
        lambda says: (
            f"The plain mean is {says['mean']:.0%}, pulled down by one voice. Trimmed, it is "
            f"{says['trimmed_mean']:.0%}."
        ),
        "Trimming guards against a slip, and silences the one person who may know something.",
    )


def all_agree() -> Step:
    return _about_a_crowd(
        "All agree",
        "neyman",
        "Ten people agree, each partly for reasons of their own. What should the crowd say?",
        "Guess the answer of Neyman and Roughgarden's method, which is built for members who know different things.",
        lambda says: (
            f"Any average stays at {says['mean']:.0%}, but this method moves out to {says['neyman']:.0%}. That is "
            "called extremizing."
        ),
        "Several separate reasons justify more belief than one.",
    )


def one_is_certain() -> Step:
    return _about_a_crowd(
        "One certain",
        "geo_mean_of_odds",
        "One of four people is certain that it will not happen. What does averaging their odds give?",
        "This method multiplies odds instead of adding chances, and counts 0% as one in a thousand.",
        lambda says: (
            f"The plain mean is {says['mean']:.0%}, but the geometric mean of odds falls to "
            f"{says['geo_mean_of_odds']:.0%}. That is right if the certainty was earned, and costly if it was a figure "
            "of speech."
        ),
        "When odds are averaged, one certain voice can outweigh many.",
    )


def shared_evidence() -> Step:
    neyman = extremizing_by_sharing(CrowdModel())
    turning = float(neyman.index[neyman["verdict"] == "worse"][0])
    helps = float(neyman.index[neyman["verdict"] == "better"][-1])
    return Step(
        "How much of their evidence must a crowd share before extremizing clearly does harm?",
        f"We made up {MEMBERS} members. At 0% each knows something that nobody else does, and pushing their average "
        "away from 50% helps. At 100% they have all read the same news.",
        PERCENT._replace(step=10),
        turning,
        f"Extremizing beats the plain mean up to {helps:.0%} shared, and from {turning:.0%} it clearly loses.",
        f"One reason repeated {MEMBERS} times is still one reason.",
        sharing_chart(neyman[:1], None, "Brier"),
        sharing_chart(neyman, turning, "Brier"),
        "x",
        {"view": "Which method wins?", "shared": f"{turning:g}"},
    )


TOUR = Tour(
    "Many forecasts into one",
    "What to do about outliers and certainties, and when a crowd should be bolder than any of its members.",
    [an_outlier, all_agree, one_is_certain, shared_evidence],
)
