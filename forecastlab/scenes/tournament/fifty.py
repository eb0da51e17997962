"""The paper's back-of-an-envelope argument, worked exactly."""

import numpy as np

from forecastlab.core.tournament.exact import AllFifty, all_fifty, all_fifty_winning_score
from forecastlab.core.tournament.field import Field
from forecastlab.core.wording import counted, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Fold, Part, Picture
from forecastlab.scenes.settings import Number
from forecastlab.scenes.style import IDEAL, NEUTRAL, WINNER, Figure, Spec, above
from forecastlab.scenes.tournament.field import QUESTIONS
from forecastlab.scenes.tournament.marks import SHARE_AXIS, TOTAL
from forecastlab.scenes.work import cached

TITLE = "Coin flips"
GUESS = Number("guess", "The guesser's distance from 50%", 10, None, 1, 50, 1, "%d points")
METHOD = """
**Coin flips**, from `fl.tournament.all_fifty()`. With every true probability at ½, a perfect forecaster scores
exactly $m/4$ on $m$ questions. Someone who says $½ \\pm \\sigma$ at random leans the wrong way on a binomial number $W$
of them, and scores $m(½-\\sigma)^2 + 2\\sigma W$: a mean of $m(¼+\\sigma^2)$ and a standard deviation of
$\\sigma\\sqrt{m}$. On 100 questions that is 1 for $\\sigma = 0.1$ and 2 for $\\sigma = 0.2$, where the paper prints
0.98 and 1.83. Contestants' scores are independent here, so the mean winning score is exact too.
"""

winning_score = cached(all_fifty_winning_score)


def fold(given: Given) -> Fold:
    def parts() -> list[Part]:
        field = Field(questions=given[QUESTIONS])
        guesser = all_fifty(given[GUESS] / 100, field.questions)
        said = guesser_against_perfect(guesser, given[GUESS])
        caption = (
            f"Exact, for {counted(field.questions, 'flip')} of a fair coin. If {field.contestants} guessers enter, "
            f"up to {100 * field.max_error:.0f} points off 50%, the winning score averages {winning_score(field):,.1f}."
        )
        return [said, Picture(all_fifty_chart(guesser), said.headline), GUESS, caption]

    return Fold(parts, "Can a guesser beat perfection on coin flips?", TITLE)


def guesser_against_perfect(guesser: AllFifty, points_off: int) -> Finding:
    ties = f"They tie {percent(guesser.ties_perfect, 1)} of the time. " if guesser.ties_perfect else ""
    return Finding(
        f"Saying {50 - points_off}% or {50 + points_off}% at random beats a perfect forecaster "
        f"{percent(guesser.beats_perfect, 1)} of the time.",
        f"{ties}The perfect forecaster always scores {guesser.perfect_score:,g}. The guesser averages "
        f"{guesser.totals.mean:,.1f}, give or take {guesser.totals.sd:,.1f}.",
    )


def all_fifty_chart(guesser: AllFifty) -> Figure:
    shown = guesser.totals.histogram(500)
    side = np.sign((shown.scores - guesser.perfect_score).round(6))
    hover: Spec = {"hovertemplate": "%{x:.2f}: %{y:.1%}", "width": 0.9 * (shown.scores[1] - shown.scores[0])}
    traces = [
        style.bars(shown.scores[side == sign], shown.chances[side == sign], name, colour, **hover)
        for sign, name, colour in [(-1, "Guesser wins", WINNER), (0, "Tie", IDEAL), (1, "Guesser loses", NEUTRAL)]
        if sign in side
    ]
    return style.figure(
        traces,
        style.axis(TOTAL),
        style.axis("Share of tournaments", **SHARE_AXIS),
        barmode="overlay",
        showlegend=True,
        shapes=[style.vertical(guesser.perfect_score, IDEAL)],
        annotations=[
            above(guesser.perfect_score, f"Perfect: {guesser.perfect_score:,g}")
            | {"yanchor": "top", "xanchor": "right", "xshift": -4}
        ],
    )
