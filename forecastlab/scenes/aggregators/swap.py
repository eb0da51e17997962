"""Whether a method's answers for yes and for no add up."""

import numpy as np
import pandas as pd

from forecastlab.core.aggregation.methods import AGGREGATORS
from forecastlab.core.aggregation.probes import swap_yes_and_no
from forecastlab.core.wording import listed, percent
from forecastlab.records.findings import Finding
from forecastlab.records.findings.aggregates import named
from forecastlab.scenes import style
from forecastlab.scenes.aggregators.crowd import SOURCE, crowd_controls, crowd_of, example
from forecastlab.scenes.aggregators.methods import chance, labelled, method_table
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.style import CROWD, GAP, NEUTRAL, Figure, Spec

ABOUT_SWAP = """"70% that it rains" is the same view as "30% that it stays dry". So we aggregate each forecast $x$, then
each $1 - x$; a consistent method's two answers add up to 100%. The geometric mean falls short unless everyone agrees.
The densest-part mean fails only when two runs are equally narrow, as it then takes the lower one both times.
aggutils' rule for certainties can break the symmetry too, because it replaces 100% before 0%."""


def scene(given: Given) -> Scene:
    crowd = crowd_of(given)
    sides = swap_yes_and_no(crowd.forecasts, crowd.trim, crowd.quantile)
    shown, off = sides[["yes", "no", "total"]].map("{:.1%}".format).rename(columns=str.capitalize), ~sides["consistent"]
    shown.loc[off, "Total"] = [percent(total, 1) for total in sides["total"][off]]
    code = crowd.code(f"print(fl.swap_yes_and_no(crowd, p={crowd.trim}, q={crowd.quantile}).total.to_dict())")
    return Scene(
        f"{crowd.situation} Now ask them about the opposite: whoever said 70% for yes says 30% for no. Combine each "
        "side, and the two answers should fill the bar exactly.",
        whether_sides_add_up(sides),
        swap_chart(sides),
        crowd.note,
        Details(ABOUT_SWAP, lambda: labelled(sides), code),
        more=lambda: [method_table(shown.assign(Consistent=np.where(off, "**no**", "yes")))],
    )


def whether_sides_add_up(sides: pd.DataFrame) -> Finding:
    off = sides.loc[~sides["consistent"], "total"]
    if not len(off):
        return Finding("For this crowd, every method's yes and no add up to 100%.", "So every pair of bars meets.")
    totals = listed([f"{chance(total)} for {named(str(name))}" for name, total in off.items()])
    return Finding(
        f"Yes and no should add up to 100%, but come to {totals}.",
        "With such a method, the crowd's view depends on which way round the question was asked.",
    )


def swap_chart(sides: pd.DataFrame) -> Figure:
    """Yes from the left and no from the right: the two meet exactly when the method is consistent."""
    names = [AGGREGATORS[name].label for name in sides.index]
    yes, no = sides["yes"].to_numpy(), sides["no"].to_numpy()
    shared: Spec = {"orientation": "h", "hoverinfo": "text", "textposition": "none"}
    traces = [
        style.bars(yes, names, "Asked as yes", CROWD, text=[f"Yes: {percent(each, 1)}" for each in yes], **shared),
        style.bars(
            no,
            names,
            "Asked as no",
            style.faded(NEUTRAL, 0.55),
            base=1 - no,
            text=[f"No: {percent(each, 1)}" for each in no],
            **shared,
        ),
    ]
    off = ~sides["consistent"].to_numpy()
    if off.any():
        gap = style.bars((1 - no - yes)[off], np.array(names)[off].tolist(), "Mismatch", GAP, base=yes[off], **shared)
        gap["marker"]["pattern"] = {"shape": "/"}
        traces.append(gap)
    y_axis = style.axis("", type="category", autorange="reversed")
    return style.figure(
        traces,
        style.axis("Chance of yes", **style.PROBABILITY_AXIS),
        y_axis,
        barmode="overlay",
        bargap=0.35,
        height=style.HEIGHT,
    )


VIEW = View(
    "Swap yes and no",
    "Does the wording matter?",
    scene,
    crowd_controls({"What about a crowd in two camps?": example("Two camps")}),
    SOURCE,
)
