"""Does exaggerating help the best forecaster win?"""

import pandas as pd

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.ways_out import exaggeration
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.ways_out_charts import exaggeration_charts
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, draw, set_up, show
from forecastlab.ui.sections import details, stage
from forecastlab.ui.tournament.limits import load, progress_bar
from forecastlab.ui.tournament.settings import CONTESTANTS, MODEL, MORE_QUESTIONS, code_for, contest, field_controls

MOST_FORECASTS = 500_000
METHOD = f"""{MODEL}
The most accurate contestant multiplies their log odds, $\\ln(p/(1-p))$, by the factor, and everyone else stays honest.
Every factor is tried on the same 20,000 tournaments. A proper score makes honesty best for the *expected score*; it
promises nothing about the chance of *finishing first*.
"""


@cached
def simulated_exaggeration(field: Field, seed: int) -> pd.DataFrame:
    load(field, MOST_FORECASTS)
    with progress_bar("Playing the tournaments…") as progress:
        return exaggeration(field, seed=seed, progress=progress)


def view() -> None:
    main, controls = stage()
    with controls:
        field, seed = field_controls({"What if there were only 10 contestants?": {CONTESTANTS: 10}, **MORE_QUESTIONS})
    with main:
        results = simulated_exaggeration(field, seed)
        gain, cost = exaggeration_charts(results)
        set_up(
            f"{contest(field)}. {'One of them' if field.is_level else 'The most accurate'} wants first place, and "
            "tries pushing every forecast toward 0% or 100%: at 2×, a belief of 75% is reported as 90%."
        )
        show(Scene(paradox.whether_exaggerating_pays(results), gain))
        draw(cost, "Their average total score against exaggeration")
        caption("Simulated, with 95% intervals. Everyone else stays honest. The second chart is the price.")
        code = code_for(
            field,
            f"results = fl.tournament.exaggeration(field, seed={seed})",
            "best = results[1:].win_share.idxmax()",
            "print(results.win_share[0], results.win_share[best], results.factor[best])",
        )
        details(METHOD, lambda: results, code)
