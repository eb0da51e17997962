"""The tour of combining forecasts."""

import numpy as np

from forecastlab.core.aggregation.methods import aggregate
from forecastlab.core.aggregation.probes import EXAMPLE_CROWDS, show_working
from forecastlab.core.aggregation.recommendation import LABELS
from forecastlab.core.aggregation.simulation import CrowdModel
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.charts import crowd_chart
from forecastlab.scenes.aggregators.simulated import MEMBERS, SHARED, by_sharing, sharing_chart
from forecastlab.scenes.tours.step import PERCENT, Step, Tour


def _about_a_crowd(example: str, method: str, question: str, background: str, explanation: str, moral: str) -> Step:
    """The explanation can quote the plain `mean`."""
    percents = EXAMPLE_CROWDS[example]
    forecasts = np.array(percents) / 100
    aggregates = aggregate(forecasts)
    kept = show_working(forecasts, method).query("kept")["forecast"].to_numpy()
    return Step(
        question,
        f"Each dot is one person's chance of yes. {background}",
        PERCENT,
        aggregates[method],
        explanation.format(mean=aggregates["mean"]),
        moral,
        crowd_chart(forecasts, {"mean": aggregates["mean"]}),
        crowd_chart(forecasts, {name: aggregates[name] for name in ("mean", method)}, method, kept),
        "x",
        {"view": "One crowd", "crowd": ", ".join(map(str, percents)), "method": LABELS[method]},
    )


def an_outlier() -> Step:
    return _about_a_crowd(
        "An outlier",
        "trimmed_mean",
        "Ten people forecast one event. What is their average, once the highest and lowest are dropped?",
        "Dropping the ends first is called trimming.",
        "The plain mean is only {mean:.0%}, pulled down by one voice.",
        "Trimming guards against a slip, and silences the one person who may know something.",
    )


def all_agree() -> Step:
    return _about_a_crowd(
        "All agree",
        "neyman",
        "Ten people agree, each partly for reasons of their own. What should the crowd say?",
        "Guess what Neyman's method, built for such crowds, says.",
        "Any average stays at {mean:.0%}. Moving further from 50% is called extremizing.",
        "Several separate reasons justify more belief than one.",
    )


def one_is_certain() -> Step:
    return _about_a_crowd(
        "One certain",
        "geo_mean_of_odds",
        "One of four people is certain that it will not happen. What does averaging their odds give?",
        "This method multiplies odds, and counts 0% as one in a thousand.",
        "The plain mean is {mean:.0%}. To fall so far below it is right only if the certainty was earned.",
        "When odds are averaged, one certain voice can outweigh many.",
    )


def shared_evidence() -> Step:
    scores = by_sharing(CrowdModel(shared=0), MEMBERS, tuple(SHARED.steps))
    neyman = scores.xs("neyman", level="method")
    turning = float(neyman.index[neyman["verdict"] == "worse"][0])
    helps = float(neyman.index[neyman["verdict"] == "better"][-1])
    whole = sharing_chart(scores, ["mean", "neyman"])
    start = sharing_chart(scores.loc[:0.1], ["neyman"])["data"]
    return Step(
        "How much of their evidence must a crowd share before extremizing clearly does harm?",
        f"At 0%, each of {MEMBERS} made-up members knows something different. At 100%, all have read the same news.",
        PERCENT._replace(step=5),
        turning,
        f"Extremizing beats the plain mean up to {helps:.0%} shared, and from {turning:.0%} it clearly loses.",
        f"One reason repeated {MEMBERS} times is still one reason.",
        style.changed(sharing_chart(scores, ["mean"]), start, yaxis=whole["layout"]["yaxis"]),
        style.changed(whole, shapes=[style.vertical(turning, style.WINNER)], labels=[style.above(turning, "Harm")]),
        "x",
        {"view": "Which method wins?", "shared": f"{turning:g}"},
    )


TOUR = Tour(
    "Many forecasts into one",
    "What to do about outliers and certainties, and when a crowd should be bolder than any of its members.",
    [an_outlier, all_agree, one_is_certain, shared_evidence],
)
