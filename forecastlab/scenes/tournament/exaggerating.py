"""Does exaggerating help the best forecaster win?"""

import pandas as pd

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.ways_out import exaggeration
from forecastlab.core.wording import percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Fold, Part, Picture
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.style import WINNER, Figure
from forecastlab.scenes.tournament.field import (
    field_of,
    within,
)
from forecastlab.scenes.tournament.marks import estimates
from forecastlab.scenes.work import cached, slow

TITLE = "Exaggerating"
MOST_FORECASTS = 500_000
METHOD = """
**Exaggerating** tries every factor on the same 20,000 tournaments, with `fl.tournament.exaggeration(field)`. A proper
score makes honesty best for the *expected score*; it promises nothing about the chance of *finishing first*.
"""


@cached
def simulated_exaggeration(field: Field, seed: int) -> pd.DataFrame:
    with slow("Playing the tournaments…") as progress:
        return exaggeration(field, seed=seed, progress=progress)


def fold(given: Given) -> Fold:
    def parts() -> list[Part]:
        field, fewer = within(field_of(given), MOST_FORECASTS)
        results = simulated_exaggeration(field, given[SEED])
        said, who = whether_exaggerating_pays(results), "one" if field.is_level else "the most accurate"
        caption = f"Simulated, with 95% intervals: {who} of the rivals exaggerates, and the rest stay honest.{fewer}"
        return [said, Picture(wins_chart(results), said.headline), caption]

    return Fold(parts, "Does exaggerating pay in the long run?", TITLE)


def whether_exaggerating_pays(results: pd.DataFrame) -> Finding:
    honest, *bolder = results.to_dict("records")
    best = max(bolder, key=lambda row: row["win_share"])
    before, after = (percent(row["win_share"], 1) for row in (honest, best))
    verdict = "makes no clear difference"
    if best["low"] > honest["high"] or best["high"] < honest["low"]:
        verdict = "pays" if best["win_share"] > honest["win_share"] else "hurts"
    return Finding(
        f"Exaggerating {verdict}: they win {before} of tournaments when honest, and {after} at {best['factor']:g}×.",
        f"Their average total Brier score goes from {honest['expected_score']:,.2f} to {best['expected_score']:,.2f}, "
        "where lower is better.",
    )


def wins_chart(results: pd.DataFrame) -> Figure:
    x = style.axis("Boldness (1× is honest)", ticksuffix="×", dtick=1)
    y = style.axis("Their share of wins", tickformat=".2~%", range=[0, 1.25 * results["high"].max()])
    peak = results.iloc[results["win_share"].argmax()]
    mark = style.callout(peak["factor"], peak["win_share"], f"Most wins: {peak['factor']:g}×", WINNER, across=14)
    wins = estimates(results, "factor", "win_share", "Wins", WINNER, hover="%{x}: %{y:.2%}")
    return style.figure([wins], x, y, annotations=[mark])
