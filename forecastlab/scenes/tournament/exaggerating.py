"""Does exaggerating help the best forecaster win?"""

import pandas as pd

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.ways_out import exaggeration
from forecastlab.core.wording import percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Picture, Scene, View
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.style import ACTUAL, WINNER, Figure
from forecastlab.scenes.tournament.field import (
    CONTESTANTS,
    MODEL,
    MORE_QUESTIONS,
    code_for,
    contest,
    field_controls,
    field_of,
    load,
)
from forecastlab.scenes.tournament.marks import estimates
from forecastlab.scenes.work import cached, slow

MOST_FORECASTS = 500_000
METHOD = f"""{MODEL}
The most accurate contestant multiplies their log odds, $\\ln(p/(1-p))$, by the factor, and everyone else stays honest.
Every factor is tried on the same 20,000 tournaments. A proper score makes honesty best for the *expected score*; it
promises nothing about the chance of *finishing first*.
"""


@cached
def simulated_exaggeration(field: Field, seed: int) -> pd.DataFrame:
    load(field, MOST_FORECASTS)
    with slow("Playing the tournaments…") as progress:
        return exaggeration(field, seed=seed, progress=progress)


def scene(given: Given) -> Scene:
    field, seed = field_of(given), given[SEED]
    results = simulated_exaggeration(field, seed)
    gain, cost = exaggeration_charts(results)
    code = code_for(
        field,
        f"results = fl.tournament.exaggeration(field, seed={seed})",
        "best = results[1:].win_share.idxmax()",
        "print(results.win_share[0], results.win_share[best], results.factor[best])",
    )
    return Scene(
        f"{contest(field)}. {'One of them' if field.is_level else 'The most accurate'} wants first place, and tries "
        "pushing every forecast toward 0% or 100%: at 2×, a belief of 75% is reported as 90%.",
        whether_exaggerating_pays(results),
        gain,
        "Simulated, with 95% intervals. Everyone else stays honest. The second chart is the price.",
        Details(METHOD, lambda: results, code),
        more=lambda: [Picture(cost, "Their average total score against exaggeration")],
    )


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


def exaggeration_charts(results: pd.DataFrame) -> tuple[Figure, Figure]:
    """What exaggerating gains, and what it costs."""
    x = style.axis("Exaggeration (1× is honest)", ticksuffix="×", dtick=1)
    gain = estimates(results, "factor", "win_share", "Wins", WINNER, hover="%{x}: %{y:.2%}")
    cost = style.line(results["factor"], results["expected_score"], "Average total", ACTUAL, mode="lines+markers")
    peak = results.iloc[results["win_share"].argmax()]
    wins = style.axis("Their share of wins", tickformat=".2~%", range=[0, 1.25 * results["high"].max()])
    mark = style.callout(peak["factor"], peak["win_share"], f"Most wins: {peak['factor']:g}×", WINNER, across=14)
    return (
        style.figure([gain], x, wins, height=style.HEIGHT, annotations=[mark]),
        style.figure([cost], x, style.axis("Their average total"), height=230),
    )


VIEW = View(
    "Exaggerating",
    "Does exaggerating pay?",
    scene,
    field_controls({"What if there were only 10 contestants?": {CONTESTANTS: 10}, **MORE_QUESTIONS}),
)
