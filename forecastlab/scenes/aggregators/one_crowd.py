"""One crowd, every aggregate, and the working of the method singled out."""

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.methods import aggregate, neyman_factor
from forecastlab.core.aggregation.probes import compare_certainty_rules, show_working
from forecastlab.core.checks import Floats
from forecastlab.records.findings.aggregates import (
    LABELS,
    chance,
    how_methods_differ,
    what_certainty_does,
)
from forecastlab.scenes.aggregators.crowd import QUANTILE, SOURCE, crowd_controls, crowd_of, example
from forecastlab.scenes.aggregators.crowd_charts import crowd_chart, factor_chart
from forecastlab.scenes.aggregators.methods import GLOSSARY, labelled, method_table
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Part, Picture, Scene, View
from forecastlab.scenes.settings import Choice

METHOD = Choice("method", "Show the working of", "trimmed_mean", None, LABELS, "menu")
AXIS = Choice(
    "axis",
    "Axis",
    "probability",
    "Log odds stretch the ends: the step from 90% to 99% is about as long as the step from 50% to 90%.",
    {"probability": "Probability", "log_odds": "Log odds"},
)

ABOUT = rf"""{GLOSSARY}

With $n$ forecasts and the share $p$, the trimmed mean drops round($pn$) from each end, the densest-part mean keeps
$n - \lfloor pn \rfloor$, and the softened mean keeps $\lfloor n(1-p) \rfloor$. The log odds of a forecast $x$ are
$\ln(x/(1-x))$; Neyman multiplies their mean by $n(\sqrt{{3n^2-3n+1}}-2)/(n^2-n-1)$.

The six methods after the median follow the R package [aggutils](https://github.com/forecastingresearch/aggutils)
(Hickman and Jacobs), which credits Powell and others (2022) and Neyman and Roughgarden (2022).
One crowd cannot show which method is best: that takes many questions and their outcomes."""


def scene(given: Given) -> Scene:
    crowd, method = crowd_of(given), given[METHOD]
    forecasts = np.array(crowd.forecasts)
    aggregates, working = aggregate(forecasts, crowd.p, crowd.q), show_working(forecasts, method, crowd.p, crowd.q)
    settings = f"p={crowd.p}, q={crowd.q}"
    code = crowd.code(
        f'working = fl.show_working(crowd, "{method}", {settings})', f"print(fl.aggregate(crowd, {settings}))"
    )
    return Scene(
        f"{crowd.situation} Each diamond is one way to combine their forecasts into a single number.",
        how_methods_differ(aggregates, method, working),
        crowd_chart(working, aggregates, method, given[AXIS] == "log_odds"),
        crowd.note,
        Details(ABOUT, lambda: labelled(pd.DataFrame({"aggregate": aggregates})), code),
        more=lambda: [
            *(_factor(len(working)) if method == "neyman" else ()),
            *_certainties(forecasts, given[QUANTILE]),
        ],
    )


def _factor(size: int) -> list[Part]:
    sizes = np.unique(np.geomspace(1, max(size, 1000), 60).round())
    factors = np.array([neyman_factor(each) for each in sizes])
    alt = f"The factor rises from 1 for one forecaster towards 1.73. For this crowd it is {neyman_factor(size):.2f}."
    return [
        Picture(factor_chart(sizes, factors, size, neyman_factor(size)), alt),
        "More members are likely to hold more evidence between them, so the push grows, towards a limit of about 1.73.",
    ]


def _certainties(forecasts: Floats, quantile: float) -> list[Part]:
    if not np.isin(forecasts, (0, 1)).any():
        return []
    rules, names = compare_certainty_rules(forecasts, quantile), ["Our rule", f"aggutils' rule (q = {quantile:.0%})"]
    return [what_certainty_does(rules), method_table(rules.map(chance).set_axis(names, axis=1))]


VIEW = View(
    "One crowd",
    "What does one crowd say?",
    scene,
    crowd_controls({"What if someone is certain?": example("One certain")}, METHOD, folded=[AXIS]),
    SOURCE,
)
