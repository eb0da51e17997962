"""Whether a method's answers for yes and for no add up."""

import numpy as np

from forecastlab.core.aggregation.probes import swap_yes_and_no
from forecastlab.core.wording import percent
from forecastlab.records.findings.aggregates import (
    whether_sides_add_up,
)
from forecastlab.scenes.aggregators.crowd import SOURCE, crowd_controls, crowd_of, example
from forecastlab.scenes.aggregators.crowd_charts import swap_chart
from forecastlab.scenes.aggregators.methods import labelled, method_table
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View

ABOUT_SWAP = """"70% that it rains" is the same view as "30% that it stays dry". So we aggregate each forecast $x$, then
each $1 - x$; a consistent method's two answers add up to 100%. The geometric mean falls short unless everyone agrees.
The densest-part mean fails only when two runs are equally narrow, as it then takes the lower one both times.
aggutils' rule for certainties can break the symmetry too, because it replaces 100% before 0%."""


def scene(given: Given) -> Scene:
    crowd = crowd_of(given)
    sides = swap_yes_and_no(crowd.forecasts, crowd.p, crowd.q)
    shown, off = sides[["yes", "no", "total"]].map("{:.1%}".format).rename(columns=str.capitalize), ~sides["consistent"]
    shown.loc[off, "Total"] = [percent(total, 1) for total in sides["total"][off]]
    code = crowd.code(f"print(fl.swap_yes_and_no(crowd, p={crowd.p}, q={crowd.q}).total.to_dict())")
    return Scene(
        f"{crowd.situation} Now ask them about the opposite: whoever said 70% for yes says 30% for no. Combine each "
        "side, and the two answers should fill the bar exactly.",
        whether_sides_add_up(sides),
        swap_chart(sides),
        crowd.note,
        Details(ABOUT_SWAP, lambda: labelled(sides), code),
        more=lambda: [method_table(shown.assign(Consistent=np.where(off, "**no**", "yes")))],
    )


VIEW = View(
    "Swap yes and no",
    "Does the wording matter?",
    scene,
    crowd_controls({"What about a crowd in two camps?": example("Two camps")}),
    SOURCE,
)
