"""The paper's back-of-an-envelope argument, worked exactly."""

import pandas as pd
import streamlit as st

from forecastlab.charts.tournament.paradox import all_fifty_chart
from forecastlab.tournament.exact import all_fifty, all_fifty_winning_score
from forecastlab.tournament.field import PAPER, Field
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.settings import Number, presets
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.settings import QUESTIONS
from forecastlab.wording import percent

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
PRESETS = {"40% or 60%": {GUESS: 10, QUESTIONS: 100}, "30% or 70%": {GUESS: 20, QUESTIONS: 100}}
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
        top = st.container()
        guess, questions = GUESS(), QUESTIONS()
        with top:
            presets("The paper's examples", PRESETS, key="fifty_preset")
    with main:
        guesser = guesser_with(guess / 100, questions)
        headline = (
            f"On {questions:,} coin flips, saying {50 - guess}% or {50 + guess}% at random beats a perfect forecaster "
            f"{percent(guesser.beats_perfect, 1)} of the time."
        )
        ties = f"They tie {percent(guesser.ties_perfect, 1)} of the time. " if guesser.ties_perfect else ""
        finding(
            headline,
            f"{ties}The perfect forecaster says 50% and always scores {guesser.perfect_score:,g}. The guesser averages "
            f"{guesser.totals.mean:,.1f}, give or take {guesser.totals.sd:,.1f}.",
        )
        chart(all_fifty_chart(guesser), alt=f"How often the guesser gets each total score. {headline}")
        note(
            f"Exact. Now let {PAPER.contestants} guessers enter, from 0 to {100 * PAPER.max_error:.0f} points off 50%: "
            f"the winning score averages {winning_score(questions):,.1f}."
        )
        code = f"fl.tournament.all_fifty({guess / 100}, {questions})"
        details(METHOD, lambda: pd.DataFrame(vars(guesser.totals.histogram(500))), code)
