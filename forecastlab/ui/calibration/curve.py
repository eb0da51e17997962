"""Calibration curves and the verdict: the simulated forecaster's as forecasts arrive, or anyone's in the data set."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecastlab.core.wording import counted, listed
from forecastlab.records.analysis.assessment import Assessment, Drawing, assess, rows_behind
from forecastlab.records.analysis.track_records import TrackRecord
from forecastlab.records.findings import Finding
from forecastlab.records.findings.terms import what_is_drawn
from forecastlab.records.findings.track_record import calibration_verdict
from forecastlab.scenes.calibration import words as curves
from forecastlab.scenes.calibration.charts import calibration_chart
from forecastlab.scenes.style import SERIES
from forecastlab.server.cache import cached
from forecastlab.ui.calibration.picker import picking
from forecastlab.ui.data import data_control
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.forecaster_settings import CONFIDENCE, FORECASTS, LEAN, NOISE, TIMID
from forecastlab.ui.frame import Scene, caption, draw, say, set_up, show, things_to_try, words_here
from forecastlab.ui.player import play
from forecastlab.ui.sections import details, more_settings, stage, table
from forecastlab.ui.settings import SEED, Choice, Number, Values
from forecastlab.ui.whose_forecasts import SIMULATED, Chosen, Simulated, choose_several, simulated_controls, wants_data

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
HEIGHT, HEIGHT_UNDER_FINDING = 435, 400
STOPS = (
    10,
    15,
    20,
    30,
    40,
    50,
    70,
    100,
    150,
    200,
    300,
    400,
    500,
    700,
    1000,
    1500,
    2000,
    3000,
    5000,
    10_000,
    30_000,
    100_000,
)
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


def view() -> None:
    main, controls = stage()
    with controls:
        from_data = wants_data()
    (_data_view if from_data else _simulated_view)(main, controls)


@cached
def _assess_simulated(simulated: Simulated, drawing: Drawing) -> Assessment:
    return assess(simulated.record(drawing.seed), drawing)


@cached
def _arriving(simulated: Simulated, drawing: Drawing, forecasts: int) -> Scene:
    assessment = _assess_simulated(simulated._replace(forecasts=forecasts), drawing)
    return _scene({SIMULATED: assessment}, SIMULATED, assessment.telling_row, HEIGHT)


def _scene(assessments: Mapping[str, Assessment], name: str, row: int, height: int = HEIGHT_UNDER_FINDING) -> Scene:
    drawn = {each: assessment.curve for each, assessment in assessments.items()}
    shares = {each: assessment.shares for each, assessment in assessments.items()}
    figure = calibration_chart(drawn, shares, height, _place(assessments[name], row))
    return Scene(curves.said_and_happened(assessments, name, row), figure)


def _simulated_view(main: DeltaGenerator, controls: DeltaGenerator) -> None:
    with controls:
        simulated_controls(TO_TRY)
        with more_settings():
            NOISE()
            LEAN()
            drawing = _drawing_controls()
    simulated = Simulated.from_link()
    with main:
        set_up(f"{simulated.introduction} {GROUPING} Honest numbers would put every dot on the diagonal.")
        with st.container(key="square"):
            play(FORECASTS, STOPS, _arriving, simulated._replace(forecasts=0), drawing, seconds=12)
        caption(f"Simulated. {ISOTONIC_NOTE if drawing.curve == 'isotonic' else BINNED_NOTE} {STRIP_NOTE}")
        assessment = _assess_simulated(simulated, drawing)
        details(METHOD, lambda: assessment.curve, _code(Chosen(SIMULATED, None, drawing.seed), assessment, drawing))


def _data_view(main: DeltaGenerator, controls: DeltaGenerator) -> None:
    with controls:
        menu = st.container()
        if (dataset := data_control(main)) is None:
            return
        with menu:
            names, group = choose_several(dataset, most=len(SERIES)), _group_control(dataset)
            things_to_try({"What if we use no bins?": {CURVE: "isotonic"}})
        with more_settings():
            for setting in (CONFIDENCE, NOISE, LEAN, FORECASTS) if SIMULATED in names else ():
                setting()
            drawing = _drawing_controls()
    wanted = [Chosen(name, dataset, drawing.seed, group) for name in names]
    chosen = {each.subject: each for each in wanted if each.compute(_has_forecasts)}
    with main:
        if not chosen:
            say(
                Finding(
                    f"This group has no forecasts from {listed(names)}." if names else "Choose whose forecasts to draw."
                )
            )
            return
        assessments = {name: each.compute(assess, drawing) for name, each in chosen.items()}
        first = next(iter(chosen.values()))
        whose = first.introduction if len(chosen) == 1 else f"Each curve is one forecaster, from “{dataset.title}”."
        apart = (
            " The simulated one is ours, and follows its sliders." if SIMULATED in chosen and len(chosen) > 1 else ""
        )
        set_up(f"{whose}{apart} {GROUPING}")
        name, row = first.subject, assessments[first.subject].telling_row
        if drawing.curve == "isotonic":
            show(_scene(assessments, name, row))
            caption(f"{ISOTONIC_NOTE} {STRIP_NOTE} {what_is_drawn(dataset.table)}")
        else:
            name, row = _show_with_questions(dataset, chosen, assessments, drawing)
            caption(f"{BINNED_NOTE} {STRIP_NOTE} {what_is_drawn(dataset.table)}")
        words_here()
        if absent := [each.name for each in wanted if each.subject not in chosen]:
            caption(f"No forecasts in this group from {listed(absent)}.")
        for each, assessment in assessments.items() if len(assessments) > 1 else ():
            caption(" ".join(calibration_verdict(each, assessment.verdict)))
        rows = pd.concat({each: assessment.curve for each, assessment in assessments.items()}, names=["forecaster"])
        details(METHOD, lambda: rows.reset_index(0), _code(chosen[name], assessments[name], drawing, row))


def _show_with_questions(
    dataset: Dataset, chosen: Mapping[str, Chosen], assessments: Mapping[str, Assessment], drawing: Drawing
) -> tuple[str, int]:
    """One point is ringed, quoted and listed beside the chart. Gives its forecaster and its row."""
    points = {
        f"{chosen[name].name}: {counted(count, 'forecast')} near {forecast:.0%} (bin {row + 1})": (name, row)
        for name, each in assessments.items()
        for row, (forecast, count) in enumerate(zip(each.curve["forecast"], each.curve["count"], strict=True))
    }
    labels = list(points)
    first = labels[next(iter(assessments.values())).telling_row]
    prompt = "Questions behind a dot: tap one, or choose"
    setting = dataset.menu(prompt, "point", labels, first)
    name, row = points[setting.value]
    scene = _scene(assessments, name, row)
    say(scene.finding)
    picture, questions = st.columns(2)
    with picture, picking(setting, {label: _place(assessments[each], at) for label, (each, at) in points.items()}):
        draw(scene.figure, scene.alt)
    with questions:
        setting()
        behind = chosen[name].compute(rows_behind, drawing, row)
        table(curves.forecasts_in_words(behind), "The forecasts behind the ringed dot")
    return name, row


def _has_forecasts(record: TrackRecord) -> bool:
    return not record.rows.empty


def _place(assessment: Assessment, row: int) -> tuple[float, float]:
    point = assessment.curve.iloc[row]
    return float(point["forecast"]), float(point["observed"])


def _drawing_controls() -> Drawing:
    curve = CURVE()
    return Drawing(curve, BINS.default if curve == "isotonic" else BINS(), SEED())


def _group_control(dataset: Dataset) -> str | None:
    forecasts = dataset.table.forecasts
    if "group" not in forecasts or len(groups := forecasts["group"].cat.categories.tolist()) < 2:
        return None
    group = dataset.pick("Group", "group", [ALL_GROUPS, *groups])
    return None if group == ALL_GROUPS else group


def _code(chosen: Chosen, assessment: Assessment, drawing: Drawing, row: int | None = None) -> str:
    question = ", question=record.question" if assessment.verdict.sampled else ""
    seeded = f"p, y, seed={drawing.seed}{question}"
    curve = f"calibration_curve(p, y, {drawing.bins}, {drawing.curve!r}{question})"
    label = assessment.curve.index[assessment.telling_row if row is None else row]
    lines = [
        chosen.code,
        f"curve = fl.{f'isotonic_curve({seeded})' if drawing.curve == 'isotonic' else curve}",
        f"print(curve.forecast[{label}], curve.observed[{label}])  # the ringed point",
        f"print(fl.calibration_test({seeded}).verdict, fl.confidence_factor({seeded}))",
    ]
    if "count" in assessment.curve and assessment.curve["count"][label] < curves.FEW:
        lines.insert(3, f"print(curve['count'][{label}] * curve.observed[{label}], 'of', curve['count'][{label}])")
    return "\n".join(lines)
