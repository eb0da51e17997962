"""Would another way of picking the winner find better forecasters?"""

from dataclasses import replace

import pandas as pd

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.ways_out import compare_rules
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.ways_out_charts import rules_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, set_up, show
from forecastlab.ui.sections import details, stage
from forecastlab.ui.tournament.limits import load, progress_bar
from forecastlab.ui.tournament.settings import (
    MODEL,
    NOBODY_PERFECT,
    SHARED_ERROR,
    abilities,
    code_for,
    contest,
    field_controls,
)

MOST_FORECASTS = 150_000
METHOD = f"""{MODEL}
- **Log score**: −ln of the probability given to what happened, with forecasts held within 0.1% and 99.9%.
- **Closest to the crowd**: the least squared distance from the field's mean forecast. It ignores outcomes, so it has
  no luck, but it rewards copying and cannot see an error that everyone shares.
- **Event lotteries** (Witkowski and others): each question gives one point, to contestant $j$ with chance
  $(1 + R_j - \\text{{the others' mean }} R)/n$, where $R$ is 1 − Brier. Most points wins. Honesty is then the best
  strategy, at the price of much more luck.
- **Estimate of real skill**: the second opinion of the Your forecasts page. It leans on the crowd, but gives way where
  the outcomes show that someone knows better. It is slow, so it plays a fortieth as many tournaments.
"""


def tournaments(field: Field) -> int:
    """Lotteries and estimates are slow, so large tournaments are played fewer times."""
    return min(2_000, 2_000_000 // field.questions, 100_000_000 // (field.contestants * field.questions))


@cached
def simulated_rules(field: Field, seed: int) -> pd.DataFrame:
    load(replace(field, shared_error=1), MOST_FORECASTS)
    with progress_bar("Playing the tournaments under each rule…") as progress:
        return compare_rules(field, tournaments=tournaments(field), seed=seed, progress=progress)


def view() -> None:
    main, controls = stage()
    with controls:
        field, seed = field_controls(NOBODY_PERFECT, SHARED_ERROR)
    with main:
        medians = simulated_rules(field, seed)
        set_up(
            f"{contest(field)}, and the organiser tries five ways to pick the winner. One ignores what happened, and "
            "rewards whoever stayed closest to the crowd's average. Which finds a really good forecaster?"
        )
        show(Scene(paradox.best_rules(medians, field), rules_chart(medians, field.contestants)))
        caption(f"Simulated, with 95% intervals. Rank 1 is the most accurate: {abilities(field)}.")
        code = code_for(
            field,
            f"rules = fl.tournament.compare_rules(field, tournaments={tournaments(field)}, seed={seed})",
            'print(rules.groupby("shared_error").median_rank.min().to_numpy()[[0, -1]])',
        )
        details(METHOD, lambda: medians, code)
