"""Calibration curves and the verdict, for the simulated forecaster or anyone in the data set."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from forecastlab import calibration, wording
from forecastlab.charts.style import SERIES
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
from forecastlab.ui.whose_forecasts import EVERYONE, SIMULATED, Simulated, menu, reading_code, rows_named

ALL_GROUPS = "All groups"
BINNED_NOTE = (
    "Each point is a bin of similar forecasts: bigger points hold more, and the lines through them are 95% intervals. "
    "The bars below show which forecasts were made most. Select a point to list its questions."
)
ISOTONIC_NOTE = (
    "The line is the best-fitting curve that never falls. The grey band, drawn for one forecaster at a time, is where "
    "luck usually puts a calibrated forecaster's line. The bars below show which forecasts were made most."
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
    dataset = data_control()
    if dataset is None:
        return
    main, controls = stage()
    with controls:
        options, first = menu(dataset, pooled=True)
        names = dataset.pick_several("Whose forecasts?", "who", options, [first], most=len(SERIES))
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
        return simulated.rows(drawing.seed) if name == SIMULATED else rows_named(dataset.table, name, group)

    assessments = {name: each for name in names if (each := assess(name))}
    with main:
        if absent := [name for name in names if name not in assessments]:
            note(f"No forecasts in this group from {wording.listed(absent)}.")
        if not assessments:
            finding("Choose whose forecasts to draw.")
            return
        _result(assessments, drawing, rows)
        first = next(iter(assessments))
        source = simulated.code(drawing.seed) if first == SIMULATED else reading_code(first, group)
        details(METHOD, lambda: _all_curves(assessments), source + _analysis_code(drawing, first == EVERYONE))


def _group_control(dataset: Dataset) -> str | None:
    forecasts = dataset.table.forecasts
    if "group" not in forecasts or len(groups := forecasts["group"].cat.categories.tolist()) < 2:
        return None
    group = dataset.pick("Group", "group", [ALL_GROUPS, *groups])
    return None if group == ALL_GROUPS else group


def _result(assessments: Mapping[str, Assessment], drawing: Drawing, rows: Callable[[str], pd.DataFrame]) -> None:
    verdicts = " ".join(each.verdict for each in assessments.values())
    if len(assessments) == 1:
        finding(verdicts, next(iter(assessments.values())).explanation)
    else:
        finding(verdicts)
        for name, each in assessments.items():
            note(f"{name}: {each.explanation}")
    figure, alt = curves_figure(assessments), f"How often things happened against the forecast. {verdicts}"
    if drawing.curve == "isotonic":
        chart(figure, alt)
        note(ISOTONIC_NOTE)
        return

    points = {
        (trace, row): f"{name}: {wording.counted(count, 'forecast')} near {forecast:.0%} (bin {row + 1})"
        for trace, (name, each) in enumerate(assessments.items())
        for row, (forecast, count) in enumerate(zip(each.curve["forecast"], each.curve["count"], strict=True))
    }

    chart(figure, alt, key="curves", on_select=_follow_click, selection_mode="points")
    note(BINNED_NOTE)
    if st.session_state.get("point") not in points:  # a bar was clicked, or the bins have changed
        st.session_state.point = None
    if point := st.selectbox("Questions behind a point", points, None, points.__getitem__, key="point"):
        behind = rows(list(assessments)[point[0]])
        in_bin = calibration.bin_numbers(behind["probability"], drawing.bins, drawing.curve) == point[1]
        table(behind[in_bin].sort_values("probability"), "The forecasts in the selected bin")


def _follow_click() -> None:
    clicked = [(point["curve_number"], point["point_index"]) for point in st.session_state.curves.selection.points]
    st.session_state.point = clicked[0] if clicked else None


def _all_curves(assessments: Mapping[str, Assessment]) -> pd.DataFrame:
    return pd.concat({name: each.curve for name, each in assessments.items()}, names=["forecaster"]).reset_index(0)


def _analysis_code(drawing: Drawing, pooled: bool) -> str:
    question = ", question=rows.question" if pooled else ""
    seeded = f"p, y, seed={drawing.seed}{question}"
    curve = f"calibration_curve(p, y, {drawing.bins}, {drawing.curve!r}{question})"
    curve = f"isotonic_curve({seeded})" if drawing.curve == "isotonic" else curve
    return f"\nprint(fl.{curve})\nprint(fl.calibration_test({seeded}))\nprint(fl.confidence_factor({seeded}))"
