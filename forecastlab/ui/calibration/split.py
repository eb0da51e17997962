"""A score split into miscalibration, discrimination and uncertainty, for one forecaster and for all."""

import pandas as pd
import streamlit as st

from forecastlab.core.scores import RULES
from forecastlab.records.analysis.assessment import Split
from forecastlab.records.analysis.track_records import score_parts
from forecastlab.records.findings.terms import what_is_drawn
from forecastlab.scenes.calibration import words as curves
from forecastlab.scenes.calibration.charts import parts_chart, split_chart
from forecastlab.ui.forecaster_settings import CONFIDENCE
from forecastlab.ui.frame import Scene, caption, draw, set_up, show
from forecastlab.ui.sections import details
from forecastlab.ui.whose_forecasts import (
    MOST_PLOTTED,
    Chosen,
    one_forecaster_view,
    plotted_forecasters,
)

METHOD = """
The forecasts are recalibrated by isotonic regression: each is replaced by how often things happened at that level.
With $S$ the mean score, $S_c$ that of the recalibrated forecasts and $S_r$ that of always giving the base rate,

$$S = \\underbrace{(S - S_c)}_{\\text{miscalibration}} - \\underbrace{(S_r - S_c)}_{\\text{discrimination}}
+ \\underbrace{S_r}_{\\text{uncertainty}}$$

This is the CORP decomposition of Dimitriadis, Gneiting and Jordan (2021). The fit uses hindsight, so on few forecasts
both miscalibration and discrimination come out too large. Forecasters who answered different questions faced different
uncertainty, so compare their points with care.
"""


def view() -> None:
    one_forecaster_view(_show, {"What if they are wildly overconfident?": {CONFIDENCE: 2.5}})


def _show(chosen: Chosen, rule: str) -> None:
    split = chosen.compute(Split.of, rule)
    set_up(
        f"{chosen.introduction} A score has three parts: how hard the questions were, what the forecaster knew, and "
        "what was thrown away by giving the wrong numbers."
    )
    show(Scene(curves.lost_to_miscalibration(chosen.name, split, rule), split_chart(split.parts, RULES[rule].label)))
    everyone = pd.DataFrame([split.parts])
    if dataset := chosen.dataset:
        st.subheader("Everyone in the data set", anchor=False)
        everyone, left_out = plotted_forecasters(dataset, dataset.compute(score_parts, rule, MOST_PLOTTED, chosen.seed))
        draw(parts_chart(everyone, chosen.name), "Each forecaster's miscalibration against their discrimination")
        caption(
            f"Above the dashed line, a forecaster beats always giving the base rate. {what_is_drawn(dataset.table)} "
            f"{left_out}"
        )
    details(METHOD, lambda: everyone, f"{chosen.code}\nprint(*fl.decompose(p, y, {rule!r}))")
