"""Calibrated is not the same as good: a score, split into what was not known and what was thrown away."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from forecastlab.core.calibration.curves import Decomposition, decompose
from forecastlab.core.calibration.verdict import NO_EVIDENCE, Verdict
from forecastlab.core.rain import BASE_RATE, rain_forecasts
from forecastlab.core.wording import counted, score, sentence_case, short
from forecastlab.records.analysis.track_records import TrackRecord, score_parts
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import score_name
from forecastlab.records.findings.track_record import certain_misses
from forecastlab.scenes import style
from forecastlab.scenes.forecaster import BOLDNESS
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Place
from forecastlab.scenes.scene import Details, Fold, Part, Scene, ToTry, View
from forecastlab.scenes.settings import RULE, SEED, Number, Values
from forecastlab.scenes.style import ACTUAL, GAP, NEUTRAL, Figure, Spec
from forecastlab.scenes.whose import FORECASTERS, MOST_PLOTTED, REAL_FORECASTERS, Chosen, one_forecaster
from forecastlab.scenes.work import cached

INSIGHT = Number("insight", "What the sky tells", 1.5, None, 0.0, 4.0, 0.25)
DAYS = 7200
MOST_BARS = 6
TO_TRY: dict[str, Values] = {"What if the sky tells nothing?": {INSIGHT: 0.0}, "Or nearly all?": {INSIGHT: 4.0}}
METHOD = f"""
Each forecast is replaced by how often things happened at that level (isotonic regression). With $S$ the mean score,
$S_c$ that of those forecasts and $S_r$ that of always giving the base rate, **miscalibration** is $S - S_c$,
**discrimination** $S_r - S_c$ and **uncertainty** $S_r$ (Dimitriadis, Gneiting and Jordan 2021). The fit uses
hindsight, so on few forecasts the first two come out too large. The table has the {MOST_PLOTTED:,} most active.

The rain forecasters follow a footnote of the Metaculus Journal essay on subjective expected scores. Four give the true
chance of rain *given what they know*, so they are calibrated by construction. The other stretches Informed's log odds.
"""


def scene(given: Given) -> Scene:
    chosen = Chosen.of(given)
    return _of_a_data_set(chosen, given) if chosen.source else _in_the_rain(given)


def controls(given: Given) -> list[Part]:
    return one_forecaster(TO_TRY)(given) if given.dataset else [ToTry(TO_TRY), REAL_FORECASTERS, Fold([RULE, SEED])]


@cached
def rain(name: str, insight: float, confidence: float, rule: str, seed: int) -> Decomposition:
    forecasts, rained = rain_forecasts(insight, DAYS, seed)
    return decompose(forecasts[name] if confidence == 1 else expit(confidence * logit(forecasts[name])), rained, rule)


def _in_the_rain(given: Given) -> Scene:
    insight, confidence, rule, seed = given[INSIGHT], given[BOLDNESS], given[RULE], given[SEED]

    def of(name: str, insight: float = 0, confidence: float = 1) -> Decomposition:
        return rain(name, insight, confidence, rule, seed)

    plain, informed, stretched = of("Base rate"), of("Informed", insight), of("Informed", insight, confidence)
    fifth = "Too bold" if confidence > 1 else "Too timid" if confidence < 1 else "Just right"
    rows = [
        ("Base rate", f"says {BASE_RATE:.0%} every day", plain),
        ("Seasonal", "knows the wet months", of("Seasonal")),
        ("Informed", "also looks at the sky", informed),
        (fifth, "knows just as much", stretched),
        ("All-knowing", "is sure, and right", of("All-knowing")),
    ]

    def end_of_bar(ignorance: float) -> Place:
        return of("Informed", abs(ignorance)).score, 2

    code = f"forecasts, rained = fl.rain_forecasts({insight}, {DAYS}, {seed})\nfor name, p in forecasts.items():\n"
    code += f"    print(name, *fl.decompose(p, rained, {rule!r}))"
    # The bar grows as the sky tells less, so the knob's stops are the insights made negative.
    stops = sorted(-each for each in INSIGHT.steps)
    knob = Handle(INSIGHT.label, stops, -insight, lambda at: {INSIGHT: abs(at)}, lambda at: f"{abs(at):g}", end_of_bar)
    return Scene(
        "Five made-up rain forecasters. Drag the knob to change how much the sky tells.",
        Finding(
            f"Informed and Base rate are calibrated, yet score {score(informed.score)} and {score(plain.score)}.",
            f"Knowing something is what pays. {fifth} loses {score(stretched.miscalibration)} to miscalibration.",
        ),
        split_chart([(f"<b>{name}</b> {habit}", parts) for name, habit, parts in rows], rule, 1.45 * plain.uncertainty),
        f"Simulated, over {DAYS:,} days. From the grey mark back to the blue bar is called discrimination.",
        Details(METHOD, lambda: pd.DataFrame({"forecaster": name, **parts._asdict()} for name, _, parts in rows), code),
        [knob, replace(Handle.of(BOLDNESS, given, BOLDNESS.steps[4::2]), label="How bold the fourth is")],
    )


def _of_a_data_set(chosen: Chosen, given: Given) -> Scene:
    dataset, rule = given.data, given[RULE]
    parts, verdict, misses = chosen.compute(_split, rule)
    active = dataset.compute(score_parts, rule, MOST_BARS, chosen.seed).to_numpy()
    others = [(style.literal(name, 28), Decomposition(*row)) for name, _, *row in active if name != chosen.name]
    total, cost, gain, base = map(score, parts)
    lost = f"has a {score_name(rule)} of {total}, of which {cost} is miscalibration."
    if drawn := chosen.what_is_drawn:
        lost = f"loses {cost} to miscalibration."
        drawn += " So these totals are not the leaderboard's."
    luck = "that could all be luck" if verdict.verdict == NO_EVIDENCE else "luck cannot explain it all"
    who, record = Subject(short(chosen.name)), counted(verdict.forecasts, "question")
    finding = Finding(who.does(lost), f"Over {record}, {luck}. The verdict: {verdict.verdict}.")
    if np.isinf(parts.score):
        finding = Finding(who.does(f"has an infinite {score_name(rule)}."), certain_misses(misses, chosen.name))
    code = f"{chosen.code}\nprint(*fl.decompose(p, y, {rule!r}))"
    return Scene(
        "A score is a penalty. Part is for what was not known, and part for numbers that mislead.",
        finding,
        split_chart([(f"<b>{style.literal(chosen.name, 28)}</b>", parts), *others][:MOST_BARS], rule),
        f"{chosen.introduction} Always giving the base rate would score {base}, and discrimination "
        f"takes off {gain}. Any others are the most active. {drawn}",
        Details(METHOD, lambda: dataset.compute(score_parts, rule, MOST_PLOTTED, chosen.seed), code),
    )


def _split(record: TrackRecord, rule: str) -> tuple[Decomposition, Verdict, pd.DataFrame]:
    return decompose(record.p, record.y, rule), record.calibration, record.wrong_certainties


def split_chart(bars: list[tuple[str, Decomposition]], rule: str, edge: float | None = None) -> Figure:
    """A bar for each score, under its label. One that is NaN is left to be guessed."""
    (total, lost, known, base), rows = np.array([parts for _, parts in bars]).T, np.arange(len(bars))
    edge = edge or 1.1 * max(*base, *total[np.isfinite(total)], 0.01)
    look: Spec = {"orientation": "h", "width": 0.36, "hovertemplate": "%{x:.3f}"}
    tick = {"symbol": "line-ns", "size": 16, "line": {"color": NEUTRAL, "width": 3}}
    traces = [
        style.bars(base - known, rows, "Not knowing", ACTUAL, **look),
        style.bars(lost.clip(max=edge), rows, "Miscalibration", GAP, **look),
        style.points(base, rows, "Base rate", NEUTRAL, hovertemplate="%{x:.3f}") | {"marker": tick},
    ]
    over: Spec = {"xanchor": "left", "yanchor": "bottom", "yshift": 2}
    labels = [f"{name}: {score(parts.score).replace('nan', '?')}" for name, parts in bars]
    return style.figure(
        traces,
        style.axis(f"{sentence_case(score_name(rule))} (lower is better)", range=[-0.04 * edge, edge]),
        style.axis("", range=[max(len(bars) - 0.5, 1.5), -0.7 if len(bars) > 2 else -1.5], visible=False),
        barmode="stack",
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal", "font": {"size": 12}},
        annotations=[style.label(0, row - 0.18, text, **over) for row, text in enumerate(labels)],
    )


VIEW = View("Calibrated or good?", "Is that enough to be good?", scene, controls, FORECASTERS, ["Inside the score"])
