"""Two of the paper's results, worked exactly: a guesser on coin flips, and a perfect forecaster's luck."""

from forecastlab.core.tournament.exact import ScoreDistribution, all_fifty, all_fifty_winning_score, perfect_luck
from forecastlab.core.tournament.field import Field
from forecastlab.core.wording import counted, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Part, Picture
from forecastlab.scenes.settings import Number
from forecastlab.scenes.style import ACTUAL, Figure
from forecastlab.scenes.tournament.field import QUESTIONS
from forecastlab.scenes.work import cached

GUESS = Number("guess", "The guesser's distance from 50%", 10, None, 1, 50, 1, "%d points")
METHOD = """
**Coin flips**, from `fl.tournament.all_fifty()`. With every true probability at ½, a perfect forecaster scores
exactly $m/4$ on $m$ questions. Someone who says $½ \\pm \\sigma$ at random leans the wrong way on a binomial number $W$
of them, and scores $m(½-\\sigma)^2 + 2\\sigma W$: a mean of $m(¼+\\sigma^2)$ and a standard deviation of
$\\sigma\\sqrt{m}$. On 100 questions that is 1 for $\\sigma = 0.1$ and 2 for $\\sigma = 0.2$, where the paper prints
0.98 and 1.83. Contestants' scores are independent here, so the mean winning score is exact too.

**A perfect forecaster's luck** is the paper's figure 1, from `fl.tournament.perfect_luck()`. The mean is
$\\sum t(1-t)$ and the variance $\\sum t(1-t)(1-2t)^2$, over the true probabilities $t$.
"""

winning_score, luck_over = cached(all_fifty_winning_score), cached(perfect_luck)


def coin_flips(given: Given) -> list[Part]:
    questions, points_off = given[QUESTIONS], given[GUESS]
    field, guesser = Field(questions=questions), all_fifty(points_off / 100, questions)
    ties = f"They tie {percent(guesser.ties_perfect, 1)} of the time. " if guesser.ties_perfect else ""
    said = Finding(
        f"Saying {50 - points_off}% or {50 + points_off}% at random beats a perfect forecaster "
        f"{percent(guesser.beats_perfect, 1)} of the time.",
        f"{ties}The perfect forecaster always scores {guesser.perfect_score:,g}. The guesser averages "
        f"{guesser.totals.mean:,.1f}, give or take {guesser.totals.sd:,.1f}.",
    )
    caption = (
        f"The guesser's exact scores on {counted(questions, 'flip')} of a fair coin. Those left of the line win. If "
        f"{field.contestants} guessers enter, up to {100 * field.max_error:.0f} points off 50%, the winning score "
        f"averages {winning_score(field):,.1f}."
    )
    chart = totals_chart(guesser.totals.histogram(500), Perfect=guesser.perfect_score)
    return [said, Picture(chart, said.headline), GUESS, caption]


def luck(given: Given) -> list[Part]:
    totals = luck_over(given[QUESTIONS])
    low, high = totals.quantile(0.025), totals.quantile(0.975)
    said = Finding(
        f"Even a perfect forecaster totals anywhere from {low:,.1f} to {high:,.1f}, by luck alone.",
        f"Only one tournament in twenty falls outside that range. The mean is {totals.mean:,.2f} and the standard "
        f"deviation is {totals.sd:.2f}.",
    )
    caption = f"Exact, for {counted(given[QUESTIONS], 'question')}. A whole field shares most of this luck."
    return [said, Picture(totals_chart(totals.histogram(50), Lucky=low, Unlucky=high), said.headline), caption]


def totals_chart(totals: ScoreDistribution, **marked: float) -> Figure:
    hover = "About %{x:.1f}: %{y:.1%}<extra></extra>"
    return style.figure(
        [style.bars(totals.scores, totals.chances, "", style.faded(ACTUAL, 0.7), hovertemplate=hover)],
        style.axis("Total Brier score (lower is better)"),
        style.axis("Share of tournaments", tickformat=".1~%"),
        bargap=0.08,
        shapes=[style.vertical(total) for total in marked.values()],
        annotations=[style.above(total, f"<b>{name}: {total:,.1f}</b>") for name, total in marked.items()],
    )
