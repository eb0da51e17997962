"""The paper's back-of-an-envelope argument, worked exactly."""

import numpy as np
import pandas as pd

from forecastlab.core.tournament.exact import AllFifty, all_fifty, all_fifty_winning_score
from forecastlab.core.tournament.field import PAPER, Field
from forecastlab.core.wording import counted, percent
from forecastlab.records.findings import Finding
from forecastlab.scenes import style
from forecastlab.scenes.given import Given
from forecastlab.scenes.scene import Details, Scene, ToTry, View
from forecastlab.scenes.settings import Number
from forecastlab.scenes.style import IDEAL, NEUTRAL, WINNER, Figure, Spec, above
from forecastlab.scenes.tournament.field import MORE_QUESTIONS, QUESTIONS
from forecastlab.scenes.tournament.marks import SHARE_AXIS, TOTAL
from forecastlab.scenes.work import cached

GUESS = Number(
    "guess",
    "The guesser's distance from 50%",
    10,
    "At 10 points, they say 40% or 60% at random on every question.",
    1,
    50,
    1,
    "%d points",
)
METHOD = """
From David Aldous, *A Prediction Tournament Paradox*. With every true probability at ½, a perfect forecaster scores
exactly $m/4$ on $m$ questions. Someone who says $½ \\pm \\sigma$ at random leans the wrong way on a binomial number $W$
of them, and scores $m(½-\\sigma)^2 + 2\\sigma W$: a mean of $m(¼+\\sigma^2)$ and a standard deviation of
$\\sigma\\sqrt{m}$. On 100 questions that is 1 for $\\sigma = 0.1$ and 2 for $\\sigma = 0.2$, where the paper prints
0.98 and 1.83. Contestants' scores are independent here, so the mean winning score is exact too.
"""

guesser_with = cached(all_fifty)


@cached
def winning_score(questions: int) -> float:
    return all_fifty_winning_score(Field(questions=questions))


def scene(given: Given) -> Scene:
    guess, questions = given[GUESS], given[QUESTIONS]
    guesser = guesser_with(guess / 100, questions)
    code = f"guesser = fl.tournament.all_fifty({guess / 100}, {questions})\n"
    code += "print(guesser.beats_perfect, guesser.totals.mean, guesser.totals.sd)"
    return Scene(
        f"The simplest case: {counted(questions, 'flip')} of a fair coin. The right forecast is 50% every time. "
        "A guesser, who knows nothing, leans one way or the other at random.",
        guesser_against_perfect(guesser, guess),
        all_fifty_chart(guesser),
        f"Exact. {best_of_many_guessers(PAPER, winning_score(questions))}",
        Details(METHOD, lambda: pd.DataFrame(vars(guesser.totals.histogram(500))), code),
    )


def guesser_against_perfect(guesser: AllFifty, points_off: int) -> Finding:
    ties = f"They tie {percent(guesser.ties_perfect, 1)} of the time. " if guesser.ties_perfect else ""
    return Finding(
        f"Saying {50 - points_off}% or {50 + points_off}% at random beats a perfect forecaster "
        f"{percent(guesser.beats_perfect, 1)} of the time.",
        f"{ties}The perfect forecaster always scores {guesser.perfect_score:,g}. The guesser averages "
        f"{guesser.totals.mean:,.1f}, give or take {guesser.totals.sd:,.1f}.",
    )


def best_of_many_guessers(field: Field, winning_score: float) -> str:
    return (
        f"Now let {field.contestants} guessers enter, from {100 * field.min_error:.0f} to {100 * field.max_error:.0f} "
        f"points off 50%: the winning score averages {winning_score:,.1f}."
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
        height=style.HEIGHT,
        barmode="overlay",
        showlegend=True,
        shapes=[style.vertical(guesser.perfect_score, IDEAL)],
        annotations=[
            above(guesser.perfect_score, f"Perfect: {guesser.perfect_score:,g}")
            | {"yanchor": "top", "xanchor": "right", "xshift": -4}
        ],
    )


VIEW = View(
    "Coin flips",
    "Can a guesser win?",
    scene,
    [GUESS, QUESTIONS, ToTry({"What if they say 30% or 70%?": {GUESS: 20}, **MORE_QUESTIONS})],
)
