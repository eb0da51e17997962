"""Would another way of picking the winner find better forecasters?"""

from dataclasses import replace

import pandas as pd

from forecastlab.core.tournament.field import Field
from forecastlab.core.tournament.ways_out import WINNING_RULES, compare_rules
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, View
from forecastlab.scenes.settings import SEED
from forecastlab.scenes.style import NEUTRAL, SERIES, Figure, beside, level
from forecastlab.scenes.tournament.field import (
    MODEL,
    NOBODY_PERFECT,
    SHARED_ERROR,
    abilities,
    code_for,
    contest,
    field_controls,
    field_of,
    load,
)
from forecastlab.scenes.tournament.marks import estimates
from forecastlab.scenes.work import cached, slow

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
    with slow("Playing the tournaments under each rule…") as progress:
        return compare_rules(field, tournaments=tournaments(field), seed=seed, progress=progress)


def scene(given: Given) -> Scene:
    field, seed = field_of(given, SHARED_ERROR), given[SEED]
    medians = simulated_rules(field, seed)
    code = code_for(
        field,
        f"rules = fl.tournament.compare_rules(field, tournaments={tournaments(field)}, seed={seed})",
        'print(rules.groupby("shared_error").median_rank.min().to_numpy()[[0, -1]])',
    )
    return Scene(
        f"{contest(field)}, and the organiser tries five ways to pick the winner. One ignores what happened, and "
        "rewards whoever stayed closest to the crowd's average. Which finds a really good forecaster?",
        best_rules(medians, field),
        rules_chart(medians, field.contestants),
        f"Simulated, with 95% intervals. Rank 1 is the most accurate: {abilities(field)}.",
        Details(METHOD, lambda: medians, code),
    )


def best_rules(medians: pd.DataFrame, field: Field) -> Finding:
    if field.is_level:
        return Finding("Everyone is equally able, so no rule can pick a better winner than a lottery would.")
    most_shared = medians["shared_error"].max()
    return Finding(
        f"When each errs alone, {_best_rule(medians, 0)} of {field.contestants:,}.",
        f"When {most_shared:.0%} of error is shared, {_best_rule(medians, most_shared)}.",
    )


def _best_rule(medians: pd.DataFrame, shared_error: float) -> str:
    best, second = medians[medians["shared_error"] == shared_error].nsmallest(2, "median_rank").to_dict("records")
    name, rival = (f"“{WINNING_RULES[row['rule']].label}”" for row in (best, second))
    verdict = f"{name} does best" if best["high"] < second["low"] else f"{name} and {rival} are too close to call"
    return f"{verdict}: the typical winner ranks {best['median_rank']}"


def rules_chart(medians: pd.DataFrame, contestants: int) -> Figure:
    by_lot = (contestants + 1) / 2
    traces = [
        estimates(
            rows, "shared_error", "median_rank", WINNING_RULES[str(rule)].label, *look, hover="Rank %{y} at %{x:.0%}"
        )
        for (rule, rows), look in zip(medians.groupby("rule", sort=False), SERIES, strict=False)
    ]
    alone = medians[medians["shared_error"] == 0].nsmallest(1, "median_rank").iloc[0]
    best = style.callout(0, alone["median_rank"], f"Rank {alone['median_rank']}", NEUTRAL, across=70, up=2)
    return style.figure(
        traces,
        style.axis("Shared error", tickformat=".0%", tickvals=medians["shared_error"].unique()),
        style.axis("Typical winner's rank (lower is better)", range=[0, 1.12 * max(by_lot, medians["high"].max())]),
        height=style.HEIGHT,
        shapes=[level(by_lot, NEUTRAL)],
        annotations=[
            beside(by_lot, "If drawn by lot", yshift=6),
            *([best] if len(traces) > 1 else []),
        ],
    )


VIEW = View("Ways out", "Would another rule help?", scene, field_controls(NOBODY_PERFECT, SHARED_ERROR))
