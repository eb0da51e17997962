"""One crowd, every aggregate, and the working of the method singled out."""

import numpy as np
import pandas as pd

from forecastlab.aggregation.methods import AGGREGATORS, aggregate, neyman_factor
from forecastlab.aggregation.probes import compare_certainty_rules, show_working
from forecastlab.charts.aggregation import crowd_chart, factor_chart
from forecastlab.ui.aggregators import data_set
from forecastlab.ui.aggregators.controls import Crowd, crowd_view
from forecastlab.ui.aggregators.words import GLOSSARY, LABELS, chance, labelled, show_table
from forecastlab.ui.sections import chart, details
from forecastlab.ui.settings import Choice
from forecastlab.ui.text import finding, note
from forecastlab.wording import counted, listed

MOST_NAMED = 4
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
(Hickman and Jacobs), which credits Powell and others (2022) and Neyman and Roughgarden (2021).
One crowd cannot show which method is best: that takes many questions and their outcomes."""


def view() -> None:
    data_set.shortcut()
    crowd_view(_show, METHOD, AXIS)


def _show(crowd: Crowd, method: str, axis: str) -> None:
    aggregates = aggregate(crowd.forecasts, crowd.p, crowd.q)
    working = show_working(crowd.forecasts, method, crowd.p, crowd.q)
    finding(headline(aggregates), _working_in_words(method, working, aggregates))
    values = listed([f"{LABELS[name]} {chance(value)}" for name, value in aggregates.items()], most=len(aggregates))
    chart(crowd_chart(working, aggregates, method, axis == "log_odds"), alt=f"The crowd and its aggregates: {values}.")
    note(f"{crowd.note} The members are above the line; each diamond is one method's aggregate, or combined forecast.")
    if method == "neyman":
        _show_factor(len(working))
    if np.isin(crowd.forecasts, (0, 1)).any():
        _show_certainties(crowd)
    settings = f"p={crowd.p}, q={crowd.q}"
    code = crowd.code(f"fl.aggregate(crowd, {settings})", f'fl.show_working(crowd, "{method}", {settings})')
    details(ABOUT, lambda: labelled(pd.DataFrame({"aggregate": aggregates})), code)


def headline(aggregates: dict[str, float]) -> str:
    low, high = chance(min(aggregates.values())), chance(max(aggregates.values()))
    if low == high:
        return f"Every method says {low}."
    return f"The same crowd says anything from {low} to {high}, depending on how you combine it."


def _working_in_words(method: str, working: pd.DataFrame, aggregates: dict[str, float]) -> str:
    forecasts, used, kept = (working[column].to_numpy() for column in ("forecast", "used", "kept"))
    steps = [f"{LABELS[method]}: {chance(aggregates[method])}.", AGGREGATORS[method].summary]
    if not kept.all():
        dropped, run = forecasts[~kept], forecasts[kept]
        named = f" ({listed([chance(each) for each in dropped])})" if len(dropped) <= MOST_NAMED else ""
        span = f"{len(run):,} from {chance(run[0])} to {chance(run[-1])}" if len(run) > 1 else chance(run[0])
        steps.append(f"Here it drops {counted(len(dropped), 'forecast')}{named} and keeps {span}.")
    elif AGGREGATORS[method].setting == "p":
        steps.append("Here it drops nothing.")
    for certainty in (0, 1):
        stand_ins = used[(forecasts == certainty) & (used != forecasts)]
        if stand_ins.size:
            steps.append(
                f"It counts {counted(stand_ins.size, 'forecast')} of {certainty:.0%} as {chance(stand_ins[0])}."
            )
    if method == "neyman":
        steps.append(
            f"With {counted(len(forecasts), 'member')} it multiplies the log odds (a scale on which 50% is zero) by "
            f"{neyman_factor(len(forecasts)):.2f}, starting from {chance(aggregates['geo_mean_of_odds'])}."
        )
    return " ".join(steps)


def _show_factor(size: int) -> None:
    sizes = np.unique(np.geomspace(1, max(size, 1000), 60).round())
    factors = np.array([neyman_factor(each) for each in sizes])
    alt = f"The factor rises from 1 for one forecaster towards 1.73. For this crowd it is {neyman_factor(size):.2f}."
    chart(factor_chart(sizes, factors, size, neyman_factor(size)), alt=alt)
    note(
        "More members are likely to hold more evidence between them, so the push grows, towards a limit of about 1.73."
    )


def _show_certainties(crowd: Crowd) -> None:
    rules = compare_certainty_rules(crowd.forecasts, crowd.quantile)
    ours, theirs = (chance(value) for value in rules.T["geo_mean_of_odds"])
    finding(
        f"Someone is certain, and there are two rules for that. The geometric mean of odds is {ours} by "
        + ("both." if ours == theirs else f"ours, but {theirs} by aggutils'."),
        "Methods that multiply cannot use 0% or 100%. We take the member at their word, as 0.1% or 99.9%, so one "
        "certain voice can outweigh several doubters. The R package aggutils borrows a value from the rest of the "
        "crowd instead, so a certain majority can be overruled by one dissenter. With no uncertain member to borrow "
        "from, our rule applies.",
    )
    show_table(rules.map(chance).set_axis(["Our rule", f"aggutils' rule (q = {crowd.quantile:.0%})"], axis=1))
