"""Would another way of picking the winner find better forecasters?"""

from dataclasses import replace

import pandas as pd

from forecastlab.charts.tournament.ways_out import rules_chart
from forecastlab.tournament.field import Field
from forecastlab.tournament.ways_out import WINNING_RULES, compare_rules
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.limits import load, progress_bar
from forecastlab.ui.tournament.settings import MODEL, SHARED_ERROR, ability_note, code_for, field_controls

MOST_FORECASTS = 150_000
METHOD = f"""{MODEL}
- **Log score**: −ln of the probability given to what happened, with forecasts held within 0.1% and 99.9%.
- **Closest to the crowd**: the least squared distance from the field's mean forecast. It ignores outcomes, so it has
  no luck, but it rewards copying and cannot see an error that everyone shares.
- **Event lotteries** (Witkowski and others): each question gives one point, to contestant $j$ with chance
  $(1 + R_j - \\text{{the others' mean }} R)/n$, where $R$ is 1 − Brier. Most points wins. Honesty is then the best
  strategy, at the price of much more luck.
"""


def tournaments(field: Field) -> int:
    """Every question of every tournament holds a lottery, so long tournaments are played fewer times."""
    return min(2_000, 2_000_000 // field.questions)


@cached
def simulated_rules(field: Field, seed: int) -> pd.DataFrame:
    load(replace(field, shared_error=1), MOST_FORECASTS)
    with progress_bar("Playing the tournaments under each rule…") as progress:
        return compare_rules(field, tournaments=tournaments(field), seed=seed, progress=progress)


def best_rule(medians: pd.DataFrame, shared_error: float) -> str:
    best, second = medians[medians["shared_error"] == shared_error].nsmallest(2, "median_rank").to_dict("records")
    name, rival = (f"“{WINNING_RULES[row['rule']].label}”" for row in (best, second))
    verdict = f"{name} does best" if best["high"] < second["low"] else f"{name} and {rival} are too close to call"
    return f"{verdict}: the typical winner ranks {best['median_rank']}"


def view() -> None:
    main, controls = stage()
    with controls:
        field, seed = field_controls(SHARED_ERROR)
    with main:
        medians = simulated_rules(field, seed)
        most_shared = medians["shared_error"].max()
        headline = f"When contestants err independently, {best_rule(medians, 0)} of {field.contestants:,} in ability."
        meaning = f"When {most_shared:.0%} of error is shared, {best_rule(medians, most_shared)}."
        finding(headline, meaning)
        chart(rules_chart(medians, field.contestants), alt=f"The winner's rank under four rules. {headline} {meaning}")
        note(
            "Simulated, with 95% intervals; lower is better. Shared error is how far contestants err together. The log "
            "score punishes confident misses harder than the Brier score. Closest to the crowd ignores what happened "
            "and rewards staying near the average forecast. Event lotteries raffle a point for each question, with "
            f"more tickets for better forecasts. {ability_note(field)}"
        )
        code = code_for(field, f"compare_rules(field, tournaments={tournaments(field)}, seed={seed})")
        details(METHOD, lambda: medians, code)
