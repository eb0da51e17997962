"""Would another way of picking the winner find better forecasters?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.ways_out import WINNING_RULES, compare_rules
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.handles import Handle
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.style import ACTUAL, IDEAL, NEUTRAL, Figure
from forecastlab.scenes.tournament.field import (
    MODEL,
    NOBODY_PERFECT,
    SHARED_ERROR,
    code_for,
    contest,
    field_controls,
    field_of,
    within,
)
from forecastlab.scenes.work import cached, slow

MOST_FORECASTS = 300_000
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
    return min(800, 400_000 // field.questions, 60_000_000 // (field.contestants * field.questions))


@cached
def simulated_rules(field: Field, seed: int) -> pd.DataFrame:
    with slow("Playing the tournaments under each rule…") as progress:
        return compare_rules(field, [field.shared_error], tournaments(field), seed, progress)


def scene(given: Given) -> Scene:
    shared, seed = given[SHARED_ERROR] / 100, given[SEED]
    field, fewer = within(replace(field_of(given), shared_error=1), MOST_FORECASTS)  # so that no frame plays more
    field = replace(field, shared_error=shared)
    medians = simulated_rules(field, seed)
    call = f"compare_rules(field, [{shared}], tournaments={tournaments(field)}, seed={seed})"
    return Scene(
        f"Five ways to pick the winner. Which finds real ability? Slide to make people err together.{fewer}",
        best_rule(medians, field),
        rules_chart(medians, field.contestants),
        f"Simulated, with 95% intervals: {contest(field)}. “Closest to the crowd” ignores what "
        "happened, and cannot see an error that everyone shares, as when all read the same news.",
        Details(METHOD, lambda: medians, code_for(field, f"print(*fl.tournament.{call}.median_rank)")),
        [Handle.of(SHARED_ERROR, given, (0, 50, 90))],
    )


def best_rule(medians: pd.DataFrame, field: Field) -> Finding:
    if field.is_level:
        return Finding("Everyone is equally able, so no rule can pick a better winner than a lottery would.")
    best, second = medians.nsmallest(2, "median_rank").to_dict("records")
    name, rival = (f"“{WINNING_RULES[row['rule']].label}”" for row in (best, second))
    verdict = f"{name} does best" if best["high"] < second["low"] else f"{name} and {rival} are too close to call"
    when = f"With {field.shared_error:.0%} of error shared" if field.shared_error else "When each errs alone"
    usual = medians.set_index("rule")["median_rank"]["brier"]
    return Finding(
        f"{when}, {verdict}.",
        f"At best the typical winner ranks {best['median_rank']} in ability. By the usual Brier score, {usual}.",
    )


def rules_chart(medians: pd.DataFrame, contestants: int) -> Figure:
    by_lot, (rank, low, high) = (contestants + 1) / 2, medians[["median_rank", "low", "high"]].to_numpy().T
    rows, colours = np.arange(rank.size), [IDEAL if each == rank.min() else ACTUAL for each in rank]
    interval = style.whiskers(rank, low, high, NEUTRAL)
    bars = style.bars(rank, rows, "Rank", colours, orientation="h", width=0.4, error_x=interval, hoverinfo="x")
    labels = [
        style.label(0, row, f"{WINNING_RULES[rule].label}: <b>{rank[row]}</b>", xanchor="left", yshift=21)
        for row, rule in enumerate(medians["rule"])
    ]
    return style.figure(
        [bars],
        style.axis("Typical winner's rank (lower is better)", range=[0, 1.25 * max(by_lot, high.max() / 1.2)]),
        style.axis("", visible=False, range=[len(WINNING_RULES) - 0.6, -0.8]),
        shapes=[style.vertical(by_lot)],
        annotations=[*labels, style.above(by_lot, "If drawn by lot")],
    )


VIEW = View("Ways out", "Would another rule help?", scene, field_controls(NOBODY_PERFECT, SHARED_ERROR))
