"""How much a perfect forecaster's score owes to luck."""

import pandas as pd

from forecastlab.core.tournament.exact import ScoreDistribution, perfect_luck
from forecastlab.core.wording import counted
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, ToTry, View
from forecastlab.scenes.style import IDEAL, Figure, above
from forecastlab.scenes.tournament.field import MODEL, MORE_QUESTIONS, QUESTIONS
from forecastlab.scenes.tournament.marks import SHARE_AXIS, TOTAL
from forecastlab.scenes.work import cached

METHOD = f"""{MODEL}
This is the paper's figure 1, calculated exactly rather than simulated. The mean is $\\sum t(1-t)$ and the variance
$\\sum t(1-t)(1-2t)^2$, over the true probabilities $t$. All contestants face the same outcomes, so they share most of
this luck: it blurs comparisons between tournaments far more than within one.
"""

luck_over = cached(perfect_luck)
USUAL = (0.025, 0.975)
"""The quantiles between which luck usually stays."""


def scene(given: Given) -> Scene:
    questions = given[QUESTIONS]
    totals = luck_over(questions)
    code = f"luck = fl.tournament.perfect_luck({questions})\n"
    code += "print(luck.quantile(0.025), luck.quantile(0.975), luck.mean, luck.sd)"
    return Scene(
        f"Someone who knows every true chance enters many tournaments of {counted(questions, 'question')}. "
        "Their skill never changes, but some years more long shots come in. We add up their Brier scores.",
        perfect_forecasters_luck(totals),
        luck_chart(totals, *map(totals.quantile, USUAL)),
        "Exact. Everyone in a tournament meets the same outcomes, so they share most of this luck.",
        Details(METHOD, lambda: pd.DataFrame(vars(totals.histogram(500))), code),
    )


def perfect_forecasters_luck(totals: ScoreDistribution) -> Finding:
    low, high = map(totals.quantile, USUAL)
    return Finding(
        f"Even a perfect forecaster totals anywhere from {low:,.1f} to {high:,.1f}, by luck alone.",
        f"Only one tournament in twenty falls outside that range. The mean is {totals.mean:,.2f} and the standard "
        f"deviation is {totals.sd:.2f}.",
    )


def luck_chart(totals: ScoreDistribution, low: float, high: float) -> Figure:
    """With the usual range, from `low` to `high`, marked."""
    shown = totals.histogram(50)
    hover = "About %{x:.1f}: %{y:.1%}<extra></extra>"
    ends = [(low, "Lucky"), (high, "Unlucky")]
    return style.figure(
        [style.bars(shown.scores, shown.chances, "", style.faded(IDEAL, 0.6), hovertemplate=hover)],
        style.axis(TOTAL),
        style.axis("Share of tournaments", **SHARE_AXIS),
        height=style.HEIGHT,
        bargap=0.08,
        shapes=[style.vertical(end) for end, _ in ends],
        annotations=[above(end, f"<b>{name}: {end:,.1f}</b>") for end, name in ends],
    )


VIEW = View(
    "Luck",
    "How much is luck?",
    scene,
    [QUESTIONS, ToTry({"What if there were only 10?": {QUESTIONS: 10}, **MORE_QUESTIONS})],
)
