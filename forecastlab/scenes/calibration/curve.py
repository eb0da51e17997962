"""Calibration curves and the verdict: the simulated forecaster's as forecasts arrive, or anyone's in the data set."""

from collections.abc import Mapping

import pandas as pd

from forecastlab.core.wording import counted, listed
from forecastlab.records.analysis.assessment import Assessment, Drawing, assess, rows_behind
from forecastlab.records.analysis.track_records import TrackRecord
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import what_is_drawn
from forecastlab.records.findings.track_record import calibration_verdict
from forecastlab.scenes.calibration import words as curves
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.dataset import Dataset
from forecastlab.scenes.forecaster import CONFIDENCE, FORECASTS, LEAN, NOISE, TIMID
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle, Taps
from forecastlab.scenes.scene import Details, Fold, Part, Scene, Table, ToTry, View
from forecastlab.scenes.settings import SEED, Choice, Number, Values
from forecastlab.scenes.style import SERIES, Figure
from forecastlab.scenes.whose import FORECASTERS, REAL_FORECASTERS, SIMULATED, Chosen, menu_of_several, not_in_the_menu

CURVE = Choice(
    "curve",
    "Curve",
    "uniform",
    "Equal width sorts forecasts by range, such as 60% to 70%. Equal count puts about as many in each bin. "
    "Isotonic needs no bins: it is the best-fitting curve that never falls.",
    {"uniform": "Equal width", "quantile": "Equal count", "isotonic": "Isotonic"},
)
BINS = Number("bins", "Bins", 10, "How many bins the forecasts are sorted into.", 2, 30, 1)
ALL_GROUPS = "All groups"
HEIGHT = 380
STOPS = (10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000, 1500, 2000, 3000, 5000, 10_000, 30_000)
TO_TRY: dict[str, Values] = {"What if they are just right?": {CONFIDENCE: 1.0}, **TIMID}
GROUPING = "We sort the forecasts into bins by size, and count how often the things in each bin happened."
BINNED_NOTE = "Bigger dots hold more forecasts, and the lines through them are 95% intervals."
ISOTONIC_NOTE = "The isotonic curve needs no bins. The grey band is where luck usually puts a calibrated one."
STRIP_NOTE = "The strip along the bottom shows which forecasts were made most."
METHOD = """
**Binned curve.** Each point is a bin's mean forecast against how often those events happened, with a 95% Wilson
interval. **Isotonic curve** (Dimitriadis, Gneiting and Jordan 2021): the band holds 90% of the curves that a calibrated
forecaster would give, point by point, so most calibrated forecasters leave it *somewhere*. It is not the verdict.

The sentence quotes the point nearest 85%, whatever happened there.

**Verdict.** Two tests, together at the 5% level: the gap between the actual and subjective Brier score
(Spiegelhalter 1986), and the running sum of outcome minus forecast. Each forecaster here is tested alone: look at
twenty calibrated ones, and one may be flagged by luck.

**Confidence factor.** One over the slope of a logistic regression of outcomes on the forecasts' log odds. Noise makes
forecasts too extreme as well, so it matches the Confidence slider only without noise.

**Pooled forecasters** share outcomes, so intervals count questions, and the verdict and band use one forecast a
question, picked by the seed.
"""


def scene(given: Given) -> Scene:
    curve = given[CURVE]
    drawing = Drawing(curve, BINS.default if curve == "isotonic" else given[BINS], given[SEED])
    caption = f"{ISOTONIC_NOTE if curve == 'isotonic' else BINNED_NOTE} {STRIP_NOTE}"
    if given.dataset:
        return _of_a_data_set(given, drawing, caption)
    chosen = Chosen.of(given)
    assessment = chosen.compute(assess, drawing)
    return Scene(
        f"{chosen.introduction} {GROUPING} Honest numbers would put every dot on the diagonal.",
        *_quoted({SIMULATED: assessment}, SIMULATED, assessment.telling_row),
        f"Simulated. {caption}",
        Details(METHOD, lambda: assessment.curve, _code(chosen, assessment, drawing)),
        [Handle.of(FORECASTS, given, (*STOPS, FORECASTS.high), seconds=12)],
    )


def _of_a_data_set(given: Given, drawing: Drawing, caption: str) -> Scene:
    dataset, names = given.data, given[menu_of_several(given, len(SERIES))]
    group = next((given[menu] for menu in _group_menu(dataset) if given[menu] != ALL_GROUPS), None)
    wanted = [Chosen.of(given, name, group) for name in names]
    chosen = {each.subject: each for each in wanted if each.compute(_has_forecasts)}
    if not chosen:
        return Scene(
            "",
            Finding(
                f"This group has no forecasts from {listed(names)}." if names else "Choose whose forecasts to draw."
            ),
        )
    assessments = {name: each.compute(assess, drawing) for name, each in chosen.items()}
    first = next(iter(chosen.values()))
    whose = first.introduction if len(chosen) == 1 else f"Each curve is one forecaster, from “{dataset.title}”."
    apart = " The simulated one is ours, and follows its sliders." if SIMULATED in chosen and len(chosen) > 1 else ""
    name, row = first.subject, assessments[first.subject].telling_row
    taps = None
    more: list[Part] = []
    if drawing.curve != "isotonic":
        points = {
            f"{chosen[name].name}: {counted(count, 'forecast')} near {forecast:.0%} (bin {row + 1})": (name, row)
            for name, each in assessments.items()
            for row, (forecast, count) in enumerate(zip(each.curve["forecast"], each.curve["count"], strict=True))
        }
        menu = dataset.menu("Questions behind a dot: tap one, or choose", "point", list(points), list(points)[row])
        name, row = points[given[menu]]
        taps = Taps(
            [_place(assessments[each], at) for each, at in points.values()], lambda at: {menu: list(points)[at]}
        )
        behind = curves.forecasts_in_words(chosen[name].compute(rows_behind, drawing, row))
        more += [menu, Table(behind, "The forecasts behind the ringed dot")]
    if absent := [each.name for each in wanted if each.subject not in chosen]:
        more.append(f"No forecasts in this group from {listed(absent)}.")
    if len(assessments) > 1:
        more += [" ".join(calibration_verdict(each, assessment.verdict)) for each, assessment in assessments.items()]
    rows = pd.concat({each: assessment.curve for each, assessment in assessments.items()}, names=["forecaster"])
    return Scene(
        f"{whose}{apart} {GROUPING}",
        *_quoted(assessments, name, row),
        f"{caption} {what_is_drawn(dataset.table)}",
        Details(METHOD, lambda: rows.reset_index(0), _code(chosen[name], assessments[name], drawing, row)),
        more=lambda: more,
        taps=taps,
    )


def controls(given: Given) -> list[Part]:
    drawing: list[Part] = [CURVE, SEED] if given[CURVE] == "isotonic" else [CURVE, BINS, SEED]
    if not given.dataset:
        return [CONFIDENCE, ToTry(TO_TRY), REAL_FORECASTERS, Fold([NOISE, LEAN, *drawing])]
    menu = menu_of_several(given, len(SERIES))
    habits: list[Part] = [CONFIDENCE, NOISE, LEAN, FORECASTS] if SIMULATED in given[menu] else []
    no_bins = ToTry({"What if we use no bins?": {CURVE: "isotonic"}})
    return [menu, not_in_the_menu(given.dataset), *_group_menu(given.dataset), no_bins, Fold([*habits, *drawing])]


def _quoted(assessments: Mapping[str, Assessment], name: str, row: int) -> tuple[Finding, Figure]:
    """The curves, with one point ringed and put in words."""
    drawn = {each: assessment.curve for each, assessment in assessments.items()}
    shares = {each: assessment.shares for each, assessment in assessments.items()}
    figure = calibration_chart(drawn, shares, HEIGHT, _place(assessments[name], row))
    return curves.said_and_happened(assessments, name, row), figure


def _group_menu(dataset: Dataset) -> list[Choice[str]]:
    forecasts = dataset.table.forecasts
    groups = forecasts["group"].cat.categories.tolist() if "group" in forecasts else []
    return [dataset.menu("Group", "group", [ALL_GROUPS, *groups])] if len(groups) > 1 else []


def _has_forecasts(record: TrackRecord) -> bool:
    return not record.rows.empty


def _place(assessment: Assessment, row: int) -> tuple[float, float]:
    point = assessment.curve.iloc[row]
    return float(point["forecast"]), float(point["observed"])


def _code(chosen: Chosen, assessment: Assessment, drawing: Drawing, row: int | None = None) -> str:
    question = ", question=record.question" if chosen.source else ""
    seeded = f"p, y, seed={drawing.seed}{question}"
    curve = f"calibration_curve(p, y, {drawing.bins}, {drawing.curve!r}{question})"
    label = assessment.curve.index[assessment.telling_row if row is None else row]
    lines = [
        chosen.code,
        f"curve = fl.{f'isotonic_curve({seeded})' if drawing.curve == 'isotonic' else curve}",
        f"print(curve.forecast[{label}], curve.observed[{label}])  # the ringed point",
        f"print({'record.calibration' if chosen.source else 'fl.calibration_test(p, y)'}.verdict)",
    ]
    if "count" in assessment.curve and assessment.curve["count"][label] < curves.FEW:
        lines.insert(3, f"print(curve['count'][{label}] * curve.observed[{label}], 'of', curve['count'][{label}])")
    return "\n".join(lines)


VIEW = View("The curve", "Does 70% mean 70%?", scene, controls, FORECASTERS)
