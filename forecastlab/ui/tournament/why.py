"""Why the paradox happens: error costs little at first, and buys a lot of spread."""

import pandas as pd

from forecastlab.core.tournament.exact import prospects
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.paradox_charts import prospects_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, set_up, show
from forecastlab.ui.sections import details, stage
from forecastlab.ui.settings import SEED
from forecastlab.ui.tournament.settings import (
    MODEL,
    MORE_QUESTIONS,
    NOBODY_PERFECT,
    SHARED_ERROR,
    abilities,
    code_for,
    contest,
    field_controls,
)

METHOD = f"""{MODEL}
**Why.** Over $m$ questions an error of $\\sigma$ costs $m\\sigma^2$ on average, but moves the score by about
$0.82\\,\\sigma\\sqrt{{m}}$ either way, compared with a perfect forecaster's on the same outcomes. For small errors the
second is the larger. The curves are calculated, with the cut-off, rather than simulated.

Shared error leaves each contestant's own range unchanged. It changes how many separate chances at luck the field has.
"""

prospects_of = cached(prospects)


def view() -> None:
    main, controls = stage()
    with controls:
        field, _ = field_controls(MORE_QUESTIONS | NOBODY_PERFECT, SHARED_ERROR, SEED)
    with main:
        outlook = prospects_of(field)
        set_up(
            f"{contest(field)}: {abilities(field)}. An error is also a gamble. Say 75% when the true chance is 65%, "
            "and whenever the event happens you beat the person who was right."
        )
        show(Scene(paradox.lucky_days(outlook, field), prospects_chart(outlook)))
        caption("Exact. The lead is in total Brier score. A lucky day comes about one tournament in 40.")
        code = code_for(field, "outlook = fl.tournament.prospects(field)", "print(outlook.threats)")
        lucky = "\nprint(outlook.luckiest + 1, outlook.behind[outlook.luckiest])" if outlook.luckiest else ""
        details(METHOD, lambda: pd.DataFrame(vars(outlook)), code + lucky)
