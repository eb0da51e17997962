"""Calibration curves and the verdict: a made-up forecaster's to bend, or anyone's in the data set."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from forecastlab.core.calibration.pooling import Evidence
from forecastlab.core.calibration.verdict import CalibrationTest, verdict_on
from forecastlab.core.checks import Floats
from forecastlab.core.wording import counted, listed, percent, short
from forecastlab.records.analysis.assessment import Assessment, Drawing, assess, rows_behind
from forecastlab.records.findings import Finding
from forecastlab.records.findings.subject import Subject
from forecastlab.records.findings.terms import what_is_drawn
from forecastlab.records.findings.track_record import calibration_verdict
from forecastlab.scenes import style
from forecastlab.scenes.calibration import fix
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.forecaster import BOLDNESS, FORECASTS, LEAN, NOISE
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Place, Taps
from forecastlab.scenes.scene import Details, Download, Fold, Part, Scene, ToTry, View
from forecastlab.scenes.settings import SEED, Choice, Number, Values
from forecastlab.scenes.style import GAP, SERIES, SUBJECTIVE
from forecastlab.scenes.whose import (
    FORECASTERS,
    REAL_FORECASTERS,
    SIMULATED,
    Chosen,
    Simulated,
    menu_of_several,
    not_in_the_menu,
)
from forecastlab.scenes.work import cached

CURVE = Choice(
    "curve",
    "Curve",
    "uniform",
    "Equal width groups forecasts by range, such as 60% to 70%. Equal count puts about as many in each dot. "
    "Isotonic needs no groups: it is the best-fitting curve that never falls.",
    {"uniform": "Equal width", "quantile": "Equal count", "isotonic": "Isotonic"},
)
BINS = Number("bins", "Dots", 10, "How many groups the forecasts are sorted into.", 2, 30, 1)
ALL_GROUPS = "All groups"
ARRIVALS = (10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000, 2000, 5000, 10_000)
KNOB = 0.75
"""The chance that the knob stands for: its forecast has room to move, and is a round 90% at first."""
FELT = np.union1d([KNOB], np.sin(np.linspace(0.07, np.pi / 2 - 0.07, 31)) ** 2)
"""Closer together near 0 and 1, where the curve bends most."""
FEW = 20
"""Below this many forecasts, a percentage would sound surer than it is."""
MOST_LISTED = 15
TO_TRY: dict[str, Values] = {
    "What if they are just right?": {BOLDNESS: 1.0},
    "What if they are only sloppy?": {BOLDNESS: 1.0, NOISE: 1.5},
}
METHOD = """
**A dot** is a group's mean forecast against how often those events happened, with a 95% Wilson interval. The sentence
quotes the one nearest 85% of those that show the fault, if there is one. **The isotonic curve** (Dimitriadis, Gneiting
and Jordan 2021) has a band that holds 90% of calibrated curves, point by point; most leave it *somewhere*.

**The verdict** is two tests, together at the 5% level: the gap between the actual and subjective Brier score
(Spiegelhalter 1986), and the running sum of outcome minus forecast. A question counts once, however many options,
updates or people it has. Each forecaster is tested alone: look at twenty calibrated ones, and luck may fault one.

**The confidence factor** is one over the slope of a logistic regression of outcomes on the forecasts' log odds.
**The fix** averages five such fits, from no change to a lopsided one, by how well each explains the record.
"""


@dataclass(frozen=True, eq=False)
class Dot(Choice[str]):
    """A link's dot may have gone with a change of the grouping. The same forecaster's nearest then takes its place."""

    def parse(self, texts: list[str]) -> str:
        name, forecast = self._read(texts[-1])
        own = [label for label in self.options if self._read(label)[0] == name]
        return min(
            own, key=lambda label: (label != texts[-1], abs(self._read(label)[1] - forecast)), default=self.default
        )

    def _read(self, label: str) -> tuple[str, int]:
        if not (found := re.fullmatch(r"(.*): .* near (\d+)% .*", label, re.DOTALL)):
            raise ValueError
        return found[1], int(found[2])


def scene(given: Given) -> Scene:
    drawing = Drawing(given[CURVE], given[BINS], given[SEED])
    return _of_a_data_set(given, drawing) if given.dataset else _made_up(given, drawing)


@cached
def _tested(simulated: Simulated, drawing: Drawing) -> tuple[Floats, CalibrationTest]:
    """Only what a frame shows: the size of a fault takes as long again to find."""
    p, y = simulated.forecasts_and_outcomes(drawing.seed)
    return drawing.of(p, y).to_numpy().round(5), verdict_on(Evidence(p, y))


def _made_up(given: Given, drawing: Drawing) -> Scene:
    chosen = Chosen.of(given, confidence=BOLDNESS)
    (curve, verdict), forecaster, lean = _tested(chosen.simulated, drawing), chosen.simulated.forecaster, given[LEAN]
    x, y = forecaster.long_run(FELT, lean)
    said, happens, x, y = x[FELT == KNOB].item(), y[FELT == KNOB].item(), x.round(3), y.round(3)

    def knob(confidence: float) -> Place:
        return float(expit(confidence * logit(KNOB) + lean)), happens

    def more() -> list[Part]:
        in_full = calibration_verdict(SIMULATED, chosen.compute(assess, drawing).verdict)
        return [" ".join(in_full), fix.fold(given, chosen)]

    bent = [style.band(x, x, y, "", GAP), style.line(x, y, "", SUBJECTIVE, hoverinfo="skip")]
    figure = calibration_chart({SIMULATED: curve}, joined=False)
    found = "too few to tell" if verdict.too_few else verdict.verdict
    code = f"{chosen.code}\nprint(*fl.{forecaster}.long_run({KNOB}, {lean}), fl.calibration_test(p, y).verdict)"
    return Scene(
        "Drag the knob to bend a made-up forecaster's curve. Honest numbers lie on the dotted line.",
        Finding(
            f"When they say {percent(said)}, it happens {percent(happens)} of the time.",
            f"The verdict on {verdict.forecasts:,} forecasts: {found}.",
        ),
        figure | {"data": bent + figure["data"]},
        f"Orange is their true habit, and blue what their record shows so far. {_key(drawing)}",
        Details(METHOD, lambda: chosen.compute(assess, drawing).curve, code),
        [
            Handle.of(BOLDNESS, given, BOLDNESS.steps[4::2], place=knob),
            Handle.of(FORECASTS, given, ARRIVALS, seconds=10),
        ],
        more,
    )


def _of_a_data_set(given: Given, drawing: Drawing) -> Scene:
    dataset, names = given.data, given[menu_of_several(given, len(SERIES))]
    group = next((given[menu] for menu in _group_menu(dataset) if given[menu] != ALL_GROUPS), None)
    chosen = {name: each for name in names if (each := Chosen.of(given, name, group, BOLDNESS)).compute(len)}
    absent = [name for name in names if name not in chosen]
    left_out = f"This group has no forecasts from {listed(absent)}." if absent else ""
    if not chosen:
        return Scene("", Finding(left_out or "Choose whose forecasts to draw."))
    assessed = {name: each.compute(assess, drawing) for name, each in chosen.items()}
    name = next(iter(chosen))
    row, taps, behind = assessed[name].telling_row, None, []
    if drawing.curve != "isotonic":
        dots = {
            f"{name}: {counted(count, 'forecast')} near {forecast:.0%} (bin {row + 1})": (name, row)
            for name, (curve, _) in assessed.items()
            for row, (forecast, count) in enumerate(zip(curve["forecast"], curve["count"], strict=True))
        }
        menu = Dot(**vars(dataset.menu("Questions behind a dot", "point", list(dots), list(dots)[row])))
        name, row = dots[given[menu]]
        taps = Taps([_place(assessed, *dot) for dot in dots.values()], lambda at: {menu: list(dots)[at]})
        behind = [menu, *_questions(chosen[name].compute(rows_behind, drawing, row))]
    verdicts = [" ".join(calibration_verdict(chosen[each].subject, of.verdict)) for each, of in assessed.items()]
    curves = {each: of.curve for each, of in assessed.items()}
    ring = style.ring(*_place(assessed, name, row), "", showlegend=False)
    return Scene(
        "Honest numbers lie on the dotted line." + " Tap a dot, and its questions are listed below." * bool(taps),
        said_and_happened(chosen[name].subject, assessed[name], row),
        style.changed(calibration_chart(curves), [ring]),
        f"{chosen[name].introduction} {_key(drawing)} {what_is_drawn(dataset.table)} {left_out}",
        Details(
            METHOD,
            lambda: pd.concat(curves, names=["forecaster"]).reset_index(0),
            _code(chosen[name], drawing, curves[name].iloc[row]),
        ),
        more=lambda: ["\n".join(verdicts), fix.fold(given, chosen[name]), *behind],
        taps=taps,
    )


def controls(given: Given) -> list[Part]:
    drawing: list[Part] = [CURVE, SEED] if given[CURVE] == "isotonic" else [CURVE, BINS, SEED]
    if not given.dataset:
        return [ToTry(TO_TRY), REAL_FORECASTERS, Fold([NOISE, LEAN, *drawing])]
    menu = menu_of_several(given, len(SERIES))
    habits: list[Part] = [BOLDNESS, NOISE, LEAN, FORECASTS] if SIMULATED in given[menu] else []
    no_dots = ToTry({"What if we use no groups?": {CURVE: "isotonic"}})
    return [menu, not_in_the_menu(given.dataset), *_group_menu(given.dataset), no_dots, Fold([*habits, *drawing])]


def said_and_happened(name: str, assessment: Assessment, row: int) -> Finding:
    point, who = assessment.curve.iloc[row], Subject(short(name)).mid_sentence
    happened = f"{percent(point['observed'])} of the time"
    if point.get("count", FEW) < FEW:
        happened = f"{counted(round(point['observed'] * point['count']), 'time')} out of {point['count']:.0f}"
    whole = calibration_verdict(short(name), assessment.verdict).headline
    return Finding(
        f"When {who} said {percent(point['forecast'])}, it happened {happened}.",
        f"Overall, {who}{whole.removeprefix(short(name))}",
    )


def _key(drawing: Drawing) -> str:
    if drawing.curve == "isotonic":
        return "A lone curve's grey band is where luck usually puts a calibrated one."
    return "Each dot is a group of similar forecasts. On a lone curve, its line is a 95% interval."


def _questions(rows: pd.DataFrame) -> list[Part]:
    """An even spread of them, in full, and the rest as a file."""
    lines = []
    for row in rows.iloc[:: -(-len(rows) // MOST_LISTED)].to_dict("records"):
        words = [row.get("question_text") if pd.notna(row.get("question_text")) else row["question"], row.get("option")]
        question = short(": ".join(str(each) for each in words if pd.notna(each)), 300)
        lines.append(
            f"{'Happened' if row['outcome'] else 'Did not happen'}, said {percent(row['probability'])}: {question}"
        )
    rest: list[Part] = [Download(f"Download all {len(rows):,}", lambda: rows, "behind_the_dot.csv")]
    return ["\n".join(lines), *rest * (len(rows) > len(lines))]


def _group_menu(dataset: Dataset) -> list[Choice[str]]:
    forecasts = dataset.table.forecasts
    groups = forecasts["group"].cat.categories.tolist() if "group" in forecasts else []
    return [dataset.menu("Group", "group", [ALL_GROUPS, *groups])] if len(groups) > 1 else []


def _place(assessed: Mapping[str, Assessment], name: str, row: int) -> Place:
    point = assessed[name].curve.iloc[row]
    return float(point["forecast"]), float(point["observed"])


def _code(chosen: Chosen, drawing: Drawing, point: pd.Series) -> str:
    how = f"calibration_curve(p, y, {drawing.bins}, {drawing.curve!r}"
    how = f"isotonic_curve(p, y, seed={drawing.seed}" if drawing.curve == "isotonic" else how
    dot = f"fl.{how}{', question=record.question' * bool(chosen.source)}).loc[{point.name}]"
    few = ", dot.observed * dot['count'], dot['count']" * int(point.get("count", FEW) < FEW)
    verdict = "record.calibration" if chosen.source else "fl.calibration_test(p, y)"
    return f"{chosen.code}\ndot = {dot}\nprint(dot.forecast, dot.observed{few}, {verdict}.verdict)"


VIEW = View("The curve", "Does 70% mean 70%?", scene, controls, FORECASTERS, [fix.TITLE])
