"""Calibration curves and the verdict, for the simulated forecaster or anyone in the data set."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from forecastlab import calibration, wording
from forecastlab.charts.style import SERIES
from forecastlab.findings.terms import what_is_drawn
from forecastlab.ui.calibration.assessment import (
    BINS,
    CURVE,
    Assessment,
    Drawing,
    assess_named,
    assess_simulated,
    curves_figure,
)
from forecastlab.ui.data import data_control
from forecastlab.ui.dataset import Dataset
from forecastlab.ui.sections import chart, details, more_settings, stage, table
from forecastlab.ui.settings import SEED
from forecastlab.ui.text import finding, note
from forecastlab.ui.whose_forecasts import (
    EVERYONE,
    SIMULATED,
    Simulated,
    choose_several,
    reading_code,
    record_named,
)

ALL_GROUPS = "All groups"
NO_POINT = "Choose a point"
CLICKED = "point_clicked"
BINNED_NOTE = (
    "Each point is a bin of similar forecasts: bigger points hold more, and the lines through them are 95% intervals. "
    "The strip below shows which forecasts were made most. Select a point to list its questions."
)
ISOTONIC_NOTE = (
    "The line is the best-fitting curve that never falls. The grey band, drawn for one forecaster at a time, is where "
    "luck usually puts a calibrated forecaster's line. The strip below shows which forecasts were made most."
)
METHOD = """
**Binned curve.** Each point is a bin's mean forecast against how often those events happened, with a 95% Wilson
interval. **Isotonic curve** (Dimitriadis, Gneiting and Jordan 2021): the band holds 90% of the curves that a calibrated
forecaster would give, point by point, so most calibrated forecasters leave it *somewhere*. It is not the verdict.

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
        if (dataset := data_control(main)) is None:
            return
        names = choose_several(dataset, most=len(SERIES))
        simulated = Simulated.from_controls() if SIMULATED in names else Simulated()
        group = _group_control(dataset) if set(names) - {SIMULATED} else None
        curve = CURVE()
        with more_settings():
            drawing = Drawing(curve, BINS.default if curve == "isotonic" else BINS(), SEED())

    def assess(name: str) -> Assessment | None:
        if name == SIMULATED:
            return assess_simulated(simulated, drawing)
        return dataset.compute(assess_named, name, group, drawing)

    def rows(name: str) -> pd.DataFrame:
        if name == SIMULATED:
            return simulated.record(drawing.seed).rows
        return record_named(dataset.table, name, drawing.seed, group).rows

    assessments = {name: each for name in names if (each := assess(name))}
    with main:
        if absent := [name for name in names if name not in assessments]:
            note(f"No forecasts in this group from {wording.listed(absent)}.")
        if not assessments:
            finding("Choose whose forecasts to draw.")
            return
        _result(dataset, assessments, drawing, rows)
        first = next(iter(assessments))
        source = (
            simulated.code(drawing.seed) if first == SIMULATED else reading_code(dataset, first, drawing.seed, group)
        )
        details(
            METHOD,
            lambda: _all_curves(assessments),
            source + _analysis_code(drawing, first == EVERYONE or (first != SIMULATED and dataset.table.has_options)),
        )


def _group_control(dataset: Dataset) -> str | None:
    forecasts = dataset.table.forecasts
    if "group" not in forecasts or len(groups := forecasts["group"].cat.categories.tolist()) < 2:
        return None
    group = dataset.pick("Group", "group", [ALL_GROUPS, *groups])
    return None if group == ALL_GROUPS else group


def _result(
    dataset: Dataset, assessments: Mapping[str, Assessment], drawing: Drawing, rows: Callable[[str], pd.DataFrame]
) -> None:
    verdicts = " ".join(each.verdict for each in assessments.values())
    explanations = {name: each.explanation for name, each in assessments.items()}
    finding(verdicts, "".join(explanations.values()) if len(assessments) == 1 else "")
    binned = drawing.curve != "isotonic"
    selectable = {"key": "curves", "on_select": _follow_click, "selection_mode": "points"} if binned else {}
    chart(curves_figure(assessments), f"How often things happened against the forecast. {verdicts}", **selectable)
    apart = f"{SIMULATED} follows the sliders, not the data set. " if SIMULATED in assessments else ""
    note(apart + (BINNED_NOTE if binned else ISOTONIC_NOTE))
    if set(assessments) - {SIMULATED} and (drawn := what_is_drawn(dataset.table)):
        note(drawn)
    if len(assessments) > 1:
        for name, explanation in explanations.items():
            note(f"{name}: {explanation}")
    if binned:
        _questions_behind_a_point(dataset, assessments, drawing, rows)


def _questions_behind_a_point(
    dataset: Dataset, assessments: Mapping[str, Assessment], drawing: Drawing, rows: Callable[[str], pd.DataFrame]
) -> None:
    points = {
        f"{name}: {wording.counted(count, 'forecast')} near {forecast:.0%} (bin {row + 1})": (trace, row)
        for trace, (name, each) in enumerate(assessments.items())
        for row, (forecast, count) in enumerate(zip(each.curve["forecast"], each.curve["count"], strict=True))
    }
    clicked = st.session_state.pop(CLICKED, None)
    for label, point in points.items():
        if point == clicked:
            st.session_state[dataset.key("point")] = label
    if (label := dataset.pick("Questions behind a point", "point", [NO_POINT, *points])) != NO_POINT:
        trace, row = points[label]
        behind = rows(list(assessments)[trace])
        in_bin = calibration.bin_numbers(behind["probability"], drawing.bins, drawing.curve) == row
        table(behind[in_bin].sort_values("probability"), "The forecasts in the selected bin")


def _follow_click() -> None:
    for point in st.session_state.curves.selection.points:
        st.session_state[CLICKED] = point["curve_number"], point["point_index"]


def _all_curves(assessments: Mapping[str, Assessment]) -> pd.DataFrame:
    return pd.concat({name: each.curve for name, each in assessments.items()}, names=["forecaster"]).reset_index(0)


def _analysis_code(drawing: Drawing, pooled: bool) -> str:
    question = ", question=rows.question" if pooled else ""
    seeded = f"p, y, seed={drawing.seed}{question}"
    curve = f"calibration_curve(p, y, {drawing.bins}, {drawing.curve!r}{question})"
    curve = f"isotonic_curve({seeded})" if drawing.curve == "isotonic" else curve
    return f"\nprint(fl.{curve})\nprint(fl.calibration_test({seeded}))\nprint(fl.confidence_factor({seeded}))"
