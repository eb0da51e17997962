"""A score split into miscalibration, discrimination and uncertainty, for one forecaster and for all."""

import pandas as pd

from forecastlab.core.scores import RULES
from forecastlab.records.analysis.assessment import Split
from forecastlab.records.analysis.track_records import score_parts
from forecastlab.records.findings.terms import what_is_drawn
from forecastlab.scenes.calibration import words as curves
from forecastlab.scenes.calibration.charts import parts_chart, split_chart
from forecastlab.scenes.forecaster import CONFIDENCE
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Heading, Part, Picture, Scene, View
from forecastlab.scenes.settings import RULE
from forecastlab.scenes.whose import FORECASTERS, MOST_PLOTTED, Chosen, one_forecaster, plotted_forecasters

METHOD = """
The forecasts are recalibrated by isotonic regression: each is replaced by how often things happened at that level.
With $S$ the mean score, $S_c$ that of the recalibrated forecasts and $S_r$ that of always giving the base rate,

$$S = \\underbrace{(S - S_c)}_{\\text{miscalibration}} - \\underbrace{(S_r - S_c)}_{\\text{discrimination}}
+ \\underbrace{S_r}_{\\text{uncertainty}}$$

This is the CORP decomposition of Dimitriadis, Gneiting and Jordan (2021). The fit uses hindsight, so on few forecasts
both miscalibration and discrimination come out too large. Forecasters who answered different questions faced different
uncertainty, so compare their points with care.
"""


def scene(given: Given) -> Scene:
    chosen, rule = Chosen.of(given), given[RULE]
    split = chosen.compute(Split.of, rule)
    everyone = pd.DataFrame([split.parts])
    more: list[Part] = []
    if dataset := chosen.dataset:
        everyone, left_out = plotted_forecasters(dataset, dataset.compute(score_parts, rule, MOST_PLOTTED, chosen.seed))
        more = [
            Heading("Everyone in the data set"),
            Picture(
                parts_chart(everyone, chosen.name), "Each forecaster's miscalibration against their discrimination"
            ),
            f"Above the dashed line, a forecaster beats always giving the base rate. {what_is_drawn(dataset.table)} "
            f"{left_out}",
        ]
    return Scene(
        f"{chosen.introduction} A score has three parts: how hard the questions were, what the forecaster knew, and "
        "what was thrown away by giving the wrong numbers.",
        curves.lost_to_miscalibration(chosen.name, split, rule),
        split_chart(split.parts, RULES[rule].label),
        details=Details(METHOD, lambda: everyone, f"{chosen.code}\nprint(*fl.decompose(p, y, {rule!r}))"),
        more=lambda: more,
    )


VIEW = View(
    "Inside the score",
    "What is a score made of?",
    scene,
    one_forecaster({"What if they are wildly overconfident?": {CONFIDENCE: 2.5}}),
    FORECASTERS,
)
