"""Which method wins on simulated crowds, from those who each see their own evidence to those who all see the same."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import pandas as pd

from forecastlab.core.aggregation.recommendation import safe_choice
from forecastlab.core.aggregation.simulation import QUESTIONS, CrowdModel, simulate_crowds
from forecastlab.core.scores import RULES
from forecastlab.core.wording import percent, score
from forecastlab.records.findings import Finding
from forecastlab.records.findings.aggregates import named
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.charts import SHORT_LABELS, difference_chart
from forecastlab.scenes.aggregators.crowd import SHARE_TRIMMED
from forecastlab.scenes.aggregators.methods import GLOSSARY, MAIN_METHODS, PLACES
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Fold, Part, Picture, Presets, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Number, Values
from forecastlab.scenes.style import Figure, Spec
from forecastlab.scenes.work import cached, slow

LOOKS = {"mean": (style.NEUTRAL, "dash"), "median": (style.ACTUAL, "dot"), "neyman": (style.CROWD, "solid")}
MEMBERS = 20

SHARED = Number("shared", "Evidence that members share", CrowdModel.shared, None, 0.0, 1.0, 0.05, "percent")
SIZE = Number("size", "Members", MEMBERS, None, 2, 200, 1)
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
more than 70%. If they share all their evidence, it is one reason told ten times, and extremizing overshoots."""


@cached
def by_sharing(model: CrowdModel, size: int, shares: tuple[float, ...], **settings: Any) -> pd.DataFrame:
    """Indexed by the share of evidence in common, and by method. The settings are those of `simulate_crowds`."""
    with slow("Simulating crowds…"):
        scores = {share: simulate_crowds(replace(model, shared=share), [size], **settings) for share in shares}
        return pd.concat(scores, names=["shared"]).droplevel("size")


def scene(given: Given) -> Scene:
    model = CrowdModel(*(given[each] for each in MODEL))
    size, questions, rule = given[SIZE], given[QUESTION_COUNT], given[RULE]
    settings = {"questions": questions, "rule": rule, "p": given[SHARE_TRIMMED], "seed": given[SEED]}
    # Every share is tried, so the one on the knob is left out of the cache's key.
    scores = by_sharing(replace(model, shared=0), size, tuple(sorted({*SHARED.steps, model.shared})), **settings)
    methods, rule_label = pd.DataFrame(scores.xs(model.shared)), RULES[rule].label
    best, figure = safe_choice(methods), sharing_chart(scores, MAIN_METHODS)
    (bottom, top), marks = figure["layout"]["yaxis"]["range"], []
    if best != "mean":
        here = [model.shared], [100 * _gain(methods, best)]
        words: Spec = {"mode": "markers+text", "text": [f" <b>{SHORT_LABELS[best]}</b> "], "showlegend": False}
        side = "top left" if model.shared > 0.5 else "top right"
        marks = [style.points(*here, "Best", style.WINNER, symbol="diamond", size=15, textposition=side, **words)]

    def every_method() -> list[Part]:
        each = ", ".join(methods["label"] + " " + methods["score"].map(lambda each: score(each, PLACES)))
        chart = difference_chart(methods.sort_values("score"), best, rule_label)
        return [Picture(chart, f"Each method's score: {each}.")]

    arguments = ", ".join(f"{name}={value!r}" for name, value in settings.items())
    code = f"scores = fl.simulate_crowds(fl.{model}, [{size}], {arguments}).loc[{size}].score\n"
    return Scene(
        f"{size} made-up people forecast {questions:,} questions. Drag to change the evidence they share.",
        which_to_use(model.shared, methods, rule_label),
        style.changed(figure, marks, [style.vertical(model.shared, style.SUBJECTIVE, "solid")]),
        "Simulated. Bands are 95% intervals: where one covers the plain mean's line, the difference could be luck.",
        Details(ABOUT, scores.reset_index, f'{code}print(scores.to_dict(), 1 - scores["{best}"] / scores["mean"])'),
        [Handle.of(SHARED, given, place=lambda share: (share, bottom + (top - bottom) / 16))],
        lambda: [Fold(every_method, "How do all eight methods do?", "all_methods")],
    )


def _gain(methods: pd.DataFrame, method: str) -> float:
    return -methods["difference"][method] / methods["score"]["mean"]


def which_to_use(shared: float, methods: pd.DataFrame, rule_label: str) -> Finding:
    best, plain = safe_choice(methods), score(methods["score"]["mean"], PLACES)
    effect = {"better": "beats", "worse": "loses to", "unclear": "cannot be told from"}[methods["verdict"]["neyman"]]
    opening, neyman = f"With {shared:.0%} of their evidence shared,", f"Extremizing (Neyman) {effect} the plain mean."
    if best == "mean":
        return Finding(f"{opening} no method clearly beats the mean.", f"Its {rule_label} score is {plain}. {neyman}")
    return Finding(
        f"{opening} use {named(best)}: it has {percent(_gain(methods, best))} less error than the mean.",
        f"Its {rule_label} score is {score(methods['score'][best], PLACES)}, against {plain}. {neyman}",
    )


def sharing_chart(scores: pd.DataFrame, methods: Sequence[str]) -> Figure:
    """How much of the plain mean's error each method saves, in percent, from `by_sharing`."""
    wide, traces = scores[["score", "difference", "difference_low", "difference_high"]].unstack(), []
    gain, most, least = (-100 * wide[name].div(wide["score", "mean"], axis=0) for name in wide.columns.unique(0)[1:])
    shares = wide.index.to_numpy()
    for name in methods:
        (colour, dash), ends = LOOKS[name], (least[name].to_numpy(), most[name].to_numpy())
        line = style.line(shares, gain[name].to_numpy(), SHORT_LABELS[name], colour, dash=dash, hoverinfo="skip")
        traces += [style.band(shares, *ends, "", colour, showlegend=False), line]
    low, high = least[list(methods)].min(axis=None), max(most.max(axis=None), 1)
    room = (high - low) / 7  # for the knob below, and a label above
    return style.figure(
        traces,
        style.axis(SHARED.label, range=[-0.06, 1.06], tickformat=".0%", dtick=0.25, tickangle=0),
        style.axis("Error saved, against the mean", range=[low - room, high + room], ticksuffix="%"),
    )


TO_TRY = {"What if many just guess?": PRESETS["Wild guesses"], "What if they are too bold?": PRESETS["Overconfident"]}
MORE = Fold([Presets("Kinds of crowd", PRESETS), *MODEL[1:], SHARE_TRIMMED, RULE, QUESTION_COUNT, SEED])
VIEW = View("Which method wins?", "Which method wins?", scene, [ToTry(TO_TRY), SIZE, MORE])
