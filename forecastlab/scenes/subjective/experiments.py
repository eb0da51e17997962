"""The source's experiments: levels of one fault, side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecastlab.core.experiments import EXPERIMENTS, SAMPLE, Experiment, Level
from forecastlab.core.scores import RULES
from forecastlab.core.wording import listed, score
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.forecaster import DIFFICULTY
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Fold, Part, Picture, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Choice, Toggle, Values
from forecastlab.scenes.style import SERIES, Figure, Spec
from forecastlab.scenes.subjective.many_forecasts import LOOKS, METHOD, SIZE, outline
from forecastlab.scenes.work import cached, slow

EXPERIMENT = Choice(
    "experiment",
    "Experiment",
    "confidence",
    "Confidence above 1 pushes forecasts toward 0% and 100%, and below 1 toward 50%. Noise is random error. Log odds "
    "are a scale that stretches near 0% and 100%. In the last experiment, confidence is 1 − 0.15 × noise².",
    {key: experiment.title for key, experiment in EXPERIMENTS.items()},
    "menu",
)
SPLIT = Toggle("split", "Compare the gaps by difficulty", False, DIFFICULTY.help)
STRATA = ("easy", "medium", "hard")
TO_TRY: dict[str, Values] = {
    "What about random error?": {EXPERIMENT: "noise"},
    "Do easy questions differ from hard?": {SPLIT: True},
}
SAME = 0.0005
"""Scores this close print alike."""
FILL = 0.84
"""The share of its row that a picture takes."""
DOSES = {
    "confidence": "At 1 they are just right.",
    "collapse": "At 1 they are just right, and at 0 always say 50%.",
    "noise": "At 0 they are just right.",
    "reflected": "At 0 they are just right.",
    "offset": "The noisier they are, the more timid they get, to make up for it.",
}


@cached
def levels(key: str, difficulty: str, rule: str, seed: int) -> dict[float, Level]:
    with slow("Simulating…"):
        return EXPERIMENTS[key].run(difficulty, rule, seed)


@cached
def exact_scores(key: str, rule: str) -> pd.DataFrame:
    return EXPERIMENTS[key].exact_scores(rule)


def scene(given: Given) -> Scene:
    key, rule, seed = given[EXPERIMENT], given[RULE], given[SEED]
    experiment, exact, label = EXPERIMENTS[key], exact_scores(key, rule), RULES[rule].label
    code = f"forecasters = [{', '.join(f'fl.{experiment.forecaster(level)!r}' for level in experiment.levels)}]\n"

    difficulty = given[DIFFICULTY]
    if given[SPLIT]:
        gaps = exact.pivot_table("gap", "level", "difficulty", sort=False)[list(STRATA)]
        widest, column = divmod(int(gaps.abs().to_numpy().argmax()), len(STRATA))
        finding = widest_gap(experiment, gaps.iloc[widest], STRATA[column])
        figure = gap_lines(gaps, experiment.fault, label)
        code += f"print(*(forecasters[{widest}].mean_scores(each, {rule!r}).gap for each in {STRATA}))"
    else:
        finding = which_score_moves(experiment, exact[exact["difficulty"] == difficulty])
        figure = score_rows(levels(key, difficulty, rule, seed), experiment.fault, label)
        code += f"for scores in zip(*(each.mean_scores({difficulty!r}, {rule!r}) for each in forecasters)):\n"
        code += "    print(min(scores), max(scores), max(scores) - min(scores))  # actual, then subjective"

    def curves() -> list[Part]:
        drawn = {f"{experiment.fault} {at:g}": each.curve for at, each in levels(key, difficulty, rule, seed).items()}
        caption = f"Each is from {SAMPLE:,} simulated questions. A larger dot is a forecast that was made more often."
        return [Picture(calibration_chart(drawn), "Each level's calibration curve"), caption]

    return Scene(
        f"{len(experiment.levels)} made-up forecasters, with different doses of one fault. {DOSES[key]}",
        finding,
        figure,
        DIFFICULTY.help or "" if given[SPLIT] else f"Simulated: {SIZE}. The upright lines are exact means.",
        Details(METHOD, lambda: exact, code),
        more=lambda: [Fold(curves, "Their calibration curves", "curves")],
    )


def which_score_moves(experiment: Experiment, exact: pd.DataFrame) -> Finding:
    """From the `exact` scores at each level, on questions of one difficulty."""
    actual, subjective = exact["actual"], exact["subjective"]
    moves = {"the score they get": np.ptp(actual), "the score they count on": np.ptp(subjective)}
    less, more = sorted(moves, key=moves.__getitem__)
    only = "only " if moves[less] < moves[more] / 2 else ""
    headline = f"{experiment.fault} moves {more} by {moves[more]:.3f}, and {less} by {only}{moves[less]:.3f}."
    if moves[more] - moves[less] < SAME:
        headline = f"{experiment.fault} moves both scores by the same {moves[more]:.3f} in the end."
    return Finding(
        headline,
        f"They get from {actual.min():.3f} to {actual.max():.3f}, and count on from {subjective.min():.3f} to "
        f"{subjective.max():.3f}.",
    )


def widest_gap(experiment: Experiment, row: pd.Series, widest: str) -> Finding:
    """From the gaps by difficulty, at the level that has the widest."""
    rest = listed([f"{score(gap)} on {name} ones" for name, gap in row.drop(widest).items()])
    return Finding(
        f"The gap is widest on {widest} questions, at {experiment.fault.lower()} {row.name:g}: {score(row[widest])}.",
        f"There it is {rest}. Below zero, they do better than they count on.",
    )


def score_rows(levels: Mapping[float, Level], fault: str, rule_label: str) -> Figure:
    """A row a level."""
    traces = []
    for row, level in enumerate(reversed(list(levels.values()))):
        for spread, (name, colour, dash) in zip(level.scores, LOOKS, strict=True):
            heights = 0.8 * FILL * spread.counts / spread.counts.max()
            traces.append(outline(heights, spread.edges, row, name, colour, dash) | {"showlegend": row == 0})
            exact: Spec = {"showlegend": False, "hovertemplate": "Exact mean %{x:.4f}"}
            traces.append(style.line([spread.exact] * 2, [row, row + FILL], name, colour, width=2, **exact))
    x = style.axis(f"Mean {rule_label} score (lower is better)")
    rows = np.arange(len(levels))
    names = [f"{level:g}" for level in reversed(list(levels))]
    ticks = {"tickvals": rows + FILL / 2, "ticktext": names, "minor": {"tickvals": rows, "showgrid": True}}
    y = style.axis(fault, range=[-0.05, len(levels)], showgrid=False, **ticks)
    return style.figure(traces, x, y)


def gap_lines(gaps: pd.DataFrame, fault: str, rule_label: str) -> Figure:
    """A line for each column, against the index."""
    traces = [
        style.line(gaps.index.to_numpy(), gaps[name].to_numpy(), name.capitalize(), colour, dash=dash)
        | {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 9}, "hovertemplate": "%{y:+.3f}"}
        for name, (colour, symbol, dash) in zip(gaps.columns, SERIES[2:], strict=False)
    ]
    y = style.axis(f"Gap in {rule_label} score", zeroline=True, zerolinecolor=style.NEUTRAL)
    return style.figure(traces, style.axis(fault), y)


VIEW = View(
    "Experiments",
    "How do other faults compare?",
    scene,
    [EXPERIMENT, DIFFICULTY, SPLIT, ToTry(TO_TRY), Fold([RULE, SEED])],
)
