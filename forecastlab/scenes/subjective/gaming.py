"""The gap is not a score to aim at: saying 50% closes it."""

import pandas as pd

from forecastlab.core.experiments import gaming_path
from forecastlab.core.forecaster import Forecaster, MeanScores, gamed_scores
from forecastlab.core.scores import RULES
from forecastlab.core.wording import score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import score_name
from forecastlab.scenes import style
from forecastlab.scenes.forecaster import CONFIDENCE, NOISE, TIMID, habits
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Fold, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, Number
from forecastlab.scenes.style import ACTUAL, GAP, PROBABILITY_AXIS, SUBJECTIVE, Figure, Spec

SHRUGS = Number("shrugs", "Answers replaced by 50%", 75, None, 0, 100, 5, "%d%%")
METHOD = """
A forecast of 50% always scores exactly what it expects to. So replacing a random share $s$ of the answers with 50%
multiplies the gap by $1 - s$, and moves the actual score the same share of the way to that of a coin flip. These are
exact means, not simulations. The Brier and log scores are *proper*: honesty is the best policy. The gap is not.
"""


def scene(given: Given) -> Scene:
    forecaster, share, rule = Forecaster(given[CONFIDENCE], given[NOISE]), given[SHRUGS] / 100, given[RULE]
    honest = forecaster.mean_scores(rule=rule)
    gamed, path = gamed_scores(honest, share, rule), gaming_path(honest, rule)
    code = f"honest = fl.{forecaster!r}.mean_scores(rule={rule!r})\n"
    code += f"gamed = fl.gamed_scores(honest, {share}, {rule!r})\nprint(honest.gap, gamed.gap, gamed.actual)"
    return Scene(
        "A boss rewards scoring just what you counted on. Drag to make this forecaster say 50% more often.",
        gap_gamed(honest, gamed, share, rule),
        gaming_chart(path, share, gamed, RULES[rule].label),
        f"Exact, for a made-up forecaster who {habits(forecaster)}. A forecast of 50% scores the same whatever "
        "happens, so it never surprises its author.",
        Details(METHOD, lambda: path, code),
        [Handle.of(SHRUGS, given, place=lambda stop: (stop / 100, gamed_scores(honest, stop / 100, rule).actual))],
    )


def gap_gamed(honest: MeanScores, gamed: MeanScores, share: float, rule: str) -> Finding:
    before, after = score(honest.actual), score(gamed.actual)
    verb = "worsens" if gamed.actual > honest.actual else "improves"
    change = f"stays at {after}" if before == after else f"{verb} from {before} to {after}"
    was, left = score(honest.gap), score(gamed.gap)
    gap = f"leaves the gap at {left}" if was == left else f"takes the gap from {was} to {left}"
    return Finding(
        f"Saying 50% on {share:.0%} of the questions {gap}.",
        f"Their real {score_name(rule)} {change}. Knowing nothing closes the gap, so never rank people by it.",
    )


def gaming_chart(scores: pd.DataFrame, share: float, now: MeanScores | None, rule_label: str) -> Figure:
    """`actual` and `subjective` against the `share` of answers that are 50%, with the gap between them shaded."""
    x, actual, subjective = (scores[column].to_numpy() for column in ("share", "actual", "subjective"))
    ends: Spec = {
        "hovertemplate": "%{y:.3f}",
        "mode": "lines" if len(scores) > 1 else "markers",
        "marker": {"size": 14},
    }
    traces = [
        style.band(x, subjective, actual, "Gap", GAP, opacity=0.25),
        style.line(x, actual, "What they get", ACTUAL, **ends),
        style.line(x, subjective, "What they count on", SUBJECTIVE, dash="dash", **ends),
    ]
    partway = 2 * len(x) // 5
    labels = [
        style.label(x[partway], actual[partway], "What they get", xanchor="right" if partway else "left", yshift=14),
        style.label(0, subjective[0], "What they count on", xanchor="left", yshift=-14),
    ]
    if now:
        marks: Spec = {"size": 14, "showlegend": False, "hoverinfo": "skip"}
        traces.append(style.points([share, share], list(now), "", [ACTUAL, SUBJECTIVE], **marks))
        labels.append(style.callout(share, max(now), f"Gap: {score(now.gap)}", GAP, across=-24 if share > 0.3 else 24))
    x_axis = style.axis("Share of questions answered with 50%", **PROBABILITY_AXIS)
    y_axis = style.axis(f"{rule_label} score (lower is better)")
    return style.figure(traces, x_axis, y_axis, showlegend=False, shapes=[style.vertical(share)], annotations=labels)


VIEW = View(
    "Gaming the gap",
    "Can the gap be gamed?",
    scene,
    [ToTry({"What if they never try at all?": {SHRUGS: 100}, **TIMID}), Fold([CONFIDENCE, NOISE, RULE])],
)
