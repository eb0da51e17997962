"""Does exaggerating help the best forecaster win?"""

import pandas as pd

from forecastlab.charts.tournament.ways_out import exaggeration_charts
from forecastlab.tournament.field import Field
from forecastlab.tournament.ways_out import exaggeration
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.limits import load, progress_bar
from forecastlab.ui.tournament.settings import MODEL, code_for, field_controls
from forecastlab.wording import percent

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


def sentences(results: pd.DataFrame) -> tuple[str, str]:
    honest, *bolder = results.to_dict("records")
    best = max(bolder, key=lambda row: row["win_share"])
    before, after = (percent(row["win_share"], 1) for row in (honest, best))
    verdict = (
        "pays"
        if best["low"] > honest["high"]
        else "hurts"
        if best["high"] < honest["low"]
        else "makes no clear difference"
    )
    return (
        f"Exaggerating {verdict}: the most accurate contestant wins {before} of tournaments when honest, and {after} "
        f"at {best['factor']:g}×.",
        f"Their expected total Brier score goes from {honest['expected_score']:,.2f} to {best['expected_score']:,.2f}, "
        "where lower is better.",
    )


def view() -> None:
    main, controls = stage()
    with controls:
        field, seed = field_controls()
    with main:
        results = simulated_exaggeration(field, seed)
        headline, meaning = sentences(results)
        gain, cost = exaggeration_charts(results)
        finding(headline, meaning)
        chart(gain, alt=f"The most accurate contestant's share of wins against exaggeration. {headline}")
        chart(cost, alt=f"Their expected score against exaggeration. {meaning}")
        note(
            "Simulated, with 95% intervals. Exaggerating pushes forecasts toward 0% and 100%: at 2×, a belief of 75% "
            "is reported as 90%. Everyone else stays honest."
        )
        details(METHOD, lambda: results, code_for(field, f"exaggeration(field, seed={seed})"))
