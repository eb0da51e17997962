"""The paper's back-of-an-envelope argument, worked exactly."""

import pandas as pd

from forecastlab.core.tournament.exact import all_fifty, all_fifty_winning_score
from forecastlab.core.tournament.field import PAPER, Field
from forecastlab.core.wording import counted
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.paradox_charts import all_fifty_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, set_up, show, things_to_try
from forecastlab.ui.sections import details, stage
from forecastlab.ui.settings import Number
from forecastlab.ui.tournament.settings import (
    MORE_QUESTIONS,
    QUESTIONS,
)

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


def view() -> None:
    main, controls = stage()
    with controls:
        guess, questions = GUESS(), QUESTIONS()
        things_to_try({"What if they say 30% or 70%?": {GUESS: 20}, **MORE_QUESTIONS})
    with main:
        guesser = guesser_with(guess / 100, questions)
        set_up(
            f"The simplest case: {counted(questions, 'flip')} of a fair coin. The right forecast is 50% every time. "
            "A guesser, who knows nothing, leans one way or the other at random."
        )
        show(Scene(paradox.guesser_against_perfect(guesser, guess), all_fifty_chart(guesser)))
        caption(f"Exact. {paradox.best_of_many_guessers(PAPER, winning_score(questions))}")
        code = f"guesser = fl.tournament.all_fifty({guess / 100}, {questions})\n"
        code += "print(guesser.beats_perfect, guesser.totals.mean, guesser.totals.sd)"
        details(METHOD, lambda: pd.DataFrame(vars(guesser.totals.histogram(500))), code)
