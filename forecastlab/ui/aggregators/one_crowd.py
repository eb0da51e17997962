"""One crowd, every aggregate, and the working of the method singled out."""

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.methods import aggregate, neyman_factor
from forecastlab.core.aggregation.probes import compare_certainty_rules, show_working
from forecastlab.records.findings.aggregates import (
    LABELS,
    chance,
    how_methods_differ,
    what_certainty_does,
)
from forecastlab.scenes.aggregators.crowd_charts import crowd_chart, factor_chart
from forecastlab.ui.aggregators.controls import Crowd, crowd_view, example
from forecastlab.ui.aggregators.words import GLOSSARY, labelled, show_table
from forecastlab.ui.frame import Scene, caption, draw, say, set_up, show, words_here
from forecastlab.ui.sections import details
from forecastlab.ui.settings import Choice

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


def view() -> None:
    crowd_view(_show, {"What if someone is certain?": example("One certain")}, METHOD, folded=[AXIS])


def _show(crowd: Crowd, method: str, axis: str) -> None:
    forecasts = np.array(crowd.forecasts)
    aggregates, working = aggregate(forecasts, crowd.p, crowd.q), show_working(forecasts, method, crowd.p, crowd.q)
    set_up(f"{crowd.situation} Each diamond is one way to combine their forecasts into a single number.")
    figure = crowd_chart(working, aggregates, method, axis == "log_odds")
    show(Scene(how_methods_differ(aggregates, method, working), figure))
    words_here()
    caption(crowd.note)
    if method == "neyman":
        _show_factor(len(working))
    if np.isin(forecasts, (0, 1)).any():
        rules = compare_certainty_rules(forecasts, crowd.quantile)
        say(what_certainty_does(rules))
        show_table(rules.map(chance).set_axis(["Our rule", f"aggutils' rule (q = {crowd.quantile:.0%})"], axis=1))
    settings = f"p={crowd.p}, q={crowd.q}"
    code = crowd.code(
        f'working = fl.show_working(crowd, "{method}", {settings})', f"print(fl.aggregate(crowd, {settings}))"
    )
    details(ABOUT, lambda: labelled(pd.DataFrame({"aggregate": aggregates})), code)


def _show_factor(size: int) -> None:
    sizes = np.unique(np.geomspace(1, max(size, 1000), 60).round())
    factors = np.array([neyman_factor(each) for each in sizes])
    alt = f"The factor rises from 1 for one forecaster towards 1.73. For this crowd it is {neyman_factor(size):.2f}."
    draw(factor_chart(sizes, factors, size, neyman_factor(size)), alt=alt)
    caption(
        "More members are likely to hold more evidence between them, so the push grows, towards a limit of about 1.73."
    )
