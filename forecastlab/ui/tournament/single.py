"""One tournament at a time."""

import pandas as pd
import streamlit as st

from forecastlab.charts.tournament.paradox import one_tournament_chart, score_split_chart
from forecastlab.tournament.contests import OneTournament, one_tournament
from forecastlab.ui.cache import cached
from forecastlab.ui.sections import chart, details, stage
from forecastlab.ui.settings import SEED, assign
from forecastlab.ui.text import finding, note
from forecastlab.ui.tournament.limits import load
from forecastlab.ui.tournament.settings import MODEL, ability_note, code_for, field_controls
from forecastlab.wording import score

METHOD = f"""{MODEL}
**The split.** With true probabilities $t$ and forecasts $p$, a score is $\\sum t(1-t)$, which nobody can reduce, plus
the error $\\sum (p-t)^2$, plus luck, which is whatever is left and averages zero.
"""

play = cached(one_tournament)


def sentences(played: OneTournament) -> tuple[str, str]:
    winner, size = played.winners[0], len(played.score)
    if len(played.winners) > 1:
        return (
            f"{len(played.winners):,} of the {size:,} contestants tie for first place, on {played.score[winner]:,.2f}.",
            f"The most accurate contestant finishes in place {played.place[0]:,}.",
        )
    if winner == 0:
        return (
            f"This time the most accurate of the {size:,} contestants wins.",
            f"Their score is {played.score[0]:,.2f}.",
        )
    error, luck = played.error[winner] - played.error[0], played.luck[0] - played.luck[winner]
    return (
        f"The winner ranks {winner + 1} of {size:,} in ability. The most accurate contestant finishes in place "
        f"{played.place[0]:,}.",
        f"In total Brier score, the winner's errors cost {score(abs(error), 2)} {'more' if error >= 0 else 'less'}, "
        f"and the winner's luck was {score(abs(luck), 2)} {'better' if luck >= 0 else 'worse'}.",
    )


def table(played: OneTournament) -> pd.DataFrame:
    columns = ("rms_error", "place", "score", "irreducible", "error", "luck")
    ranks = range(1, len(played.score) + 1)
    return pd.DataFrame({"ability_rank": ranks} | {name: getattr(played, name) for name in columns})


def view() -> None:
    main, controls = stage()
    with controls:
        field, seed = field_controls()
    with main:
        load(field)
        played = play(field, seed)
        next_seed = {SEED: (seed + 1) % (SEED.high + 1)}
        st.button("Run it again", icon=":material/casino:", type="primary", on_click=assign, args=(next_seed,))
        headline, meaning = sentences(played)
        finding(headline, meaning)
        chart(one_tournament_chart(played), alt=f"Each contestant's score against their ability rank. {headline}")
        note(f"Simulated. Each dot is a contestant. {ability_note(field)}")
        chart(score_split_chart(played), alt=f"Two scores, split into irreducible, error and luck. {meaning}")
        note(
            "Irreducible is what even a perfect forecaster expects to score, because the future is uncertain. Error is "
            "the cost of missing the true probabilities. Luck is how the outcomes fell: below zero is good luck."
        )
        details(METHOD, lambda: table(played), code_for(field, f"one_tournament(field, seed={seed}).score"))
