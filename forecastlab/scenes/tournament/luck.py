"""How much a perfect forecaster's score owes to luck."""

from forecastlab.core.tournament.exact import ScoreDistribution, perfect_luck
from forecastlab.core.wording import counted
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Fold, Part, Picture
from forecastlab.scenes.style import IDEAL, Figure, above
from forecastlab.scenes.tournament.field import QUESTIONS
from forecastlab.scenes.tournament.marks import SHARE_AXIS, TOTAL
from forecastlab.scenes.work import cached

TITLE = "Luck"
METHOD = """
**A perfect forecaster's luck** is the paper's figure 1, from `fl.tournament.perfect_luck()`. The mean is
$\\sum t(1-t)$ and the variance $\\sum t(1-t)(1-2t)^2$, over the true probabilities $t$.
"""
USUAL = (0.025, 0.975)
"""The quantiles between which luck usually stays."""

luck_over = cached(perfect_luck)


def fold(given: Given) -> Fold:
    def parts() -> list[Part]:
        totals = luck_over(given[QUESTIONS])
        said, chart = perfect_forecasters_luck(totals), luck_chart(totals, *map(totals.quantile, USUAL))
        caption = f"Exact, for {counted(given[QUESTIONS], 'question')}. A whole field shares most of this luck."
        return [said, Picture(chart, said.headline), caption]

    return Fold(parts, "How much of a score is luck?", TITLE)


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
        bargap=0.08,
        shapes=[style.vertical(end) for end, _ in ends],
        annotations=[above(end, f"<b>{name}: {end:,.1f}</b>") for end, name in ends],
    )
