"""Which method wins on simulated crowds, whose habits are known."""

import math
from dataclasses import astuple, replace
from itertools import cycle

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.aggregation.scoring import LABELS
from forecastlab.core.aggregation.simulation import (
    MEMBERS,
    QUESTIONS,
    CrowdModel,
    extremizing_by_sharing,
    simulate_crowds,
)
from forecastlab.core.scores import RULES
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.crowd import SHARE_TRIMMED
from forecastlab.scenes.aggregators.methods import GLOSSARY, PLACES, difference_chart
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Fold, Heading, Part, Picture, Presets, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Number, Values
from forecastlab.scenes.style import Figure
from forecastlab.scenes.work import cached, slow

_GREYS = [(style.NEUTRAL, "circle-open", "solid"), (style.NEUTRAL, "x", "dot")]
METHOD_STYLES = dict(zip(AGGREGATORS, cycle(_GREYS + style.SERIES)))
SMALLER_CROWDS = (1, 2, 3, 5, 10, 20, 50, 100)

SHARED = Number(
    "shared",
    "Evidence that members share",
    CrowdModel.shared,
    "At 100% everyone has read the same news. At 0% each member knows something that nobody else does.",
    0.0,
    1.0,
    0.05,
    "percent",
)
SIZE = Number("size", "Members", MEMBERS, "The largest crowd. Smaller ones are scored too.", 2, 200, 1)
NOISE = Number(
    "member_noise", "Noise", CrowdModel.noise, "Each member's own random error, in log odds.", 0.0, 2.0, 0.1, "%.1f"
)
CONFIDENCE = Number(
    "member_confidence",
    "Confidence",
    CrowdModel.confidence,
    "1 is just right. Above 1 members are bolder than their evidence warrants; below 1, more timid.",
    0.3,
    3.0,
    0.1,
    "%.1f",
)
OUTLIERS = Number(
    "outliers",
    "Outliers",
    CrowdModel.outliers,
    "The share of forecasts that are wild guesses.",
    0.0,
    0.5,
    0.05,
    "percent",
)
QUESTION_COUNT = Number("crowd_questions", "Questions", QUESTIONS, "More give narrower intervals.", 100, 10_000, 100)

MODEL = (SHARED, NOISE, CONFIDENCE, OUTLIERS)
KINDS = {
    "Private evidence": CrowdModel(shared=0.1),
    "Half shared": CrowdModel(),
    "Same evidence": CrowdModel(shared=1.0, noise=0.3),
    "Overconfident": CrowdModel(shared=0.9, noise=1.0, confidence=2.0),
    "Wild guesses": CrowdModel(shared=1.0, noise=0.2, outliers=0.4),
}
PRESETS: dict[str, Values] = {name: dict(zip(MODEL, astuple(kind), strict=True)) for name, kind in KINDS.items()}

ABOUT = f"""{GLOSSARY}

Every question starts at even odds. Each member sees the same amount of evidence, part common to all and part
private, and weighs it by Bayes' rule. The forecast's log odds are confidence × (the warranted log odds + noise × a
standard normal draw), held within 0.1% to 99.9%. An outlier is a uniform random number instead.

With no noise, no outliers and a confidence of 1, each member is *calibrated*: what they call 70% happens 70% of the
time. Their average is still too timid if their evidence is private, because ten separate reasons to say 70% justify
more than 70%. If they share all their evidence, it is one reason told ten times, and extremizing overshoots.

Intervals are 95% t intervals over the simulated questions. Every method meets the same questions, so differences
are much better known than the scores themselves."""


@cached
def result(model: CrowdModel, size: int, questions: int, rule: str, trim: float, seed: int) -> pd.DataFrame:
    with slow("Simulating crowds…"):
        return simulate_crowds(model, sizes_up_to(size), questions=questions, rule=rule, p=trim, seed=seed)


@cached
def neyman_by_sharing(model: CrowdModel, size: int, questions: int, rule: str, seed: int) -> pd.DataFrame:
    with slow("Simulating crowds…"):
        return extremizing_by_sharing(model, size, questions, rule, seed)


def scene(given: Given) -> Scene:
    model, size, questions = CrowdModel(*(given[each] for each in MODEL)), given[SIZE], given[QUESTION_COUNT]
    trim, rule, seed = given[SHARE_TRIMMED], given[RULE], given[SEED]
    scores = result(model, size, questions, rule, trim, seed)
    methods, rule_label = scores.query(f"size == {size}").droplevel("size"), RULES[rule].label
    headline, luck = best_method(methods)

    def more() -> list[Part]:
        # Every share is tried, so the one on the slider is left out of the cache's key.
        neyman = neyman_by_sharing(replace(model, shared=0), size, questions, rule, seed)
        each = ", ".join(f"{LABELS[str(name)]} {score(value, PLACES)}" for name, value in methods["score"].items())
        return [
            Heading("When does extremizing help?"),
            Picture(sharing_chart(neyman, model.shared, rule_label), where_extremizing_helps(neyman)),
            where_extremizing_helps(neyman),
            Heading("How large a crowd do you need?"),
            Picture(size_chart(scores, rule_label), f"Score against crowd size. With {size} members: {each}."),
            "The grey band is the 95% interval of the plain mean's score.",
        ]

    settings = f'questions={questions}, rule="{rule}", p={trim}, seed={seed}'
    code = f"scores = fl.simulate_crowds(fl.{model}, {sizes_up_to(size)}, {settings})\n"
    return Scene(
        f"We made up a crowd of {size} who forecast {questions:,} questions. Each has some evidence, of which "
        f"{model.shared:.0%} is known to all. We combine them in {len(methods)} ways, and score each way.",
        Finding(headline, f"{luck} {whether_extremizing_helps(model.shared, methods['verdict']['neyman'])}"),
        difference_chart(methods.sort_values("score"), best_standard(methods), rule_label),
        "Simulated, with 95% intervals. One that crosses the dashed line could be luck.",
        Details(ABOUT, scores.reset_index, f"{code}print(scores.loc[{size}].score.to_dict())"),
        more=more,
    )


def sizes_up_to(largest: int) -> list[int]:
    # A size just short of the largest would crowd its label off the axis.
    return [size for size in SMALLER_CROWDS if size <= largest / 1.4] + [largest]


def best_standard(methods: pd.DataFrame) -> str:
    """The method with the lowest score as it is printed. The plain mean wins a tie."""
    return str(methods["score"].round(PLACES).idxmin())


def best_method(methods: pd.DataFrame) -> tuple[str, str]:
    """Which method scores best, and whether its lead could be luck."""
    name, plain = best_standard(methods), score(methods["score"]["mean"], PLACES)
    best = methods.to_dict("index")[name]
    if name == "mean":
        return f"No standard method improves on the plain mean's score, which is {plain}.", ""
    headline = (
        f"{best['label']} is the best standard method here: it scores {score(best['score'], PLACES)}, "
        f"against {plain} for the plain mean."
    )
    if math.isnan(best["difference_low"]):
        return headline, "With one question, or an infinite score, there is no telling how much of that is luck."
    if best["verdict"] == "better":
        return headline, "Its lead over the mean is more than luck would explain."
    return headline, "A lead of that size could well be luck."


def whether_extremizing_helps(shared: float, verdict: str) -> str:
    effect = {"better": "beats", "worse": "loses to", "unclear": "cannot be told from"}[verdict]
    return f"With {shared:.0%} of their evidence shared, extremizing (Neyman) {effect} the plain mean."


def where_extremizing_helps(neyman: pd.DataFrame) -> str:
    """From `extremizing_by_sharing`."""
    parts = []
    for verdict, verb in (("better", "beats"), ("worse", "loses to")):
        shares = neyman.index[neyman["verdict"] == verdict]
        if len(shares):
            span = f"from {shares[0]:.0%} to {shares[-1]:.0%}" if len(shares) > 1 else f"at {shares[0]:.0%}"
            parts.append(f"{verb} the plain mean {span} shared")
    return f"With these members, Neyman {', and '.join(parts) or 'cannot be told from the plain mean at any share'}."


def sharing_chart(neyman: pd.DataFrame, now: float | None, rule_label: str) -> Figure:
    """Neyman's score minus the plain mean's, from a frame indexed by the share of evidence that members share."""
    shared = neyman.index.to_numpy()
    difference, low, high = (neyman[name].to_numpy() for name in ("difference", "difference_low", "difference_high"))
    traces = [
        style.band(shared, low, high, "95% interval", style.CROWD),
        style.line([0, 1], [0, 0], "The plain mean", style.NEUTRAL, dash="dash", width=2, hoverinfo="skip"),
        style.line(shared, difference, "Neyman", style.CROWD, hovertemplate="%{x:.0%} shared: %{y:+.4f}")
        | {"mode": "lines+markers", "marker": {"size": 8}},
    ]
    marked = [] if now is None else [now]
    return style.figure(
        traces,
        style.axis("Evidence that members share", **style.PROBABILITY_AXIS),
        style.axis(f"{rule_label} score minus the mean's"),
        height=320,
        showlegend=False,
        shapes=[style.vertical(share, style.WINNER, "dot") for share in marked],
        annotations=[
            *(
                style.above(share, f"{share:.0%} shared", xanchor="right" if share > 0.5 else "left")
                for share in marked
            ),
            style.label(0, 0, "↑ extremizing hurts", xanchor="left", yanchor="bottom"),
            style.label(0, 0, "↓ extremizing helps", xanchor="left", yanchor="top"),
        ],
    )


def size_chart(scores: pd.DataFrame, rule_label: str) -> Figure:
    """Score against crowd size, from a frame indexed by size and method."""
    sizes = scores.index.unique("size").to_numpy()
    score, low, high = (scores[name].to_numpy().reshape(len(sizes), -1).T for name in ("score", "low", "high"))
    traces = [style.band(sizes, low[0], high[0], "95% interval of the mean", style.NEUTRAL, showlegend=False)]
    for values, (name, (colour, symbol, dash)) in zip(score, METHOD_STYLES.items(), strict=True):
        trace = style.line(sizes, values, AGGREGATORS[name].label, colour, dash=dash, width=2)
        traces.append(trace | {"mode": "lines+markers", "marker": {"symbol": symbol, "size": 8, "color": colour}})
    best = best_standard(scores.loc[sizes[-1]])
    return style.figure(
        traces,
        style.axis("Members in the crowd", type="log", tickvals=sizes, tickangle=0),
        style.axis(f"{rule_label} score (lower is better)", hoverformat=".4f"),
        height=style.HEIGHT + 30,
        annotations=[
            style.callout(
                np.log10(sizes[-1]), scores["score"][sizes[-1], best], f"Best: {LABELS[best]}", style.NEUTRAL, -40, -14
            )
        ],
        hovermode="x unified",
    )


VIEW = View(
    "Which method wins?",
    "Which method wins?",
    scene,
    [
        SHARED,
        SIZE,
        ToTry(
            {
                "What if all read the same news?": PRESETS["Same evidence"],
                "What if many just guess?": PRESETS["Wild guesses"],
            }
        ),
        Fold(
            [Presets("Kinds of crowd", PRESETS), NOISE, CONFIDENCE, OUTLIERS, SHARE_TRIMMED, RULE, QUESTION_COUNT, SEED]
        ),
    ],
)
