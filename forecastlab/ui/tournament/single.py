"""One tournament at a time."""

import numpy as np
import pandas as pd

from forecastlab.core.tournament.contests import OneTournament, question_by_question
from forecastlab.core.tournament.field import Field
from forecastlab.scenes.tournament import words as paradox
from forecastlab.scenes.tournament.paradox_charts import score_split_chart, standings_chart
from forecastlab.server.cache import cached
from forecastlab.ui.frame import Scene, caption, draw, set_up
from forecastlab.ui.player import play
from forecastlab.ui.sections import details, stage
from forecastlab.ui.settings import SEED, Number, Values
from forecastlab.ui.tournament.limits import load, slow_if_large
from forecastlab.ui.tournament.settings import (
    MODEL,
    MORE_QUESTIONS,
    abilities,
    code_for,
    contest,
    field_controls,
)

MOST_STOPS = 100
METHOD = f"""{MODEL}
**The split.** With true probabilities $t$ and forecasts $p$, a score is $\\sum t(1-t)$, which nobody can reduce, plus
the error $\\sum (p-t)^2$, plus luck, which is whatever is left and averages zero.
"""

standings = cached(slow_if_large(question_by_question))


def scene(field: Field, seed: int, stops: tuple[int, ...], asked: int) -> Scene:
    so_far = standings(field, seed, stops)
    now, finish = so_far[asked], so_far[field.questions]
    return Scene(paradox.standings(now, field, asked), standings_chart(now, finish, ranked=not field.is_level))


def view() -> None:
    main, controls = stage()
    again: dict[str, Values] = {"Run another tournament": {SEED: (SEED.value + 1) % (SEED.high + 1)}}
    with controls:
        field, seed = field_controls(again | MORE_QUESTIONS)
    with main:
        load(field)
        asked = Number("asked", "Questions settled", field.questions, None, 1, field.questions, 1)
        stops = tuple(sorted({asked.value, *np.linspace(1, field.questions, MOST_STOPS).round().astype(int).tolist()}))
        set_up(
            f"One tournament, in which {contest(field)}. Each dot is one of them: {abilities(field)}. The higher the "
            "dot, the better their total Brier score so far."
        )
        play(asked, stops, scene, field, seed, stops, seconds=min(12, len(stops) / 2))
        so_far = standings(field, seed, stops)
        first = "Contestant 1" if field.is_level else "Most accurate"
        draw(score_split_chart(so_far[field.questions], first), "Two final scores, split into their three parts")
        caption(
            "Simulated. The second chart splits two final scores. Part is unavoidable, as nobody knows the future. "
            "Error is the cost of missing the true chances. Luck is how the outcomes fell: below zero is good luck."
        )
        code = code_for(
            field,
            f"now = fl.tournament.one_tournament(field, seed={seed}, asked={asked.value})",
            "print(now.winners[0] + 1, now.place[0])  # the leader's ability rank, and the most accurate one's place",
        )
        details(METHOD, lambda: _table(so_far[asked.value]), code)


def _table(now: OneTournament) -> pd.DataFrame:
    columns = ("rms_error", "place", "score", "irreducible", "error", "luck")
    return pd.DataFrame({"ability_rank": range(1, len(now.score) + 1)} | {name: getattr(now, name) for name in columns})
