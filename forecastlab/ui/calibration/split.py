"""A score split into miscalibration, discrimination and uncertainty, for one forecaster and for all."""

import math

import streamlit as st

from forecastlab import wording
from forecastlab.analysis.track_records import TrackRecord, score_parts
from forecastlab.calibration import decompose
from forecastlab.calibration.decomposition import Decomposition
from forecastlab.calibration.verdict import ENOUGH_FORECASTS
from forecastlab.charts.calibration import parts_chart, split_chart
from forecastlab.findings.terms import what_is_drawn
from forecastlab.findings.track_record import certain_misses
from forecastlab.scores import RULES
from forecastlab.ui.sections import chart, details
from forecastlab.ui.text import finding, note
from forecastlab.ui.whose_forecasts import MOST_PLOTTED, Chosen, one_forecaster_view, plotted_forecasters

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
    one_forecaster_view(_show)


def _show(chosen: Chosen, rule: str) -> None:
    label = RULES[rule].label
    parts, misses, forecasts = chosen.compute(_split, rule)
    finding(*_sentences(chosen.name, parts, label, misses, forecasts))
    chart(split_chart(parts, label), f"{chosen.name}'s {label} score of {wording.score(parts.score)}, in its parts")
    st.subheader("Everyone in the data set", anchor=False)
    everyone = plotted_forecasters(chosen.dataset, chosen.dataset.compute(score_parts, rule, MOST_PLOTTED, chosen.seed))
    chart(parts_chart(everyone, chosen.name), f"Miscalibration against discrimination for {len(everyone)} people")
    drawn = what_is_drawn(chosen.dataset.table)
    note(f"Above the dashed line, a forecaster beats always giving the base rate: the share that came true. {drawn}")
    details(METHOD, lambda: everyone, f"{chosen.code}\nprint(fl.decompose(p, y, {rule!r}))")


def _split(record: TrackRecord, rule: str) -> tuple[Decomposition, str, int]:
    return decompose(record.p, record.y, rule), certain_misses(record.wrong_certainties), len(record.rows)


def _sentences(name: str, parts: Decomposition, label: str, misses: str, forecasts: int) -> tuple[str, str]:
    score, miscalibration, discrimination, uncertainty = map(wording.score, parts)
    terms = (
        f"Knowing only how often the answer is yes would score {uncertainty}: the questions' uncertainty. "
        f"Telling yeses from noes (discrimination) takes off {discrimination}."
    )
    caveat = f"Some of that is luck, even over {wording.counted(forecasts, 'forecast')}."
    if forecasts < ENOUGH_FORECASTS:
        caveat = f"With only {wording.counted(forecasts, 'forecast')}, all of that could be luck."
    if math.isinf(parts.score):
        return f"{name} has an infinite {label} score. {misses}", terms
    return (
        f"{name} has a {label} score of {score}, of which {miscalibration} is lost to miscalibration.",
        f"{terms} Probabilities that do not match how often things happened add {miscalibration}. {caveat}",
    )
